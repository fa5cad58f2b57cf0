import { gameRow } from "../../history/rows.js";
import { fetchGames } from "../../net/api.js";
import { listHead, pager } from "../../pages/lists.js";
import { setTitle } from "../../router.js";
import { emptyState, field, linkButton, select } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { fetchLeague } from "../api.js";

/** @typedef {import("../../ui/controls.js").Choice} Choice */

const PAGE_SIZE = 25;

/** The league's games, newest first. @param {Route} route */
export default async function gamesPage({ query }) {
  setTitle("Game history");
  const [player, version, result, before] = ["player", "version", "result", "before"].map((key) => query.get(key));
  const [league, page] = await Promise.all([
    fetchLeague(),
    fetchGames({ player, version: player && version, result, before, limit: PAGE_SIZE }),
  ]);
  const versions = versionChoices(league, page.games, player, Number(version));
  const menus = {
    player: select("player", playerChoices(league, player), player),
    version: select("version", versions, version),
    result: select("result", resultChoices(league, player), result),
  };
  menus.player.addEventListener("change", () => {
    menus.version.value = "";
    if (!menus.player.value && ["won", "lost"].includes(menus.result.value)) menus.result.value = "";
  });
  menus.version.disabled = versions.length === 1;
  const none = query.size
    ? emptyState("No games match", "Try fewer filters.", linkButton("/games", "Show all games"))
    : emptyState("No games yet", "The games start when the first team uploads an agent.");
  return h(
    "div",
    { class: "page" },
    listHead(
      "Game history",
      field("Player", menus.player),
      field("Version", menus.version),
      field("Result", menus.result),
    ),
    page.games.length ? h("ul", { class: "card history" }, ...page.games.map(gameRow)) : none,
    pager(query, page),
  );
}

/** @param {League} league @param {string | null} chosen It may have left the standings. @returns {Choice[]} */
function playerChoices({ standings, staff }, chosen) {
  const names = new Set([...standings, ...staff].map(({ name }) => name).concat(chosen || []));
  const sorted = [...names].sort(new Intl.Collator("en", { numeric: true }).compare);
  return [["", "All players"], ...sorted.map((name) => /** @type {Choice} */ ([name, name]))];
}

/**
 * A team may have gone back to an earlier version, so its games may show later ones.
 * @param {League} league @param {GameSummary[]} games @param {string | null} player @param {number} chosen
 * @returns {Choice[]}
 */
function versionChoices({ standings }, games, player, chosen) {
  const active = standings.find(({ name }) => name === player)?.version ?? 0;
  const seen = games.map(({ players, versions }) => versions?.[players.indexOf(player ?? "")] ?? 0);
  const numbers = new Set(Array.from({ length: Math.max(active, ...seen) }, (_, index) => index + 1));
  if (player && chosen) numbers.add(chosen);
  const choices = [...numbers].map((number) => /** @type {Choice} */ ([`${number}`, `Version ${number}`]));
  return [["", "All versions"], ...choices.reverse()];
}

/** @param {League} league @param {string | null} player @returns {Choice[]} */
const resultChoices = ({ seats }, player) =>
  Object.entries({
    "": "Any result",
    ...(seats > 1 && player && { won: "This player won", lost: "This player lost" }),
    ...(seats > 1 && { first: "First player won", second: "Second player won", draw: "Draw" }),
    forfeit: "Forfeit",
  });
