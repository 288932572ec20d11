import { arena, type Client, type LinkChange, type World } from "../index.ts";
import { element, setText } from "./dom.ts";
import { areTeammates, healthOf, healthShareOf, nameOf, partOf } from "./fighters.ts";

const maxVerdicts = 6;

const outcomeTexts: Record<arena.Outcome | "teammate", (target: string) => string> = {
  hit: (target) => `Hit ${target}`,
  teammate: (target) => `${target} is on your team`,
  miss: () => "Miss",
  already_dead: (target) => `Too late: ${target} was already down`,
  refused: () => "Shot refused",
  launched: () => "Rocket away",
};

/** The figures and verdicts around the view, for one match. */
export class Hud {
  readonly #client: Client<arena.Input>;
  #shots = 0;
  #hits = 0;

  constructor(client: Client<arena.Input>) {
    this.#client = client;
    element("verdicts", HTMLElement).replaceChildren();
    element("link", HTMLElement).hidden = true;
  }

  countShot(): void {
    this.#shots++;
  }

  showLink(change: LinkChange): void {
    const notice = element("link", HTMLElement);
    const isBack = change !== "down";
    setText("link", isBack ? "Back in the game" : "The link is down. Waiting for the server…");
    notice.classList.toggle("back", isBack);
    notice.hidden = false;
  }

  /** True for a hit that counts. The server calls a shot that a teammate stops a hit too. */
  addVerdict(verdict: arena.Event & { type: "verdict" }): boolean {
    const { outcome: told, target, rewindMs, hitbox } = verdict;
    const { entities, own, world } = this.#client;
    const isSpared = !world?.constants.get("friendly_fire")
      && areTeammates(entities.get(target), own && entities.get(own.id));
    const outcome = told === "hit" && isSpared ? "teammate" : told;
    this.#hits += Number(outcome === "hit");
    const label = target === 0 ? "someone out of view" : `#${target}`;
    const name = nameOf(entities.get(target)) || label;
    const part = outcome === "hit" && partOf(entities.get(target), hitbox);
    const rewind = rewindMs > 0 ? ` · rewound ${Math.round(rewindMs)} ms` : "";
    const item = document.createElement("li");
    item.className = part === "head" ? "hit head" : outcome;
    item.textContent = outcomeTexts[outcome](name) + (part ? ` in the ${part}` : "") + rewind;
    const list = element("verdicts", HTMLElement);
    list.prepend(item);
    list.children[maxVerdicts]?.remove();
    return outcome === "hit";
  }

  update(world: World, selected: arena.Weapon, loaded: number): void {
    const { entities, own, roundTripMs, tick, node } = this.#client;
    const entity = own && entities.get(own.id);
    setText("player", nameOf(entity));
    setText("in-view", entities.size - (entity ? 1 : 0));
    setText("round-trip", `${roundTripMs ?? "–"} ms`);
    setText("hits", `${this.#hits} in ${this.#shots} shots`);
    element("hud", HTMLElement).classList.toggle("has-height", world.hasHeight === true);
    setText("height", `${(own?.z ?? 0).toFixed(1)} m`);
    element("hud", HTMLElement).classList.toggle("has-node", node !== undefined);
    setText("node", node ?? "");
    setText("observer", world.observer);
    setText("tick", tick);
    setText("health-number", Math.round(healthOf(entity)));
    element("health", HTMLMeterElement).value = healthShareOf(entity, world);
    element("dead", HTMLElement).hidden = !own || arena.isAlive(own);
    for (const weapon of arena.weapons) {
      const button = element(weapon, HTMLButtonElement);
      button.ariaPressed = String(weapon === selected);
      button.style.setProperty("--loaded", String(loaded));
    }
  }
}
