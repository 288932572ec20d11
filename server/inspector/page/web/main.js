import { Address } from "./address.js";
import { Charts } from "./charts.js";
import { Controls } from "./controls/controls.js";
import { FloorControl } from "./controls/floor_control.js";
import { listenForKeys } from "./controls/keys.js";
import { Legend } from "./controls/legend.js";
import { NodeControl } from "./controls/node_control.js";
import { Search } from "./controls/search.js";
import { Status } from "./controls/status.js";
import { MapView } from "./map/map_view.js";
import { Panel } from "./panel/panel.js";
import { Api } from "./requests.js";
import { Viewer } from "./viewer.js";

/** A tab that was hidden takes up where it was. */
const longestStepSeconds = 0.5;

const api = new Api();
const viewer = new Viewer(api);
const address = new Address(api, viewer);
const map = new MapView(viewer);
const views = [
  map,
  new Controls(viewer, map),
  new Legend(viewer),
  new Status(viewer),
  new FloorControl(viewer),
  new NodeControl(viewer),
  new Panel(viewer, map),
  new Charts(viewer),
  address,
];
listenForKeys(viewer, map, new Search(api, viewer));

/**
 * All polling starts here, so a tab that is out of sight costs the server nothing.
 * @param {number} lastMs
 */
function animate(lastMs) {
  requestAnimationFrame((nowMs) => {
    animate(nowMs);
    viewer.update(Math.min(Math.max(nowMs - lastMs, 0) / 1000, longestStepSeconds));
    for (const view of views) {
      view.update(nowMs);
    }
  });
}

animate(performance.now());
