// What the page server's API replies. Ids are strings, since a double cannot hold every one.
// Lengths are in metres and angles in radians. An entity's name is its client's, or else its own
// value "name". A name or a kind is empty if there is none.

export type Point = [x: number, y: number];
export type Box = [minX: number, minY: number, maxX: number, maxY: number];
export type Radii = [enter: number, leave: number];

/** A server of a cluster. */
export interface ClusterNode {
  number: number;
  name: string;
}

export interface Cluster {
  /** The number of the node whose run this is. */
  node: number;
  /** Those that it knew of at this tick. */
  nodes: ClusterNode[];
  /** None in a space that the game opened. */
  regions: { bounds: Box; node: number }[];
  /** A column beside the frame's entities. One whose owner is not `node` is a ghost. */
  owner: number[];
}

export interface Run {
  name: string;
  /** The run that is served when a request names none. Empty if the recording is off. */
  current: string;
  /** "missing" if the log folder has no such run, and "off" if the server records nothing. */
  state: "live" | "stopped" | "killed" | "missing" | "off";
  /** The first place where a file could not be read, in a sentence. */
  damage: string | null;
  /** This run and the others of its cluster that can be opened. Empty for a server alone. */
  nodes: (ClusterNode & { run: string })[];
  /** Null until the first tick is recorded. */
  recorded: {
    first_tick: number;
    last_tick: number;
    /** False once the disk cap has deleted the run's first ticks. */
    has_start: boolean;
    /** The parts that have only two positions a second. */
    thinned: [firstTick: number, lastTick: number][];
    tick_rate: number;
    bounds: Box;
    radii: Radii;
  } | null;
}

/** An entity, an observer, or a player who is both. */
export interface Party {
  entity: string | null;
  observer: string | null;
  client_id: string;
  name: string;
  kind: string;
  team: number | null;
}

/** A number that is not finite is sent as text. */
export type Value = number | boolean | string;

/** The values that the game recorded for an entity: the first so many, in order of name. */
export interface Valued {
  values: [name: string, value: Value][];
  value_count: number;
}

export interface GameEvent {
  tick: number;
  name: string;
  text: string;
  /** What it is about. */
  entity: string | null;
  entity_name: string;
  entity_kind: string;
  /** The one that was told of it. */
  observer: string | null;
  observer_name: string;
}

export type Shape = { origin: Point; radius: number } & (
  | { kind: "ray"; angle: number; length: number }
  | { kind: "cone"; angle: number; half_angle: number }
  | { kind: "circle" }
);

export interface Shot {
  id: string;
  tick: number;
  shooter: string;
  shooter_name: string;
  shooter_kind: string;
  /** The first body that it met, which may be a teammate's or a dead one. */
  target: string | null;
  target_name: string;
  target_kind: string;
  /** For a projectile's impact, the shot that launched it. */
  launched_by: string | null;
  space: number;
  weapon: string;
  verdict: string;
  reason: string;
  shape: Shape;
  /** From the origin to the target as it was judged, or to the wall that stopped it. */
  reach: number | null;
  /** These three are only for a shot with height, whose `shape` is as seen from above. */
  z?: number;
  end_z?: number;
  pitch?: number;
}

export interface Hitbox {
  name: string;
  centre: Point;
  half_size: Point;
  radius: number;
  angle: number;
}

export interface Outline {
  position: Point;
  heading: number;
  hitboxes: Hitbox[];
}

export interface RewoundBody extends Outline, Valued {
  entity: string;
  name: string;
  kind: string;
  hit: boolean;
  judged: boolean;
  miss: number | null;
  /** Whether the shot's shape touches it, which a `miss` that is rounded to 0 does not tell. */
  in_line: boolean;
  /** Where a ray with height went past the nearest hitbox. */
  passed: "over" | "under" | "beside" | "";
}

/** A shot from the side: x is the distance ahead of its origin, and y is minus the height. */
export interface Side {
  /** Which way "ahead" is on the map. */
  heading: number;
  shape: Shape;
  /** One for each of the shot's `bodies`. */
  outlines: Outline[];
}

export interface ShotAnswer extends Shot {
  sentence: string;
  used: number;
  rewind_ms: number;
  clamped_ms: number;
  bodies: RewoundBody[];
  body_count: number;
  /** The target's hitbox. */
  hitbox: string;
  /** Null for a flat shot. */
  side: Side | null;
  /** For a launch, the shot that was its impact, once that is recorded. */
  impact: Shot | null;
  /** Whether the bodies that are not `judged` are from a thinned part. */
  thinned: boolean;
  /** Those around the shot that concern its shooter or its target, newest first. */
  events: GameEvent[];
  event_count: number;
}

export interface View {
  shape: "circle" | "box" | "cone";
  centre: Point;
  radii: Radii;
  aspect: number;
  facing: number;
  angles: Radii;
  measure: "column" | "cylinder" | "sphere";
  z: number;
  half_height: Radii;
}

