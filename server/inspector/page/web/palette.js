// The canvases take their colours from the style sheet, so that a legend always matches.

const style = getComputedStyle(document.documentElement);

/** @param {string} name */
function variable(name) {
  return style.getPropertyValue(`--${name}`).trim();
}

const hueCount = 10;

export const colours = {
  ground: variable("ground"),
  floor: variable("floor"),
  wall: variable("wall"),
  wallEdge: variable("wall-edge"),
  cell: variable("cell"),
  line: variable("line"),
  text: variable("text"),
  muted: variable("muted"),
  accent: variable("accent"),
  good: variable("good"),
  bad: variable("bad"),
  warn: variable("warn"),
};

const hues = Array.from({ length: hueCount }, (_, index) => variable(`hue-${index}`));

/**
 * The colour of a team or of a chart's series; grey for none.
 * @param {number | null} index
 */
export function hue(index) {
  return index === null ? colours.muted : hues[index % hueCount];
}

/**
 * The same colour half way to the ground's, for an area that must hide what is behind it.
 * @param {number} index
 */
export function shade(index) {
  return `color-mix(in srgb, ${hue(index)} 50%, ${colours.ground})`;
}

/**
 * The class that gives an element a hue.
 * @param {number | null} index
 */
export function hueClass(index) {
  return index === null ? "muted" : `hue-${index % hueCount}`;
}

export const canvasFont = "11px system-ui, sans-serif";
