import { byId, element, patch } from "../dom.js";
import { count, figure, metres } from "../format.js";
import { nodeName } from "../nodes.js";
import { focusCards } from "./panel_focus.js";
import { eventsSection } from "./panel_game.js";
import { facts, list, namedParty, sampleFact, section, shotRow, teamDot } from "./panel_parts.js";
import { shotCards } from "./panel_shot.js";
import { drawSideViews } from "./side_view.js";
import { UnseenCard } from "./unseen_card.js";

/** @import { MapView } from "../map/map_view.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Viewer } from "../viewer.js" */

/** Text that changes faster than this cannot be read. */
const playingPeriodMs = 250;
const mostRecentShots = 12;

/** The column beside the map: the open shot, or else the selection, or else the run. */
export class Panel {
  #holder = byId("panel", HTMLElement);
  #cards = byId("cards", HTMLElement);
  #viewer;
  #unseen;
  #drawnVersion = -1;
  #drawnAt = 0;
  /** While a button is held, what is under it must not change. */
  #pressed = false;

  /**
   * @param {Viewer} viewer
   * @param {MapView} map
   */
  constructor(viewer, map) {
    this.#viewer = viewer;
    this.#unseen = new UnseenCard(viewer);
    const holder = this.#holder;
    const dataOf = (/** @type {Event} */ { target }) =>
      target instanceof Element ? target.closest("button")?.dataset : undefined;
    holder.addEventListener("click", (event) => {
      this.#act(dataOf(event) ?? {}, event.detail === 2);
      map.highlight(null);
    });
    for (const type of ["pointerover", "focusin"]) {
      holder.addEventListener(type, (event) => map.highlight(dataOf(event)?.entity ?? null));
    }
    // A canvas that was drawn while folded away had no size.
    holder.addEventListener("toggle", () => this.#drawnVersion = -1, { capture: true });
    holder.addEventListener("pointerdown", () => this.#pressed = true);
    for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
      holder.addEventListener(type, () => this.#pressed = false);
    }
    holder.addEventListener("pointerleave", () => map.highlight(null));
  }

  /** @param {number} nowMs */
  update(nowMs) {
    const { version, playhead, scene, shot, selection, answered } = this.#viewer;
    const resting = playhead.mode !== "paused" && nowMs < this.#drawnAt + playingPeriodMs;
    if (version === this.#drawnVersion || resting || this.#pressed || (scene && !answered)) {
      return;
    }
    this.#drawnVersion = version;
    this.#drawnAt = nowMs;
    this.#holder.dataset.tick = String(scene?.frame.tick ?? "");
    this.#unseen.draw();
    if (!scene) {
      patch(this.#cards, []);
    } else if (shot) {
      patch(this.#cards, shotCards(scene, shot, this.#viewer.marks));
      drawSideViews(shot, this.#viewer.walls?.walls ?? []);
    } else if (selection) {
      patch(this.#cards, focusCards(this.#viewer, scene, selection));
    } else {
      patch(this.#cards, runCards(this.#viewer, scene));
    }
  }

  /**
   * @param {DOMStringMap} data
   * @param {boolean} double
   */
  #act({ action, entity, observer, tick, shot, from, run }, double) {
    const viewer = this.#viewer;
    if (tick !== undefined) {
      viewer.seek(Number(tick));
    }
    if (action === "select" || (action === "ask" && double)) {
      viewer.select(entity === undefined ? { observer: observer ?? "" } : { entity });
      viewer.reveal = "selection";
    } else if (action === "ask") {
      viewer.select(viewer.selection, entity);
    } else if (action === "change" && observer !== undefined) {
      viewer.select({ observer }, entity);
    } else if (action === "case" && observer !== undefined) {
      viewer.select({ observer }, entity);
      viewer.reveal = "pair";
    } else if (action === "visit" && viewer.unseen.question) {
      viewer.askUnseen({ ...viewer.unseen.question, from: from ?? null });
    } else if (action === "unseen") {
      viewer.askUnseenOfSelection();
    } else if (action === "shot") {
      viewer.openShot(shot ?? null);
    } else if (action === "node" && run !== undefined) {
      viewer.showNode(run);
    } else if (action === "track") {
      viewer.toggleTracking();
    } else if (action === "swap") {
      viewer.swap();
    } else if (action === "back") {
      viewer.back();
    } else if (action === "deselect") {
      viewer.select(null);
    }
  }
}

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 */
function runCards({ run, playhead, timeline }, scene) {
  const { frame } = scene;
  const radii = run?.recorded?.radii;
  const largest = frame.largest_sets.map((party) => element("button",
    { "data-action": "select", "data-entity": party.entity, "data-observer": party.observer },
    teamDot(party.team),
    namedParty(party),
    element("span.end", {}, `sees ${count(party.size)}`)));
  const shots = scene.shots.slice(-mostRecentShots).reverse().map((shot) => shotRow(scene, shot));
  return [
    element("section", { id: "overview" },
      element("div.title", {}, element("h2", {}, `The world at tick ${frame.tick}`)),
      facts([
        frame.cluster !== null && ["Node", nodeName(frame.cluster.node, frame.cluster.nodes)],
        ["Entities", count(frame.entity_count)],
        ["Clients", count(frame.client_count)],
        radii ? ["Enter, leave", radii.map(metres).join(", ")] : null,
        ["Tick rate", `${figure(playhead.rate)} Hz`],
        sampleFact(scene),
        frame.cells.length > 0 && ["Quadtree leaves", count(frame.cells.length / 4)],
      ])),
    element("p.hint", { id: "hint" },
      "Click or search for an entity to see what it sees. Click a shot to see how it was judged."),
    section("largest", "Largest sets", null,
      list("rows", largest, largest.length, "Nobody is observing at this tick.")),
    eventsSection(timeline.eventsUpTo(frame.tick).events),
    section("recent-shots", "Shots just now", scene.shots.length,
      list("rows", shots, scene.shots.length, "None.")),
  ];
}