export interface Focus extends Party, Valued {
  heading: number | null;
  space: number;
  position: Point | null;
  z: number;
  /** The entity's own radii, which replace those of every view. */
  range: Radii | null;
  views: View[];
  max_visible: number | null;
  line_of_sight: boolean;
  link: { rtt_ms: number; loss: number; bytes_per_second: number; starved: number } | null;
  set: string[];
  set_size: number;
  seen_by: [observer: string, entity: string | null, name: string][];
  seen_by_size: number;
}

export interface Why extends Valued {
  entity: string;
  name: string;
  kind: string;
  visible: boolean;
  /** As the log spells it, or "lingering" if walls hide an entity that is still in the set. */
  reason: string;
  sentence: string;
  distance: number | null;
  radius: number | null;
  undelivered: boolean;
  /** Set if nothing at all was reaching the client. */
  outage: "silent" | "disconnected" | "loading" | null;
  changed: { tick: number; entered: boolean } | null;
}

export interface Frame {
  tick: number;
  time: string;
  /** Where positions, headings and values are from. Behind `tick` only in a thinned part. */
  sampled_tick: number;
  space: number;
  /** Of the space's map, or else of the run. An entity is free to leave them. */
  bounds: Box;
  /** Those with anyone in them, and `space`. */
  spaces: number[];
  /** For each of `spaces`; empty if it has no map of its own. */
  map_names: string[];
  /** One place in each column for an entity of the space, in order of id. */
  entities: {
    id: string[];
    x: number[];
    y: number[];
    /** Empty if all are 0. */
    z: number[];
    radius: number[];
    team: (number | null)[];
    name: string[];
    /** Empty if none has one. */
    heading: (number | null)[];
    /** A place in `kinds`, which is no column. */
    kind: number[];
    kinds: string[];
  };
  /** Null for a server alone. */
  cluster: Cluster | null;
  entity_count: number;
  client_count: number;
  largest_sets: (Party & { size: number })[];
  /** Four numbers for each cell, as in a Box. */
  cells: number[];
  /** Changes whenever the walls of the space do. */
  walls_key: string;
  /** Those of the last `trail_ticks`, oldest first. */
  shots: Shot[];
  trail_ticks: number;
  /** Null if nothing is selected, or it does not exist at this tick. */
  focus: Focus | null;
  why: Why | null;
  /** What was cut to keep the reply within its limits, as phrases. */
  left_out: string[];
}

export interface Wall {
  solid: boolean;
  points: number[];
  /** Each is absent if the wall has no end that way. */
  base?: number;
  top?: number;
}

export interface Walls {
  key: string;
  walls: Wall[];
  left_out: string[];
}

export interface Sample {
  tick: number;
  /** Whether thinning has left out this tick's phases. */
  between_samples: boolean;
  phases: [name: string, ms: number][];
  mean_set: number;
  largest_set: number;
  own_set: number | null;
  bytes: number;
  clients: number;
}

export interface Change {
  tick: number;
  observer: string;
  observer_name: string;
  entity: string;
  entity_name: string;
  entity_kind: string;
  entered: boolean;
  reason: string;
  distance: number | null;
}

export interface Stretch {
  /** The last tick that the reply covers, which may be before the one asked for. */
  through: number;
  samples: Sample[];
  changes: Change[];
  shots: Shot[];
  /** Those that concern the selection, or all if there is none. */
  events: GameEvent[];
  /** How many changes, shots and events were cut to keep the reply within its limits. */
  left_out: number;
}

/** A client's stay, from its join to its quit. */
export interface Visit {
  client_id: string;
  name: string;
  first_tick: number;
  last_tick: number;
  first_time: string;
  last_time: string;
}

export interface Matches {
  /** At the tick. */
  matches: Party[];
  count: number;
  /** In the whole run: the latest visit of each that matches. */
  clients: Visit[];
  client_count: number;
}

/** These two are what `ambit-inspect unseen --json` prints, of which the page uses this much. */
export interface UnseenCase extends Valued {
  entity: string;
  name: string;
  kind: string;
  cause: string;
  because: string;
  seconds: number;
  spells: number;
  first_tick: number;
  last_tick: number;
  nearest: number;
  nearest_tick: number;
  nearest_time: string;
  hits: number;
  /** The client's at `nearest_tick`. */
  observer: string;
}

export interface UnseenAnswer {
  name: string;
  first_time: string;
  last_time: string;
  seconds: number;
  thinned_seconds: number;
  unrecorded_seconds: number;
  outage_seconds: number;
  count: number;
  unseen: UnseenCase[];
}

export interface UnseenReply {
  /** The start of the span, as a whole time. */
  from: string;
  /** The client's latest, newest first. */
  visits: Visit[];
  visit_count: number;
  /** Until this is true, the same request again reads on. */
  done: boolean;
  share_done: number;
  /** Of what has been read. Null if the client was in none of it. */
  answer: UnseenAnswer | null;
}

export interface Replies {
  run: Run;
  frame: Frame;
  walls: Walls;
  timeline: Stretch;
  shot: ShotAnswer;
  search: Matches;
  unseen: UnseenReply;
}
