import { nodeName } from "../nodes.js";
import { hue } from "../palette.js";

/** @import { Pen } from "./pen.js" */
/** @import { Box, Cluster, Point } from "../replies.js" */

/** In pixels. A region with less than this in view has no room for its name. */
const leastNamedSize = [90, 30];

/**
 * The regions of other nodes are tinted, since this node knows only their ghosts there.
 * @param {Pen} pen
 * @param {Cluster} cluster
 * @param {Box} world The outer regions may reach far beyond this, and are cut to it.
 */
export function drawRegions(pen, cluster, world) {
  for (const { bounds, node } of cluster.regions) {
    const part = overlap(bounds, world);
    if (part) {
      const isOwn = node === cluster.node;
      pen.box(part.centre, part.halfSize).fill(hue(node), isOwn ? 0 : 0.07)
        .stroke(hue(node), { alpha: 0.7, width: isOwn ? 2 : 1, dash: isOwn ? [] : [6, 4] });
    }
  }
}

/**
 * Each name is in the middle of what is in view of its region.
 * @param {Pen} pen
 * @param {Cluster} cluster
 * @param {Box} world
 */
export function drawRegionNames(pen, cluster, world) {
  const { camera } = pen;
  for (const { bounds, node } of cluster.regions) {
    const part = overlap(bounds, world, camera.visible());
    if (part?.halfSize.every((half, axis) => 2 * half * camera.scale >= leastNamedSize[axis])) {
      pen.tag(nodeName(node, cluster.nodes), part.centre, hue(node));
    }
  }
}

/**
 * @param {Box[]} boxes
 * @returns {{ centre: Point, halfSize: Point } | null}
 */
function overlap(...boxes) {
  const [minX, minY] = [0, 1].map((edge) => Math.max(...boxes.map((box) => box[edge])));
  const [maxX, maxY] = [2, 3].map((edge) => Math.min(...boxes.map((box) => box[edge])));
  if (minX >= maxX || minY >= maxY) {
    return null;
  }
  return {
    centre: [(minX + maxX) / 2, (minY + maxY) / 2],
    halfSize: [(maxX - minX) / 2, (maxY - minY) / 2],
  };
}
