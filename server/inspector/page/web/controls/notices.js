// What the page cannot show, and why, in sentences.

import { element } from "../dom.js";
import { linkText } from "../link.js";
import { queryOf } from "../requests.js";

/** @import { Child } from "../dom.js" */
/** @import { Run } from "../replies.js" */
/** @import { Viewer } from "../viewer.js" */

const cap = "the disk cap, recording.max_total_mb,";

/**
 * A paragraph for each thing that there is to say.
 * @param {Viewer} viewer
 */
export function noticesOf(viewer) {
  const { run } = viewer;
  if (!run) {
    return [];
  }
  const notices = run.recorded
    ? [aboutRun(viewer, run), ...aboutView(viewer, run.recorded).map((text) => [text])]
    : [aboutAbsence(run)];
  return notices.filter((parts) => parts.some(Boolean)).map((parts) => element("p", {}, ...parts));
}

/** @param {Run} run */
function linkToCurrent({ name, current }) {
  const href = `#${queryOf({ run: current })}`;
  return name !== current && element("a", { href }, "Go to the current run");
}

/**
 * @param {Run} run One with no ticks to show.
 * @returns {Child[]}
 */
function aboutAbsence(run) {
  if (run.state === "off") {
    return [
      "The inspector has nothing to show, because this server's ",
      element("code", {}, "recording.enabled"), " is off. To turn it on, restart the server with ",
      element("code", {}, "--set recording.enabled=true"), ", or set it in the settings file.",
    ];
  }
  if (run.state === "live") {
    return ["Waiting for the first ticks. If none come, the run's recording is turned off."];
  }
  const text = run.state === "missing"
    ? `${run.name} is not in this server's log folder. It was deleted, or is another server's. `
    : `${run.name} has no recording. Either ${cap} has deleted it, or it was turned off. `;
  return [text, run.damage && `${run.damage} `, linkToCurrent(run)];
}

/**
 * @param {Viewer} viewer
 * @param {Run} run
 * @returns {Child[]}
 */
function aboutRun({ leftBehind }, run) {
  if (run.name !== run.current && !run.nodes.some((node) => node.run === run.current)) {
    return [`This is ${run.name}. The server is now on ${run.current}. `, linkToCurrent(run)];
  }
  if (!leftBehind) {
    return [];
  }
  return [
    "The server was restarted, and this is its new run. ",
    leftBehind.selection && "The selection was cleared, as ids mean other things now. ",
    element("a", { href: `#${linkText(leftBehind)}` }, "Go back to the previous run"),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {NonNullable<Run["recorded"]>} recorded
 */
function aboutView(viewer, recorded) {
  const { run, scene, walls, missingShot, unread } = viewer;
  if (!scene) {
    return [];
  }
  const leftOut = [...scene.frame.left_out, ...walls?.left_out ?? []];
  const whyNoShot = recorded.has_start
    ? ""
    : ` It may be from before tick ${recorded.first_tick}, where ${cap} has cut the recording.`;
  return [
    run?.damage,
    unread.length > 0 && `The link's ${unread.join(" and ")} could not be read.`,
    missingShot !== null && `The recording has no shot ${missingShot}.${whyNoShot}`,
    aboutTick(viewer, recorded, scene.frame.tick),
    aboutThinning(recorded, scene.frame.tick),
    scene.frame.entity_count === 0 && "Nobody is in the world at this tick.",
    leftOut.length > 0 && `Too many to draw. Left out: ${leftOut.join(", ")}.`,
  ];
}

/**
 * @param {NonNullable<Run["recorded"]>} recorded
 * @param {number} shown
 */
function aboutThinning({ thinned }, shown) {
  const part = thinned.find(([from, to]) => from <= shown && shown <= to);
  return part && `Ticks ${part[0]} to ${part[1]} are thinned to two positions, headings and values `
    + "a second. Sets, shots and events are exact.";
}

/**
 * @param {Viewer} viewer
 * @param {NonNullable<Run["recorded"]>} recorded
 * @param {number} shown
 */
function aboutTick({ playhead: { lacking, growing }, unrecordedTick }, recorded, shown) {
  if (lacking === null) {
    return unrecordedTick !== null && `Tick ${unrecordedTick} was not recorded; this is ${shown}.`;
  }
  if (lacking > recorded.last_tick) {
    return growing
      ? `The run has not reached tick ${lacking}; this is its newest.`
      : `The run ended before tick ${lacking}; this is its last, ${shown}.`;
  }
  return recorded.has_start
    ? `The run began after tick ${lacking}; this is its first, ${shown}.`
    : `Tick ${lacking} is gone: ${cap} has deleted it. This is the oldest that is left, ${shown}.`;
}
