import { fillOnChange, h, svg } from "../ui/dom.js";
import { nameOrSide } from "../ui/names.js";

/** The graph is at least this many moves wide, so that the first few do not fill it. */
const LEAST_PLIES = 10;

/**
 * One seat's evaluations as `[ply, height]`, from 1 (seat 1 is winning) to -1 (seat 2 is).
 *
 * Agents count in units of their own, and a proven win is often a huge number. So each seat is measured against its
 * own typical size, on a curve that flattens out.
 * @param {(Step | undefined)[]} steps @param {number} seat
 */
export function heights(steps, seat) {
  const evals = steps.flatMap((step, ply) =>
    step?.mover === seat && step.thought.eval !== undefined ? [[ply, step.thought.eval]] : [],
  );
  const sizes = evals.map(([, value]) => Math.abs(value)).filter(Boolean);
  const typical = sizes.sort((a, b) => a - b)[(sizes.length - 1) >> 1] ?? 1;
  const flatten = (/** @type {number} */ value) => Math.sign(value) / (1 + 2 * (typical / Math.abs(value)));
  const reach = Math.max(0.6, flatten(sizes.at(-1) ?? 0));
  return evals.map(([ply, value]) => [ply, flatten(seat === 1 ? value : -value) / reach]);
}

/** Each player's evaluation through the game. A click goes to that move. */
export class Graph {
  element = h("div", { class: "graph" });
  #timeline;

  /** @param {import("./timeline.js").Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
    this.element.addEventListener("click", ({ clientX }) => {
      const plot = this.element.querySelector(".plot")?.getBoundingClientRect();
      if (plot) timeline.seek(Math.round(((clientX - plot.left) / plot.width) * this.#width));
    });
  }

  get #width() {
    return Math.max(LEAST_PLIES, this.#timeline.moves.length);
  }

  /** @param {string[]} sides @param {string[]} names */
  show(sides, names) {
    const { steps, ply, atEnd } = this.#timeline;
    const series = [1, 2].map((seat) => ({ seat, points: heights(steps, seat) })).filter(({ points }) => points.length);
    fillOnChange(this.element, [series, ply, this.#width, names], () => {
      if (!series.length) {
        return [h("p", { class: "quiet" }, "The players’ evaluations are drawn here, if they send any.")];
      }
      const label = `Evaluation by move: up is good for ${sides.join(", down for ")}`;
      const ends = sides.length > 1 ? sides.map((side) => `${side} ahead`) : ["Good", "Bad"];
      const legend = series.map(({ seat }) => legendItem(seat, names, sides));
      return [
        h(
          "div",
          { class: "plot" },
          svg(
            "svg",
            { viewBox: `0 -1.06 ${this.#width} 2.12`, preserveAspectRatio: "none", role: "img", "aria-label": label },
            svg("path", { class: "axis", d: `M0 0H${this.#width}` }),
            ...series.map(({ seat, points }) => curve(seat, points)),
            !atEnd && svg("path", { class: "cursor", d: `M${ply} -1.06V1.06` }),
          ),
          ...ends.map((text) => h("span", {}, text)),
        ),
        h("div", { class: "legend" }, h("b", {}, "Evaluation"), ...legend),
      ];
    });
  }
}

/** @param {number} seat @param {string[]} names @param {string[]} sides */
export const legendItem = (seat, names, sides) =>
  h("span", { class: `series-${seat}` }, h("bdi", {}, nameOrSide(names[seat - 1], sides[seat - 1])));

/** @param {number} seat @param {number[][]} points */
export function curve(seat, points) {
  const line = points.map(([ply, height]) => `${ply},${-height.toFixed(3)}`);
  return svg(
    "g",
    { class: `series-${seat}` },
    svg("polygon", { points: `${points[0][0]},0 ${line.join(" ")} ${points[points.length - 1][0]},0` }),
    // The first point is doubled, so that a line of one point shows as a dot.
    svg("polyline", { points: `${line[0]} ${line.join(" ")}` }),
  );
}
