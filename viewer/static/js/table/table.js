import { Board } from "../board/board.js";
import { BoardInput } from "../board/input.js";
import { announce } from "../ui/announce.js";
import { tabs } from "../ui/controls.js";
import { arrange, fillOnChange, h, setAttributes, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { CommandBar } from "./command-bar.js";
import { Graph } from "./graph.js";
import { MoveList } from "./move-list.js";
import { namesOf } from "./outcome.js";
import { PlayerBar } from "./player-bar.js";
import { Stepper } from "./stepper.js";

const NOTICE_MS = 3500;

/**
 * All that a table shows, besides its timeline.
 * @typedef {object} TableView
 * @property {Game} game
 * @property {Options} [options]
 * @property {string} title
 * @property {{text: string, href?: string}} caption
 * @property {(Player | null)[]} players
 * @property {Result | null} result
 * @property {Status} status
 * @property {Command[]} commands
 * @property {boolean} thinking Whether what the players reported is shown, until the viewer says otherwise.
 * @property {string[]} [troubles] What has gone wrong, to be shown in full.
 * @property {string} [lastGameId] The game before this one in its room.
 * @property {number[]} [ownSeats] The seats of the people at this screen.
 * @property {(move: Move) => void} [pick] Given while one of them is to move.
 * @property {{running: number, since: number}} [clocks] Whose clock runs, and when the players' times were right.
 * @property {Position} [imagined] Drawn in place of the present position.
 * @property {{key: unknown, build: () => HTMLElement}} [cover] A card over the board, rebuilt when its key changes.
 * @property {Commentary} [commentary]
 */

/** A board with its players, moves and commands: the heart of the live pages and of the replay. */
export class Table {
  #timeline;
  #board;
  #input;
  #players;
  #graph;
  #moves;
  #record = h("div", { class: "record" });
  #stepper;
  #tabs;
  #commands;
  #troubles = h("div", { class: "troubles" });
  #lastGame = h("a", { class: "last-game" }, "Last game");
  #heading = h("div", { class: "heading" });
  #status = h("div", { class: "status" });
  #cover = h("div", { class: "cover" });
  #notice = h("p", { class: "notice", hidden: true });
  #noticeTimer = 0;
  #thinking = h("input", { type: "checkbox", role: "switch" });
  #thinkingChosen = false;
  /** @type {{view: TableView, id: string | null, ply: number} | null} */
  #shown = null;

  /**
   * @param {import("./timeline.js").Timeline} timeline @param {AbortSignal} signal
   * @param {import("../room/chat.js").Chat} [chat]
   */
  constructor(timeline, signal, chat) {
    this.#timeline = timeline;
    this.#board = new Board(signal);
    this.#input = new BoardInput(this.#board);
    this.#commands = new CommandBar(this.#board.canvas);
    this.#players = [1, 2].map((seat) => new PlayerBar(seat, signal));
    this.#graph = new Graph(timeline);
    this.#moves = new MoveList(timeline);
    this.#stepper = new Stepper(timeline, signal);
    this.#thinking.addEventListener("change", () => {
      this.#thinkingChosen = true;
      if (this.#shown) this.show(this.#shown.view);
    });

    const record = this.#record;
    this.#tabs = tabs(
      chat
        ? [
            ["Moves", record],
            ["Chat", chat.element],
          ]
        : [["Moves", record]],
      () => chat?.markRead(),
    );
    if (chat) this.#tabs.buttons[1].append(chat.badge);
    const toggle = h("label", { class: "switch" }, "Thinking", this.#thinking);
    this.element = h(
      "div",
      { class: "table loading" },
      this.#heading,
      h("div", { class: "stage" }, this.#board.canvas, this.#cover, this.#notice),
      ...this.#players.map((player) => player.element),
      this.#status,
      this.#commands.element,
      h(
        "div",
        { class: "panel" },
        h("div", { class: "panel-head" }, this.#tabs.bar, this.#lastGame, toggle),
        this.#troubles,
        record,
        chat?.element,
        this.#stepper.element,
      ),
    );
  }

  /** @param {TableView} view */
  show(view) {
    const { game, title, caption, result, status, cover, commentary, troubles = [], lastGameId } = view;
    const { steps, ply, atEnd, id } = this.#timeline;
    const position = view.imagined ?? /** @type {Step} */ (steps[ply]).position;
    const inPlay = !cover && !(result && atEnd);
    if (!this.#thinkingChosen) this.#thinking.checked = view.thinking;
    const thinking = this.#thinking.checked;

    this.element.classList.remove("loading");
    this.#showBoard(view, position, inPlay);
    this.#shown = { view, id, ply };
    this.#players.forEach((bar, index) => bar.show(view, position, inPlay && position.current_turn === index + 1));
    this.#graph.element.hidden = !thinking;
    if (thinking) this.#graph.show(game.sides, namesOf(view));
    arrange(this.#record, [commentary?.graph(thinking) ?? this.#graph.element, this.#moves.element]);
    this.#moves.show(game, thinking, commentary?.notes);
    this.#stepper.show();
    this.#commands.show(view.commands);
    fillOnChange(this.#heading, [title, caption], () => [
      h("h1", {}, title),
      h(caption.href ? "a" : "span", { href: caption.href }, caption.text),
    ]);
    setAttributes(this.#lastGame, { hidden: !lastGameId, href: lastGameId && `/game/${lastGameId}` });
    fillOnChange(this.#troubles, troubles, () => troubles.map((text) => h("p", {}, icon("warning"), text)));
    fillOnChange(this.#cover, cover?.key, () => [cover?.build()]);
    fillOnChange(this.#status, status, () => {
      this.#status.dataset.tone = status.tone ?? "";
      return [h("strong", {}, status.title), h("p", {}, status.detail)];
    });
  }

  /** Shows a line over the board for a moment. @param {string} text */
  notify(text) {
    announce(text);
    setText(this.#notice, text);
    this.#notice.hidden = false;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => (this.#notice.hidden = true), NOTICE_MS);
  }

  shake() {
    this.#input.shake();
  }

  /** @param {TableView} view @param {Position} position @param {boolean} inPlay */
  #showBoard({ game, title, ownSeats = [], pick, imagined, commentary }, position, inPlay) {
    const { steps, ply, atEnd, id, moves } = this.#timeline;
    const seated = inPlay && ownSeats.length > 0;
    const choosing = pick !== undefined;
    const forwards = id === this.#shown?.id && [1, 2].includes(ply - this.#shown.ply);
    const picture = {
      painter: game.painter,
      position,
      choosing,
      hints: inPlay && !imagined && (choosing || !seated || !atEnd),
      values: this.#thinking.checked && !imagined ? steps[ply]?.thought.values : undefined,
      before: steps[ply - 1]?.position,
      overlay: commentary?.overlay,
    };
    this.#board.show(picture, forwards);
    const label = `${title} board${ply ? `, after move ${ply}, ${moves[ply - 1]}` : ""}`;
    // A notice lies over the top of the board, and once a person has moved it is only in their way.
    const play = (/** @type {Move} */ move) => {
      this.#notice.hidden = true;
      pick?.(move);
    };
    this.#input.offer(label, game.sides, seated, pick && play);
  }
}
