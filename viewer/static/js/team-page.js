// The replays in a team's page from `arena report --html`. That file holds this module and all its imports.

import { Analysis } from "./analysis/analysis.js";
import plain from "./board/plain-painter.js";
import { storedGame } from "./loaded/game.js";
import { outcome } from "./table/outcome.js";
import { Table } from "./table/table.js";
import { Timeline } from "./table/timeline.js";
import { fill, h } from "./ui/dom.js";
import { gameTitle } from "./ui/format.js";

/** @typedef {{id: string, label: string, seat: number, move: number | null, packed: string}} Listed */
/** @typedef {Replay & {about: StoredGame, review: Review | null}} Unpacked */

/** @type {Listed[]} */
const games = JSON.parse(document.getElementById("games")?.textContent ?? "[]");
const section = /** @type {HTMLElement} */ (document.getElementById("replays"));
const menu = h("select", {}, ...games.map(({ label }) => h("option", {}, label)));
const place = h("div", { class: "table-page replay" });
let visit = new AbortController();

/** @param {string} packed JSON, compressed with gzip, in Base64. @returns {Promise<Unpacked>} */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Unpacked} replay @returns {Promise<Game>} */
async function gameOf({ about, rules }) {
  if (rules) return storedGame(about);
  const own = await import(`arena/painters/${about.name}.js`);
  return { ...storedGame(about), loaded: false, painter: { ...plain, ...own.default } };
}

/** @param {Listed} listed @param {number | null} [move] Null for the end. */
async function show(listed, move = listed.move) {
  visit.abort();
  const { signal } = (visit = new AbortController());
  menu.selectedIndex = games.indexOf(listed);
  const replay = await unpack(listed.packed);
  const game = await gameOf(replay);
  if (signal.aborted) return;
  const timeline = new Timeline(render);
  const table = new Table(timeline, signal);
  const analysis = new Analysis(replay, game, timeline, signal, { render, notify: (text) => table.notify(text) });
  let seat = game.hidden ? listed.seat : 0;

  function render() {
    table.show({
      game,
      options: replay.options,
      title: gameTitle(game, replay.options),
      caption: { text: `Game ${replay.id}` },
      players: replay.players.map((name) => ({ name })),
      result: replay,
      status: outcome(game, replay, replay.players, replay.positions[replay.positions.length - 1]),
      seat,
      chooseSeat(chosen) {
        seat = chosen;
        render();
      },
      commands: [],
      thinking: replay.info.some(Boolean),
      ...analysis.view,
    });
  }

  timeline.load(replay);
  if (replay.review) analysis.take(replay.review);
  timeline.seek(move ?? Infinity);
  fill(place, table.element);
}

/** Puts a button after each line of the text that names a game on this page. */
function addButtons() {
  for (const line of document.querySelectorAll("article :is(h2, p, td)")) {
    const words = line.textContent?.split(/[\s,]+/);
    const named = games.find(({ id }) => words?.includes(id));
    if (!named) continue;
    // A heading is about a forfeit, and a paragraph about a bad move.
    const move = line.matches("p") ? named.move : null;
    const onclick = () => show(named, move).then(() => section.scrollIntoView());
    line.append(" ", h("button", { class: "show-game", onclick }, "Replay"));
  }
}

if (games.length) {
  menu.addEventListener("change", () => show(games[menu.selectedIndex]));
  fill(section, h("label", {}, h("span", { class: "unseen" }, "Game"), menu), place);
  addButtons();
  show(games[0]);
}
