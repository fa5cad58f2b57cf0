import { estimateOf } from "../standings/interval-bar.js";
import { Standings, WITHOUT_TALLY } from "../standings/standings.js";
import { emptyState, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { patch } from "./patch.js";
import { isRated, isStaffComparable, ratingText } from "./words.js";

/** @typedef {import("../standings/standings.js").Line} Line */

/** The teams' active versions, with the staff's agents among them. */
export class Ranking {
  #standings;
  #card;
  #empty = h("div", { class: "card no-teams" });
  #legend = h("p", { class: "footnote" });

  /** @param {League} league */
  constructor(league) {
    this.#standings = new Standings({}, league, WITHOUT_TALLY);
    this.#card = h("div", { class: "card" }, this.#standings.element);
    this.element = h("div", { class: "ranking" }, this.#empty, this.#card, this.#legend);
  }

  /** @param {League} league @param {string | undefined} own The public name of the team that is signed in. */
  show(league, own) {
    const { standings, staff, closed, pseudonyms } = league;
    const lines = standings.map((team) => {
      const isOwn = team.name === own;
      return lineOf(team, team.rank, `v${team.version}${isOwn ? " · your team" : ""}`, isOwn ? "own" : "");
    });
    const isComparable = isStaffComparable(league);
    for (const agent of staff) {
      const anchor = lineOf(agent, 0, "staff", "anchor");
      const below = lines.findIndex((line) => (isComparable || line.panel) && valueOf(line) < valueOf(anchor));
      lines.splice(below < 0 ? lines.length : below, 0, anchor);
    }
    this.#card.hidden = !lines.length;
    this.#standings.show(lines, reachOf(standings));
    this.#empty.hidden = standings.length > 0;
    patch(this.#empty, noTeams(closed));
    const legend = [
      lines.some(({ look }) => look?.includes("unsettled")) && "A rating with “?” is not settled: it gets more games.",
      staff.length > 0 && league.ranked_by !== "score" && "The staff’s agents anchor the ratings.",
      !isComparable && "Only games against the staff count. The staff’s own scores are against each other.",
      pseudonyms && standings.length > 0 && "The teams’ real names are hidden.",
    ];
    patch(this.#legend, legend.filter(Boolean).join(" "));
  }
}

/** The median interval's width. A new version's would squeeze all other bars into dots. @param {Rating[]} teams */
function reachOf(teams) {
  const estimates = teams.filter(isRated).map(estimateOf);
  const widths = estimates.map(({ low, high }) => high - low).sort((a, b) => a - b);
  return widths[widths.length >> 1] || Infinity;
}

/** @param {Line} line */
const valueOf = (line) => (line.look?.includes("unrated") ? -Infinity : (line.elo ?? estimateOf(line).value));

/**
 * @param {Rating & {name: string}} agent @param {number} rank 0 for the staff.
 * @param {string} badge @param {string} look @returns {Line}
 */
function lineOf(agent, rank, badge, look) {
  const { name, games, forfeits, settled } = agent;
  const { value, interval } = ratingText(agent);
  const certainty = isRated(agent) ? (settled || !rank ? "" : "unsettled") : "unrated";
  return {
    ...(isRated(agent) ? agent : { name, games, forfeits }),
    rank,
    panel: !rank,
    badge,
    look: `${look} ${certainty}`,
    printed: { elo: value, interval },
  };
}

/** @param {boolean} closed */
const noTeams = (closed) =>
  closed
    ? emptyState("No team is in the standings", "The deadline has passed.")
    : emptyState(
        "No team has an agent yet",
        "A team appears here as soon as its first upload is accepted.",
        linkButton("/team", "Upload an agent"),
      );
