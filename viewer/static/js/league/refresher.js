import { RequestError } from "./api.js";

/**
 * Asks the server again and again while the page is visible. An answer that a change has overtaken is dropped.
 * @template Answer
 */
export class Refresher {
  #ask;
  #show;
  #signal;
  #turn = 0;
  #changes = 0;
  #timer = 0;
  pauseMs = 2000;

  /** @param {() => Promise<Answer>} ask @param {AbortSignal} signal @param {(answer: Answer | Error) => void} show */
  constructor(ask, signal, show) {
    this.#ask = ask;
    this.#show = show;
    this.#signal = signal;
    document.addEventListener("visibilitychange", () => document.hidden || this.refresh(), { signal });
  }

  /** Asks now, and goes on asking unless the league refuses. */
  async refresh() {
    clearTimeout(this.#timer);
    if (this.#changes || this.#signal.aborted) return;
    const turn = ++this.#turn;
    const answer = await this.#ask().catch((/** @type {Error} */ error) => error);
    if (turn !== this.#turn || this.#signal.aborted) return;
    this.#show(answer);
    if (answer instanceof RequestError && answer.isFinal) return;
    this.#timer = setTimeout(() => document.hidden || this.refresh(), this.pauseMs);
  }

  /**
   * Asks nothing while `act` changes something on the server, and then shows the outcome.
   * @template Outcome @param {() => Promise<Outcome>} act
   */
  async change(act) {
    this.#turn++;
    this.#changes++;
    try {
      return await act();
    } finally {
      this.#changes--;
      this.refresh();
    }
  }
}
