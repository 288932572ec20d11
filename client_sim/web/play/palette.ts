const sheet = getComputedStyle(document.documentElement);
const read = (name: string) => sheet.getPropertyValue(`--${name}`).trim();
const foes = read("foes").split(/\s+/);
const [low, high] = [read("wall-low"), read("wall-high")];

export const palette = {
  void: read("void"),
  floor: read("floor"),
  lit: read("lit"),
  grid: read("grid"),
  wall: read("wall"),
  /** From 0, for the lowest of walls, to 1. */
  wallAt: (share: number) => `color-mix(in srgb, ${high} ${Math.round(100 * share)}%, ${low})`,
  wallEdge: read("wall-edge"),
  text: read("text"),
  muted: read("muted"),
  accent: read("accent"),
  good: read("good"),
  bad: read("bad"),
  fire: read("fire"),
  friend: read("friend"),
  foe: (index: number) => foes[index % foes.length] ?? read("foe"),
};
