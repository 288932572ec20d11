const sheet = getComputedStyle(document.documentElement);
const read = (name: string) => sheet.getPropertyValue(`--${name}`).trim();
const foes = read("foes").split(/\s+/);
const [low, high, text] = [read("wall-low"), read("wall-high"), read("text")];

function mix(from: string, to: string, share: number): string {
  return `color-mix(in srgb, ${to} ${Math.round(100 * share)}%, ${from})`;
}

export const palette = {
  void: read("void"),
  floor: read("floor"),
  lit: read("lit"),
  grid: read("grid"),
  wall: read("wall"),
  /** From 0, for the lowest of walls, to 1. */
  wallAt(share: number) {
    const fill = mix(low, high, share);
    return { fill, edge: mix(fill, text, 0.3) };
  },
  wallEdge: read("wall-edge"),
  text,
  muted: read("muted"),
  accent: read("accent"),
  good: read("good"),
  bad: read("bad"),
  fire: read("fire"),
  friend: read("friend"),
  foe: (index: number) => foes[index % foes.length] ?? read("foe"),
};
