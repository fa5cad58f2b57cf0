import { arena, gameNamed, isSolo, withoutSpareSeat } from "../arena.js";
import { thumbnail } from "../board/pictures.js";
import { fetchRooms, poll, withQuery } from "../net/api.js";
import { noGameCard } from "../room/covers.js";
import { liveTable } from "../room/live-table.js";
import { planToWatch, roomCodeIn, roomPath } from "../room/plan.js";
import { RoomCards } from "../room/room-cards.js";
import { visitRoom } from "../room/visit.js";
import { navigate, setTitle } from "../router.js";
import { Table } from "../table/table.js";
import { Timeline } from "../table/timeline.js";
import { form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { modesOf } from "./modes.js";

const OTHER_ROOMS = 12;

/** The newest live game, the ways to play, and the other rooms. @param {Route} route */
export default function homePage({ signal }) {
  setTitle("");
  const feature = h("div", { class: "feature" }, h("div", { class: "table loading" }));
  const cards = new RoomCards(signal);
  const heading = h(
    "div",
    { class: "section-head" },
    h("h2", {}, "Also live"),
    h("a", { href: "/rooms" }, "All rooms"),
  );
  const others = h("section", { class: "others", hidden: true }, heading, cards.element);
  /** @type {import("../room/room.js").Room | null | undefined} */
  let featured;
  let stay = new AbortController();
  signal.addEventListener("abort", () => stay.abort());

  const newestRooms = () => fetchRooms({ limit: OTHER_ROOMS + 1 });
  poll(newestRooms, signal, (page) => {
    if (!page) return;
    const isStudied = featured && (featured.feed.behind || !featured.timeline.atEnd);
    const code = isStudied ? featured?.code : (page.rooms.map(withoutSpareSeat).find(isLive) ?? page.rooms[0])?.room;
    const rest = page.rooms.filter(({ room }) => room !== code);
    others.hidden = !rest.length;
    cards.show(rest);
    // When the last room closes, its final position is a better sight than an empty board.
    if (featured !== undefined && (!code || code === featured?.code)) return;
    stay.abort();
    stay = new AbortController();
    featured = code ? visitRoom(planToWatch(code), stay.signal) : null;
    fill(feature, featured ? liveTable(featured, stay.signal, true) : emptyTable(stay.signal));
  });
  return h("div", { class: "home" }, feature, waysToPlay(signal), others);
}

/** Whether a room is in a game, or between two. @param {Update} room */
const isLive = ({ status, players }) =>
  status === "playing" || (status === "over" && players.every((player) => player?.ready && player.presence === "here"));

/** @param {AbortSignal} signal */
function emptyTable(signal) {
  const game = gameNamed();
  const timeline = new Timeline(() => {});
  timeline.steps = [{ position: game.start, mover: 0, timeMs: null, thought: { note: "", values: new Map() } }];
  const table = new Table(timeline, signal);
  table.show({
    game,
    title: game.title,
    caption: { text: "" },
    players: [null, null],
    result: null,
    status: isSolo(game)
      ? { title: "Waiting for a player", detail: "When an agent connects, it plays here." }
      : { title: "Waiting for players", detail: "When two agents connect, they play here." },
    commands: [
      { label: "Play now", icon: "computer", primary: true, href: "/play" },
      { label: "Watch a game", icon: "eye", href: "/play/watch" },
    ],
    thinking: true,
    cover: { key: "empty", build: () => noGameCard(game) },
  });
  return table.element;
}

/** @param {AbortSignal} signal */
function waysToPlay(signal) {
  const games = arena.games.map((game) =>
    h("a", { href: withQuery("/play", { game: game.name }) }, thumbnail(game, signal), game.title),
  );
  const [first, ...others] = modesOf(gameNamed());
  const modes = others.map((mode) => h("a", { href: `/play/${mode.name}` }, icon(mode.icon), mode.title));
  const join = form(
    "join-code",
    (data) => navigate(roomPath(roomCodeIn(`${data.get("code")}`))),
    h("input", {
      name: "code",
      required: true,
      pattern: ".*\\S.*",
      placeholder: "Code or link",
      "aria-label": "Room code or link",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    }),
    h("button", { class: "button" }, "Join"),
  );
  return h(
    "nav",
    { class: "ways", "aria-label": "Ways to play" },
    h(
      "section",
      {},
      h("h2", {}, isSolo(gameNamed()) ? "Play a game" : first.title),
      h("div", { class: "links games" }, ...games),
    ),
    h("section", {}, h("h2", {}, "More ways"), h("div", { class: "links" }, ...modes), join),
  );
}
