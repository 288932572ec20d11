import { byId, element, patch } from "../dom.js";
import { nodeName } from "../nodes.js";

/** @import { Viewer } from "../viewer.js" */

/** The menu of a cluster's nodes, and the button for its regions. A lone server has neither. */
export class NodeControl {
  #viewer;
  #drawnVersion = -1;
  #menu = byId("node", HTMLSelectElement);

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#menu.addEventListener("change", () => viewer.showNode(this.#menu.value));
  }

  update() {
    const { version, run, link } = this.#viewer;
    if (version === this.#drawnVersion) {
      return;
    }
    this.#drawnVersion = version;
    const nodes = run?.nodes ?? [];
    this.#menu.hidden = nodes.length === 0;
    byId("regions", HTMLElement).hidden = !this.#viewer.scene?.frame.cluster;
    patch(this.#menu, nodes.map((node) =>
      element("option", { value: node.run }, nodeName(node.number, nodes))));
    const chosen = link?.run ?? run?.name ?? "";
    if (this.#menu.value !== chosen) {
      this.#menu.value = chosen;
    }
  }
}
