import { arena, gameChoices, gameNamed } from "../arena.js";
import { pieceIcon } from "../board/pictures.js";
import { fetchEvent, fetchGames } from "../net/api.js";
import { setTitle } from "../router.js";
import { FORFEITS, scoreLine, verdict } from "../table/outcome.js";
import { emptyState, field, linkButton, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { counted, dateTime, gameTitle } from "../ui/format.js";
import { eventPath, listHead, pager } from "./lists.js";

const PAGE_SIZE = 25;

const RESULTS = {
  "": "Any result",
  first: "First player won",
  second: "Second player won",
  draw: "Draw",
  forfeit: "Forfeit",
  aborted: "Aborted",
};
const PLAYER_RESULTS = { won: "This player won", lost: "This player lost" };

/** The history: stored games, newest first. @param {Route} route */
export default async function gamesPage({ query }) {
  setTitle("Game history");
  const [game, event, player] = [query.get("game"), query.get("event"), query.get("player")?.trim()];
  const opponent = player && query.get("opponent")?.trim();
  const results = Object.entries({ ...RESULTS, ...(player && PLAYER_RESULTS) });
  const result = results.find(([value]) => value === query.get("result"))?.[0] ?? "";
  const [{ games, next }, scope] = await Promise.all([
    fetchGames({ game, event, player, opponent, result, before: query.get("before"), limit: PAGE_SIZE }),
    event && eventScope(event),
  ]);

  const head = listHead(
    "Game history",
    event
      ? h("input", { type: "hidden", name: "event", value: event })
      : field("Game", select("game", gameChoices(), game)),
    field("Player", nameInput("player", player)),
    ...(player ? [field("Opponent", nameInput("opponent", opponent))] : []),
    field("Result", select("result", results, result)),
  );
  const empty = query.size
    ? emptyState(
        "No games match",
        "Try fewer filters. A name must be given in full.",
        linkButton("/games", "Show all games"),
      )
    : emptyState(
        "No games yet",
        "Every game that is played here is kept, with its moves and times.",
        !arena.event && linkButton("/play", "Play the first"),
      );
  const list = games.length ? h("ul", { class: "card history" }, ...games.map(row)) : empty;
  return h("div", { class: "page" }, head, scope, list, pager(query, next));
}

/** @param {string} name @param {string | undefined} value */
const nameInput = (name, value) =>
  h("input", { name, type: "search", value, placeholder: "Exact name", autocomplete: "off" });

/** Says which event the list is limited to. @param {string} id */
async function eventScope(id) {
  const { kind, title } = await fetchEvent(id);
  return h("p", { class: "scope" }, `In the ${kind} `, h("a", { href: eventPath(id) }, h("bdi", {}, title)));
}

/** @param {GameSummary} summary */
function row(summary) {
  const { id, players, winner, reason, score } = summary;
  const game = gameNamed(summary.game);
  const forfeit = winner && Object.hasOwn(FORFEITS, reason) && `${game.sides[2 - winner]} ${FORFEITS[reason]}`;
  const how = forfeit || (reason === "finished" && score && scoreLine(score, winner));
  const lines = (/** @type {string} */ look, /** @type {import("../ui/dom.js").Child[]} */ ...texts) =>
    h("div", { class: look }, ...texts.map((text) => h("span", {}, text)));
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/game/${encodeURIComponent(id)}` },
      h(
        "div",
        { class: "pairing" },
        ...players.map((name, index) =>
          h("span", { class: winner === index + 1 && "winner" }, pieceIcon(game, index + 1), h("bdi", {}, name)),
        ),
      ),
      lines("verdict", verdict(summary, game.sides), how),
      lines("kind", gameTitle(game, summary.options), counted(summary.plies, "move")),
      h("time", { datetime: summary.started_at }, dateTime(summary.started_at)),
    ),
  );
}
