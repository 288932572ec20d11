import { fullTurn } from "../geometry.ts";
import type { Point } from "../index.ts";

const markMs = 350;
const captionMs = 900;
/** A hidden tab draws nothing, and so would never let one go. */
const maxEffects = 500;

export type Effect = { at: Point; colour: string } & (
  | { shape: "tracer"; aim: number; reach: number }
  | { shape: "swing"; aim: number; reach: number }
  | { shape: "burst"; radius: number }
  | { shape: "caption"; text: string }
);

function lifeMsOf({ shape }: Effect): number {
  return shape === "caption" ? captionMs : markMs;
}

/** Marks that fade: tracers, swings, explosions, hits and captions. */
export class Effects {
  #live: { effect: Effect; bornMs: number }[] = [];

  /** A caption replaces the one before, which it would make unreadable. */
  add(effect: Effect): void {
    if (effect.shape === "caption") {
      this.#live = this.#live.filter((live) => live.effect.shape !== "caption");
    }
    if (this.#live.push({ effect, bornMs: performance.now() }) > maxEffects) {
      this.#live.shift();
    }
  }

  /** The pen is in metres, of which `pixel` make one pixel. */
  draw(pen: CanvasRenderingContext2D, pixel: number): void {
    const nowMs = performance.now();
    this.#live = this.#live.filter(({ effect, bornMs }) => nowMs - bornMs < lifeMsOf(effect));
    for (const { effect, bornMs } of this.#live) {
      const age = (nowMs - bornMs) / lifeMsOf(effect);
      const { x, y } = effect.at;
      pen.strokeStyle = pen.fillStyle = effect.colour;
      pen.lineWidth = 2 * pixel;
      pen.beginPath();
      if (effect.shape === "tracer") {
        const { aim, reach } = effect;
        pen.moveTo(x + Math.cos(aim) * reach * age ** 2, y + Math.sin(aim) * reach * age ** 2);
        pen.lineTo(x + Math.cos(aim) * reach, y + Math.sin(aim) * reach);
      } else if (effect.shape === "swing") {
        pen.arc(x, y, effect.reach, effect.aim - 0.6, effect.aim + 0.6);
      } else if (effect.shape === "caption") {
        pen.save();
        pen.translate(x, y);
        pen.scale(pixel, pixel);
        pen.font = "bold 13px system-ui, sans-serif";
        pen.textAlign = "center";
        pen.globalAlpha = 1 - age ** 3;
        pen.fillText(effect.text, 0, -30 - 16 * age);
        pen.restore();
      } else {
        pen.arc(x, y, effect.radius * (0.5 + 0.5 * Math.sqrt(age)), 0, fullTurn);
        pen.globalAlpha = 0.3 * (1 - age);
        pen.fill();
      }
      pen.globalAlpha = 0.9 * (1 - age);
      pen.stroke();
    }
    pen.globalAlpha = 1;
  }
}
