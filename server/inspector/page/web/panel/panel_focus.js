import { element } from "../dom.js";
import { bandwidth, count, degrees, figure, metres, nameOf, teamName, words } from "../format.js";
import { nodeName } from "../nodes.js";
import { whyOutcome } from "../outcomes.js";
import { hueClass } from "../palette.js";
import { eventsSection, valuesLine, valuesSection } from "./panel_game.js";
import {
  button, closeButton, facts, list, named, namedParty, note, playerText, sampleFact, section,
  shotRow,
} from "./panel_parts.js";

/** @import { Change, Focus, Radii } from "../replies.js" */
/** @import { Scene } from "../scene.js" */
/** @import { Selection, Viewer } from "../viewer.js" */

const mostRows = 60;

/**
 * @param {Viewer} viewer
 * @param {Scene} scene
 * @param {Selection} selection
 */
export function focusCards(viewer, scene, selection) {
  const { focus, tick } = scene.frame;
  if (!focus) {
    const party = { entity: null, observer: null, name: "", kind: "", client_id: "", team: null };
    const title = element("h2", {}, nameOf({ ...party, ...selection }));
    return [element("section", { id: "absent" },
      element("div.title", {}, title, closeButton("deselect")),
      note(scene.frame.cluster
        ? `This node does not have it at tick ${tick}. Choose another node, or another time.`
        : `It does not exist at tick ${tick}. Scrub to a time when it did.`))];
  }
  const { changes, shots, events, leftOut } = viewer.timeline.eventsUpTo(tick);
  const since = `since tick ${viewer.timeline.from}`;
  const changeRows = changes.slice(0, mostRows).map((change) => changeRow(focus, change));
  const shotRows = shots.slice(0, mostRows).map((shot) => shotRow(scene, shot));
  const members = focus.set.map((entity) => chip(scene, entity));
  const seenBy = focus.seen_by.map(([observer, entity, name]) => entity === null
    ? button("select", named(name, observer, "observer "), { "data-observer": observer })
    : chip(scene, entity));
  const cards = [identityCard(focus, viewer), whyCard(scene, focus, viewer.other)];
  return [
    // Under the list of the unseen, the why is the answer to a row, so it comes next.
    ...viewer.unseen.question && viewer.other !== null ? cards.reverse() : cards,
    valuesSection(focus),
    eventsSection(events),
    focus.observer !== null && section("set", "Sees", focus.set_size,
      list("chips", members, focus.set_size, "Its set is empty.")),
    focus.entity !== null && section("seen-by", "Seen by", focus.seen_by_size,
      list("chips", seenBy, focus.seen_by_size, "It is in nobody's set.")),
    section("changes", "Enters and leaves", changes.length,
      list("rows", changeRows, changes.length, `None ${since}.`),
      leftOut > 0 && note(`${count(leftOut)} more did not fit: ambit-inspect tail lists all.`)),
    section("shots", "Shots fired and taken", shots.length,
      list("rows", shotRows, shots.length, `None ${since}.`)),
  ];
}

/** @param {Radii} radii */
function radiiText([enter, leave]) {
  return `${metres(enter)}, ${metres(leave)}`;
}

/**
 * @param {Focus} focus
 * @param {Viewer} viewer
 */
