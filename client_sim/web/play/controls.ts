import { arena, type Point } from "../index.ts";
import { Camera } from "./camera.ts";
import { element } from "./dom.ts";

/** By position, so that the keys are in the same place on every layout. */
const directions = {
  left: ["KeyA", "ArrowLeft"],
  right: ["KeyD", "ArrowRight"],
  up: ["KeyW", "ArrowUp"],
  down: ["KeyS", "ArrowDown"],
};
const jumpKey = "Space";
/** Not Ctrl, which with W closes the tab. */
const crouchKey = "KeyC";

/** The state of the keys and the mouse. */
export class Controls {
  readonly camera: Camera;
  weapon: arena.Weapon = "rifle";
  /** In the window's pixels; undefined until the mouse has moved. */
  pointer: Point | undefined;
  /** Whether the main button is down. */
  pressed = false;
  /** Called as it goes down, since a click can come and go between two inputs. */
  onPress: (() => void) | undefined;
  readonly #held = new Set<string>();
  #hasTappedJump = false;

  constructor(view: HTMLCanvasElement) {
    this.camera = new Camera(view);
    this.#listenToMouse(view);
    this.#listenToKeys();
    addEventListener("blur", () => this.release());
    for (const weapon of arena.weapons) {
      element(weapon, HTMLButtonElement).addEventListener("click", () => this.weapon = weapon);
    }
  }

  /** For the next input. A tap of the jump key can come and go between two inputs. */
  takeButtons(): Pick<arena.Input, "jump" | "crouch"> {
    const jump = this.#hasTappedJump || this.#held.has(jumpKey);
    this.#hasTappedJump = false;
    return { jump, crouch: this.#held.has(crouchKey) };
  }

  get move(): Point {
    const held = (codes: string[]) => Number(codes.some((code) => this.#held.has(code)));
    const { left, right, up, down } = directions;
    return { x: held(right) - held(left), y: held(down) - held(up) };
  }

  release(): void {
    this.#held.clear();
    this.pressed = this.#hasTappedJump = false;
  }

  #listenToMouse(view: HTMLCanvasElement): void {
    const hud = element("hud", HTMLElement);
    // Only pointer events have fractions of a pixel, and only mouse events tell of each button.
    for (const type of ["pointermove", "pointerdown"] as const) {
      addEventListener(type, ({ clientX, clientY }) => this.pointer = { x: clientX, y: clientY });
    }
    view.addEventListener("mousedown", ({ button }) => {
      if (button === 0) {
        this.pressed = true;
        this.onPress?.();
      }
    });
    addEventListener("mouseup", ({ button }) => this.pressed &&= button !== 0);
    view.addEventListener("wheel", (event) => {
      // A pinch on a touchpad comes as a wheel too, and would zoom the whole page.
      event.preventDefault();
      this.camera.zoom(-Math.sign(event.deltaY));
    }, { passive: false });
    for (const target of [view, hud]) {
      target.addEventListener("contextmenu", (event) => event.preventDefault());
    }
    // A clicked button would take the focus, and then Space or Enter would press it again.
    hud.addEventListener("mousedown", (event) => event.preventDefault());
  }

  #listenToKeys(): void {
    addEventListener("keydown", ({ code, target, ctrlKey, metaKey, altKey }) => {
      // A shortcut is the browser's, and its key may never be reported as released.
      if (!(target instanceof HTMLInputElement) && !ctrlKey && !metaKey && !altKey) {
        this.#held.add(code);
        this.#hasTappedJump ||= code === jumpKey;
        this.weapon = arena.weapons.find((_, i) => code === `Digit${i + 1}`) ?? this.weapon;
      }
    });
    addEventListener("keyup", ({ code }) => this.#held.delete(code));
  }
}
