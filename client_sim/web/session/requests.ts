import { RequestError } from "../request_error.ts";
import type { GameEvent } from "../types.ts";

const maxWaiting = 1024;

interface Waiting {
  deadlineMs: number;
  resolve(answer: GameEvent): void;
  reject(error: RequestError): void;
}

/** One connection's requests that have no answer yet. */
export class Requests {
  readonly #waiting = new Map<number, Waiting>();
  #lastNumber = 0;

  /** `send` is given the request's number, and throws if it cannot send it. */
  start(deadlineMs: number, send: (number: number) => void): Promise<GameEvent> {
    return new Promise((resolve, reject) => {
      try {
        if (this.#waiting.size === maxWaiting) {
          throw new RangeError(`${maxWaiting} requests are already waiting for an answer`);
        }
        send(++this.#lastNumber);
        this.#waiting.set(this.#lastNumber, { deadlineMs, resolve, reject });
      } catch (error) {
        reject(new RequestError("not_sent", (error as Error).message));
      }
    });
  }

  answer(number: number, event: GameEvent, rejected: boolean): void {
    const request = this.#waiting.get(number);
    this.#waiting.delete(number);
    if (rejected) {
      request?.reject(new RequestError("rejected", new TextDecoder().decode(event.data)));
    } else {
      request?.resolve(event);
    }
  }

  expire(nowMs: number): void {
    for (const [number, request] of this.#waiting) {
      if (nowMs >= request.deadlineMs) {
        this.#waiting.delete(number);
        request.reject(new RequestError("timed_out", "the server did not answer in time"));
      }
    }
  }

  /** The connection is over, for this cause. */
  abandon(cause: string): void {
    this.#waiting.forEach((request) => request.reject(new RequestError("link_lost", cause)));
    this.#waiting.clear();
  }
}
