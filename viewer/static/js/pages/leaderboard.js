import { gameChoices, isSolo, knownGames } from "../arena.js";
import { gameOf } from "../game-of.js";
import { fetchLeaderboard, withQuery } from "../net/api.js";
import { navigate, setTitle } from "../router.js";
import { Standings } from "../standings/standings.js";
import { emptyState, field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, gameWithOptions, isolated } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { listHead } from "./lists.js";

const PAGE_SIZE = 50;

const SOURCES = { built_in: "built-in", entry: "tournament entry", launched: "program", visitor: "visitor" };

/** The named agents of one game, rated over all of its stored games. @param {Route} route */
export default async function leaderboardPage({ query }) {
  const board = await fetchFirstPlayed(query);
  const game = gameOf(board);
  setTitle(`${game.title} ratings`);
  const head = listHead("Ratings", field("Game", select("game", gameChoices().slice(1), game.name)));
  if (!board.total) {
    const empty = emptyState(
      "Nobody is rated yet",
      `An agent with a name appears here after it has played ${game.title}${isSolo(game) ? "" : " against another agent"}.`,
    );
    return h("div", { class: "page" }, head, empty);
  }

  const table = new Standings({ game: game.name }, { ranked_by: board.ranked_by, seats: game.sides.length });
  table.show(
    board.standings.map((row, index) => ({
      ...row,
      ...rating(row),
      printed: board.printed[index],
      badge: origin(row),
    })),
  );
  const summary = `${gameWithOptions(game, board.options)}: ${counted(board.total, "agent")}, rated over ${counted(board.games, "game")}.`;
  return h(
    "div",
    { class: "page" },
    head,
    board.total_groups > 1 && groupPicker(board, game),
    h("div", { class: "card" }, table.element),
    h(
      "p",
      { class: "footnote" },
      `${summary} ${scaleOf(board, game)} People, and agents without a name, are not rated.`,
    ),
    pager(board, Number(query.get("offset"))),
  );
}

/** Where the address has no game id: the server's own, or else the most played. @param {URLSearchParams} query */
async function fetchFirstPlayed(query) {
  const fetchFor = (/** @type {string | null} */ game) =>
    fetchLeaderboard({ game, group: query.get("group"), offset: query.get("offset"), limit: PAGE_SIZE });
  const asked = await fetchFor(query.get("game"));
  if (asked.total || query.get("game")) return asked;
  const others = await Promise.all(knownGames().map(({ name }) => fetchFor(name)));
  return others.reduce((most, board) => (board.games > most.games ? board : most), asked);
}

/** What the ratings mean. @param {Leaderboard} board @param {Game} game */
function scaleOf({ ranked_by: rankedBy, standings }, game) {
  if (rankedBy === "score") {
    return `Each mean is over the agent’s own games, so it also depends on the ${isSolo(game) ? "maps" : "opponents"} that it met.`;
  }
  return standings.some((row) => row.ladder_elo !== undefined)
    ? "Elo shows how much stronger an agent is than “random”. The levels have fixed ratings."
    : "Elo shows how much stronger an agent is than the average of these agents.";
}

/** The figures that the row is ranked by. @param {RatedAgent} row */
const rating = (row) => ({ elo_low: row.ladder_elo_low ?? row.elo_low, elo_high: row.ladder_elo_high ?? row.elo_high });

/** @param {RatedAgent} row */
const origin = ({ name, source, version }) =>
  version && !name.includes(version) ? `${SOURCES[source]} ${version}` : SOURCES[source];

/** @param {Leaderboard} board @param {Game} game */
function groupPicker({ group, groups, total_groups: total }, game) {
  const hasVersions = new Set(groups.map(({ digest }) => digest)).size > 1;
  const choices = groups.map(({ group, options, digest, names, total }) => {
    const who = names.map(isolated).join(", ") + (total > names.length ? ` and ${total - names.length} more` : "");
    const rules = Object.keys(options).length ? ` · ${gameWithOptions(game, options)}` : "";
    const version = hasVersions
      ? ` · ${digest === game.digest ? "current rules" : `rules ${digest?.slice(0, 6)}`}`
      : "";
    return /** @type {[string, string]} */ ([`${group}`, who + rules + version]);
  });
  const picker = select("group", choices, `${group}`);
  picker.addEventListener("change", async () => {
    await navigate(withQuery("/leaderboard", { game: game.name, group: picker.value }));
    /** @type {HTMLElement | null} */ (document.querySelector('[name="group"]'))?.focus();
  });
  const listed = total > groups.length ? ` The ${groups.length} largest are listed.` : "";
  const same = `the same ${hasVersions ? "rules and " : ""}options`;
  const why = `Agents can be compared only if ${isSolo(game) ? `they played with ${same}` : `games with ${same} connect them`}. So there are ${total} groups.`;
  return h("div", { class: "groups" }, field("Group", picker), h("p", { class: "footnote" }, why + listed));
}

/** @param {Leaderboard} board @param {number} offset */
function pager({ game, group, total }, offset) {
  /** @param {number} from @param {import("../ui/dom.js").Child[]} label */
  function link(from, ...label) {
    const href = withQuery("/leaderboard", { game, group: group > 1 ? group : null, offset: from > 0 ? from : null });
    return h("a", { class: "button", href }, ...label);
  }
  return h(
    "div",
    { class: "pager" },
    offset > PAGE_SIZE && link(0, icon("first"), "Top"),
    offset > 0 && link(offset - PAGE_SIZE, icon("previous"), "Previous"),
    offset + PAGE_SIZE < total && link(offset + PAGE_SIZE, "Next", icon("next")),
  );
}
