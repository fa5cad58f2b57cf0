import { gamesPath, points } from "../standings/figures.js";
import { h } from "../ui/dom.js";
import { fittedName } from "../ui/names.js";

/** @type {Record<number, string>} By the number of ties. */
const ROUND_NAMES = { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" };

/** @type {Record<string, string>} */
const REMARKS = { bye: "bye", seed: "higher seed", walkover: "walkover" };

/** @param {Tie[]} ties */
export const roundName = ({ length }) => ROUND_NAMES[length] ?? `Round of ${2 * length}`;

/** @param {ArenaEvent} event @param {Tie} tie @param {number} side */
export const tiePoints = (event, tie, side) =>
  event.ranked_by === "score" ? `${+tie.points[side].toFixed(2)}` : points(0, 2 * tie.points[side]);

/**
 * A column for each round.
 * @param {ArenaEvent} event @param {Tie[][]} shown @param {Tie[] | null} current The round that is being played.
 */
export const rounds = (event, shown, current) =>
  shown.map((ties) =>
    h(
      "div",
      { class: ties === current ? "round current" : "round" },
      h("h2", {}, roundName(ties)),
      h("ol", {}, ...ties.map((tie) => h("li", {}, tieCard(event, tie)))),
    ),
  );

/** @param {ArenaEvent} event @param {Tie} tie */
function tieCard(event, tie) {
  const { players, seeds, winner, games, decided_by: decidedBy, is_tie_break: isTieBreak } = tie;
  const lines = players.map((name, side) =>
    h(
      "div",
      { class: !winner ? "side" : name === winner ? "side won" : "side lost" },
      h("small", { title: "Seed" }, `${seeds[side] ?? ""}`),
      name ? fittedName(name) : h("span", { class: "unseen" }, "Not known yet"),
      name && name === winner && h("span", { class: "unseen" }, "(winner)"),
      games > 0 && h("b", {}, tiePoints(event, tie, side)),
    ),
  );
  const remark = REMARKS[decidedBy ?? ""] ?? (isTieBreak && "tie-break");
  const href = games > 0 && gamesPath({ event: event.id, player: players[0] ?? "", opponent: players[1] ?? "" });
  return h("a", { class: winner ? "tie" : "tie open", href }, ...lines, remark && h("em", {}, remark));
}
