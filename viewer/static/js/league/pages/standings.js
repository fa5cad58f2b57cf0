import { gameOf } from "../../game-of.js";
import { gameRow } from "../../history/rows.js";
import { fetchGames } from "../../net/api.js";
import { setTitle } from "../../router.js";
import { liveBoards } from "../../standings/live-boards.js";
import { arrange, fill, h } from "../../ui/dom.js";
import { counted, gameWithOptions } from "../../ui/format.js";
import { Account, fetchLeague } from "../api.js";
import { NO_ANSWER, quiet } from "../blocks.js";
import { LastBoards } from "../last-boards.js";
import { patch } from "../patch.js";
import { Ranking } from "../ranking.js";
import { Refresher } from "../refresher.js";
import { deadlineText, timeLeft } from "../words.js";

const LATEST_GAMES = 5;
/** Slower than on a projector, since a whole class may watch. */
const BOARDS_POLL_MS = 500;

const STATES = { playing: "Live", resting: "Resting", paused: "Paused", stuck: "Stopped" };

/** The public page: standings, live boards and the latest replays. @param {Route} route */
export default async function standingsPage({ signal }) {
  const [first, own] = await Promise.all([fetchNews(), ownName()]);
  signal.throwIfAborted();
  let [league, { games }] = first;
  let connected = true;
  /** @type {AbortController | null} */
  let watching = null;
  /** @type {Map<string, HTMLElement>} A game keeps its row, so that a click is never lost to an update. */
  let rows = new Map();

  const [head, why, live] = [h("div", { class: "event-head" }), h("div", { role: "status" }), h("div")];
  const [ranking, lastBoards] = [new Ranking(league), new LastBoards(signal)];
  const list = h("ul", { class: "card history compact" });
  const latest = h("section", { class: "latest" }, h("h2", {}, "Latest games"), list);
  const boards = h("div", { class: "boards" }, why, live, lastBoards.element);
  const page = h(
    "div",
    { class: "page event league" },
    head,
    h("div", { class: "now" }, boards, ranking.element, latest),
  );

  function render() {
    const isLive = connected && league.state === "playing";
    setTitle(league.title);
    patch(head, ...headOf(league, connected));
    patch(why, !isLive && h("p", { class: "card why" }, connected ? whyNoGames(league) : NO_ANSWER));
    showLiveBoards(isLive);
    lastBoards.show(isLive ? [] : games);
    ranking.show(league, own);
    rows = new Map(games.map((game) => [game.id, rows.get(game.id) ?? gameRow(game)]));
    arrange(list, [...rows.values()]);
    latest.hidden = !games.length;
  }

  /** @param {boolean} isLive */
  function showLiveBoards(isLive) {
    if (isLive === Boolean(watching)) return;
    watching?.abort();
    watching = isLive ? new AbortController() : null;
    const life = watching && AbortSignal.any([signal, watching.signal]);
    fill(live, life && liveBoards({ kind: "league", seats: league.seats }, life, BOARDS_POLL_MS));
  }

  render();
  new Refresher(fetchNews, signal, (news) => {
    connected = !(news instanceof Error);
    if (!(news instanceof Error)) [league, { games }] = news;
    render();
  }).refresh();
  return page;
}

const fetchNews = () => Promise.all([fetchLeague(), fetchGames({ limit: LATEST_GAMES })]);

/** @returns {Promise<string | undefined>} */
async function ownName() {
  const account = new Account("team");
  return account.secret ? (await account.get("team").catch(() => null))?.public_name : undefined;
}

/** @param {League} league @param {boolean} connected */
function headOf({ title, game, options, standings, state, games, queue, deadline, closed }, connected) {
  const facts = [gameWithOptions(gameOf({ game }), options), counted(standings.length, "team")];
  if (queue) facts.push(`${counted(queue, "upload")} in the queue`);
  const stage = connected ? STATES[state] : "Reconnecting…";
  const due =
    deadline &&
    (closed ? `Closed on ${deadlineText(deadline)}` : `Deadline: ${deadlineText(deadline)} (${timeLeft(deadline)})`);
  return [
    h("div", {}, h("h1", {}, h("bdi", {}, title)), quiet(facts.join(" · "))),
    h(
      "div",
      { class: "league-state" },
      h(
        "p",
        {},
        h("b", { "data-state": connected && state }, stage),
        h("a", { href: "/games" }, counted(games, "game")),
      ),
      due && quiet(due),
    ),
  ];
}

/** @param {League} league */
function whyNoGames({ state, closed, standings }) {
  if (state === "paused") return "The staff has paused the games.";
  if (state === "stuck") return "A problem has stopped the games. The staff’s page says what is wrong.";
  if (closed) return "The deadline has passed, and no more games are needed.";
  if (!standings.length) return "The league is waiting for the first upload.";
  return "No more games are needed for now. They start again when a team uploads a new version.";
}
