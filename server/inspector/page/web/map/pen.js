import { canvasFont, colours } from "../palette.js";

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "../replies.js" */
/** @typedef {{ alpha?: number, width?: number, dash?: number[] }} Stroke */

/**
 * Sizes a canvas to its place on the page and the screen's density, and clears it. One unit of the
 * context is then one CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function prepare(canvas) {
  const context = canvas.getContext("2d");
  if (!context) {
    throw new Error("This browser has no 2D canvas.");
  }
  const { clientWidth: width, clientHeight: height } = canvas;
  const across = Math.round(width * devicePixelRatio);
  const down = Math.round(height * devicePixelRatio);
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = canvasFont;
  context.textBaseline = "middle";
  return { context, width, height };
}

/** Draws shapes that are placed in metres with lines that are measured in pixels. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   */
  constructor(context, camera) {
    this.context = context;
    this.camera = camera;
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  pixelOf([x, y]) {
    return [this.camera.screenX(x), this.camera.screenY(y)];
  }

  /**
   * Begins a path.
   * @param {Point} from
   * @param {Point} to
   */
  line(from, to) {
    this.context.beginPath();
    this.context.moveTo(...this.pixelOf(from));
    this.context.lineTo(...this.pixelOf(to));
    return this;
  }

  /**
   * Begins a path.
   * @param {Point} centre
   * @param {number} radius
   * @param {number} margin In pixels, added to the radius.
   */
  circle(centre, radius, margin = 0) {
    this.context.beginPath();
    this.context.arc(...this.pixelOf(centre), radius * this.camera.scale + margin, 0, 2 * Math.PI);
    return this;
  }

  /**
   * Begins a path.
   * @param {Point} apex
   * @param {number} radius
   * @param {number} facing
   * @param {number} halfAngle
   */
  cone(apex, radius, facing, halfAngle) {
    const [x, y] = this.pixelOf(apex);
    this.context.beginPath();
    this.context.moveTo(x, y);
    this.context.arc(x, y, radius * this.camera.scale, facing - halfAngle, facing + halfAngle);
    this.context.closePath();
    return this;
  }

  /**
   * Begins a path: a box, grown all round by `radius`, and turned about its centre.
   * @param {Point} centre
   * @param {Point} halfSize
   */
  box(centre, halfSize, radius = 0, angle = 0) {
    const { context, camera: { scale } } = this;
    const [across, down] = halfSize.map((half) => (half + radius) * scale);
    context.save();
    context.translate(...this.pixelOf(centre));
    context.rotate(angle);
    context.beginPath();
    context.roundRect(-across, -down, 2 * across, 2 * down, radius * scale);
    context.restore();
    return this;
  }

  /**
   * @param {string} colour
   * @param {Stroke} style
   */
  stroke(colour, { alpha = 1, width = 1, dash = [] } = {}) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.setLineDash(dash);
    context.stroke();
    return this;
  }

  /** @param {string} colour */
  fill(colour, alpha = 1) {
    this.context.globalAlpha = alpha;
    this.context.fillStyle = colour;
    this.context.fill();
    return this;
  }

  /**
   * A label on a plate, centred `rise` pixels above a place.
   * @param {string} text
   * @param {Point} place
   * @param {string} colour
   */
  tag(text, place, colour, rise = 0) {
    const { context } = this;
    const [x, y] = this.pixelOf(place).map(Math.round);
    const width = Math.ceil(context.measureText(text).width) + 12;
    context.beginPath();
    context.roundRect(x - width / 2, y - rise - 9, width, 18, 5);
    this.fill(colours.ground, 0.9).stroke(colour, { alpha: 0.5 });
    context.globalAlpha = 1;
    context.fillStyle = colour;
    context.textAlign = "center";
    context.fillText(text, x, y - rise + 0.5);
  }
}

/**
 * @param {Point} from
 * @param {number} angle
 * @param {number} length
 * @returns {Point}
 */
export function along([x, y], angle, length) {
  return [x + Math.cos(angle) * length, y + Math.sin(angle) * length];
}
