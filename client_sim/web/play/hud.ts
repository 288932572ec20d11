import { arena, type Client, type World } from "../index.ts";
import type { Controls } from "./controls.ts";
import { element, setText } from "./dom.ts";
import { healthOf, healthShareOf, nameOf } from "./fighters.ts";

const maxVerdicts = 6;

const outcomeTexts: Record<arena.Outcome, (target: string) => string> = {
  hit: (target) => `Hit ${target}`,
  miss: () => "Miss",
  already_dead: (target) => `Too late: ${target} was already down`,
  refused: () => "Shot refused",
  launched: () => "Rocket away",
};

/** The figures and verdicts around the view, for one connection. */
export class Hud {
  readonly #client: Client<arena.Input>;
  #shots = 0;
  #hits = 0;

  constructor(client: Client<arena.Input>) {
    this.#client = client;
    element("verdicts", HTMLElement).replaceChildren();
  }

  countShot(): void {
    this.#shots++;
  }

  addVerdict({ outcome, target, rewindMs }: arena.Event & { type: "verdict" }): void {
    this.#hits += Number(outcome === "hit");
    const label = target === 0 ? "someone out of view" : `#${target}`;
    const name = nameOf(this.#client.entities.get(target)) || label;
    const rewind = rewindMs > 0 ? ` · rewound ${Math.round(rewindMs)} ms` : "";
    const item = document.createElement("li");
    item.className = outcome;
    item.textContent = outcomeTexts[outcome](name) + rewind;
    const list = element("verdicts", HTMLElement);
    list.prepend(item);
    list.children[maxVerdicts]?.remove();
  }

  update(world: World, controls: Controls): void {
    const { entities, own, roundTripMs, tick } = this.#client;
    const entity = own && entities.get(own.id);
    setText("player", nameOf(entity));
    setText("in-view", entities.size - (entity ? 1 : 0));
    setText("round-trip", `${roundTripMs ?? "–"} ms`);
    setText("hits", `${this.#hits} in ${this.#shots} shots`);
    setText("observer", world.observer);
    setText("tick", tick);
    setText("health-number", Math.round(healthOf(entity)));
    element("health", HTMLMeterElement).value = healthShareOf(entity, world);
    element("dead", HTMLElement).hidden = !own || arena.isAlive(own);
    for (const weapon of arena.weapons) {
      const button = element(weapon, HTMLButtonElement);
      button.ariaPressed = String(weapon === controls.weapon);
      button.style.setProperty("--loaded", String(controls.loaded(weapon, world)));
    }
  }
}
