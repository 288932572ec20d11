// The door: joining, saying why that failed or ended, and joining again.

import {
  joinAsGuest, type arena, type Client, type Ending, type EndReason, type GuestPass,
} from "../index.ts";
import { Controls } from "./controls.ts";
import { element, setText } from "./dom.ts";
import { Match } from "./match.ts";
import { limitName } from "./name_field.ts";
import { Painter } from "./painter.ts";
import { saveSeat, takeSeat } from "./seat.ts";

declare global {
  /** The page's latest client, for the browser's console. */
  var ambit: Client<arena.Input> | undefined;
}

const headlines: Partial<Record<EndReason, string>> = {
  server_stopping: "The server has stopped",
  wrong_protocol: "The server speaks another version of the protocol",
  wrong_game: "The server runs another game, or another version of it",
  refused: "The server refused you",
  denied: "The server has no place for you",
  overloaded: "The server is too busy",
  kicked: "You were removed from the game",
  replaced: "You have joined somewhere else",
  no_answer: "Could not join",
  link_lost: "The link to the server was lost",
  timed_out: "The link to the server was lost",
  left: "You left the game",
};

/** A ticket gets this long to be answered, and some round trips more. */
const ticketPatienceMs = 1000;

const server = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:7780";
const view = element("view", HTMLCanvasElement);
const door = element("door", HTMLFormElement);
const joinButton = element("join", HTMLButtonElement);
const nameField = element("name", HTMLInputElement);
const controls = new Controls(view);
const painter = new Painter(view);
const seat = takeSeat(server);
/** From before a reload, until the server has taken or refused it. */
let savedTicket = seat?.ticket;
let match: Match | undefined;

function showDoor(open: boolean): void {
  door.hidden = !open;
  element("hud", HTMLElement).hidden = open;
}

function showTrouble(headline: string, cause: string): void {
  setText("headline", headline);
  setText("cause", cause);
  setText("join", "Join again");
  element("trouble", HTMLElement).hidden = false;
  joinButton.disabled = false;
  showDoor(true);
  // Not the name field, where keys still held for walking would be typed.
  joinButton.focus();
}

/** Plays until the client ends. With `patienceMs`, it ends if it is not welcomed by then. */
async function attend(pass: GuestPass, patienceMs?: number): Promise<Ending> {
  const current = match = new Match(pass, nameField.value.trim(), controls);
  const { client } = current;
  globalThis.ambit = client;
  const timer = patienceMs && setTimeout(() => client.world || client.close(), patienceMs);
  let request = requestAnimationFrame(function frame() {
    request = requestAnimationFrame(frame);
    if (current.show(painter) && !door.hidden) {
      showDoor(false);
    }
  });
  const ending = await client.ended;
  clearTimeout(timer);
  cancelAnimationFrame(request);
  match = undefined;
  return ending;
}

async function play(): Promise<Ending> {
  element("trouble", HTMLElement).hidden = true;
  joinButton.disabled = true;
  setText("join", savedTicket ? "Rejoining…" : "Joining…");
  const askedMs = performance.now();
  // A guest's pass costs the server nothing, so it is fetched even when a ticket may serve.
  const pass = await joinAsGuest(server);
  if (savedTicket) {
    const patienceMs = ticketPatienceMs + 8 * (performance.now() - askedMs);
    const ending = await attend({ ...pass, token: savedTicket }, patienceMs)
      .finally(() => savedTicket = undefined);
    if (globalThis.ambit?.world) {
      return ending;
    }
  }
  return attend(pass);
}

function join(): void {
  play().then(
    ({ reason, text }) => {
      showTrouble(headlines[reason] ?? "The connection has ended", reason === "left" ? "" : text);
    },
    (error: Error) => showTrouble("Could not join", error.message),
  );
}

setText("server", server);
limitName(nameField, element("name-note", HTMLElement));
door.addEventListener("submit", (event) => {
  event.preventDefault();
  join();
});
element("leave", HTMLButtonElement).addEventListener("click", () => match?.client.close());
// A page cannot tell a reload from being closed, so with a ticket it leaves without a word.
addEventListener("pagehide", () => {
  const ticket = match?.client.ticket ?? savedTicket;
  if (!saveSeat(server, { name: nameField.value, ticket }) || !ticket) {
    match?.client.close();
  }
});
nameField.value = seat?.name ?? nameField.value;
if (savedTicket) {
  join();
}
