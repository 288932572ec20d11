import { byId, element, patch } from "../dom.js";
import { count, teamName } from "../format.js";
import { landed } from "../outcomes.js";
import { playerText, teamDot } from "../panel/panel_parts.js";

/** @import { Scene } from "../scene.js" */
/** @import { Viewer } from "../viewer.js" */

const mostTeams = 8;
const mostKinds = 12;

/** What the map's shapes, colours and rings mean. Pressing a kind picks it out on the map. */
export class Legend {
  #viewer;
  #holder = byId("legend", HTMLElement);
  #drawnVersion = -1;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#holder.addEventListener("click", ({ target }) => {
      const kind = target instanceof Element ? target.closest("button")?.dataset.kind : undefined;
      if (kind !== undefined) {
        viewer.showKind(kind === viewer.kind ? null : kind);
      }
    });
  }

  update() {
    const { version, scene, marks } = this.#viewer;
    if (version !== this.#drawnVersion) {
      this.#drawnVersion = version;
      const teams = scene && marks.hasTeams ? teamsOf(scene) : [];
      const ghosts = scene ? ghostsOf(scene) : [];
      const lines = scene
        ? [[...this.#kinds(scene), ...ghosts], [...teams, ...this.#rings(scene)]]
        : [];
      patch(this.#holder, lines.map((line) => line.length > 0 && element("div", {}, ...line)));
    }
  }

  /** @param {Scene} scene */
  #kinds(scene) {
    const { kind: chosen, marks } = this.#viewer;
    const kinds = [...scene.kinds.keys()].filter((kind) => kind !== "").sort();
    // The one picked out stays, so that it can be let go when there are none of it.
    const listed = new Set([...kinds.slice(0, mostKinds), ...chosen === null ? [] : [chosen]]);
    const entries = [...listed].map((kind) => element("button",
      { "data-kind": kind, "aria-pressed": String(kind === chosen), "title": "Pick out this kind" },
      marks.icon(kind), playerText(kind), ` · ${count(scene.kinds.get(kind)?.length ?? 0)}`));
    return [...entries, ...more(kinds.filter((kind) => !listed.has(kind)).length)];
  }

  /** @param {Scene} scene */
  #rings(scene) {
    const { shot } = this.#viewer;
    /** @type {(tone: string, text: string) => HTMLElement} */
    const ring = (tone, text) => element("span", {}, element(`i.ring.${tone}`), text);
    if (shot) {
      return [ring("warn", "rewound body"), ...landed(shot) ? [ring("bad", "hit")] : []];
    }
    return scene.frame.focus
      ? [ring("bright", "sees it"), ring("good", "entered"), ring("bad", "left")]
      : [];
  }
}

/** @param {Scene} scene */
function teamsOf(scene) {
  const teams = [...scene.teams].sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  const entries = teams.slice(0, mostTeams).map(([team, places]) =>
    element("span", {}, teamDot(team), `${teamName(team)} · ${count(places.length)}`));
  return [...entries, ...more(teams.length - mostTeams)];
}

/** @param {Scene} scene */
function ghostsOf(scene) {
  const ghosts = [...scene.kinds.values()].flat().filter((place) => scene.isGhostAt(place));
  const text = `ghosts · ${count(ghosts.length)}`;
  return scene.frame.cluster ? [element("span", {}, element("i.ring.ghost.muted"), text)] : [];
}

/** @param {number} rest */
function more(rest) {
  return rest > 0 ? [element("span", {}, `and ${count(rest)} more`)] : [];
}
