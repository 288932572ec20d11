import { clamp } from "../geometry.ts";
import { arena, type World } from "../index.ts";
import { element } from "./dom.ts";

/** By position, so that the keys are in the same place on every layout. */
const directions = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};

/** Keys and the mouse, turned into the stock game's inputs. The player is in the view's middle. */
export class Controls {
  weapon: arena.Weapon = "rifle";
  aim = 0;
  /** At 1, the leave radius just fits the view. */
  zoom = 1;
  readonly #held = new Set<string>();
  #pressed = false;
  /** A click can come and go between two ticks. */
  #clicked = false;
  #latestInput = 0;
  readonly #firedAt = new Map<arena.Weapon, number>();

  constructor(view: HTMLCanvasElement) {
    const point = ({ offsetX, offsetY }: PointerEvent) => {
      this.aim = Math.atan2(offsetY - view.clientHeight / 2, offsetX - view.clientWidth / 2);
    };
    view.addEventListener("pointermove", point);
    view.addEventListener("pointerdown", (event) => {
      point(event);
      view.setPointerCapture(event.pointerId);
      this.#pressed = this.#clicked = event.button === 0;
    });
    view.addEventListener("lostpointercapture", () => this.#pressed = false);
    view.addEventListener("wheel", ({ deltaY }) => {
      this.zoom = clamp(this.zoom * 1.15 ** -Math.sign(deltaY), 0.7, 6);
    }, { passive: true });
    addEventListener("keydown", ({ code, target }) => {
      if (!(target instanceof HTMLInputElement)) {
        this.#held.add(code);
        this.weapon = arena.weapons.find((_, i) => code === `Digit${i + 1}`) ?? this.weapon;
      }
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
    addEventListener("blur", () => this.#release());
    for (const weapon of arena.weapons) {
      element(weapon, HTMLButtonElement).addEventListener("click", () => this.weapon = weapon);
    }
  }

  /** Input numbers start afresh with each welcome. */
  reset(): void {
    this.#release();
    this.#firedAt.clear();
  }

  /** From 0, when a weapon has just fired, to 1, when it can again. */
  loaded(weapon: arena.Weapon, world: World): number {
    const waited = this.#latestInput - (this.#firedAt.get(weapon) ?? -Infinity);
    return Math.min(1, waited / Math.max(1, arena.intervalTicks(weapon, world)));
  }

  read(number: number, world: World, alive: boolean): arena.Input {
    this.#latestInput = number;
    const fires = (this.#pressed || this.#clicked) && alive && this.loaded(this.weapon, world) >= 1;
    this.#clicked = false;
    if (fires) {
      this.#firedAt.set(this.weapon, number);
    }
    const held = (codes: string[]) => Number(codes.some((code) => this.#held.has(code)));
    const { left, right, up, down } = directions;
    return {
      move: { x: held(right) - held(left), y: held(down) - held(up) },
      aim: this.aim,
      fire: fires ? this.weapon : undefined,
    };
  }

  #release(): void {
    this.#held.clear();
    this.#pressed = this.#clicked = false;
  }
}
