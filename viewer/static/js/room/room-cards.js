import { arena, gameNamed, reloadsFor, withoutSpareSeat } from "../arena.js";
import { Board } from "../board/board.js";
import { pieceIcon } from "../board/pictures.js";
import { namesOf, verdict } from "../table/outcome.js";
import { arrange, fillOnChange, h } from "../ui/dom.js";
import { gameTitle, movesOf } from "../ui/format.js";
import { fittedName } from "../ui/names.js";
import { roomPath } from "./plan.js";

/** @typedef {(update: Update, index: number) => string} Figure What to show after a player's name. */

/** A link to a room, with its board in small. */
class RoomCard {
  #life = new AbortController();
  #board = new Board(this.#life.signal);
  #text = h("div", { class: "about" });
  /** @type {Update | null} */
  #shown = null;
  #figure;

  /** @param {string} code @param {Figure} [figure] */
  constructor(code, figure) {
    this.#figure = figure;
    this.element = h("a", { class: "room-card", href: roomPath(code) }, this.#board.canvas, this.#text);
  }

  /** @param {Update} update */
  show(update) {
    if (reloadsFor(update)) return;
    const game = gameNamed(update.game);
    const sameGame = update.game_id === this.#shown?.game_id && update.game === this.#shown.game;
    const moves = movesOf(update);
    if (!sameGame || update.moves !== this.#shown?.moves || update.arena?.plies !== this.#shown?.arena?.plies) {
      this.#board.show({ painter: game.painter, position: update, move: moves.at(-1) }, sameGame);
    }
    this.#shown = update;

    const [title, names] = [gameTitle(game, update.options), namesOf(update)];
    const waiting = arena.event ? "Between games" : "Seat free";
    const stage = update.result
      ? verdict(update.result, names, update.arena?.payoffs)
      : update.status === "waiting"
        ? waiting
        : `Move ${moves.length + 1}`;
    const tallies = [1, 2].map((seat) => game.painter.tally(update, seat)?.value);
    const figures = names.map((_, index) => this.#figure?.(update, index));
    fillOnChange(this.#text, [title, stage, names, tallies, figures], () => [
      h("b", {}, title),
      h("small", { class: update.status }, stage),
      ...names.map((name, index) =>
        h(
          "div",
          {},
          pieceIcon(game, index + 1),
          name ? fittedName(name) : h("bdi", { class: "quiet" }, "Empty seat"),
          h("span", {}, `${tallies[index] ?? ""}`),
          figures[index] && h("strong", {}, figures[index]),
        ),
      ),
    ]);
  }

  dispose() {
    this.#life.abort();
  }
}

/** A grid of live rooms. A room keeps its card from poll to poll, so that its board can move. */
export class RoomCards {
  element = h("div", { class: "room-cards" });
  /** @type {Map<string, RoomCard>} */
  #cards = new Map();
  #figure;

  /** @param {AbortSignal} signal @param {Figure} [figure] */
  constructor(signal, figure) {
    this.#figure = figure;
    signal.addEventListener("abort", () => this.#cards.forEach((card) => card.dispose()));
  }

  /** @param {Update[]} rooms */
  show(rooms) {
    const old = this.#cards;
    this.#cards = new Map();
    for (const update of rooms) {
      const card = old.get(update.room) ?? new RoomCard(update.room, this.#figure);
      old.delete(update.room);
      this.#cards.set(update.room, card);
      card.show(withoutSpareSeat(update));
    }
    old.forEach((card) => card.dispose());
    arrange(
      this.element,
      [...this.#cards.values()].map((card) => card.element),
    );
  }
}
