/** @import { Replies } from "./replies.js" */
/** @typedef {Record<string, string | number | null | undefined>} Params */

const patienceMs = 20_000;

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {number} status 0 if no reply came.
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * Leaves out what has no value.
 * @param {Params} params
 */
export function queryOf(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value !== null && value !== undefined) {
      query.set(name, String(value));
    }
  }
  return query.toString();
}

export class Api {
  /** The admin token, or nothing. */
  token = "";

  /**
   * Paths are relative, so that the page also works under a proxy's prefix.
   * @template {keyof Replies} Name
   * @param {Name} name
   * @param {Params} params
   * @returns {Promise<Replies[Name]>}
   */
  async get(name, params = {}) {
    const response = await fetch(`api/${name}?${queryOf(params)}`, {
      headers: this.token ? { Authorization: `Bearer ${this.token}` } : {},
      cache: "no-store",
      signal: AbortSignal.timeout(patienceMs),
    }).catch(() => {
      throw new ApiError("The server does not answer. The page will keep trying.", 0);
    });
    if (!response.ok) {
      const reply = await response.json().catch(() => null);
      const cause = reply?.error ?? response.statusText;
      throw new ApiError(`The server answered ${response.status}: ${cause}`, response.status);
    }
    return response.json();
  }
}

/** Runs one request at a time, and rests between them so that a viewer costs the server little. */
export class Lane {
  static retryMs = 1000;

  /** @type {Error | null} */
  failure = null;
  #busy = false;
  #restUntil = 0;

  /** @param {() => void} onSettled */
  constructor(onSettled) {
    this.onSettled = onSettled;
  }

  get ready() {
    return !this.#busy && performance.now() >= this.#restUntil;
  }

  /**
   * @param {() => Promise<void>} work
   * @param {number} periodMs The least time from this start to the next.
   */
  async run(work, periodMs = 0) {
    const start = performance.now();
    this.#busy = true;
    try {
      await work();
      this.failure = null;
      this.#restUntil = start + periodMs;
    } catch (error) {
      this.failure = error instanceof Error ? error : new Error(String(error));
      this.#restUntil = performance.now() + Lane.retryMs;
    }
    this.#busy = false;
    this.onSettled();
  }
}
