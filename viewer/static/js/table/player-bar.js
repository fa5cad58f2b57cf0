import { pieceIcon } from "../board/pictures.js";
import { fillOnChange, h, setText } from "../ui/dom.js";
import { clock, counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { fittedName } from "../ui/names.js";

const KINDS = { agent: "agent", human: "person", builtin: "built-in" };
const ABSENCES = { here: "", away: "Away, seat kept", gone: "Left the room" };
const HURRY_MS = 10_000;

/** One seat: who has it, their count, their clocks, and whether they are to move. */
export class PlayerBar {
  element = h("div", { class: "player" });
  #mainClock = h("span", { role: "timer" });
  #moveClock = h("small", { role: "timer", title: "Time left for this move" });
  #clocks = h("div", { class: "clock" }, this.#mainClock, this.#moveClock);
  #ticker = 0;
  #seat;

  /** @param {number} seat @param {AbortSignal} signal */
  constructor(seat, signal) {
    this.#seat = seat;
    this.element.classList.add(`seat-${seat}`);
    signal.addEventListener("abort", () => clearInterval(this.#ticker));
  }

  /** @param {import("./table.js").TableView} view @param {Position} position @param {boolean} toMove */
  show({ game, options = {}, players, result, ownSeats, clocks }, position, toMove) {
    const seat = this.#seat;
    const player = players[seat - 1];
    this.element.hidden = seat > game.sides.length;
    if (this.element.hidden) return this.#runClocks({}, null);
    const tally = game.painter.tally(position, seat);
    const fault = player?.kind === "agent" && player.fault;
    const trouble =
      ABSENCES[player?.presence ?? "here"] || (fault && (fault.code === "illegal_move" ? "Illegal move" : "Error"));
    const facts = [
      game.sides[seat - 1],
      // There is room for only one of these.
      (position.skipped === seat && "turn skipped") ||
        game.painter.advantage(options, seat) ||
        (player?.kind && KINDS[player.kind]),
      player?.wins && counted(player.wins, "win"),
    ];
    const you = ownSeats?.length === 1 && ownSeats[0] === seat;
    const won = result?.winner === seat;
    this.element.classList.toggle("to-move", toMove);
    fillOnChange(this.element, [game.name, player?.name, facts, trouble, tally, you, won], () => [
      pieceIcon(game, seat, 1.9),
      h(
        "div",
        { class: "who" },
        h(
          "div",
          { class: "name" },
          player ? fittedName(player.name) : h("span", { class: "quiet" }, "Empty seat"),
          you && h("span", { class: "badge" }, "you"),
          won && h("span", { class: "crown", role: "img", "aria-label": "winner" }, icon("crown")),
        ),
        trouble
          ? h("div", { class: "facts fault" }, icon("warning"), trouble)
          : h("div", { class: "facts" }, facts.filter(Boolean).join(" · ")),
      ),
      this.#clocks,
      tally && h("div", { class: "tally" }, h("b", {}, `${tally.value}`), h("span", {}, tally.unit)),
    ]);
    this.#runClocks(player ?? {}, clocks?.running === seat ? clocks.since : null);
  }

  /**
   * Shows the game clock if there is one, and under it the limit on this move where that comes first.
   * @param {Partial<Player>} player @param {number | null} since When the times were right, if they run.
   */
  #runClocks({ time_left_ms: moveMs = null, clock_ms: gameMs = null }, since) {
    clearInterval(this.#ticker);
    this.#clocks.hidden = moveMs === null;
    if (moveMs === null) return;
    this.#moveClock.hidden = gameMs === null || gameMs <= moveMs;
    const tick = () => {
      const spent = since === null ? 0 : performance.now() - since;
      setText(this.#mainClock, clock((gameMs ?? moveMs) - spent));
      setText(this.#moveClock, `move ${clock(moveMs - spent)}`);
      this.#clocks.classList.toggle("hurry", since === null ? moveMs === 0 : moveMs - spent < HURRY_MS);
    };
    tick();
    if (since !== null) this.#ticker = setInterval(tick, 100);
  }
}
