import { zoomStep } from "./controls.js";
import { byId } from "../dom.js";

/** @import { MapView } from "../map/map_view.js" */
/** @import { Search } from "./search.js" */
/** @import { Viewer } from "../viewer.js" */

const panPixels = 80;

/**
 * Whether the focused control has a use of its own for a key.
 * @param {KeyboardEvent} event
 * @param {boolean} wasClicked Whether the pointer put the focus there, rather than the keyboard.
 */
function belongsToControl({ target, key }, wasClicked) {
  if (!(target instanceof Element)) {
    return false;
  }
  if (target.closest("dialog, input[type=search], input[type=text]")) {
    return true;
  }
  // Someone who tabbed to a button presses it with Space. Someone who clicked it means to play.
  return key === " "
    ? !wasClicked && target.matches("button, summary, select")
    : target.matches("select, input:not([type=range])");
}

/**
 * Selects the entity so many places on, in order of id, among those of the kind picked out.
 * @param {Viewer} viewer
 * @param {1 | -1} step
 */
function selectNeighbour(viewer, step) {
  const { scene, selection, kind } = viewer;
  const all = scene?.frame.entities.id ?? [];
  const ids = kind === null ? all : scene?.kinds.get(kind)?.map((place) => all[place]) ?? [];
  if (scene && ids.length > 0) {
    const selected = selection && "entity" in selection ? selection.entity : null;
    const current = selected ?? scene.frame.focus?.entity ?? null;
    const found = current === null ? -1 : ids.indexOf(current);
    const place = found === -1 && step === -1 ? 0 : found;
    viewer.select({ entity: ids[(place + step + ids.length) % ids.length] });
    viewer.reveal = "selection";
  }
}

/**
 * The help dialog in index.html lists these.
 * @param {Viewer} viewer
 * @param {MapView} map
 * @param {Search} search
 */
export function listenForKeys(viewer, map, search) {
  const { playhead } = viewer;
  const stride = (/** @type {boolean} */ shift) => shift ? Math.round(playhead.rate) : 1;
  /** @type {Record<string, ((shift: boolean) => void) | undefined>} */
  const actions = {
    " ": () => viewer.togglePlay(),
    "arrowleft": (shift) => viewer.seek(playhead.tick - stride(shift)),
    "arrowright": (shift) => viewer.seek(playhead.tick + stride(shift)),
    "home": () => viewer.seek(playhead.first),
    "end": () => viewer.seek(playhead.last),
    "l": () => viewer.goLive(),
    "w": () => map.pan(0, panPixels),
    "a": () => map.pan(panPixels, 0),
    "s": () => map.pan(0, -panPixels),
    "d": () => map.pan(-panPixels, 0),
    "+": () => map.zoom(zoomStep),
    "=": () => map.zoom(zoomStep),
    "-": () => map.zoom(1 / zoomStep),
    "0": () => map.showWorld(),
    "1": () => viewer.toggleLayer("cells"),
    "2": () => viewer.toggleLayer("walls"),
    "3": () => viewer.toggleLayer("shots"),
    "4": () => viewer.toggleLayer("names"),
    "5": () => viewer.toggleLayer("regions"),
    "[": () => viewer.stepFloor(-1),
    "]": () => viewer.stepFloor(1),
    "n": () => selectNeighbour(viewer, 1),
    "p": () => selectNeighbour(viewer, -1),
    "f": () => viewer.toggleTracking(),
    "u": () => viewer.askUnseenOfSelection(),
    "x": () => viewer.swap(),
    "escape": () => viewer.back(),
    "/": () => search.focus(),
    "?": () => byId("help", HTMLDialogElement).showModal(),
  };
  let wasClicked = false;
  addEventListener("pointerdown", () => wasClicked = true, { capture: true });
  addEventListener("keydown", (event) => {
    wasClicked &&= event.key !== "Tab";
    const action = actions[event.key.toLowerCase()];
    const isChord = event.ctrlKey || event.metaKey || event.altKey;
    if (action && !isChord && !belongsToControl(event, wasClicked)) {
      event.preventDefault();
      // Some browsers press the focused button when Space comes up, whatever was done on the way
      // down.
      if (event.key === " " && wasClicked && event.target instanceof HTMLElement) {
        event.target.blur();
      }
      action(event.shiftKey);
    }
  });
}
