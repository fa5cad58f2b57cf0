import { clamp } from "../board/brush.js";
import { scratch } from "./colours.js";
import { fitShapes, SIDE } from "./shapes.js";
import { around, boundsOf, squareAround } from "./strokes.js";

/** @typedef {import("./shapes.js").Figure} Figure */

const MARGIN = 0.45;
/** A line is too thin to click, so it counts as at least this wide. */
const LINE_REACH = 0.4;

/** Where the shapes of a `picture` are. Each action that a shape has is one spot. @implements {Surface} */
export class Picture {
  view = squareAround(around(0, 0, SIDE / 2), MARGIN);
  /** @type {Map<string, Spot>} */
  #byName = new Map();
  #valid;

  /** @param {Shape[]} shapes @param {string[]} validActions */
  constructor(shapes, validActions) {
    this.figures = fitShapes(shapes);
    this.bounds = boundsOf(this.figures.map(({ bounds }) => bounds));
    this.#valid = new Set(validActions);
    for (const { shape, bounds } of this.figures) {
      if (shape.action === undefined || this.#byName.has(shape.action)) continue;
      const { left, top, right, bottom } = bounds;
      const width = Math.max(right - left, bottom - top);
      this.#byName.set(shape.action, { name: shape.action, x: (left + right) / 2, y: (top + bottom) / 2, width });
    }
  }

  /** @param {string} name */
  spotNamed(name) {
    return this.#byName.get(name);
  }

  /** @param {string} action */
  route(action) {
    const spot = this.#byName.get(action);
    return spot ? [spot] : [];
  }

  /** Shapes without a valid action let a click through. @param {{x: number, y: number}} point */
  spotAt(point) {
    const hit = this.figures.findLast((figure) => this.#valid.has(figure.shape.action ?? "") && covers(figure, point));
    return this.#byName.get(hit?.shape.action ?? "");
  }

  /**
   * Goes through the valid actions in reading order. Up and down go straight up and down, if an action is there.
   * @param {string | undefined} name @param {Cell} step
   */
  step(name, [dx, dy]) {
    const spots = [...this.#byName.values()].filter((spot) => this.#valid.has(spot.name));
    spots.sort((a, b) => a.y - b.y || a.x - b.x);
    const index = spots.findIndex((spot) => spot.name === name);
    if (index < 0) return spots[0];
    const from = spots[index];
    const inLine = spots.filter(({ x, y }) => (y - from.y) * dy > 0 && Math.abs(x - from.x) < from.width / 2);
    return inLine.at(dy > 0 ? 0 : -1) ?? spots[clamp(index + dx + dy, 0, spots.length - 1)];
  }

  /** @param {string} name */
  describe(name) {
    return name;
  }
}

/** @param {Bounds} bounds @param {{x: number, y: number}} point */
export const isWithin = ({ left, top, right, bottom }, { x, y }) => x >= left && x <= right && y >= top && y <= bottom;

/** @param {Figure} figure @param {{x: number, y: number}} point */
export function covers({ shape, path, bounds, strokeWidth }, point) {
  if (shape.shape !== "line") return isWithin(bounds, point) && scratch.isPointInPath(path, point.x, point.y);
  scratch.lineWidth = Math.max(strokeWidth, LINE_REACH);
  return scratch.isPointInStroke(path, point.x, point.y);
}
