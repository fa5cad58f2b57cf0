import { arena, gameNamed } from "../arena.js";
import { fetchEvent, fetchServer, poll } from "../net/api.js";
import { setTitle } from "../router.js";
import { Crosstable } from "../standings/crosstable.js";
import { gamesPath, gamesSoFar } from "../standings/figures.js";
import { liveBoards } from "../standings/live-boards.js";
import { Standings } from "../standings/standings.js";
import { emptyState } from "../ui/controls.js";
import { fill, fillOnChange, h } from "../ui/dom.js";
import { capitalised, counted } from "../ui/format.js";

/** Up to this many, the crosstable fits beside the boards. */
const FEW_AGENTS = 3;

/** @type {Map<string, ArenaEvent>} An event's server ends with its run, and Back must still find the standings. */
const lastSeen = new Map();

/** A match or tournament, made for a projector. With no id, the one that this server runs. @param {Route} route */
export default async function eventPage({ id, signal }) {
  const asked = id || arena.event;
  if (!asked) throw new Error("the address names no event");
  let event = await fetchEvent(asked).catch((error) => lastSeen.get(asked) ?? Promise.reject(error));
  signal.throwIfAborted();
  let connected = true;
  let shown = "";
  /** @type {AbortController | null} */
  let watching = null;

  const head = h("div", { class: "event-head" });
  const boards = h("div", { class: "boards" });
  const standings = new Standings({ event: event.id });
  const noResults = emptyState("No results yet", "The standings appear when the first game is over.");
  const conclusion = h("section", { class: "conclusion", "aria-label": "Conclusion" });
  const yetToPlay = h("section", { class: "yet-to-play" });
  const leftOut = h("section", { class: "left-out" });
  const crosstable = new Crosstable();
  const table = h("div", { class: "card" }, standings.element, noResults);
  const ranking = h("div", { class: "ranking" }, conclusion, table, yetToPlay, leftOut);
  const page = h("div", { class: "page event" }, head, h("div", { class: "now" }, boards, ranking));

  function render() {
    const key = JSON.stringify([event, connected]);
    if (key === shown) return;
    shown = key;
    lastSeen.set(asked ?? "", event).set(event.id, event);
    const live = connected && arena.event === event.id && !isFinished(event);
    page.classList.toggle("live", live);
    showBoards(live);
    fill(head, title(event), progress(event, live, connected));
    standings.element.hidden = !event.standings.length;
    noResults.hidden = event.standings.length > 0;
    standings.show(event.standings);
    crosstable.show(event);
    const crosstableHome = event.standings.length <= FEW_AGENTS ? ranking : page;
    if (crosstable.element.parentNode !== crosstableHome) crosstableHome.append(crosstable.element);
    const sentences = event.games ? event.conclusion : [];
    fillOnChange(conclusion, sentences, () => sentences.map((sentence) => h("p", {}, sentence)));
    fillOnChange(yetToPlay, event.yet_to_play, () => latecomers(event.yet_to_play));
    fillOnChange(leftOut, event.left_out, () => absentees(event.left_out));
  }

  /** @param {boolean} live */
  function showBoards(live) {
    if (live === Boolean(watching)) return;
    watching?.abort();
    watching = live ? new AbortController() : null;
    fill(boards, watching && liveBoards(AbortSignal.any([signal, watching.signal])));
  }

  async function fetchNews() {
    // What answers at this address after a silence may be another run, or `arena serve`.
    if (!connected && (await fetchServer()).event !== arena.event) location.reload();
    return fetchEvent(event.id);
  }

  setTitle(event.title);
  render();
  poll(fetchNews, signal, (news) => {
    connected = news !== null;
    event = news ?? event;
    render();
  });
  return page;
}

/** @param {ArenaEvent} event */
const isFinished = ({ games, scheduled }) => scheduled !== null && games > 0 && games >= scheduled;

/** @param {ArenaEvent} event */
function title({ title, kind, game, format, standings, yet_to_play: yetToPlay, left_out: leftOut }) {
  const agents = standings.length + yetToPlay.length + leftOut.length;
  const facts = [gameNamed(game).title, capitalised(format ?? kind), kind === "tournament" && counted(agents, "agent")];
  return h("div", {}, h("h1", {}, h("bdi", {}, title)), h("p", { class: "quiet" }, facts.filter(Boolean).join(" · ")));
}

/** @param {ArenaEvent} event @param {boolean} live @param {boolean} connected */
function progress(event, live, connected) {
  const { id, games, scheduled } = event;
  const stage = live ? "Live" : isFinished(event) ? "Finished" : scheduled !== null && "Unfinished";
  const farewell = `The server has stopped. These are the ${isFinished(event) ? "final standings" : "last standings that it sent"}.`;
  return h(
    "div",
    { class: "progress" },
    h(
      "p",
      {},
      h("b", {}, stage),
      h(connected ? "a" : "span", { href: connected && gamesPath({ event: id }) }, gamesSoFar(event)),
    ),
    scheduled !== null && h("progress", { value: games, max: scheduled, "aria-label": "Games played" }),
    !connected && h("small", { role: "alert" }, farewell),
  );
}

/** @param {string[]} names */
function latecomers(names) {
  const items = names.map((name) => h("li", {}, h("bdi", {}, name)));
  return items.length ? [h("h2", {}, "Yet to play"), h("ul", {}, ...items)] : [];
}

/** @param {ArenaEvent["left_out"]} entries */
function absentees(entries) {
  const items = entries.map(({ name, problem }) => h("li", {}, h("b", {}, h("bdi", {}, name)), `: ${problem}`));
  return items.length ? [h("h2", {}, "Left out"), h("ul", {}, ...items)] : [];
}
