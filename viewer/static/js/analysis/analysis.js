import { requestAnalysis } from "../net/analysis.js";
import { serverAnalyses } from "../run/state.js";
import { announce } from "../ui/announce.js";
import { h, setAttributes, setText } from "../ui/dom.js";
import { counted } from "../ui/format.js";
import { AnalysisGraph } from "./graph.js";
import { paintAdvice } from "./overlay.js";
import { strengthLine } from "./strength.js";
import { hasBetter, moveNote, moveStatus } from "./words.js";

/** A replay's analysis: asks for it, and gives the table what there is to show of it. */
export class Analysis {
  #replay;
  #game;
  #timeline;
  #signal;
  #page;
  /** @type {AbortController | null} While the server is being waited for. */
  #request = null;
  #label = h("span");
  #bar = h("progress");
  #progress = h("div", { class: "graph analysing" }, h("label", {}, this.#label, this.#bar));
  /** @type {{moves: ReviewedMove[], graph: AnalysisGraph, notes: Map<number, HTMLElement>} | null} */
  #found = null;
  /** Aborted when a stronger analysis takes the place of that one. */
  #life = new AbortController();
  #hidden = false;

  /**
   * @param {Replay} replay @param {Game} game @param {import("../table/timeline.js").Timeline} timeline
   * @param {AbortSignal} signal @param {{render: () => void, notify: (text: string) => void}} page
   */
  constructor(replay, game, timeline, signal, page) {
    this.#replay = replay;
    this.#game = game;
    this.#timeline = timeline;
    this.#signal = signal;
    this.#page = page;
  }

  /** The button's. */
  get label() {
    if (this.#request) return "Cancel";
    return this.#found && !this.#hidden ? "Hide" : "Analyze";
  }

  /** @returns {{commentary?: Commentary, status?: Status}} What it adds to the table's view. */
  get view() {
    if (this.#request) return { commentary: { graph: () => this.#progress } };
    if (!this.#found || this.#hidden) return {};
    const { moves, graph, notes } = this.#found;
    const { ply, atEnd, steps } = this.#timeline;
    const [move, before] = [moves[ply - 1], steps[ply - 1]?.position];
    /** @type {Commentary} */
    const commentary = {
      graph: (thinking) => graph.show(thinking),
      notes,
      overlay: before && ((ctx) => paintAdvice(ctx, this.#game.painter, before, move)),
    };
    return move && !atEnd ? { commentary, status: moveStatus(move, this.#game.sides) } : { commentary };
  }

  /** The better move, where the last one on show is marked. */
  get correction() {
    const move = this.#hidden ? undefined : this.#found?.moves[this.#timeline.ply - 1];
    return move?.mark && hasBetter(move) ? move.best : undefined;
  }

  /** Does what the button says. */
  press() {
    if (this.#request) this.#request.abort();
    else if (this.#found) this.#hidden = !this.#hidden;
    else this.#ask();
    this.#page.render();
  }

  /** @param {Review} review */
  take(review) {
    const { moves } = review;
    const marked = moves.filter(({ mark }) => mark);
    const ask = serverAnalyses() ? (/** @type {number} */ effort) => this.#ask(effort) : null;
    const caption = strengthLine(review, this.#replay.analysis_depths, ask);
    this.#life.abort();
    this.#life = new AbortController();
    const signal = AbortSignal.any([this.#life.signal, this.#signal]);
    const graph = new AnalysisGraph(moves, this.#timeline, this.#game.sides, this.#replay.players, caption, signal);
    this.#found = { moves, graph, notes: new Map(marked.map((move) => [move.number, moveNote(move)])) };
  }

  /** @param {number} [effort] By default, the server's. */
  async #ask(effort) {
    this.#request = new AbortController();
    const signal = AbortSignal.any([this.#request.signal, this.#signal]);
    this.#showProgress({ waiting: false, done: 0, total: 1 });
    this.#page.render();
    try {
      this.take(await requestAnalysis(this.#replay.id, effort, signal, (progress) => this.#showProgress(progress)));
      announce(`Analysed: ${counted(this.#found?.notes.size ?? 0, "marked move")}`);
    } catch (error) {
      if (!signal.aborted) this.#page.notify(`No analysis: ${/** @type {Error} */ (error).message}.`);
    }
    this.#request = null;
    if (!this.#signal.aborted) this.#page.render();
  }

  /** @param {AnalysisProgress} progress */
  #showProgress({ waiting, done, total }) {
    setText(this.#label, waiting ? "Waiting for other analyses…" : "Analysing…");
    setAttributes(this.#bar, { value: done, max: total });
  }
}
