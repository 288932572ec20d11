/** @import { Point } from "../replies.js" */

/**
 * @typedef {object} Gestures Places are in pixels from the element's corner.
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, about: Point) => void} zoom
 * @property {(pixel: Point | null) => void} hover
 * @property {(pixel: Point) => void} click
 * @property {(pixel: Point) => void} doubleClick
 */

/** A press that wanders no further than this is a click. */
const slackPixels = 4;

/**
 * Turns a mouse, a wheel or fingers into pans, zooms and clicks.
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function listenForGestures(target, gestures) {
  /** @type {Map<number, Point>} Where each pointer that is down was last taken to be. */
  const pointers = new Map();
  let dragged = false;
  /** @type {(event: MouseEvent) => Point} */
  const pixelOf = (event) => [event.offsetX, event.offsetY];
  /** @type {(a: Point, b: Point) => number} */
  const between = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

  target.addEventListener("pointerdown", (event) => {
    if (event.button === 0) {
      dragged = pointers.size > 0;
      pointers.set(event.pointerId, pixelOf(event));
      target.setPointerCapture(event.pointerId);
    }
  });
  target.addEventListener("pointermove", (event) => {
    const pixel = pixelOf(event);
    const last = pointers.get(event.pointerId);
    if (!last) {
      gestures.hover(pixel);
      return;
    }
    dragged ||= between(pixel, last) > slackPixels;
    if (!dragged) {
      return;
    }
    const anchor = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (anchor) {
      gestures.zoom((between(pixel, anchor) + 1) / (between(last, anchor) + 1), anchor);
    } else {
      gestures.pan(pixel[0] - last[0], pixel[1] - last[1]);
    }
    pointers.set(event.pointerId, pixel);
  });
  target.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId));
  target.addEventListener("pointerleave", () => gestures.hover(null));
  target.addEventListener("click", (event) => {
    if (!dragged) {
      (event.detail === 2 ? gestures.doubleClick : gestures.click)(pixelOf(event));
    }
  });
  target.addEventListener("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A pinch on a touchpad arrives as small turns of the wheel, with Ctrl held.
    gestures.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), pixelOf(event));
  }, { passive: false });
}
