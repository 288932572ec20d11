// How the nodes of a cluster are named.

/** @import { ClusterNode } from "./replies.js" */

/**
 * Such as "east (node 2)". A node that has died is in no list, and has only its number.
 * @param {number} number
 * @param {ClusterNode[]} nodes
 */
export function nodeName(number, nodes) {
  const name = nodes.find((node) => node.number === number)?.name;
  return name ? `${name} (node ${number})` : `node ${number}`;
}
