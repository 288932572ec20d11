import { isOn } from "./floors.js";

/** @import { Floor } from "./floors.js" */
/** @import { Box, Frame, Point } from "./replies.js" */

/** A frame, with the look-ups that drawing and the panel need. */
export class Scene {
  /** @type {Map<string, number> | undefined} */
  #places;

  /**
   * @param {Frame} frame
   * @param {Floor | null} floor
   */
  constructor(frame, floor) {
    const [minX, minY, maxX, maxY] = frame.bounds;
    const { x, y } = frame.entities;
    this.frame = frame;
    this.floor = floor;
    /** Those that pass through the floor. */
    this.shots = frame.shots.filter(({ z = 0, end_z: end = 0 }) =>
      isOn(floor, Math.min(z, end), Math.max(z, end)));
    /** @type {Point[]} */
    const corners = maxX > minX ? [[minX, minY], [maxX, maxY]] : [[x[0] ?? 0, y[0] ?? 0]];
    /** Holds the bounds, if there are any, and every entity. */
    this.box = boxAround(corners.concat(x.map((each, place) => [each, y[place]])));
    const shown = [...x.keys()].filter((place) => this.#isShown(place));
    /** The places in the columns of each team, and of each kind, on the floor. */
    this.teams = groupsOf(shown, (place) => frame.entities.team[place]);
    this.kinds = groupsOf(shown, (place) => this.kindAt(place));
  }

  /**
   * An entity's place in the columns, if it is in this space.
   * @param {string | null} id
   */
  placeOf(id) {
    if (id === null) {
      return undefined;
    }
    this.#places ??= new Map(this.frame.entities.id.map((each, place) => [each, place]));
    return this.#places.get(id);
  }

  /**
   * @param {string | null} id
   * @returns {Point | null}
   */
  positionOf(id) {
    const place = this.placeOf(id);
    const { x, y } = this.frame.entities;
    return place === undefined ? null : [x[place], y[place]];
  }

  /**
   * Whether an entity is in this space and on the floor.
   * @param {string | null} id
   */
  shows(id) {
    const place = this.placeOf(id);
    return place !== undefined && this.#isShown(place);
  }

  /** @param {string | null} id */
  teamOf(id) {
    return this.frame.entities.team[this.placeOf(id) ?? -1] ?? null;
  }

  /**
   * Its name, or else its kind. Empty if it has neither, or is not in this space.
   * @param {string} id
   */
  nameOf(id) {
    const place = this.placeOf(id);
    return place === undefined ? "" : this.frame.entities.name[place] || this.kindAt(place);
  }

  /** @param {number} place */
  isGhostAt(place) {
    const { cluster } = this.frame;
    return cluster !== null && cluster.owner[place] !== cluster.node;
  }

  /**
   * The number of an entity's node. Null for a server alone, or if it is not in this space.
   * @param {string | null} id
   */
  ownerOf(id) {
    return this.frame.cluster?.owner[this.placeOf(id) ?? -1] ?? null;
  }

  /** @param {number} place */
  kindAt(place) {
    const { kind, kinds } = this.frame.entities;
    return kinds[kind[place]];
  }

  /**
   * The entity whose body is nearest to a point, if that is within `reach`.
   * @param {Point} point
   * @param {number} reach
   */
  entityNear([pointX, pointY], reach) {
    const { id, x, y, radius } = this.frame.entities;
    let nearest = null;
    for (let place = 0; place < id.length; place++) {
      const gap = Math.hypot(x[place] - pointX, y[place] - pointY) - radius[place];
      if (gap < reach && this.#isShown(place)) {
        reach = gap;
        nearest = id[place];
      }
    }
    return nearest;
  }

  /** @param {number} place */
  #isShown(place) {
    return isOn(this.floor, this.frame.entities.z[place] ?? 0);
  }
}

/**
 * @template Key
 * @param {number[]} places
 * @param {(place: number) => Key} keyOf
 */
export function groupsOf(places, keyOf) {
  /** @type {Map<Key, number[]>} */
  const groups = new Map();
  for (const place of places) {
    const key = keyOf(place);
    const members = groups.get(key);
    if (members) {
      members.push(place);
    } else {
      groups.set(key, [place]);
    }
  }
  return groups;
}

/**
 * @param {Point[]} points At least one.
 * @returns {Box}
 */
export function boxAround(points, margin = 0) {
  /** @type {Box} */
  const box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points) {
    box[0] = Math.min(box[0], x - margin);
    box[1] = Math.min(box[1], y - margin);
    box[2] = Math.max(box[2], x + margin);
    box[3] = Math.max(box[3], y + margin);
  }
  return box;
}