function identityCard(focus, { tracking, hasHeights, marks, scene, run }) {
  const { position, link, views: [view] } = focus;
  const ids = [
    focus.entity !== null && `${focus.kind || "entity"} ${focus.entity}`,
    focus.observer !== null && `observer ${focus.observer}`,
    focus.team !== null && teamName(focus.team).toLowerCase(),
  ];
  const cluster = scene?.frame.cluster;
  const owner = scene?.ownerOf(focus.entity) ?? null;
  const isGhost = owner !== null && owner !== cluster?.node;
  const nodes = [...cluster?.nodes ?? [], ...run?.nodes ?? []];
  const ownersRun = run?.nodes.find(({ number }) => number === owner)?.run;
  return element("section", { id: "identity" },
    element("div.title", {},
      marks.icon(focus.kind, focus.team),
      element("h2", {}, playerText(nameOf(focus))),
      focus.client_id !== ""
      && button("unseen", "Unseen", { title: "Who was near and not on this screen? (U)" }),
      button("track", "Follow", { "aria-pressed": String(tracking), "title": "Follow (F)" }),
      closeButton("deselect")),
    note(ids.filter(Boolean).join(" · ")),
    focus.client_id !== "" && note(`client ${focus.client_id}`),
    isGhost && note("A ghost: a copy of another node's entity."),
    facts([
      owner !== null && ["Owner", nodeName(owner, nodes)],
      position && ["Position", position.map((value) => value.toFixed(2)).join(", ")],
      position && hasHeights && ["Height", metres(focus.z)],
      focus.heading !== null && ["Heading", degrees(focus.heading)],
      scene && sampleFact(scene),
      view && ["Enter, leave", radiiText(view.radii)],
      view && hasHeights && ["View", `${view.measure}, from ${metres(view.z)}`],
      view?.measure === "cylinder" && ["Up and down", radiiText(view.half_height)],
      focus.range && ["Seen within", radiiText(focus.range)],
      focus.max_visible !== null && ["Sees at most", `the nearest ${count(focus.max_visible)}`],
      focus.line_of_sight && ["Line of sight", "on"],
      link && ["Round trip, loss", `${figure(link.rtt_ms)} ms, ${figure(100 * link.loss)}%`],
      link && ["Sent", bandwidth(link.bytes_per_second)],
      link && link.starved > 0 && ["Held back", `${count(link.starved)} updates`],
    ]),
    isGhost && ownersRun !== undefined
    && element("div.actions", {}, button("node", "Go to its owner", { "data-run": ownersRun })));
}

/**
 * @param {Scene} scene
 * @param {Focus} focus
 * @param {string | null} other
 */
function whyCard(scene, focus, other) {
  const { why } = scene.frame;
  if (other === null) {
    return element("p.hint", { id: "why-hint" }, "Click a second entity for the why.");
  }
  const swap = button("swap", "Ask the other way round", { title: "Swap the two (X)" });
  if (!why) {
    return element("section.card.muted", { id: "why" },
      element("p", {}, "This entity is no observer, so it has no set."),
      element("div.actions", {}, swap));
  }
  const { verb, text, tone } = whyOutcome(why);
  const { changed } = why;
  return element(`section.card.${tone}`, { id: "why" },
    element("div.title", {},
      element("h3", {}, namedParty(focus), ` ${verb} `, named(why.name || why.kind, why.entity)),
      element("span.badge", {}, text)),
    element("p", {}, why.sentence),
    valuesLine(why),
    element("div.actions", {},
      swap,
      changed && button("seek", `Go to the ${changed.entered ? "enter" : "leave"}`, {
        "data-tick": changed.tick,
        "title": `Tick ${changed.tick}`,
      })));
}

/**
 * @param {Scene} scene
 * @param {string} entity
 */
function chip(scene, entity) {
  return element(`button.${hueClass(scene.teamOf(entity))}`, {
    "data-action": "ask",
    "data-entity": entity,
    "aria-pressed": entity === scene.frame.why?.entity ? "true" : null,
  }, named(scene.nameOf(entity), entity));
}

/**
 * A change to the selection's own set or, if it has none, to a set that it entered or left.
 * @param {Focus} focus
 * @param {Change} change
 */
function changeRow(focus, change) {
  const { tick, observer, entity, entered, reason, distance } = change;
  const own = focus.observer !== null;
  const attributes = {
    "data-action": "change",
    "data-tick": tick,
    "data-observer": observer,
    "data-entity": entity,
  };
  return element("button", attributes,
    element("span.tick", {}, String(tick)),
    element(entered ? "span.verb.good" : "span.verb.bad", {}, entered ? "enter" : "leave"),
    own
      ? named(change.entity_name || change.entity_kind, entity)
      : named(change.observer_name, observer, "observer "),
    element("span.end", {}, words(reason), distance !== null && ` ${metres(distance)}`));
}
