import { arena } from "../arena.js";
import { gameOf } from "../game-of.js";
import { loadKnockout } from "../knockout/load.js";
import { fetchEvent, fetchServer, poll } from "../net/api.js";
import { setTitle } from "../router.js";
import { run } from "../run/state.js";
import { Crosstable } from "../standings/crosstable.js";
import { gamesPath, gamesSoFar } from "../standings/figures.js";
import { liveBoards } from "../standings/live-boards.js";
import { Absentees, Ranking } from "../standings/ranking.js";
import { isLive, stageOf } from "../standings/stage.js";
import { Verdict } from "../standings/verdict.js";
import { emptyState } from "../ui/controls.js";
import { fill, h, setAttributes, setText } from "../ui/dom.js";
import { capitalised, counted, gameWithOptions, whenPlayed } from "../ui/format.js";

/** Up to this many, the crosstable fits beside the boards. */
const FEW_AGENTS = 3;

/** @type {Map<string, ArenaEvent>} A server may go without a word, and Back must still find the standings. */
const lastSeen = new Map();

/** An event, made for a projector. With no id, the one that this server runs. @param {Route} route */
export default async function eventPage({ id, signal }) {
  const asked = id || arena.event;
  if (!asked) throw new Error("the address has no event id");
  let event = await firstSight(asked);
  const knockout = event.bracket && new (await loadKnockout()).Knockout(event);
  signal.throwIfAborted();
  const isOwn = event.id === arena.event;
  let answers = true;
  let shown = "";
  /** @type {AbortController | null} */
  let watching = null;

  const [facts, progress] = [h("p", { class: "quiet" }), new Progress(event.id)];
  const title = h("div", {}, h("h1", {}, h("bdi", {}, event.title)), facts);
  const boards = h("div", { class: "boards" });
  const results = event.kind === "tournament" ? new Ranking(event) : new Verdict();
  const noResults = h(
    "div",
    { class: "card" },
    emptyState("No results yet", "Results appear when the first game ends."),
  );
  const [absentees, crosstable] = [new Absentees(), new Crosstable()];
  const outcome = knockout ? [knockout.element] : [results.element, noResults];
  const ranking = h("div", { class: "ranking" }, ...outcome, absentees.element);
  const page = h(
    "div",
    { class: isOwn ? "page event own-event" : "page event" },
    h("div", { class: "event-head" }, title, knockout?.headline, progress.element),
    h("div", { class: "now" }, boards, ranking),
  );
  page.classList.toggle("knockout", Boolean(knockout));

  function render() {
    const connected = answers && !run.stopped;
    const key = JSON.stringify([event, connected, run.ending]);
    if (key === shown) return;
    shown = key;
    lastSeen.set(asked ?? "", event).set(event.id, event);
    const live = connected && isLive(event);
    page.classList.toggle("live", live);
    showBoards(live);
    setText(facts, factsOf(event));
    progress.show(event, live, connected);
    absentees.show(event);
    if (knockout) knockout.show(event, live);
    else showResults();
    switchLinks(page, connected);
  }

  function showResults() {
    results.element.hidden = !event.games;
    noResults.hidden = event.games > 0;
    results.show(event);
    if (event.kind === "tournament" && event.seats !== 1) {
      crosstable.show(event);
      const home = event.standings.length <= FEW_AGENTS ? ranking : page;
      if (crosstable.element.parentNode !== home) home.append(crosstable.element);
    }
  }

  /** @param {boolean} live */
  function showBoards(live) {
    if (live === Boolean(watching)) return;
    watching?.abort();
    watching = live ? new AbortController() : null;
    const life = watching && AbortSignal.any([signal, watching.signal]);
    fill(boards, life && (knockout ? knockout.boards(life) : liveBoards(event, life)));
  }

  async function fetchNews() {
    // What answers at this address after a silence may be another run, or `arena serve`.
    if (!answers && (await fetchServer()).event !== arena.event) location.reload();
    const { ending } = run;
    const news = run.stopped ? event : await fetchEvent(event.id);
    // The final result may have overtaken this answer.
    return ending === run.ending ? news : event;
  }

  function takeFinalResult() {
    if (isOwn) event = run.event ?? event;
    render();
  }

  setTitle(event.title);
  takeFinalResult();
  run.changes.addEventListener("change", takeFinalResult, { signal });
  poll(fetchNews, signal, (news) => {
    answers = news !== null;
    event = news ?? event;
    render();
  });
  return page;
}

/** @param {string} id @returns {Promise<ArenaEvent>} */
async function firstSight(id) {
  if (run.stopped && run.event) return run.event;
  return fetchEvent(id).catch((error) => lastSeen.get(id) ?? Promise.reject(error));
}

/** @param {ArenaEvent} event */
function factsOf(event) {
  const { kind, game, options, format, standings, yet_to_play: yetToPlay, left_out: leftOut } = event;
  const seeded = event.bracket?.[0].flatMap(({ players }) => players).length;
  const agents = seeded ?? standings.length + yetToPlay.length + leftOut.filter(({ games }) => !games).length;
  const facts = [
    gameWithOptions(gameOf({ game }), options),
    capitalised((event.seats !== 1 && format) || kind),
    kind === "tournament" && counted(agents, "agent"),
    whenPlayed(event),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** How far the event has got. Its links outlast updates, so that a click is never lost to one. */
class Progress {
  #stage = h("b");
  #games;
  #setAside;
  #bar = h("progress", { "aria-label": "Games played" });
  #farewell = h("small", { role: "alert" });

  /** @param {string} event */
  constructor(event) {
    this.#games = h("a", { href: gamesPath({ event }) });
    this.#setAside = h("a", { href: gamesPath({ event, counts: "false" }) });
    const line = h("p", {}, this.#stage, this.#games, this.#setAside);
    this.element = h("div", { class: "progress" }, line, this.#bar, this.#farewell);
  }

  /** @param {ArenaEvent} event @param {boolean} live @param {boolean} connected */
  show(event, live, connected) {
    const { id, games, scheduled, state, set_aside: setAside } = event;
    const isFinal = state !== "unfinished" || run.event?.id === id;
    const result = isFinal ? "final result" : "last result that it sent";
    setText(this.#stage, stageOf(event, live));
    setText(this.#games, gamesSoFar(event));
    setText(this.#setAside, setAside ? `${setAside} more not counted` : "");
    setAttributes(this.#bar, { hidden: !scheduled, max: scheduled, value: games });
    setText(this.#farewell, connected ? "" : `The server has stopped. This is the ${result}.`);
    for (const part of [this.#setAside, this.#farewell]) part.hidden = !part.textContent;
  }
}

/** While there is no server, links are plain text. @param {HTMLElement} page @param {boolean} on */
function switchLinks(page, on) {
  const [from, to] = on ? ["data-href", "href"] : ["href", "data-href"];
  for (const link of page.querySelectorAll(`a[${from}]`)) {
    setAttributes(link, { [to]: link.getAttribute(from), [from]: null });
  }
}
