import { h } from "../ui/dom.js";

/** Each word holds from this effort up. @type {[number, string][]} */
const STRENGTHS = [
  [10, "Very strong"],
  [3, "Strong"],
  [1, "Standard"],
  [0, "Quick"],
];

/** @param {Depth} depth @param {Depth} other */
const isDeeper = (depth, other) => (depth.version - other.version || depth.effort - other.effort) > 0;

/**
 * Says how strong an analysis is, and offers the next that the server would make.
 * @param {Review} review @param {Depth[]} depths The server's.
 * @param {((effort: number) => void) | null} ask Null if it makes none.
 */
export function strengthLine(review, depths, ask) {
  const { effort, version, moves } = review;
  const word = version < depths[0]?.version ? "Older" : STRENGTHS.find(([least]) => effort >= least)?.[1];
  const stronger = ask && depths.find((depth) => isDeeper(depth, review));
  const isProven = moves.every(({ before, after }) => before.exact && after.exact);
  const button = (/** @type {Depth} */ depth) =>
    h("button", { onclick: () => ask?.(depth.effort) }, `Stronger: effort ${depth.effort}`);
  return h(
    "div",
    { class: "strength" },
    h("span", {}, isProven ? "Every value is proven" : `${word} analysis: effort ${effort}`),
    !isProven && (stronger ? button(stronger) : h("span", {}, "For more, run ", h("code", {}, "arena analyze"))),
  );
}
