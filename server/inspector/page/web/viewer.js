import { hasHeights, suggestFloors } from "./floors.js";
import { followLink, linkOf, parseLink } from "./link.js";
import { Marks } from "./marks.js";
import { Playhead } from "./playhead.js";
import { ApiError, Lane, queryOf } from "./requests.js";
import { RunWatch } from "./run_watch.js";
import { Scene } from "./scene.js";
import { Timeline } from "./timeline.js";
import { defaultSeconds, timeAfter, Unseen } from "./unseen.js";

/** @import { Api } from "./requests.js" */
/** @import { Floor } from "./floors.js" */
/** @import { Link } from "./link.js" */
/** @import { Run, ShotAnswer, Walls } from "./replies.js" */
/** @import { UnseenQuestion } from "./unseen.js" */
/** @typedef {{ entity: string } | { observer: string }} Selection */
/** @typedef {"cells" | "walls" | "shots" | "names" | "regions"} Layer */

const periodMs = { frame: 25, liveTimeline: 200 };
/** About five times what a frame costs, since a live server has better uses for its cores. */
const livePeriodMsAnEntity = 0.01;

/**
 * What the person has asked to see, and the latest that the server has said about it. Views change
 * the first through its methods, and draw again when `version` has risen.
 */
export class Viewer {
  playhead = new Playhead();
  timeline = new Timeline();
  marks = new Marks();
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
  /** @type {string | null} The kind that is picked out on the map. */
  kind = null;
  /** @type {Record<Layer, boolean>} */
  layers = { cells: true, walls: true, shots: true, names: true, regions: true };
  /** Whether the map keeps the selection in its middle. */
  tracking = false;
  /** @type {"world" | "selection" | "pair" | "shot" | null} What the map is to bring into view. */
  reveal = "world";
  /** @type {Link | null} One that waits for its run to have ticks to show. */
  link = null;
  /** @type {string[]} The parts of the last link that made no sense. */
  unread = [];
  /** @type {Link | null} Where the live view was when the server restarted. */
  leftBehind = null;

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
  #frameLane = new Lane(() => this.changed());
  #timelineLane = new Lane(() => this.changed());
  #shownQuestion = "";
  /** @type {number | null} */
  #shownTick = null;
  #shotKeepsTick = false;
  /** Whether the scene has estimated positions, which are only for playing. */
  #glides = false;

