const sheet = getComputedStyle(document.documentElement);
const read = (name: string) => sheet.getPropertyValue(`--${name}`).trim();
const foes = read("foes").split(/\s+/);

export const palette = {
  void: read("void"),
  floor: read("floor"),
  lit: read("lit"),
  grid: read("grid"),
  wall: read("wall"),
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
