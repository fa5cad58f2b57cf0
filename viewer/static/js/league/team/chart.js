import { estimateOf } from "../../standings/interval-bar.js";
import { svg } from "../../ui/dom.js";
import { compact } from "../../ui/format.js";
import { eloText, isRated, isStaffComparable, momentText, ratingName, ratingText } from "../words.js";

/** The plot's edges, in percent. With no `viewBox`, text and dots keep their size at any width. */
const [LEFT, RIGHT, TOP, BOTTOM] = [12, 100, 6, 78];
const MOST_LABELS = 8;

/**
 * Each version's rating with its interval, the oldest first, among the staff's agents.
 * @param {Team} team @param {League} league
 */
export function ratingChart({ versions, active }, league) {
  const rated = versions.filter(isRated).toReversed();
  if (!rated.length) return null;
  const estimates = rated.map((version) => ({ ...estimateOf(version), value: valueOf(version) }));
  const ticks = ticksFor(Math.min(...estimates.map(({ low }) => low)), Math.max(...estimates.map(({ high }) => high)));
  const [lowest, highest] = [ticks[0], ticks[ticks.length - 1]];
  const height = (/** @type {number} */ value) => BOTTOM - ((BOTTOM - TOP) * (value - lowest)) / (highest - lowest);
  const y = (/** @type {number} */ value) => `${height(value)}%`;
  const x = (/** @type {number} */ index) => `${LEFT + ((RIGHT - LEFT) * (index + 0.5)) / rated.length}%`;
  /** @param {string} look @param {number} value */
  const level = (look, value) =>
    svg("line", { class: look, x1: `${LEFT}%`, x2: `${RIGHT}%`, y1: y(value), y2: y(value) });

  const tickText = league.ranked_by === "score" ? compact : eloText;
  const grid = ticks.flatMap((value) => [
    level("grid", value),
    svg("text", { class: "end", x: `${LEFT - 1.5}%`, y: y(value), dy: "0.35em" }, tickText(value)),
  ]);
  const anchors = (isStaffComparable(league) ? league.staff : [])
    .filter((agent) => isRated(agent) && valueOf(agent) >= lowest && valueOf(agent) <= highest)
    .sort((a, b) => valueOf(a) - valueOf(b))
    .flatMap((agent, index, all) => {
      const isCrowded = index > 0 && height(valueOf(all[index - 1])) - height(valueOf(agent)) < 7;
      const place = { class: "anchor-name end", x: `${RIGHT}%`, y: y(valueOf(agent)), dy: "-0.3em" };
      return [level("anchor", valueOf(agent)), !isCrowded && svg("text", place, agent.name)];
    });
  const trend = estimates.slice(1).map(({ value }, index) => {
    return svg("line", { class: "trend", x1: x(index), x2: x(index + 1), y1: y(estimates[index].value), y2: y(value) });
  });
  const stride = Math.ceil(rated.length / MOST_LABELS);
  const points = rated.map((version, index) => {
    const [{ value, low, high }, text] = [estimates[index], ratingText(version)];
    const hasLabel = (rated.length - 1 - index) % stride === 0;
    return svg(
      "g",
      { class: version.version === active ? "point active" : "point" },
      svg("title", {}, `Version ${version.version}: ${text.value} (${text.interval})`),
      svg("line", { x1: x(index), x2: x(index), y1: y(low), y2: y(high) }),
      svg("circle", { cx: x(index), cy: y(value), r: 4.5 }),
      hasLabel && svg("text", { class: "middle", x: x(index), y: "89%" }, `v${version.version}`),
    );
  });
  const [first, last] = [rated[0], rated[rated.length - 1]].map(({ received_at: time }) => momentText(time));
  const dates = first !== last && [
    svg("text", { x: `${LEFT}%`, y: "98%" }, first),
    svg("text", { class: "end", x: `${RIGHT}%`, y: "98%" }, last),
  ];
  const label = `${ratingName(league)} of each version. The table below has the numbers.`;
  const parts = [...grid, ...anchors, ...trend, ...points, ...(dates || [])];
  return svg("svg", { class: "rating-chart", role: "img", "aria-label": label }, ...parts);
}

/** @param {Rating} rating */
const valueOf = ({ mean, elo = 0 }) => mean ?? elo;

/** A few round values that enclose a range. @param {number} low @param {number} high */
function ticksFor(low, high) {
  const rough = (high - low || Math.abs(high) || 1) / 4;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}
