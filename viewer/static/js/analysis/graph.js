import { curve, heights, legendItem } from "../table/graph.js";
import { announce } from "../ui/announce.js";
import { h, setAttributes, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { MARKS, moveStatus } from "./words.js";

const JUMPS = [
  { label: "Previous mistake", icon: "previous", key: "p", by: -1 },
  { label: "Next mistake", icon: "next", key: "n", by: 1 },
];

/** The engine's value through the game, under the players' own evaluations. Its marks lead to their moves. */
export class AnalysisGraph {
  #timeline;
  #sides;
  #marked;
  #cursor = svg("path", { class: "cursor" });
  #jumps = JUMPS.map(({ label, icon: symbol, key, by }) => {
    const title = `${label} (${key.toUpperCase()})`;
    return h(
      "button",
      { class: "icon-button", "aria-label": label, title, onclick: () => this.#jump(by) },
      icon(symbol),
    );
  });
  #element;

  /**
   * @param {ReviewedMove[]} moves @param {import("../table/timeline.js").Timeline} timeline
   * @param {string[]} sides @param {string[]} names @param {HTMLElement} caption @param {AbortSignal} signal
   */
  constructor(moves, timeline, sides, names, caption, signal) {
    this.#timeline = timeline;
    this.#sides = sides;
    this.#marked = moves.filter(({ mark }) => mark);
    const points = [point(moves[0].before, moves[0].seat), ...moves.map(({ after, seat }) => point(after, seat))];
    const own = [1, 2].map((seat) => ({ seat, line: heights(timeline.steps, seat) })).filter(({ line }) => line.length);
    const label = `Analysis by move: up is good for ${sides[0]}, down for ${sides[1]}`;
    const drawing = svg(
      "svg",
      { viewBox: `0 -1 ${moves.length} 2`, preserveAspectRatio: "none", role: "img", "aria-label": label },
      svg("path", { class: "axis", d: `M0 0H${moves.length}` }),
      ...stretches(points),
      ...own.map(({ seat, line }) => curve(seat, line)),
      this.#cursor,
    );
    drawing.addEventListener("click", ({ clientX }) => {
      const { left, width } = drawing.getBoundingClientRect();
      timeline.seek(Math.round(((clientX - left) / width) * moves.length));
    });
    this.#element = h(
      "div",
      { class: "graph analysis" },
      h(
        "div",
        { class: "plot" },
        drawing,
        ...sides.map((side) => h("span", {}, side)),
        ...this.#marked.map((move) => this.#mark(move, move.number / moves.length, points[move.number].height)),
      ),
      h(
        "div",
        { class: "legend" },
        h("span", { class: "exact" }, "Proven"),
        h("span", { class: "estimate" }, "Estimate"),
        ...own.map(({ seat }) => legendItem(seat, names, sides)),
        h("div", { class: "jumps" }, ...this.#jumps),
      ),
      caption,
    );
    document.addEventListener("keydown", (event) => this.#press(event), { signal });
  }

  /** @param {boolean} thinking Whether to show the players' evaluations. */
  show(thinking) {
    const { ply, atEnd } = this.#timeline;
    this.#element.classList.toggle("brief", !thinking);
    setAttributes(this.#cursor, { d: !atEnd && `M${ply} -1V1` });
    JUMPS.forEach(({ by }, index) => setAttributes(this.#jumps[index], { "aria-disabled": `${!this.#nearest(by)}` }));
    return this.#element;
  }

  /** @param {ReviewedMove} move @param {number} across From 0 to 1. @param {number} height */
  #mark(move, across, height) {
    const { title } = moveStatus(move, this.#sides);
    const look = { class: `mark ${move.mark}`, title, "aria-label": title };
    const button = h("button", { ...look, onclick: () => this.#go(move) }, move.mark && MARKS[move.mark].sign);
    Object.assign(button.style, { left: `${100 * across}%`, top: `${50 - 50 * height}%` });
    return button;
  }

  /** The first marked move before or after the one on show. @param {number} by */
  #nearest(by) {
    const { ply } = this.#timeline;
    return by < 0
      ? this.#marked.findLast(({ number }) => number < ply)
      : this.#marked.find(({ number }) => number > ply);
  }

  /** @param {number} by */
  #jump(by) {
    const move = this.#nearest(by);
    if (move) this.#go(move);
  }

  /** @param {ReviewedMove} move */
  #go(move) {
    const { title, detail } = moveStatus(move, this.#sides);
    this.#timeline.seek(move.number);
    announce(`${title}. ${detail}`);
  }

  /** @param {KeyboardEvent} event */
  #press({ key, altKey, ctrlKey, metaKey }) {
    const jump = JUMPS.find((jump) => jump.key === key.toLowerCase());
    if (jump && this.#element.isConnected && !(altKey || ctrlKey || metaKey)) this.#jump(jump.by);
  }
}

/** A seat's value as seat 1 sees it. @param {Value} value @param {number} seat */
const point = ({ result, exact }, seat) => ({ height: seat === 1 ? result : -result, exact });

/** The line, cut wherever it turns from estimated to exact or back. @param {ReturnType<typeof point>[]} points */
function stretches(points) {
  const isExact = (/** @type {number} */ from) => points[from].exact && points[from + 1].exact;
  const starts = [...points.keys()].slice(0, -1).filter((ply) => !ply || isExact(ply) !== isExact(ply - 1));
  return starts.map((from, index) => {
    const to = starts[index + 1] ?? points.length - 1;
    const line = points.slice(from, to + 1).map(({ height }, step) => `${from + step},${-height}`);
    return svg(
      "g",
      { class: isExact(from) ? "exact" : "estimate" },
      svg("polygon", { points: `${from},0 ${line.join(" ")} ${to},0` }),
      svg("polyline", { points: line.join(" ") }),
    );
  });
}
