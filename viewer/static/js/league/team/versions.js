import { announce } from "../../ui/announce.js";
import { h } from "../../ui/dom.js";
import { button, card, listTable, note, quiet, ratingWithInterval } from "../blocks.js";
import { patch } from "../patch.js";
import { momentText, ratingName, sentence } from "../words.js";
import { ratingChart } from "./chart.js";

/** A team's versions, as a chart and a table. One of them is chosen, to show its games. */
export class Versions {
  #body = h("div", { class: "versions" });
  #failure = h("div", { role: "alert" });
  element = card("Versions", this.#body, this.#failure);
  #changed;
  #activate;
  /** @type {number | null} */
  #picked = null;
  #newest = 0;

  /** @param {() => void} changed @param {((version: number) => Promise<unknown>) | null} activate */
  constructor(changed, activate) {
    this.#changed = changed;
    this.#activate = activate;
  }

  /** @param {Team} team @param {League} league @returns {Version | undefined} The chosen one. */
  show(team, league) {
    const { versions, active } = team;
    if (versions[0]?.version !== this.#newest) this.#picked = null;
    this.#newest = versions[0]?.version;
    const chosen = versions.find(({ version }) => version === (this.#picked ?? active)) ?? versions[0];
    if (!chosen) return void patch(this.#body, quiet("Each accepted upload becomes a version, with its own rating."));
    const headings = ["Version", "Uploaded", ratingName(league), "Games", "Forfeits", "State"];
    const rows = versions.map((version) => ({
      key: version.version,
      look: version === chosen && "chosen",
      cells: this.#cells(version, version === chosen, version.version === active),
    }));
    patch(
      this.#body,
      ratingChart(team, league),
      h("div", { class: "scroller" }, listTable("Versions", headings, rows)),
    );
    return chosen;
  }

  /** @param {Version} version @param {boolean} isChosen @param {boolean} isActive */
  #cells(version, isChosen, isActive) {
    const { version: number, received_at: time, games, forfeits, kept } = version;
    const pick = () => {
      this.#picked = number;
      this.#changed();
    };
    const goBack =
      this.#activate && button("Go back to this version", () => this.#goBack(number), { class: "button small" });
    return [
      button(`Version ${number}`, pick, { class: "text-button", "aria-pressed": `${isChosen}` }),
      momentText(time),
      ratingWithInterval(version),
      `${games}`,
      h("span", { class: forfeits > 0 && "bad" }, `${forfeits}`),
      isActive ? h("span", { class: "badge" }, "Active") : kept ? goBack : h("small", {}, "Its files were deleted"),
    ];
  }

  /** @param {number} version */
  async #goBack(version) {
    patch(this.#failure);
    try {
      await this.#activate?.(version);
      this.#picked = null;
      announce(`Version ${version} is active`);
      // The button that has the focus is about to go.
      /** @type {HTMLElement | null} */ (this.#body.querySelector(`tr[data-key="${version}"] button`))?.focus();
    } catch (error) {
      const why = sentence(/** @type {Error} */ (error).message);
      patch(this.#failure, note("danger", `You cannot go back to version ${version}. ${why}`));
    }
  }
}
