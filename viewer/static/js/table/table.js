import { isSolo } from "../arena.js";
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
import { rulesParagraphs } from "./rules.js";
import { Stepper } from "./stepper.js";
import { ViewSwitch } from "./view-switch.js";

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
 * @property {number} [seat] Whose view of a loaded game to show; by default, the spectators'.
 * @property {(seat: number) => void} [chooseSeat] Given once the viewer may see every seat's view.
 * @property {Sight} [sight] That seat's secrets, which the timeline does not have.
 * @property {(move: Picked) => void} [pick] Given while one of them is to move.
 * @property {{running: number, since: number}} [clocks] Whose clock runs, and when the players' times were right.
 * @property {Position} [imagined] Drawn in place of the present position.
 * @property {{key: unknown, build: () => HTMLElement}} [cover] A card over the board, rebuilt when its key changes.
 * @property {Commentary} [commentary]
 */

/** A board with its players, moves and commands: the heart of the live pages and of the replay. */
export class Table {
  #timeline;
  #board;
  #signal;
  /** @type {{painter: Painter, life: AbortController, offer: (offer: Offer) => void} | null} */
  #input = null;
  #players;
  #graph;
  #moves;
  #record = h("div", { class: "record" });
  #stepper;
  #viewSwitch;
  #tabs;
  #commands;
  #troubles = h("div", { class: "troubles" });
  #lastGame = h("a", { class: "last-game" }, "Last game");
  #heading = h("div", { class: "heading" });
  #statusTitle = h("strong");
  #statusDetail = h("p");
  #status = h("div", { class: "status" }, this.#statusTitle, this.#statusDetail);
  #panelHead = h("div", { class: "panel-head" });
  #rules = h("section", { class: "rules", tabindex: 0, "aria-label": "Rules" });
  #cover = h("div", { class: "cover" });
  #notice = h("p", { class: "notice", hidden: true });
  #noticeTimer = 0;
  #thinking = h("input", { type: "checkbox", role: "switch" });
  #thinkingSwitch = h("label", { class: "switch" }, "Thinking", this.#thinking);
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
    this.#signal = signal;
    this.#commands = new CommandBar(this.#board.canvas);
    this.#players = [1, 2].map((seat) => new PlayerBar(seat, signal));
    this.#graph = new Graph(timeline);
    this.#moves = new MoveList(timeline);
    this.#stepper = new Stepper(timeline, signal);
    this.#viewSwitch = new ViewSwitch(timeline);
    this.#thinking.addEventListener("change", () => {
      this.#thinkingChosen = true;
      if (this.#shown) this.show(this.#shown.view);
    });

    const record = this.#record;
    /** @type {[string, HTMLElement][]} */
    const chatTab = chat ? [["Chat", chat.element]] : [];
    this.#tabs = tabs([["Moves", record], ...chatTab, ["Rules", this.#rules]], () => chat?.markRead());
    if (chat) this.#tabs.buttons[1].append(chat.badge);
    this.#panelHead.append(this.#tabs.bar, this.#lastGame, this.#thinkingSwitch);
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
        this.#panelHead,
        this.#troubles,
        this.#viewSwitch.element,
        record,
        chat?.element,
        this.#rules,
        this.#stepper.element,
      ),
    );
  }

  /** @param {TableView} view */
  show(view) {
    const { game, title, caption, result, status, cover, commentary, troubles = [], lastGameId } = view;
    const { ply, atEnd, id } = this.#timeline;
    const position = view.imagined ?? /** @type {Position} */ (this.#positionAt(ply, view));
    const moves = this.#timeline.moves.map((move, index) => move || (view.sight?.moves[index] ?? ""));
    const inPlay = !cover && !(result && atEnd);
    if (!this.#thinkingChosen) this.#thinking.checked = view.thinking;
    this.#thinkingSwitch.hidden = this.#timeline.secret;
    const thinking = this.#thinking.checked && !this.#timeline.secret;

    this.element.classList.remove("loading");
    this.element.classList.toggle("loaded", game.loaded === true);
    this.element.classList.toggle("solo", isSolo(game));
    // It may tell of the secrets of a person who no longer looks.
    if (this.#shown?.view.sight && cover) this.#hideNotice();
    this.#showBoard(view, position, inPlay, moves[ply - 1]);
    this.#shown = { view, id, ply };
    this.#players.forEach((bar, index) => bar.show(view, position, inPlay && position.current_turn === index + 1));
    this.#graph.element.hidden = !thinking;
    if (thinking) this.#graph.show(game.sides, namesOf(view));
    arrange(this.#record, [commentary?.graph(thinking) ?? this.#graph.element, this.#moves.element]);
    this.#moves.show(game, moves, thinking, commentary?.notes);
    this.#viewSwitch.show(view);
    this.#stepper.show();
    this.#commands.show(view.commands);
    fillOnChange(this.#heading, [title, caption], () => [
      h("h1", {}, title),
      h(caption.href ? "a" : "span", { href: caption.href }, caption.text),
    ]);
    setAttributes(this.#lastGame, { hidden: !lastGameId, href: lastGameId && `/game/${lastGameId}` });
    fillOnChange(this.#troubles, troubles, () => troubles.map((text) => h("p", {}, icon("warning"), text)));
    fillOnChange(this.#cover, cover?.key, () => [cover?.build()]);
    this.#status.dataset.tone = status.tone ?? "";
    setText(this.#statusTitle, status.title);
    setText(this.#statusDetail, status.detail ?? "");
    this.#tabs.buttons[this.#tabs.buttons.length - 1].hidden = !game.rules;
    fillOnChange(this.#rules, game.rules, () => rulesParagraphs(game));
  }

  /** Shows a line over the board for a moment. @param {string} text */
  notify(text) {
    announce(text);
    setText(this.#notice, text);
    this.#notice.hidden = false;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = setTimeout(() => this.#hideNotice(), NOTICE_MS);
  }

  shake() {
    this.#board.shake();
  }

  #hideNotice() {
    this.#notice.hidden = true;
    setText(this.#notice, "");
  }

  /** A position as the chosen seat sees it. @param {number} ply @param {TableView} view */
  #positionAt(ply, { game, seat = 0, sight }) {
    const position = this.#timeline.steps[ply]?.position;
    return sight?.positionAt(ply) ?? (position && game.painter.seenBy?.(position, seat)) ?? position;
  }

  /**
   * A room that is opened again may have another game, whose moves are chosen in another way.
   * @param {Painter} painter
   */
  #inputFor(painter) {
    if (this.#input?.painter === painter) return this.#input;
    this.#input?.life.abort();
    const life = new AbortController();
    const input = new (painter.Input ?? BoardInput)(this.#board, AbortSignal.any([life.signal, this.#signal]), {
      board: this.#board.canvas,
      status: this.#status,
      panelHead: this.#panelHead,
      notify: (text) => this.notify(text),
    });
    return (this.#input = { painter, life, offer: (offer) => input.offer(offer) });
  }

  /** @param {TableView} view @param {Position} position @param {boolean} inPlay @param {string} [move] The last. */
  #showBoard(view, position, inPlay, move) {
    const { game, title, ownSeats = [], pick, imagined, commentary } = view;
    const { steps, ply, atEnd, id } = this.#timeline;
    const seated = inPlay && ownSeats.length > 0;
    const secret = this.#timeline.secret && !view.cover && !view.sight;
    const choosing = pick !== undefined;
    // An animation shows the position before too, which may be another seat's secret.
    const isSameViewer = !game.hidden || view.seat === this.#shown?.view.seat;
    const forwards = isSameViewer && id === this.#shown?.id && [1, 2].includes(ply - this.#shown.ply);
    const picture = {
      painter: game.painter,
      position,
      choosing,
      hints: inPlay && !imagined && (choosing || !seated || !atEnd),
      values: this.#thinking.checked && !imagined ? steps[ply]?.thought.values : undefined,
      before: this.#positionAt(ply - 1, view),
      move,
      overlay: commentary?.overlay,
    };
    this.#board.show(picture, forwards);
    const label = [`${title} board`, ply && `after move ${ply}`, move].filter(Boolean).join(", ");
    // A notice lies over the top of the board, and once a person has moved it is only in their way.
    const play = (/** @type {Picked} */ picked) => {
      this.#hideNotice();
      pick?.(picked);
    };
    this.#inputFor(game.painter).offer({ label, sides: game.sides, seated, secret, pick: pick && play });
  }
}
