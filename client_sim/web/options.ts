import type { Change, Game, LinkChange, Notice, Transport } from "./types.ts";

export interface ClientOptions<Input> {
  /** A connect token, which is valid for one connection, or another client's `ticket`. */
  token: Uint8Array;
  transport: Transport;
  game: Game<Input>;
  /** The player's name, in at most 64 bytes of UTF-8. */
  name?: string;
  /**
   * Returns the input for tick `number`; called once for each tick of play. The result is kept for
   * replay, so do not change it afterwards.
   */
  input(number: number): Input;
  /** Called after a whole packet has been applied, never during one. */
  onNotice?(notice: Notice): void;
  /**
   * Whether to reconnect when the link fails, for as long as the server keeps the player's entity.
   * Without it, or if the server gives no tickets, the client ends as "link_lost". By default it
   * is on only in a cluster, while there is another node to fall back on.
   */
  resume?: boolean;
  onLink?(change: LinkChange): void;
  /**
   * Called for each property or entry that changed, in order with the notices. An entity enters
   * with its properties; its entries follow as changes.
   */
  onChange?(change: Change): void;
}

export interface RequestOptions {
  /** How long to wait for the answer: 10 seconds by default. */
  timeoutMs?: number;
}
