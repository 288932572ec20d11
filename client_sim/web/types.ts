// The library's public types. Distances are in metres and angles in radians.

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** Up is +z. */
export interface Point3 extends Point {
  readonly z: number;
}

/** A rotation, as a quaternion of length 1. */
export interface Quaternion {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/** The client sets the optional members if the world `hasHeight`, and leaves them out if not. */
export interface Pose extends Point {
  readonly heading: number;
  /** The height of the body's feet. */
  readonly z?: number;
  /** Raises the nose. Unless the kind `tumbles`, it only says where the body looks. */
  readonly pitch?: number;
  /** Turns the body's +y toward +z. */
  readonly roll?: number;
  /**
   * 0 for the kind's own hitboxes, and otherwise 1 more than an index into its `postures`. In a
   * flat world a `Body` has it too, unless it is 0.
   */
  readonly posture?: number;
}

export interface Aim {
  readonly heading: number;
  readonly pitch: number;
}

export interface Box {
  readonly minX: number;
  readonly minY: number;
  readonly maxX: number;
  readonly maxY: number;
}

/** A box with rounded corners, in the body's local coordinates, where +x is forward. */
export interface Hitbox extends Point {
  readonly name: string;
  readonly halfLength: number;
  readonly halfWidth: number;
  readonly radius: number;
  readonly angle: number;
}

/** A box with rounded edges, in the body's local coordinates: also a sphere or a capsule. */
export interface Hitbox3 {
  readonly name: string;
  readonly centre: Point3;
  readonly rotation: Quaternion;
  /** Without the radius. */
  readonly halfSize: Point3;
  readonly radius: number;
}

/** Another set of hitboxes for a kind, such as "crouched". */
export interface Posture {
  readonly name: string;
  readonly hitboxes3: readonly Hitbox3[];
  readonly eyeHeight: number;
}

/** How a projectile flies: straight, until it meets a wall or a target, or has gone its range. */
export interface Flight {
  /** In metres a second. */
  readonly speed: number;
  readonly range: number;
  readonly radius: number;
  /** The names of the kinds that it can hit; empty for all. */
  readonly targets: readonly string[];
}

/** An "entity" is a reference. A type that is newer than this client is "unknown". */
export type PropertyType = "number" | "flag" | "text" | "bytes" | "entity" | "unknown";

export interface PropertySpec {
  readonly name: string;
  readonly type: PropertyType;
  /** A number arrives rounded to a multiple of this. */
  readonly precision: number;
  /** Above 0 for a collection, whose entries are of this type. */
  readonly maxEntries: number;
}

export interface Kind {
  readonly name: string;
  readonly hitboxes: readonly Hitbox[];
  readonly properties: readonly PropertySpec[];
  /** Above 0 for a kind whose bodies block each other. */
  readonly solidRadius: number;
  /** Where the centres of its riders may walk, in its own coordinates. */
  readonly deck: Box | undefined;
  /** Only for a projectile. */
  readonly flight: Flight | undefined;
  /** Set if it has any. */
  readonly postures?: readonly Posture[];
  /** The rest is set if the world `hasHeight`. These are the hitboxes of posture 0. */
  readonly hitboxes3?: readonly Hitbox3[];
  /** How far above its position its shots start, in posture 0. */
  readonly eyeHeight?: number;
  /** How far above its position it blocks other solid bodies. */
  readonly height?: number;
  /** Whether pitch and roll turn its whole body. */
  readonly tumbles?: boolean;
}

/** A reference is the id of an entity, or 0 while the client does not hold that entity. */
export type PropertyValue = number | boolean | string | Uint8Array;

/** Names an entry of a collection. The number 1 and the text "1" are different keys. */
export type EntryKey = number | string;

/** A handle on a property or a collection, which gives its values a type. See `property`. */
export interface Property<Value> {
  readonly name: string;
  readonly type: PropertyType;
  read(value: PropertyValue): Value;
}

export interface Entity {
  readonly id: number;
  readonly kind: Kind;
  /** The newest values by name. A property hidden from this client is 0, false or empty. */
  readonly properties: ReadonlyMap<string, PropertyValue>;
  /** The id of the entity that it rides on, by the latest news. */
  readonly carrier: number | undefined;
  /**
   * What to key a sprite on. It is `id`, except for a projectile that this client showed early:
   * then it is what `Client.launch` returned, before and after the server's copy arrives.
   */
  readonly spriteId: number;
  /** Throws a RangeError if the kind has no such property, or has it with another type. */
  get(name: string): PropertyValue;
  get<Value>(property: Property<Value>): Value;
  /**
   * The newest entries of a collection: none if it is hidden from this client. Throws as `get`
   * does. A name gives the client's own map, which goes on changing. A handle gives a copy, which
   * leaves out empty references and messages that do not decode.
   */
  entries(name: string): ReadonlyMap<EntryKey, PropertyValue>;
  entries<Value>(collection: Property<Value>): ReadonlyMap<EntryKey, NonNullable<Value>>;
}

/** A change to one property, or to one entry of a collection. */
export interface Change<Value = PropertyValue> {
  readonly entity: Entity;
  readonly name: string;
  /** Only for an entry. */
  readonly key: EntryKey | undefined;
  /** Undefined for an entry that is new. */
  readonly oldValue: Value | undefined;
  /** Undefined for an entry that is erased. */
  readonly value: Value | undefined;
}

export interface Wall {
  readonly points: readonly Point[];
  /** True for a filled polygon, whose last point joins its first; false for an open polyline. */
  readonly solid: boolean;
  readonly space: number;
  readonly box: Box;
  /** It fills the heights from `base` up to, but not including, `top`. Absent means endless. */
  readonly base?: number;
  readonly top?: number;
}

/** An upright body's shape, as walls see it. */
export interface Cylinder {
  readonly radius: number;
  readonly height: number;
}

/** How a body gets about among walls that have heights. */
export interface Gait {
  /** It steps up onto a top this high, and keeps to one this far below. The default is 0.5 m. */
  readonly stepHeight?: number;
  /** The height of a floor that is everywhere. The default is 0. */
  readonly ground?: number;
}

/** Where `walk` has left a body. */
export interface Stride {
  readonly feet: Point3;
  /** It stands on a wall's top, or on the ground. Never true after a step that rises. */
  readonly isGrounded: boolean;
  /** A wall's base cut its rise short. */
  readonly hitCeiling: boolean;
}

/** The contents of the server's `Welcome` message, and the current walls. */
export interface World {
  readonly clientId: bigint;
  /** The client's observer id, which identifies it in the interest log. */
  readonly observer: number;
  readonly tickRate: number;
  /** An operator may change the radii, `maxVisible` and `graceS` in a run, so keep no copies. */
  readonly enterRadius: number;
  readonly leaveRadius: number;
  readonly maxVisible: number;
  readonly lineOfSight: boolean;
  /** Whether a player is always visible to the clients in the same group. */
  readonly teamVision: boolean;
  readonly bounds: Box;
  /** How many seconds a client that loses its connection has to reconnect and keep its entity. */
  readonly graceS: number;
  readonly constants: ReadonlyMap<string, number>;
  readonly walls: ReadonlyMap<bigint, Wall>;
  readonly kinds: readonly Kind[];
  /** The name of space 0's map. */
  readonly map: string;
  /** Whether bodies have heights, pitches and postures. */
  readonly hasHeight?: boolean;
}

export interface Space {
  readonly id: number;
  /** The name of its map, for choosing what to draw. */
  readonly map: string;
  readonly bounds: Box;
}

/** The entity that the client controls, or a vehicle that it steers, in the world's coordinates. */
export interface Body extends Pose {
  readonly id: number;
  readonly space: number;
  /** Game-defined movement state, predicted along with the pose. */
  readonly state: Uint8Array;
  /** Set on every body that the client gives out. */
  readonly kind?: Kind | undefined;
  /** The id of the entity that it rides on. */
  readonly carrier?: number | undefined;
  /** With height: the upward speed, in metres a second. */
  readonly rise?: number;
}

export interface Game<Input> {
  readonly name: string;
  readonly version: number;
  /** Encodes an input for the server, in at most 64 bytes. */
  encodeInput(input: Input): Uint8Array;
  /**
   * Returns the body after one tick of input, as the server would compute it. It runs again for the
   * same input after each correction, so it must have no side effects. Without it, the body is
   * shown where the server last reported it.
   *
   * While the player steers, `body` is the vehicle: go by `body.kind`. `world.bounds` are those of
   * the body's space, and a rider is given no walls and no bounds. The client then keeps the step
   * to the carrier's deck, and cuts it short at solid bodies. To refuse an input, return `body`.
   * A rider's z is its height above the carrier.
   */
  predict?(body: Body, input: Input, world: World): Body;
}

export interface GameEvent {
  readonly type: number;
  readonly data: Uint8Array;
  /** The id of the entity that the event is about, or 0. */
  readonly entity: number;
}

export interface DrawnEntity extends Pose {
  readonly entity: Entity;
}

/** What to put on the screen. */
export interface Frame {
  /** The fractional tick at which `others` are shown. */
  readonly moment: number;
  /** The client's own entity. It is predicted, so it is ahead of `moment`. */
  readonly own: Body | undefined;
  /**
   * The rest, with riders on their carriers. The player's vehicle and projectiles are among them,
   * and are predicted too.
   */
  readonly others: readonly DrawnEntity[];
}

/** The server sends the reasons up to "overloaded"; the client detects the rest. */
export type EndReason =
  | "unknown" | "server_stopping" | "wrong_protocol" | "wrong_game" | "refused" | "kicked"
  | "replaced" | "timed_out" | "unresponsive" | "flooding" | "backlog" | "bad_message"
  | "overloaded"
  | "left" | "denied" | "no_answer" | "link_lost" | "bad_server";

export interface Ending {
  readonly reason: EndReason;
  /** A message for the player. It may come from the server, so show it as text, never as HTML. */
  readonly text: string;
}

export type Notice =
  | { readonly type: "ready"; readonly world: World }
    /** All entities and walls are dropped, with no "leave" notices; another "ready" follows. */
  | { readonly type: "reset" }
  | { readonly type: "enter"; readonly entity: Entity; readonly tick: number }
  | {
    readonly type: "leave";
    readonly entity: Entity;
    readonly tick: number;
    readonly destroyed: boolean;
  }
  | { readonly type: "event"; readonly event: GameEvent };

/**
 * - "down": the server has been silent for a second, or the link has closed.
 * - "up": the same connection is heard again, and nothing was lost.
 * - "resumed": the client is in play on a new connection. It has had "reset" and "ready" notices,
 *   and events that were under way in either direction may be lost.
 */
export type LinkChange = "down" | "up" | "resumed";

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Carries datagrams to one server address, and may lose them. */
export interface Link {
  send(datagram: Uint8Array): void;
  /** Closes the link once the datagrams already passed to `send` have gone out. */
  close(): void;
}

/** A link calls these asynchronously, never during the call that opens it or during `send`. */
export interface LinkListener {
  receive(datagram: Uint8Array): void;
  fail(cause: string): void;
}

/**
 * Given a token's addresses, returns functions that each open a link, in the order to try them.
 *
 * In a cluster it is called again for each node to be dialled, with that node's UDP address and
 * the URL of its HTTP port, and the first function is used. Several links may be open at once.
 */
export type Transport
  = (addresses: readonly Address[], nodeUrl?: string) => ((listener: LinkListener) => Link)[];
