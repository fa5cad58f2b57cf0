import { pieceIcon } from "../board/pictures.js";
import { fillOnChange, h, setText } from "../ui/dom.js";
import { clock, counted } from "../ui/format.js";
import { icon } from "../ui/icons.js";

const KINDS = { agent: "agent", human: "person", builtin: "built-in" };
const ABSENCES = { here: "", away: "Connection lost, seat held", gone: "Left the room" };
const HURRY_MS = 10_000;

/** One seat: who has it, their count, their clock, and whether they are to move. */
export class PlayerBar {
  element = h("div", { class: "player" });
  #clock = h("span", { class: "clock", role: "timer" });
  #ticker = 0;
  #seat;

  /** @param {number} seat @param {AbortSignal} signal */
  constructor(seat, signal) {
    this.#seat = seat;
    this.element.classList.add(`seat-${seat}`);
    signal.addEventListener("abort", () => clearInterval(this.#ticker));
  }

  /** @param {import("./table.js").TableView} view @param {Position} position @param {boolean} toMove */
  show({ game, players, result, ownSeats, clocks }, position, toMove) {
    const seat = this.#seat;
    const player = players[seat - 1];
    const tally = game.painter.tally(position, seat);
    const trouble = ABSENCES[player?.presence ?? "here"] || player?.fault?.message;
    const facts = [
      game.sides[seat - 1],
      player?.kind && KINDS[player.kind],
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
          player ? h("bdi", { title: player.name }, player.name) : h("span", { class: "quiet" }, "Empty seat"),
          you && h("span", { class: "badge" }, "you"),
          won && h("span", { class: "crown", role: "img", "aria-label": "winner" }, icon("crown")),
        ),
        trouble
          ? h("div", { class: "facts fault", title: trouble }, icon("warning"), trouble)
          : h("div", { class: "facts" }, facts.filter(Boolean).join(" · ")),
      ),
      this.#clock,
      tally && h("div", { class: "tally" }, h("b", {}, `${tally.value}`), h("span", {}, tally.unit)),
    ]);
    this.#runClock(player?.time_left_ms ?? null, clocks?.running === seat ? clocks.since : null);
  }

  /** @param {number | null} leftMs @param {number | null} since When `leftMs` was right, if the clock runs. */
  #runClock(leftMs, since) {
    clearInterval(this.#ticker);
    this.#clock.hidden = leftMs === null;
    if (leftMs === null) return;
    const tick = () => {
      const left = leftMs - (since === null ? 0 : performance.now() - since);
      setText(this.#clock, clock(left));
      this.#clock.classList.toggle("hurry", since !== null && left < HURRY_MS);
    };
    tick();
    if (since !== null) this.#ticker = setInterval(tick, 100);
  }
}
