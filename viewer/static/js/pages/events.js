import { arena, gameNamed } from "../arena.js";
import { thumbnail } from "../board/pictures.js";
import { fetchEvents } from "../net/api.js";
import { setTitle } from "../router.js";
import { emptyState } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";
import { eventPath, listHead, pager } from "./lists.js";

const PAGE_SIZE = 24;

/** The matches and tournaments, newest first. @param {Route} route */
export default async function eventsPage({ query, signal }) {
  setTitle("Events");
  const { events, next } = await fetchEvents({ before: query.get("before"), limit: PAGE_SIZE });
  const list = events.length
    ? h("ul", { class: "events" }, ...events.map((event) => h("li", {}, eventCard(event, signal))))
    : emptyState("No events yet", "Each run of “arena match” or “arena tournament” is kept here, with its standings.");
  return h("div", { class: "page" }, listHead("Events"), list, pager(query, next));
}

/** @param {EventHeading} event @param {AbortSignal} signal */
function eventCard({ id, kind, title, game: name }, signal) {
  const game = gameNamed(name);
  return h(
    "a",
    { class: "card", href: eventPath(id) },
    thumbnail(game, signal),
    h("div", {}, h("bdi", { title }, title), h("small", {}, `${capitalised(kind)} · ${game.title}`)),
    id === arena.event && h("span", { class: "badge" }, "live"),
  );
}
