// The library's public types. Distances are in metres and angles in radians.

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Pose extends Point {
  readonly heading: number;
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

export interface Kind {
  readonly name: string;
  readonly hitboxes: readonly Hitbox[];
}

export type PropertyValue = number | boolean | string | Uint8Array;

export interface Entity {
  readonly id: number;
  readonly kind: Kind;
  /** The newest values by name. A property hidden from this client is 0, false or empty. */
  readonly properties: ReadonlyMap<string, PropertyValue>;
}

export interface Wall {
  readonly points: readonly Point[];
  /** True for a filled polygon, whose last point joins its first; false for an open polyline. */
  readonly solid: boolean;
  readonly space: number;
  readonly box: Box;
}

/** The contents of the server's `Welcome` message, and the current walls. */
export interface World {
  readonly clientId: bigint;
  /** The client's observer id, which identifies it in the interest log. */
  readonly observer: number;
  readonly tickRate: number;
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
}

/** The entity that the client controls. */
export interface Body extends Pose {
  readonly id: number;
  readonly space: number;
  /** Game-defined movement state, predicted along with the pose. */
  readonly state: Uint8Array;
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

/** Given a token's addresses, returns functions that each open a link, in the order to try them. */
export type Transport = (addresses: readonly Address[]) => ((listener: LinkListener) => Link)[];
