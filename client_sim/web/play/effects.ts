import { fullTurn } from "../geometry.ts";
import type { Point } from "../index.ts";

const lifeMs = 350;
/** A hidden tab draws nothing, and so would never let one go. */
const maxEffects = 500;

export type Effect = { at: Point; colour: string } & (
  | { shape: "tracer"; aim: number; reach: number }
  | { shape: "swing"; aim: number; reach: number }
  | { shape: "burst"; radius: number }
);

/** Marks that fade: tracers, swings, explosions and hits. */
export class Effects {
  #live: { effect: Effect; bornMs: number }[] = [];

  add(effect: Effect): void {
    if (this.#live.push({ effect, bornMs: performance.now() }) > maxEffects) {
      this.#live.shift();
    }
  }

  /** The pen is in metres, of which `pixel` make one pixel. */
  draw(pen: CanvasRenderingContext2D, pixel: number): void {
    const nowMs = performance.now();
    this.#live = this.#live.filter(({ bornMs }) => nowMs - bornMs < lifeMs);
    for (const { effect, bornMs } of this.#live) {
      const age = (nowMs - bornMs) / lifeMs;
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
