// The library's vocabulary. Distances are in metres and angles in radians.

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

/** A box with rounded corners in the body's frame, where +x is ahead. */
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
  /** The newest values by name. One that this client may not see is 0, false or empty. */
  readonly properties: ReadonlyMap<string, PropertyValue>;
}

export interface Wall {
  readonly points: readonly Point[];
  /** A filled polygon, whose last point joins its first; otherwise a line. */
  readonly solid: boolean;
  readonly space: number;
  readonly box: Box;
}

/** What the server said in its welcome, and its walls as they are now. */
export interface World {
  readonly clientId: bigint;
  /** The client's name in the interest log. */
  readonly observer: number;
  readonly tickRate: number;
  readonly enterRadius: number;
  readonly leaveRadius: number;
  readonly maxVisible: number;
  readonly lineOfSight: boolean;
  /** Whether players are always in the sets of their own group. */
  readonly teamVision: boolean;
  readonly bounds: Box;
  /** How long the entity waits for a client that has lost its link. */
  readonly graceS: number;
  readonly constants: ReadonlyMap<string, number>;
  readonly walls: ReadonlyMap<bigint, Wall>;
}

/** The entity that the client controls. */
export interface Body extends Pose {
  readonly id: number;
  readonly space: number;
  /** The game's own predicted state. */
  readonly state: Uint8Array;
}

export interface Game<Input> {
  readonly name: string;
  readonly version: number;
  /** At most 64 bytes. */
  encodeInput(input: Input): Uint8Array;
  /**
   * The body one tick later, as the server computes it. It is run again for the same input after
   * each correction, so it must change nothing. Without it, the body is where the server last said.
   */
  predict?(body: Body, input: Input, world: World): Body;
}

export interface GameEvent {
  readonly type: number;
  readonly data: Uint8Array;
  /** The entity that it is about, or 0. */
  readonly entity: number;
}

export interface DrawnEntity extends Pose {
  readonly entity: Entity;
}

/** What to put on the screen. */
export interface Frame {
  /** The fractional tick at which the others are shown. */
  readonly moment: number;
  /** Predicted, so ahead of the moment. */
  readonly own: Body | undefined;
  readonly others: readonly DrawnEntity[];
}

/** The server's reasons for a goodbye, then those that the client finds for itself. */
export type EndReason =
  | "unknown" | "server_stopping" | "wrong_protocol" | "wrong_game" | "refused" | "kicked"
  | "replaced" | "timed_out" | "unresponsive" | "flooding" | "backlog" | "bad_message"
  | "overloaded"
  | "left" | "denied" | "no_answer" | "link_lost" | "bad_server";

export interface Ending {
  readonly reason: EndReason;
  /** For a person. It may come from the server, so show it as text. */
  readonly text: string;
}

export type Notice =
  | { readonly type: "ready"; readonly world: World }
    /** Every entity and wall is forgotten, with no leaves; another "ready" follows. */
  | { readonly type: "reset" }
  | { readonly type: "enter"; readonly entity: Entity; readonly tick: number }
  | {
    readonly type: "leave";
    readonly entity: Entity;
    readonly tick: number;
    readonly destroyed: boolean;
  }
  | { readonly type: "event"; readonly event: GameEvent };

export interface Address {
  readonly host: string;
  readonly port: number;
}

/** Carries datagrams to one place, and may lose them. */
export interface Link {
  send(datagram: Uint8Array): void;
  /** Lets what was sent go out first. */
  close(): void;
}

/** A link calls these later, never while it is being opened or sent on. */
export interface LinkListener {
  receive(datagram: Uint8Array): void;
  fail(cause: string): void;
}

/** Given a token's addresses, the ways to open a link, in the order in which to try them. */
export type Transport = (addresses: readonly Address[]) => ((listener: LinkListener) => Link)[];
