import { fullTurn, length, minus } from "../geometry.ts";
import {
  arena, type Body, type DrawnEntity, type Entity, type Point, type Pose, type Wall, type World,
} from "../index.ts";
import { isAtHeightZero, wallsNear } from "../wall_set.ts";
import type { Camera } from "./camera.ts";
import type { Effects } from "./effects.ts";
import { areTeammates, colourOf, healthShareOf, nameOf } from "./fighters.ts";
import { heightLabel, isOnAnotherFloor, isOverhead, shadesOf } from "./heights.ts";
import { palette } from "./palette.ts";

const gridM = 5;
const rocketRadius = 0.15;
/** Only those this near the player, on the screen, are named. */
const namedPixels = 240;

export interface Scene {
  world: World;
  own: Body;
  ownEntity: Entity | undefined;
  others: readonly DrawnEntity[];
  effects: Effects;
  camera: Camera;
  /** What the pointer is on. */
  hint: { at: Point; text: string } | undefined;
}

/** Draws the arena around the player. */
export class Painter {
  readonly #canvas: HTMLCanvasElement;
  readonly #pen: CanvasRenderingContext2D;
  /** Metres in one pixel. */
  #pixel = 1;

  constructor(canvas: HTMLCanvasElement) {
    const pen = canvas.getContext("2d", { alpha: false });
    if (!pen) {
      throw new Error("this browser cannot draw on a canvas");
    }
    this.#canvas = canvas;
    this.#pen = pen;
    pen.fillStyle = palette.void;
    pen.fillRect(0, 0, canvas.width, canvas.height);
  }

  paint(scene: Scene): void {
    const { world, own } = scene;
    const reach = this.#aimCamera(scene);
    this.#ground(world, own, reach);
    const walls = wallsNear(world.walls, own.space, own, reach);
    if (world.hasHeight) {
      this.#levels(walls.filter((wall) => !isOverhead(wall, own)));
      this.#overhead(walls.filter((wall) => isOverhead(wall, own)));
    } else {
      this.#level(walls.filter(isAtHeightZero), { fill: palette.wall, edge: palette.wallEdge });
    }
    this.#ring(own, world.enterRadius, "enter", palette.accent, -1);
    this.#ring(own, world.leaveRadius, "leave", palette.muted, 1);
    scene.effects.draw(this.#pen, this.#pixel);
    for (const other of scene.others) {
      if (other.entity.kind.name === "rocket") {
        this.#rocket(other);
      } else {
        const named = length(minus(other, own)) < namedPixels * this.#pixel;
        this.#pen.globalAlpha = isOnAnotherFloor(other, own) ? 0.7 : 1;
        this.#fighter(scene, other, other.entity, named ? nameOf(other.entity) : "");
        this.#pen.globalAlpha = 1;
      }
    }
    this.#line(own, own.heading, arena.bodyRadius + 9 * this.#pixel);
    this.#stroke(palette.text, 2);
    this.#fighter(scene, own, scene.ownEntity, "");
    this.#circle(own, arena.bodyRadius - this.#pixel / 2);
    this.#stroke(palette.text, 1.5);
    if (scene.hint) {
      this.#text(scene.hint.text, scene.hint.at, -32, palette.accent);
    }
  }

  /** Clears the canvas and puts the pen in metres. Gives the distance to the view's far side. */
  #aimCamera({ own, camera }: Scene): number {
    const canvas = this.#canvas;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    const height = Math.round(canvas.clientHeight * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const scale = camera.pixelsPerM * devicePixelRatio;
    this.#pixel = devicePixelRatio / scale;
    const pen = this.#pen;
    pen.resetTransform();
    pen.fillStyle = palette.void;
    pen.fillRect(0, 0, width, height);
    pen.setTransform(scale, 0, 0, scale, width / 2 - own.x * scale, height / 2 - own.y * scale);
    pen.lineCap = pen.lineJoin = "round";
    return Math.max(width, height) / 2 / scale;
  }

  #ground({ bounds, enterRadius }: World, own: Point, reach: number): void {
    const pen = this.#pen;
    const { minX, minY, maxX, maxY } = bounds;
    pen.save();
    pen.beginPath();
    pen.rect(minX, minY, maxX - minX, maxY - minY);
    this.#fill(palette.floor);
    this.#stroke(palette.wallEdge, 2);
    pen.clip();
    this.#circle(own, enterRadius);
    this.#fill(palette.lit);

    const step = gridM * Math.ceil(20 * this.#pixel / gridM);
    const first = (centre: number) => Math.floor((centre - reach) / step) * step;
    pen.beginPath();
    for (let offset = 0; offset <= 2 * reach + step; offset += step) {
      pen.moveTo(first(own.x) + offset, own.y - reach);
      pen.lineTo(first(own.x) + offset, own.y + reach);
      pen.moveTo(own.x - reach, first(own.y) + offset);
      pen.lineTo(own.x + reach, first(own.y) + offset);
    }
    this.#stroke(palette.grid, 1);
    pen.restore();
  }

