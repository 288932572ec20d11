/** @import { Wall } from "./replies.js" */
/**
 * A band of heights: what stands at `from` or above, and below `to`.
 * @typedef {{ from: number, to: number }} Floor
 */

/** Floors are at least this far apart, and a wall that starts this far above one is overhead. */
const headroom = 2;
/** In square metres. The top of a smaller wall is a step or a crate. */
const leastFloorArea = 9;
/** A body may sink this far into the floor that it stands on. */
const tolerance = 0.01;

/** @param {Wall} wall */
export function hasHeights({ base, top }) {
  return base !== undefined || top !== undefined;
}

/**
 * Whether anything between two heights is on a floor. With no floor, everything is.
 * @param {Floor | null} floor
 * @param {number} low
 */
export function isOn(floor, low, high = low) {
  return !floor || (high >= floor.from - tolerance && low < floor.to - tolerance);
}

/**
 * What a wall is to someone on a floor or, with no floor, on the ground. Null if it is not there.
 * @param {Floor | null} floor
 * @param {Wall} wall
 */
export function roleOf(floor, { base = -Infinity, top = Infinity }) {
  const level = floor?.from ?? 0;
  if (!isOn(floor, base, top)) {
    return null;
  }
  if (top <= level + tolerance) {
    return "underfoot";
  }
  return base < level + headroom ? "obstacle" : "overhead";
}

/**
 * The ground, and the heights at which walls offer the most room to stand, lowest first.
 * @param {Wall[]} walls
 * @returns {Floor[]}
 */
export function suggestFloors(walls) {
  /** @type {Map<number, number>} */
  const areas = new Map();
  for (const { solid, points, top } of walls) {
    const area = solid && top !== undefined ? areaOf(points) : 0;
    if (top !== undefined && area >= leastFloorArea) {
      areas.set(top, (areas.get(top) ?? 0) + area);
    }
  }
  const levels = [0];
  for (const [top] of [...areas].sort(([, a], [, b]) => b - a)) {
    if (levels.every((level) => Math.abs(level - top) >= headroom)) {
      levels.push(top);
    }
  }
  levels.sort((a, b) => a - b);
  return levels.map((from, place) => ({ from, to: levels[place + 1] ?? Infinity }));
}

/** @param {number[]} points As x, y, x, y, ... */
function areaOf(points) {
  let twice = 0;
  for (let at = 0; at < points.length; at += 2) {
    const next = (at + 2) % points.length;
    twice += points[at] * points[next + 1] - points[next] * points[at + 1];
  }
  return Math.abs(twice) / 2;
}

/**
 * As the address has it: "4..8", or "8.." for one with no ceiling.
 * @param {Floor} floor
 */
export function floorText({ from, to }) {
  return `${from}..${to === Infinity ? "" : to}`;
}

/**
 * Null unless the text is as `floorText` makes it, for a band that is not empty.
 * @param {string} text
 * @returns {Floor | null}
 */
export function parseFloor(text) {
  const [from, to] = text.split("..");
  const floor = { from: parseFloat(from), to: to === "" ? Infinity : parseFloat(to) };
  return Number.isFinite(floor.from) && floor.from < floor.to ? floor : null;
}
