/** @import { Box } from "../replies.js" */

/** In pixels to a metre. The least shows all that a 32-bit coordinate may reach. */
const leastScale = 1e-5;
const mostScale = 400;

/** Which part of the world the map shows. Pixels are CSS pixels, and y grows downward in both. */
export class Camera {
  /** The place in the middle of the map. */
  x = 0;
  y = 0;
  scale = 1;
  width = 1;
  height = 1;

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  /** @param {number} pixel */
  worldX(pixel) {
    return (pixel - this.width / 2) / this.scale + this.x;
  }

  /** @param {number} pixel */
  worldY(pixel) {
    return (pixel - this.height / 2) / this.scale + this.y;
  }

  /** @returns {Box} */
  visible() {
    return [this.worldX(0), this.worldY(0), this.worldX(this.width), this.worldY(this.height)];
  }

  /**
   * Drags the world by so many pixels.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
  }

  /**
   * Zooms about a pixel, which keeps its place in the world.
   * @param {number} factor
   */
  zoom(factor, pixelX = this.width / 2, pixelY = this.height / 2) {
    const x = this.worldX(pixelX);
    const y = this.worldY(pixelY);
    this.scale = clamp(this.scale * factor, leastScale, mostScale);
    this.pan(pixelX - this.screenX(x), pixelY - this.screenY(y));
  }

  /** @param {Box} box */
  fit([minX, minY, maxX, maxY], leastSide = 8) {
    this.x = (minX + maxX) / 2;
    this.y = (minY + maxY) / 2;
    const across = this.width / Math.max(maxX - minX, leastSide);
    const down = this.height / Math.max(maxY - minY, leastSide);
    this.scale = clamp(0.9 * Math.min(across, down), leastScale, mostScale);
  }
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * The least of 1, 2, 5, 10, 20... (and their tenths) that is at least `value`.
 * @param {number} value
 */
export function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return unit * ([1, 2, 5].find((step) => step * unit >= value) ?? 10);
}
