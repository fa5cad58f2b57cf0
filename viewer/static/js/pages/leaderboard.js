import { gameChoices, gameNamed } from "../arena.js";
import { fetchLeaderboard, withQuery } from "../net/api.js";
import { setTitle } from "../router.js";
import { Standings } from "../standings/standings.js";
import { emptyState, field, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { listHead } from "./lists.js";

const PAGE_SIZE = 50;

/** The named agents of one game, rated over all of its stored games. @param {Route} route */
export default async function leaderboardPage({ query }) {
  const game = gameNamed(query.get("game"));
  setTitle(`${game.title} leaderboard`);
  const { games, total, standings } = await fetchLeaderboard({
    game: game.name,
    offset: query.get("offset"),
    limit: PAGE_SIZE,
  });
  const head = listHead("Leaderboard", field("Game", select("game", gameChoices().slice(1), game.name)));
  if (!total) {
    const empty = emptyState(
      "Nobody is rated yet",
      `An agent with a name appears here once it has played ${game.title} against another.`,
    );
    return h("div", { class: "page" }, head, empty);
  }

  const table = new Standings({ game: game.name });
  table.show(standings);
  const offset = Number(query.get("offset"));
  const link = (/** @type {number} */ from, /** @type {import("../ui/dom.js").Child[]} */ ...label) =>
    h("a", { class: "button", href: withQuery("/leaderboard", { game: game.name, offset: from || null }) }, ...label);
  return h(
    "div",
    { class: "page" },
    head,
    h("div", { class: "card" }, table.element),
    h(
      "p",
      { class: "footnote" },
      `${counted(total, "agent")}, rated over ${counted(games, "game")}. The average is 0. People and nameless agents are left out.`,
    ),
    h(
      "div",
      { class: "pager" },
      offset > 0 && link(0, icon("first"), "Top"),
      offset + PAGE_SIZE < total && link(offset + PAGE_SIZE, "Next", icon("next")),
    ),
  );
}
