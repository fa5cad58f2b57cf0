import { arena, gameChoices, gameNameFor } from "../arena.js";
import { fetchRooms, poll, withQuery } from "../net/api.js";
import { RoomCards } from "../room/room-cards.js";
import { setTitle } from "../router.js";
import { emptyState, field, linkButton, select } from "../ui/controls.js";
import { fillOnChange, h } from "../ui/dom.js";
import { listHead, pager } from "./lists.js";

const PAGE_SIZE = 30;

/** The lobby: every open room, with its board in small. @param {Route} route */
export default function roomsPage({ query, signal }) {
  setTitle("Live rooms");
  const game = gameNameFor(query.get("game") ?? "");
  const cards = new RoomCards(signal);
  const foot = h("div");
  const rooms = () => fetchRooms({ game, before: query.get("before"), limit: PAGE_SIZE });
  poll(rooms, signal, (page) => {
    cards.show(page?.rooms ?? []);
    fillOnChange(foot, [!page, !page?.rooms.length, page?.next], () => {
      if (!page) {
        return [emptyState("Reconnecting…", "The server does not answer. This page will continue automatically.")];
      }
      const watch = !arena.event && linkButton(withQuery("/play/watch", { game }), "Watch two built-in agents");
      const when = arena.league ? "the league starts a game" : "a person or an agent opens it";
      const empty =
        !page.rooms.length && emptyState("Nobody is playing", `A room appears here as soon as ${when}.`, watch);
      return [empty, pager(query, page)];
    });
  });
  const filters = arena.league ? [] : [field("Game", select("game", gameChoices(arena.games), game))];
  return h("div", { class: "page" }, listHead("Live rooms", ...filters), cards.element, foot);
}
