import { hasHeights, suggestFloors } from "./floors.js";
import { Playhead } from "./playhead.js";
import { ApiError, Lane, queryOf } from "./requests.js";
import { Scene } from "./scene.js";
import { Timeline } from "./timeline.js";

/** @import { Api } from "./requests.js" */
/** @import { Floor } from "./floors.js" */
/** @import { Run, ShotAnswer, Walls } from "./replies.js" */
/** @typedef {{ entity: string } | { observer: string }} Selection */
/** @typedef {"cells" | "walls" | "shots" | "names"} Layer */

const periodMs = { liveRun: 200, endedRun: 2000, frame: 25, liveTimeline: 200 };
/** About five times what a frame costs, since a live server has better uses for its cores. */
const livePeriodMsAnEntity = 0.01;

/**
 * What the person has asked to see, and the latest that the server has said about it. Views change
 * the first through its methods, and draw again when `version` has risen.
 */
export class Viewer {
  playhead = new Playhead();
  timeline = new Timeline();
  version = 0;

  /** @type {Selection | null} */
  selection = null;
  /** @type {string | null} The entity that the why is about. */
  other = null;
  /** @type {string | null} */
  shotId = null;
  /** @type {number | null} Null leaves it to the selection. */
  space = null;
  /** @type {Floor | null} Null shows all heights. */
  floor = null;
  /** @type {Record<Layer, boolean>} */
  layers = { cells: true, walls: true, shots: true, names: true };
  /** Whether the map keeps the selection in its middle. */
  tracking = false;
  /** @type {"world" | "selection" | "shot" | null} What the map is to bring into view. */
  reveal = "world";

  /** @type {Run | null} */
  run = null;
  /** @type {Scene | null} */
  scene = null;
  /** @type {Walls | null} */
  walls = null;
  /** Those that the walls suggest. */
  floors = suggestFloors([]);
  /** Whether anything shown of this run so far had a height. */
  hasHeights = false;
  /** @type {ShotAnswer | null} */
  shot = null;
  /** The tick that was asked for, when the scene is of a later one. @type {number | null} */
  unrecordedTick = null;
  /** @type {string | null} */
  missingShot = null;

  #api;
  #runLane = new Lane(() => this.changed());
  #frameLane = new Lane(() => this.changed());
  #timelineLane = new Lane(() => this.changed());
  #shownQuestion = "";
  /** @type {number | null} */
  #shownTick = null;

  /**
   * @param {Api} api
   * @param {() => void} onNewRun Called when a run's first ticks are known.
   */
  constructor(api, onNewRun) {
    this.#api = api;
    this.onNewRun = onNewRun;
  }

  get failure() {
    return this.#runLane.failure ?? this.#frameLane.failure ?? this.#timelineLane.failure;
  }

  /** Whether the scene answers the present selection, if perhaps for an earlier tick. */
  get answered() {
    const hasShot = this.shotId === null || this.shot !== null;
    return hasShot && this.#shownQuestion === queryOf(this.#question());
  }

  /** Whether the scene is exactly what was asked for. */
  get settled() {
    return this.answered && this.#shownTick === this.playhead.tick;
  }

  changed() {
    this.version++;
  }

  /**
   * @param {Selection | null} selection
   * @param {string | null} other
   */
  select(selection, other = null) {
    this.selection = selection;
    this.other = other;
    this.space = selection ? null : this.scene?.frame.space ?? null;
    this.tracking &&= selection !== null;
    this.openShot(null);
  }

  /**
   * The first entity picked is selected, and any other is asked about.
   * @param {string} entity
   */
  pick(entity) {
    if (!this.selection) {
      this.select({ entity });
    } else {
      this.select(this.selection, entity === this.scene?.frame.focus?.entity ? null : entity);
    }
  }

  swap() {
    if (this.other !== null) {
      this.select({ entity: this.other }, this.scene?.frame.focus?.entity);
    }
  }

  /** @param {string | null} id */
  openShot(id) {
    this.shotId = id;
    this.shot = null;
    this.missingShot = null;
    this.changed();
  }

  /** @param {Layer} layer */
  toggleLayer(layer) {
    this.layers[layer] = !this.layers[layer];
    this.changed();
  }

  /** @param {Floor | null} floor */
  showFloor(floor) {
    this.floor = floor;
    this.scene &&= new Scene(this.scene.frame, floor);
    this.changed();
  }

  /**
   * Goes a floor up or down. Past the last one, it shows all heights.
   * @param {1 | -1} step
   */
  stepFloor(step) {
    const floors = step === 1 ? this.floors : this.floors.toReversed();
    const level = this.floor?.from ?? -step * Infinity;
    if (this.hasHeights) {
      this.showFloor(floors.find(({ from }) => (from - level) * step > 0) ?? null);
    }
  }

