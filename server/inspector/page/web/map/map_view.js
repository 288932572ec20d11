import { Camera } from "./camera.js";
import { byId } from "../dom.js";
import { centreOf, drawMarks, drawViews, markEntity } from "./draw_focus.js";
import { drawRegionNames, drawRegions } from "./draw_regions.js";
import { boxOfShot, drawShot, drawTrails, shotNear } from "./draw_shots.js";
import { drawWalls } from "./draw_walls.js";
import { drawCells, drawEntities, drawFloor, drawScaleBar } from "./draw_world.js";
import { listenForGestures } from "./gestures.js";
import { colours } from "../palette.js";
import { Pen, prepare } from "./pen.js";
import { boxAround } from "../scene.js";

/** @import { Point } from "../replies.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Viewer } from "../viewer.js" */

const entityReachPixels = 8;
const shotReachPixels = 4;
const pairMarginMetres = 12;

export class MapView {
  camera = new Camera();
  #canvas = byId("map", HTMLCanvasElement);
  #viewer;
  #drawnVersion = -1;
  /** @type {string | null} */
  #highlighted = null;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    new ResizeObserver(() => this.#invalidate()).observe(this.#canvas);
    listenForGestures(this.#canvas, {
      pan: (right, down) => this.pan(right, down),
      zoom: (factor, pixel) => this.zoom(factor, pixel),
      hover: (pixel) => {
        const entity = pixel && this.#entityAt(pixel);
        this.highlight(entity);
        const target = entity ?? (pixel && this.#shotAt(pixel));
        this.#canvas.classList.toggle("pointing", Boolean(target));
      },
      click: (pixel) => this.#click(pixel),
      doubleClick: (pixel) => {
        const entity = this.#entityAt(pixel);
        if (entity !== null) {
          viewer.select({ entity });
        }
      },
    });
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    if (this.#viewer.tracking) {
      this.#viewer.tracking = false;
      this.#viewer.changed();
    }
    this.camera.pan(right, down);
    this.#invalidate();
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel]
   */
  zoom(factor, pixel) {
    this.camera.zoom(factor, pixel?.[0], pixel?.[1]);
    this.#invalidate();
  }

  showWorld() {
    this.#viewer.tracking = false;
    this.#viewer.reveal = "world";
    this.#viewer.changed();
  }

  /**
   * Names an entity that the pointer is on, here or in the panel.
   * @param {string | null} entity
   */
  highlight(entity) {
    if (entity !== this.#highlighted) {
      this.#highlighted = entity;
      this.#invalidate();
    }
  }

  update() {
    const { scene, run, version } = this.#viewer;
    if (version === this.#drawnVersion) {
      return;
    }
    this.#drawnVersion = version;
    const { context, width, height } = prepare(this.#canvas);
    if (scene && run?.recorded) {
      this.camera.width = width;
      this.camera.height = height;
      this.#aim(scene);
      const pen = new Pen(context, this.camera);
      drawFloor(pen, scene.frame.bounds);
      this.#draw(pen, scene);
      drawScaleBar(pen);
    }
  }

  #invalidate() {
    this.#drawnVersion = -1;
  }

  /** @param {Scene} scene */
  #aim(scene) {
    const viewer = this.#viewer;
    const { focus } = scene.frame;
    const centre = focus && centreOf(focus);
    // A pair is placed as it stands at the tick asked for, and not at the one shown until then.
    if (viewer.reveal && (viewer.reveal === "pair" ? viewer.settled : viewer.answered)) {
      const other = scene.positionOf(viewer.other);
      if (viewer.reveal === "shot" && viewer.shot) {
        this.camera.fit(boxOfShot(viewer.shot));
      } else if (viewer.reveal === "pair" && centre) {
        this.camera.fit(boxAround([centre, other ?? centre], pairMarginMetres));
      } else if (viewer.reveal === "selection" && centre) {
        const reach = (focus.views[0]?.radii ?? viewer.run?.recorded?.radii)?.[1] ?? 0;
        this.camera.fit(boxAround([centre], 1.15 * reach));
      } else {
        this.camera.fit(scene.box);
      }
      viewer.reveal = null;
    }
    if (viewer.tracking && centre) {
      [this.camera.x, this.camera.y] = centre;
    }
  }

  /**
   * @param {Pen} pen
   * @param {Scene} scene
   */
  #draw(pen, scene) {
    const { layers, walls, shot, timeline, playhead, marks, kind } = this.#viewer;
    const { frame } = scene;
    const focus = !shot && frame.focus?.space === frame.space ? frame.focus : null;
    if (layers.cells) {
      drawCells(pen, frame.cells, scene.box);
    }
    const cluster = layers.regions ? frame.cluster : null;
    if (cluster) {
      drawRegions(pen, cluster, scene.box);
    }
    if (layers.walls && walls) {
      drawWalls(pen, walls.walls, scene.floor, layers.names);
    }
    if (layers.shots && !shot) {
      drawTrails(pen, scene, focus ? 0.5 : 1);
    }
    if (focus) {
      drawViews(pen, scene, focus);
    }
    if (cluster) {
      drawRegionNames(pen, cluster, scene.box);
    }
    drawEntities(pen, scene, { marks, kind, lit: this.#litPlaces(scene), withNames: layers.names });
    if (focus) {
      drawMarks(pen, scene, focus, timeline.eventsUpTo(frame.tick).changes, playhead.rate);
    }
    if (shot?.space === frame.space) {
      drawShot(pen, scene, shot);
    }
    const marked = [focus?.entity, focus && frame.why?.entity];
    if (this.#highlighted !== null && !marked.includes(this.#highlighted)) {
      markEntity(pen, scene, this.#highlighted, colours.text);
    }
  }

  /** @param {Scene} scene */
  #litPlaces(scene) {
    const { shot, kind } = this.#viewer;
    const { focus, why } = scene.frame;
    let ids;
    if (shot) {
      ids = [shot.shooter, ...shot.bodies.filter((body) => body.judged).map((body) => body.entity)];
    } else if (focus) {
      const others = focus.observer === null ? focus.seen_by.map(([, id]) => id) : focus.set;
      ids = [focus.entity, why?.entity ?? null, ...others];
    } else if (kind !== null) {
      return new Set(scene.kinds.get(kind));
    }
    return ids ? new Set(ids.flatMap((id) => scene.placeOf(id) ?? [])) : null;
  }

  /** @param {Point} pixel */
  #click(pixel) {
    const entity = this.#entityAt(pixel);
    const shot = this.#shotAt(pixel);
    if (entity !== null) {
      this.#viewer.pick(entity);
    } else if (shot) {
      this.#viewer.openShot(shot.id);
    } else if (this.#viewer.selection || this.#viewer.shotId !== null) {
      this.#viewer.back();
    }
  }

  /**
   * @param {Point} pixel
   * @returns {Point}
   */
  #placeAt([x, y]) {
    return [this.camera.worldX(x), this.camera.worldY(y)];
  }

  /** @param {Point} pixel */
  #entityAt(pixel) {
    const reach = entityReachPixels / this.camera.scale;
    return this.#viewer.scene?.entityNear(this.#placeAt(pixel), reach) ?? null;
  }

  /** @param {Point} pixel */
  #shotAt(pixel) {
    const { scene, layers, shot } = this.#viewer;
    const shots = scene && layers.shots && !shot ? scene.shots : [];
    return shotNear(shots, this.#placeAt(pixel), shotReachPixels / this.camera.scale);
  }
}
