import { Board } from "../board/board.js";
import { pieceIcon } from "../board/pictures.js";
import { gameOf } from "../game-of.js";
import { fetchGame } from "../net/api.js";
import { verdict } from "../table/outcome.js";
import { arrange, h } from "../ui/dom.js";
import { splitMoves } from "../ui/format.js";
import { fittedName } from "../ui/names.js";

const MOST_BOARDS = 2;
/** A loaded game's replay has a picture for each move, so a long one is megabytes. */
const MOST_LOADED_MOVES = 70;

/** The final positions of the last games. They stand in for the live boards while nothing is played. */
export class LastBoards {
  #cards = h("div", { class: "room-cards" });
  element = h("section", { class: "last-boards", "aria-label": "The last games" }, this.#cards);
  #signal;
  #shown = "";
  #life = new AbortController();

  /** @param {AbortSignal} signal */
  constructor(signal) {
    this.#signal = signal;
  }

  /** @param {GameSummary[]} games The newest first. */
  async show(games) {
    const small = games.filter(({ rules, plies }) => !rules || plies <= MOST_LOADED_MOVES);
    const ids = small.slice(0, MOST_BOARDS).map(({ id }) => id);
    this.element.hidden = !ids.length;
    if (`${ids}` === this.#shown) return;
    this.#shown = `${ids}`;
    const replays = await Promise.all(ids.map(fetchGame)).catch(() => null);
    if (`${ids}` !== this.#shown || this.#signal.aborted) return;
    if (!replays) return void (this.#shown = "");
    this.#life.abort();
    this.#life = new AbortController();
    const life = AbortSignal.any([this.#signal, this.#life.signal]);
    arrange(
      this.#cards,
      replays.map((replay) => boardCard(replay, life)),
    );
  }
}

/** @param {Replay} replay @param {AbortSignal} signal */
function boardCard(replay, signal) {
  const [game, board] = [gameOf(replay), new Board(signal)];
  const position = replay.positions[replay.positions.length - 1];
  board.show({ painter: game.painter, position, move: splitMoves(replay.moves).at(-1) }, false);
  const about = h(
    "div",
    { class: "about" },
    h("small", {}, verdict(replay, replay.players, replay.payoffs)),
    ...replay.players.map((name, index) => h("div", {}, pieceIcon(game, index + 1), fittedName(name))),
  );
  return h("a", { class: "room-card", href: `/game/${encodeURIComponent(replay.id)}` }, board.canvas, about);
}