  toggleTracking() {
    this.tracking = !this.tracking && this.selection !== null;
    this.changed();
  }

  /** Closes the last thing opened. */
  back() {
    if (this.shotId !== null) {
      this.openShot(null);
    } else {
      this.select(this.other === null ? null : this.selection);
    }
  }

  /** @param {number} tick */
  seek(tick) {
    this.playhead.seek(tick);
    this.changed();
  }

  togglePlay() {
    if (this.playhead.mode === "paused") {
      this.playhead.play();
      this.changed();
    } else {
      this.seek(this.scene?.frame.tick ?? this.playhead.tick);
    }
  }

  goLive() {
    this.playhead.goLive();
    this.openShot(null);
  }

  /**
   * Moves the playhead, and asks the server for whatever is lacking.
   * @param {number} seconds Since the last call.
   */
  update(seconds) {
    const { playhead, timeline } = this;
    if (this.#runLane.ready) {
      const period = this.run && !playhead.growing ? periodMs.endedRun : periodMs.liveRun;
      this.#runLane.run(() => this.#loadRun(), period);
    }
    if (!this.run?.recorded || this.#runLane.failure) {
      return;
    }
    playhead.advance(seconds);
    timeline.follow(playhead);
    if (this.settled) {
      this.#frameLane.failure = null;
    } else if (this.#frameLane.ready) {
      const entities = playhead.growing ? this.scene?.frame.entity_count ?? 0 : 0;
      const period = Math.max(periodMs.frame, entities * livePeriodMsAnEntity);
      this.#frameLane.run(() => this.#loadScene(), period);
    }
    // While someone scrubs, the map comes first.
    if (this.#timelineLane.ready && (this.settled || playhead.mode !== "paused")) {
      const start = timeline.wanted(playhead.tick);
      if (start === undefined) {
        this.#timelineLane.failure = null;
      } else {
        const period = playhead.mode === "live" ? periodMs.liveTimeline : 0;
        this.#timelineLane.run(() => timeline.load(this.#api, start), period);
      }
    }
  }

  #question() {
    const cells = this.layers.cells ? 1 : null;
    return { ...this.selection, other: this.other, space: this.space, cells };
  }

  async #loadRun() {
    const run = await this.#api.get("run");
    const isNew = run.recorded && (!this.run?.recorded || run.name !== this.run.name);
    if (this.run && run.name !== this.run.name) {
      this.#forgetRun();
    }
    this.run = run;
    this.playhead.setRun(run);
    if (isNew) {
      this.onNewRun();
    }
  }

  /** The server was started again, and its ids and ticks mean other things now. */
  #forgetRun() {
    this.scene = null;
    this.walls = null;
    this.hasHeights = false;
    this.timeline = new Timeline();
    this.#shownTick = null;
    this.reveal = "world";
    this.select(null);
  }

  async #loadScene() {
    if (this.shotId !== null && !this.shot) {
      await this.#loadShot(this.shotId);
    }
    const question = this.#question();
    const { tick, mode } = this.playhead;
    const frame = await this.#api.get("frame", { tick, ...question });
    if (frame.walls_key !== this.walls?.key) {
      this.walls = await this.#api.get("walls", { tick: frame.tick, space: frame.space });
      this.floors = suggestFloors(this.walls.walls);
      this.hasHeights ||= this.walls.walls.some(hasHeights);
    }
    this.hasHeights ||= frame.entities.z.length > 0;
    this.scene = new Scene(frame, this.floor);
    this.#shownQuestion = queryOf(question);
    this.#shownTick = tick;
    this.unrecordedTick = frame.tick === tick || mode !== "paused" ? null : tick;
    if (frame.tick > tick && this.playhead.mode !== "paused") {
      this.playhead.skipTo(frame.tick);
    }
    this.timeline.setSubject(frame.focus ?? { entity: null, observer: null, ...this.selection });
  }

  /** @param {string} id */
  async #loadShot(id) {
    const shot = await this.#api.get("shot", { id }).catch((error) => {
      if (error instanceof ApiError && error.status === 404) {
        return null;
      }
      throw error;
    });
    if (id !== this.shotId) {
      return;
    }
    if (shot) {
      this.shot = shot;
      this.space = shot.space;
      this.tracking = false;
      this.reveal = "shot";
      this.seek(shot.tick);
    } else {
      this.openShot(null);
      this.missingShot = id;
    }
  }
}
