import { byId, element, onClick, patch, svgElement } from "../dom.js";

/** @import { MapView } from "../map/map_view.js" */
/** @import { Layer, Viewer } from "../viewer.js" */

export const zoomStep = 1.5;

/** The buttons, the menu of spaces and the scrubber. */
export class Controls {
  #viewer;
  #drawnVersion = -1;
  #listedSpaces = "";
  #scrub = byId("scrub", HTMLInputElement);
  #tick = byId("tick", HTMLInputElement);
  #space = byId("space", HTMLSelectElement);
  #layers = [...byId("layers", HTMLElement).querySelectorAll("button")].map((button) => ({
    button,
    layer: /** @type {Layer} */ (button.dataset.layer),
  }));

  /**
   * @param {Viewer} viewer
   * @param {MapView} map
   */
  constructor(viewer, map) {
    this.#viewer = viewer;
    const { playhead } = viewer;
    onClick("play", () => viewer.togglePlay());
    onClick("step-back", () => viewer.seek(playhead.tick - 1));
    onClick("step-on", () => viewer.seek(playhead.tick + 1));
    onClick("live", () => viewer.goLive());
    onClick("zoom-in", () => map.zoom(zoomStep));
    onClick("zoom-out", () => map.zoom(1 / zoomStep));
    onClick("zoom-fit", () => map.showWorld());
    onClick("show-help", () => byId("help", HTMLDialogElement).showModal());
    for (const { button, layer } of this.#layers) {
      button.addEventListener("click", () => viewer.toggleLayer(layer));
    }
    this.#scrub.addEventListener("input", () => viewer.seek(this.#scrub.valueAsNumber));
    this.#tick.addEventListener("change", () => {
      playhead.ask(this.#tick.value === "" ? playhead.tick : Math.round(this.#tick.valueAsNumber));
      viewer.changed();
      this.#tick.valueAsNumber = playhead.tick;
    });
    const speed = byId("speed", HTMLSelectElement);
    speed.addEventListener("change", () => playhead.speed = Number(speed.value));
    this.#space.addEventListener("change", () => {
      viewer.space = Number(this.#space.value);
      map.showWorld();
    });
  }

  update() {
    if (this.#viewer.version !== this.#drawnVersion) {
      this.#drawnVersion = this.#viewer.version;
      this.#showTransport();
      this.#showLayers();
      this.#showSpaces();
      this.#showThinned();
    }
  }

  #showTransport() {
    const { playhead, scene } = this.#viewer;
    const paused = playhead.mode === "paused";
    this.#scrub.min = String(playhead.first);
    this.#scrub.max = String(playhead.last);
    this.#scrub.valueAsNumber = playhead.mode === "live" ? playhead.last : playhead.tick;
    // A cluster's ticks can run to ten digits.
    this.#tick.style.minWidth = `${String(playhead.last).length + 5}ch`;
    if (document.activeElement !== this.#tick) {
      this.#tick.valueAsNumber = playhead.tick;
    }
    const play = byId("play", HTMLButtonElement);
    play.classList.toggle("playing", !paused);
    play.ariaLabel = paused ? "Play" : "Pause";
    const live = byId("live", HTMLButtonElement);
    live.hidden = !playhead.growing;
    live.ariaPressed = String(playhead.mode === "live");
    const time = scene?.frame.time.replace("T", " ").replace("Z", " UTC");
    patch(byId("clock", HTMLTimeElement), [time]);
  }

  #showLayers() {
    for (const { button, layer } of this.#layers) {
      button.ariaPressed = String(this.#viewer.layers[layer]);
    }
  }

  #showSpaces() {
    const { scene } = this.#viewer;
    const { spaces = [], map_names: names = [] } = scene?.frame ?? {};
    this.#space.hidden = spaces.length < 2;
    // There may be thousands, so the list is redone only when it changes. With ids, the options
    // that stay keep their nodes, and an open menu keeps its place.
    const listed = JSON.stringify([spaces, names]);
    if (listed !== this.#listedSpaces) {
      this.#listedSpaces = listed;
      patch(this.#space, spaces.map((value, place) =>
        element("option", { id: `space-${value}`, value },
          `Space ${value}`, names[place] && ` · ${names[place]}`)));
    }
    if (this.#space.value !== String(scene?.frame.space)) {
      this.#space.value = String(scene?.frame.space);
    }
  }

  #showThinned() {
    const { run, playhead: { first, last } } = this.#viewer;
    const share = (/** @type {number} */ ticks) => `${100 * ticks / Math.max(last - first, 1)}%`;
    patch(byId("thinned", HTMLElement), (run?.recorded?.thinned ?? []).map(([from, to]) =>
      svgElement("svg", {}, svgElement("line", { x1: share(from - first), x2: share(to - first) },
        svgElement("title", {}, new Text(`Thinned: ticks ${from} to ${to}`))))));
  }
}