  /** @param {Api} api */
  constructor(api) {
    this.#api = api;
    this.watch = new RunWatch(api, (run) => this.#takeRun(run), () => this.changed());
    this.unseen = new Unseen(api, () => this.changed());
  }

  get run() {
    return this.watch.run;
  }

  get failure() {
    const ofView = this.#frameLane.failure ?? this.#timelineLane.failure;
    return this.watch.failure ?? (this.run?.recorded ? ofView : null);
  }

  /** Whether the scene answers the present selection, if perhaps for an earlier tick. */
  get answered() {
    const hasShot = this.shotId === null || this.shot !== null;
    return hasShot && this.#shownQuestion === queryOf(this.#question());
  }

  /** Whether the scene is exactly what was asked for. */
  get settled() {
    const { tick, mode } = this.playhead;
    return this.answered && this.#shownTick === tick && !(this.#glides && mode === "paused");
  }

  changed() {
    this.version++;
  }

  /**
   * The link is followed once the server has said which ticks it has now. What the page knew may
   * be hours old, if its tab was hidden.
   * @param {Link} link
   */
  open(link) {
    this.link = link;
    this.unread = link.unread;
    this.leftBehind = null;
    this.watch.watch(link.run);
  }

  /**
   * Goes to another node of the cluster. Ticks and ids are the same there, but its shots are not.
   * @param {string} run
   */
  showNode(run) {
    this.open({ ...linkOf(this), run, shot: null });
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

  /**
   * @param {string | null} id
   * @param {boolean} keepsTick Whether to stay at this tick, rather than go to the shot's.
   */
  openShot(id, keepsTick = false) {
    this.#shotKeepsTick = keepsTick;
    this.shotId = id;
    this.shot = null;
    this.missingShot = null;
    this.changed();
  }

  /** @param {UnseenQuestion | null} question */
  askUnseen(question) {
    this.unseen.ask(question);
    this.changed();
  }

  /** Asks about the selected client, for the minute around the tick shown. */
  askUnseenOfSelection() {
    const { focus, time } = this.scene?.frame ?? {};
    if (focus?.client_id && time) {
      const from = timeAfter(time, -defaultSeconds / 2);
      this.askUnseen({ client: focus.client_id, from, seconds: defaultSeconds, kind: null });
    }
  }

  /** @param {string | null} kind */
  showKind(kind) {
    this.kind = kind;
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
    } else if (this.selection) {
      this.select(this.other === null ? null : this.selection);
    } else if (this.kind !== null) {
      this.showKind(null);
    } else {
      this.askUnseen(null);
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
    this.watch.update();
    if (!this.run?.recorded || this.watch.failure || this.link) {
      return;
    }
    playhead.advance(seconds);
    timeline.follow(playhead);
    this.unseen.update();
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

  /** @param {Run} run */
  #takeRun(run) {
    const before = this.run;
    if (before && !this.link) {
      const restarted = before.name === before.current && run.current !== before.current;
      // Someone who watches live wants the new run. Anyone else is studying the old one.
      if (restarted && this.playhead.mode === "live") {
        const leftBehind = { ...linkOf(this), run: before.name, tick: this.playhead.tick };
        this.open({ ...parseLink(), floor: this.floor, kind: this.kind });
        this.leftBehind = leftBehind;
        return;
      }
      // The address keeps the view, in case the recording comes back.
      this.link = run.recorded ? null : linkOf(this);
    }
    if (run.name !== before?.name || !run.recorded) {
      this.#forgetRun();
    }
    this.playhead.setRun(run);
    if (this.link && run.recorded) {
      followLink(this, this.link);
      this.link = null;
    }
  }

  /** Ids and ticks mean other things in another run. */
  #forgetRun() {
    this.scene = null;
    this.walls = null;
    this.floors = suggestFloors([]);
    this.hasHeights = false;
    this.timeline = new Timeline();
    this.marks = new Marks();
    this.unseen.ask(null);
    this.#shownTick = null;
    this.reveal = "world";
    this.select(null);
  }

  async #loadScene() {
    // Each run gets a new timeline, so this tells whether a reply is for a run that has been left.
    const { timeline } = this;
    if (this.shotId !== null && !this.shot) {
      await this.#loadShot(this.shotId);
    }
    const question = this.#question();
    const { tick, mode } = this.playhead;
    const glide = mode === "paused" ? null : 1;
    const frame = await this.#api.get("frame", { tick, glide, ...question });
    const walls = frame.walls_key === this.walls?.key
      ? this.walls
      : await this.#api.get("walls", { tick: frame.tick, space: frame.space });
    if (timeline !== this.timeline) {
      return;
    }
    if (walls !== this.walls) {
      this.walls = walls;
      this.floors = suggestFloors(walls.walls);
      this.hasHeights ||= walls.walls.some(hasHeights);
    }
    this.marks.hasTeams ||= frame.entities.team.some((team) => team !== null);
    this.hasHeights ||= frame.entities.z.length > 0;
    this.scene = new Scene(frame, this.floor);
    this.#shownQuestion = queryOf(question);
    this.#shownTick = tick;
    this.#glides = glide !== null && frame.sampled_tick !== frame.tick;
    this.unrecordedTick = frame.tick === tick || mode !== "paused" ? null : tick;
    if (frame.tick > tick && this.playhead.mode !== "paused") {
      this.playhead.skipTo(frame.tick);
    }
    timeline.setSubject(frame.focus ?? { entity: null, observer: null, ...this.selection });
  }

  /** @param {string} id */
  async #loadShot(id) {
    const { timeline } = this;
    const shot = await this.#api.get("shot", { id }).catch((error) => {
      if (error instanceof ApiError && error.status === 404) {
        return null;
      }
      throw error;
    });
    if (id !== this.shotId || timeline !== this.timeline) {
      return;
    }
    if (shot) {
      this.shot = shot;
      this.space = shot.space;
      this.tracking = false;
      this.reveal = "shot";
      if (!this.#shotKeepsTick) {
        this.seek(shot.tick);
      }
    } else {
      this.openShot(null);
      this.missingShot = id;
    }
  }
}