  /** From the lowest to the highest. */
  #levels(walls: Wall[]): void {
    const tops = new Set(walls.map(({ top = Infinity }) => top));
    for (const height of [...tops].sort((a, b) => a - b)) {
      this.#level(walls.filter(({ top = Infinity }) => top === height), shadesOf(height));
    }
  }

  /** All outlines go under the fills, so that walls which touch show as one. */
  #level(walls: Wall[], { fill, edge }: { fill: string; edge: string }): void {
    for (const wall of walls) {
      this.#outline(wall);
      this.#stroke(edge, 2.5);
    }
    for (const wall of walls.filter(({ solid }) => solid)) {
      this.#outline(wall);
      this.#fill(fill);
      // Covers the seam that smoothing leaves between two fills.
      this.#stroke(fill, 1);
    }
  }

  #overhead(walls: Wall[]): void {
    const pen = this.#pen;
    pen.save();
    pen.setLineDash([4 * this.#pixel, 4 * this.#pixel]);
    for (const wall of walls) {
      this.#outline(wall);
      pen.globalAlpha = wall.solid ? 0.25 : 0;
      this.#fill(shadesOf(wall.top ?? Infinity).fill);
      pen.globalAlpha = 0.7;
      this.#stroke(palette.muted, 1);
    }
    pen.restore();
  }

  #outline({ points, solid }: Wall): void {
    this.#pen.beginPath();
    points.forEach(({ x, y }) => this.#pen.lineTo(x, y));
    if (solid) {
      this.#pen.closePath();
    }
  }

  /** `side` is 1 for the outer ring, which is dashed, and -1 for the inner one. */
  #ring(centre: Point, radius: number, label: string, colour: string, side: 1 | -1): void {
    const pen = this.#pen;
    pen.globalAlpha = 0.6;
    pen.setLineDash(side > 0 ? [4 * this.#pixel, 7 * this.#pixel] : []);
    this.#circle(centre, radius);
    this.#stroke(colour, 1.25);
    pen.setLineDash([]);
    pen.globalAlpha = 1;
    // The label goes where the ring is likeliest to be in view: along the window's longer side.
    const isWide = this.#canvas.width > this.#canvas.height;
    const at = isWide
      ? { x: centre.x + radius - 36 * this.#pixel, y: centre.y + side * 9 * this.#pixel }
      : { x: centre.x, y: centre.y - radius - side * 11 * this.#pixel };
    this.#text(`${label} ${Number(radius.toFixed(1))} m`, at, 0, colour);
  }

  /** Nothing is drawn outside the body but its labels, since only the body can be hit. */
  #fighter(scene: Scene, pose: Pose, entity: Entity | undefined, name: string): void {
    const { world, own, ownEntity } = scene;
    const pen = this.#pen;
    const radius = arena.bodyRadius;
    const health = healthShareOf(entity, world);
    const colour = colourOf(entity, ownEntity);
    this.#circle(pose, radius);
    if (health === 0) {
      this.#stroke(palette.wallEdge, 1.5);
      return;
    }
    this.#fill(colour);
    if (areTeammates(entity, ownEntity) && entity !== ownEntity) {
      this.#circle(pose, 0.55 * radius);
      this.#fill(palette.floor);
    }
    this.#line(pose, pose.heading, 0.85 * radius);
    this.#stroke(palette.floor, 0.25 * radius / this.#pixel);
    if (health < 1) {
      const [x, y] = [pose.x - 1.6 * radius, pose.y + radius + 5 * this.#pixel];
      pen.fillStyle = palette.wall;
      pen.fillRect(x, y, 3.2 * radius, 3 * this.#pixel);
      pen.fillStyle = health > 0.35 ? palette.good : palette.bad;
      pen.fillRect(x, y, 3.2 * radius * health, 3 * this.#pixel);
    }
    if (name) {
      this.#text(name, pose, -radius / this.#pixel - 11, colour);
    }
    const label = heightLabel(pose, own);
    if (label) {
      this.#text(label, pose, radius / this.#pixel + (health < 1 ? 17 : 11), palette.text);
    }
  }

  #rocket(pose: Pose): void {
    const radius = Math.max(rocketRadius, 2.5 * this.#pixel);
    this.#line(pose, pose.heading, -4 * radius);
    this.#stroke(palette.bad, 2);
    this.#circle(pose, radius);
    this.#fill(palette.fire);
  }

  #circle({ x, y }: Point, radius: number): void {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, fullTurn);
  }

  #line({ x, y }: Point, angle: number, reach: number): void {
    this.#pen.beginPath();
    this.#pen.moveTo(x, y);
    this.#pen.lineTo(x + Math.cos(angle) * reach, y + Math.sin(angle) * reach);
  }

  #fill(colour: string): void {
    this.#pen.fillStyle = colour;
    this.#pen.fill();
  }

  #stroke(colour: string, pixels: number): void {
    this.#pen.strokeStyle = colour;
    this.#pen.lineWidth = pixels * this.#pixel;
    this.#pen.stroke();
  }

  #text(text: string, at: Point, pixelsDown: number, colour: string): void {
    const pen = this.#pen;
    pen.save();
    pen.translate(at.x, at.y);
    pen.scale(this.#pixel, this.#pixel);
    pen.font = "11px system-ui, sans-serif";
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    pen.fillStyle = colour;
    pen.fillText(text, 0, pixelsDown);
    pen.restore();
  }
}
