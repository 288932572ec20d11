/** @import { Party } from "./replies.js" */

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const brief = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number} value */
export function count(value) {
  return whole.format(value);
}

/**
 * To three figures.
 * @param {number} value
 */
export function figure(value) {
  return brief.format(value);
}

/** @param {number} value */
export function metres(value) {
  return `${Number(value.toFixed(2))} m`;
}

/**
 * For the map, where a bare length would read as a distance.
 * @param {number} z
 */
export function height(z) {
  return `${z < 0 ? "↓" : "↑"} ${metres(Math.abs(z))}`;
}

/** @param {number} bytesPerSecond */
export function bandwidth(bytesPerSecond) {
  const large = bytesPerSecond >= 1e6;
  return `${figure(bytesPerSecond / (large ? 1e6 : 1e3))} ${large ? "MB" : "kB"}/s`;
}

/**
 * "out_of_range" as "out of range".
 * @param {string} name
 */
export function words(name) {
  return name.replaceAll("_", " ");
}

/** @param {Party} party */
export function nameOf({ name, entity, observer }) {
  return name || (entity === null ? `Observer ${observer}` : `Entity ${entity}`);
}

/** @param {number | null} team */
export function teamName(team) {
  return team === null ? "No team" : `Team ${team}`;
}
