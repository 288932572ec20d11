// The door: joining, saying why that failed or ended, and joining again.

import { joinAsGuest, type arena, type Client, type EndReason } from "../index.ts";
import { Controls } from "./controls.ts";
import { element, setText } from "./dom.ts";
import { Match } from "./match.ts";
import { Painter } from "./painter.ts";

declare global {
  /** The page's latest client, for the browser's console. */
  var ambit: Client<arena.Input> | undefined;
}

const headlines: Partial<Record<EndReason, string>> = {
  server_stopping: "The server has stopped",
  wrong_protocol: "The server speaks another version of the protocol",
  wrong_game: "The server runs another game, or another version of it",
  refused: "The server refused you",
  denied: "The server refused you",
  overloaded: "The server is too busy",
  kicked: "You were removed from the game",
  replaced: "You have joined somewhere else",
  no_answer: "Could not join",
  link_lost: "The link to the server was lost",
  timed_out: "The link to the server was lost",
  left: "You left the game",
};

const server = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:7780";
const view = element("view", HTMLCanvasElement);
const door = element("door", HTMLFormElement);
const joinButton = element("join", HTMLButtonElement);
const controls = new Controls(view);
const painter = new Painter(view);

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
}

async function play(): Promise<void> {
  element("trouble", HTMLElement).hidden = true;
  joinButton.disabled = true;
  setText("join", "Joining…");
  const name = element("name", HTMLInputElement).value.trim();
  const match = new Match(await joinAsGuest(server), name, controls);
  globalThis.ambit = match.client;
  let request = requestAnimationFrame(function frame() {
    request = requestAnimationFrame(frame);
    if (match.show(painter) && !door.hidden) {
      showDoor(false);
    }
  });
  const { reason, text } = await match.client.ended;
  cancelAnimationFrame(request);
  showTrouble(headlines[reason] ?? "The connection has ended", text);
}

setText("server", server);
door.addEventListener("submit", (event) => {
  event.preventDefault();
  play().catch((error: Error) => showTrouble("Could not join", error.message));
});
addEventListener("pagehide", () => globalThis.ambit?.close());
