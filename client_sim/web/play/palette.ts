const sheet = getComputedStyle(document.documentElement);
const read = (name: string) => sheet.getPropertyValue(`--${name}`).trim();
const teams = read("teams").split(/\s+/);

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
  team: (team: number) => teams[team % teams.length] ?? read("muted"),
};
