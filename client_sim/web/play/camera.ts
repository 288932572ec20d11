import { along, clamp } from "../geometry.ts";
import type { Point, World } from "../index.ts";

/** The view starts at least this close, so that a body at its true size is easy to aim at. */
const startPixelsPerM = 12;
const maxPixelsPerM = 80;
const zoomStep = 1.15;

/** The scale of the view, whose middle is the player. Pixels are those of CSS. */
export class Camera {
  pixelsPerM = startPixelsPerM;
  readonly #view: HTMLElement;
  #zoom = 1;

  constructor(view: HTMLElement) {
    this.#view = view;
  }

  zoom(steps: number): void {
    this.#zoom *= zoomStep ** steps;
  }

  /** Sets the scale for a frame. Zooming out stops a little after the leave radius fits. */
  fit(world: World): void {
    const { clientWidth, clientHeight } = this.#view;
    const whole = 0.46 * Math.max(1, Math.min(clientWidth, clientHeight)) / world.leaveRadius;
    const start = Math.max(whole, startPixelsPerM);
    this.#zoom = clamp(this.#zoom, 0.7 * whole / start, Math.max(1, maxPixelsPerM / start));
    this.pixelsPerM = start * this.#zoom;
  }

  /** The point of the world under a pixel of the window, in a frame drawn around `centre`. */
  toWorld({ x, y }: Point, centre: Point): Point {
    const { left, top, width, height } = this.#view.getBoundingClientRect();
    const offset = { x: x - left - width / 2, y: y - top - height / 2 };
    return along(centre, offset, 1 / this.pixelsPerM);
  }
}
