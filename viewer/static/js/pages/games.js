import { gameNameFor, seatsVisitors } from "../arena.js";
import { Filters } from "../history/filters.js";
import { gameRow } from "../history/rows.js";
import { search } from "../history/search.js";
import { fetchEvent, withQuery } from "../net/api.js";
import { rewriteUrl, setTitle } from "../router.js";
import { emptyState, linkButton } from "../ui/controls.js";
import { fillOnChange, h } from "../ui/dom.js";
import { capitalised, counted } from "../ui/format.js";
import { eventPath, pager } from "./lists.js";

/** The history: stored games, newest first. @param {Route} route */
export default async function gamesPage({ query, signal }) {
  setTitle("Game history");
  const [eventId, game] = [query.get("event"), query.get("game")];
  if (game) query.set("game", gameNameFor(game));
  const event = eventId ? await fetchEvent(eventId) : null;
  const filters = new Filters(query, event, () => signal.aborted || refresh());
  const results = h("div");
  const released = watchPresses(results, signal);
  let latest = filters.query;

  /** @param {URLSearchParams} asked @param {Awaited<ReturnType<typeof search>>} found */
  const show = (asked, found) =>
    fillOnChange(results, [`${asked}`, found], () => [
      event && scope(event, asked),
      found.suggestions.length > 0 && suggestions(found.suggestions, asked),
      found.games.length ? h("ul", { class: "card history" }, ...found.games.map(gameRow)) : noGames(asked),
      pager(asked, found),
    ]);

  async function refresh() {
    const asked = (latest = filters.query);
    rewriteUrl(pathWith(asked));
    const found = await search(asked).catch((/** @type {Error} */ error) => error);
    await released();
    if (asked !== latest) return;
    if (!(found instanceof Error)) return show(asked, found);
    const failure = emptyState("The games cannot be shown", `${capitalised(found.message)}.`);
    fillOnChange(results, found.message, () => [failure]);
  }

  // The form has no field for a page, nor for a game that the server will say it does not know.
  for (const key of ["game", "before"]) if (query.get(key)) latest.set(key, query.get(key) ?? "");
  show(latest, await search(latest));
  const head = h("div", { class: "list-head" }, h("h1", {}, "Game history"), filters.element);
  return h("div", { class: "page" }, head, results);
}

/**
 * Gives a function that waits until no press is under way in `part`. A click would be lost if its link were replaced.
 * @param {HTMLElement} part @param {AbortSignal} signal
 */
function watchPresses(part, signal) {
  /** @type {Promise<unknown> | undefined} */
  let release;
  part.addEventListener("pointerdown", () => {
    release = new Promise((done) => {
      // The click comes after the pointer is up.
      const soon = () => setTimeout(done);
      for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
        addEventListener(type, soon, { once: true, signal });
      }
    });
  });
  return () => release;
}

/** @param {URLSearchParams} query @param {Record<string, string | null>} [changes] */
const pathWith = (query, changes) => withQuery("/games", { ...Object.fromEntries(query), before: null, ...changes });

/** Says which event the list is limited to. @param {ArenaEvent} event @param {URLSearchParams} query */
function scope({ id, kind, title, set_aside: setAside }, query) {
  const others = setAside > 0 && !query.has("counts");
  return h(
    "p",
    { class: "scope" },
    `In the ${kind} `,
    h("a", { href: eventPath(id) }, h("bdi", {}, title)),
    others && `. It has ${counted(setAside, "more game")} that ${setAside === 1 ? "does" : "do"} not count. `,
    others && h("a", { href: pathWith(query, { counts: "all" }) }, "Show those too"),
  );
}

/** @param {import("../history/search.js").Suggestion[]} names @param {URLSearchParams} query */
const suggestions = (names, query) =>
  h(
    "p",
    { class: "scope suggestions" },
    "Similar names:",
    ...names.map(({ field, name }) => h("a", { href: pathWith(query, { [field]: name }) }, h("bdi", {}, name))),
  );

/** @param {URLSearchParams} query */
const noGames = (query) =>
  query.size
    ? emptyState("No games match", "Try fewer filters. Type the whole name.", linkButton("/games", "Show all games"))
    : emptyState(
        "No games yet",
        "The arena saves every game that is played here, with its moves and times.",
        seatsVisitors() && linkButton("/play", "Play a game"),
      );
