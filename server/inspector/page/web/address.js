import { byId } from "./dom.js";
import { floorText, parseFloor } from "./floors.js";
import { ApiError, queryOf } from "./requests.js";

/** @import { Api } from "./requests.js" */
/** @import { Viewer } from "./viewer.js" */

const tokenKey = "ambit-admin-token";
/** Browsers refuse a page that rewrites its address too often. */
const periodMs = 400;

/**
 * The part of the address after the #, which no browser sends to a server. It may bring the admin
 * token, and it keeps the tick, the selection and the floor, so that a link shows what its sender
 * saw.
 */
export class Address {
  #api;
  #viewer;
  #dialog = byId("token", HTMLDialogElement);
  /** @type {URLSearchParams | null} What the address asks for, until there is a run to show. */
  #asked = null;
  #writtenAt = 0;
  /** @type {Error | null} */
  #answeredRefusal = null;

  /**
   * @param {Api} api
   * @param {Viewer} viewer
   */
  constructor(api, viewer) {
    this.#api = api;
    this.#viewer = viewer;
    api.token = sessionStorage.getItem(tokenKey) ?? "";
    this.#read();
    addEventListener("hashchange", () => {
      this.#read();
      if (viewer.run?.recorded) {
        this.apply();
      }
    });
    const input = byId("token-text", HTMLInputElement);
    this.#dialog.addEventListener("submit", () => {
      this.#setToken(input.value.trim());
      this.#answeredRefusal = viewer.failure;
      input.value = "";
    });
  }

  /** Goes where the address says, or else to the newest tick. */
  apply() {
    const viewer = this.#viewer;
    const [tick, entity, observer, other, shot] = ["tick", "entity", "observer", "other", "shot"]
      .map((name) => this.#asked?.get(name)?.match(/^\d{1,20}$/)?.[0] ?? null);
    viewer.showFloor(parseFloor(this.#asked?.get("floor") ?? ""));
    this.#asked = null;
    if (entity !== null || observer !== null) {
      viewer.select(entity === null ? { observer: observer ?? "" } : { entity }, other);
      viewer.reveal = "selection";
    } else {
      viewer.select(null);
    }
    const { first, last, growing } = viewer.playhead;
    if (tick === null && growing) {
      viewer.goLive();
    } else {
      // A run begins and ends empty, so its middle is the best first sight of it.
      viewer.seek(Number(tick ?? Math.floor((first + last) / 2)));
    }
    viewer.openShot(shot);
  }

  /** @param {number} nowMs */
  update(nowMs) {
    const { failure, playhead, selection, other, shotId, floor } = this.#viewer;
    const refused = failure instanceof ApiError && failure.status === 401;
    if (refused && failure !== this.#answeredRefusal && !this.#dialog.open) {
      byId("token-hint", HTMLElement).textContent = this.#api.token
        ? "The server refused that token. Try again."
        : "It shows every player's position, so the server guards it.";
      this.#dialog.showModal();
    } else if (!failure && this.#dialog.open) {
      this.#dialog.close();
    }
    if (!this.#asked && nowMs >= this.#writtenAt + periodMs) {
      const tick = playhead.mode === "paused" ? playhead.tick : null;
      const band = floor && floorText(floor);
      this.#write(queryOf({ tick, ...selection, other, shot: shotId, floor: band }));
      this.#writtenAt = nowMs;
    }
  }

  #read() {
    // A token may hold a +, which in a query would mean a space.
    this.#asked = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B"));
    const token = this.#asked.get("token");
    if (token !== null) {
      this.#setToken(/^[!-~]+$/.test(token) ? token : "");
      this.#asked.delete("token");
      this.#write(this.#asked.toString());
    }
  }

  /** @param {string} query */
  #write(query) {
    if (query !== location.hash.slice(1)) {
      history.replaceState(null, "", query ? `#${query}` : location.pathname);
    }
  }

  /** @param {string} token */
  #setToken(token) {
    this.#api.token = token;
    sessionStorage.setItem(tokenKey, token);
  }
}
