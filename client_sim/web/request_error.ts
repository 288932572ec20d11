/**
 * - "rejected": by the game, with `World::reject`.
 * - "timed_out", "link_lost": the server may or may not have acted on the request.
 * - "not_sent": the server never had it.
 * - "bad_reply": the game answered, but not with the message that was expected.
 */
export type RequestFailure = "rejected" | "timed_out" | "link_lost" | "not_sent" | "bad_reply";

/** Its `message` is for the player. It may come from the server, so show it as text. */
export class RequestError extends Error {
  override readonly name = "RequestError";
  readonly reason: RequestFailure;

  constructor(reason: RequestFailure, message: string) {
    super(message);
    this.reason = reason;
  }
}
