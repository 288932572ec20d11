// Walls on the wire: docs/protocol.md gives the encodings, under "Walls".

import type { WallBatch, WallChanges } from "../generated/messages_pb.ts";
import type { Point, Wall } from "../types.ts";
import type { WallSet } from "../wall_set.ts";
import { ProtocolError } from "./protocol_error.ts";

const maxBatchPoints = 8192;
const maxHeldRuns = 4096;
/** Bounds what a server can make the client keep: a million boxes. */
const maxHeldPoints = 1 << 22;

function addWall(walls: WallSet, id: bigint, wall: Omit<Wall, "box">): void {
  const { points } = wall;
  if (walls.points + points.length > maxHeldPoints) {
    throw new ProtocolError(`the walls have over ${maxHeldPoints} points`);
  }
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  const box = {
    minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys),
  };
  walls.set(id, { ...wall, box });
}

/** The ids in id runs. More than `limit` are an error, since a few bytes can list billions. */
export function idsOf(runs: readonly bigint[], limit: number): bigint[] {
  const ids: bigint[] = [];
  let next = 0n;
  for (let at = 0; at < runs.length; at += 2) {
    const [gap = 0n, count = 0n] = runs.slice(at, at + 2);
    if (count < 1n || count > limit - ids.length) {
      throw new ProtocolError("a run of wall ids is empty, or lists more walls than there are");
    }
    next += gap;
    for (const end = next + count; next < end; next++) {
      ids.push(next);
    }
  }
  return ids;
}

/** The id runs for a hello: all of the walls, or the lowest ids if there are too many runs. */
export function heldRuns(walls: ReadonlyMap<bigint, Wall>): bigint[] {
  const runs: { gap: bigint; count: bigint }[] = [];
  let end = 0n;
  for (const id of BigUint64Array.from(walls.keys()).sort()) {
    const last = runs.at(-1);
    if (last && id === end) {
      last.count++;
    } else {
      runs.push({ gap: id - end, count: 1n });
    }
    end = id + 1n;
  }
  return runs.slice(0, maxHeldRuns).flatMap(({ gap, count }) => [gap, count]);
}

function coordinatesOf(values: readonly number[]): Float32Array {
  let [step, bits] = [0, 0];
  const table = Int32Array.from(values, (value) => {
    step = (step + value) | 0;
    return bits = (bits + step) | 0;
  });
  return new Float32Array(table.buffer);
}

export function applyWallBatch(walls: WallSet, batch: WallBatch): void {
  idsOf(batch.removed, walls.size).forEach((id) => walls.delete(id));
  const added = idsOf(batch.added, maxBatchPoints);
  if (batch.places.length !== added.length || batch.shapeIndices.length !== added.length) {
    throw new ProtocolError("a wall batch's columns differ in length");
  }
  const [xs, ys] = [coordinatesOf(batch.xs), coordinatesOf(batch.ys)];
  let place = 0;
  let pointsLeft = maxBatchPoints;
  added.forEach((id, i) => {
    place += batch.places[i] ?? 0;
    const shape = batch.shapes[batch.shapeIndices[i] ?? 0];
    if (!shape || shape.steps.length % 2 !== 0) {
      throw new ProtocolError(`wall ${id} has no valid shape`);
    }
    let [column, row] = [Math.floor(place / ys.length), place % ys.length];
    const points: Point[] = [];
    for (let at = 0; at <= shape.steps.length; at += 2) {
      const [x = NaN, y = NaN] = [xs[column], ys[row]];
      if (!Number.isFinite(x + y) || --pointsLeft < 0) {
        throw new ProtocolError(`wall ${id} has a point outside its batch's tables or limit`);
      }
      points.push({ x, y });
      column += shape.steps[at] ?? 0;
      row += shape.steps[at + 1] ?? 0;
    }
    const { solid, base = -Infinity, top = Infinity } = shape;
    if (!(base < top)) {
      throw new ProtocolError(`wall ${id} has a base that is not below its top`);
    }
    const heights = { ...base > -Infinity && { base }, ...top < Infinity && { top } };
    addWall(walls, id, { points, solid, space: batch.space, ...heights });
  });
}

export function applyWallChanges(walls: WallSet, changes: WallChanges): void {
  for (const { id, points: numbers, solid, space } of changes.walls) {
    if (numbers.length % 2 !== 0) {
      throw new ProtocolError(`wall ${id} has an x with no y`);
    }
    if (!numbers.every(Number.isFinite)) {
      throw new ProtocolError(`wall ${id} has a point that is not finite`);
    }
    const points = Array.from({ length: numbers.length / 2 }, (_, i) => (
      { x: numbers[2 * i] ?? 0, y: numbers[2 * i + 1] ?? 0 }
    ));
    if (points.length === 0) {
      walls.delete(id);
    } else {
      addWall(walls, id, { points, solid, space });
    }
  }
}
