// What the pages that need a link have in common.

import { navigate, setTitle } from "../router.js";
import { emptyState } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { RequestError } from "./api.js";
import { button, NO_ANSWER, note, reconnecting } from "./blocks.js";
import { patch } from "./patch.js";
import { Refresher } from "./refresher.js";
import { secrets, signOut } from "./secrets.js";
import { sentence } from "./words.js";

const LINKS_COMMAND = "“arena league FILE --links” prints it.";
const NO_LINK = {
  team: ["Open your team’s link", "Your teacher gives each team a secret link. Open it in this browser to sign in."],
  staff: ["Open the staff’s link", `Open the staff’s secret link in this browser to sign in. ${LINKS_COMMAND}`],
};
const NEW_LINK = { team: "ask your teacher for a new one.", staff: `get the current one: ${LINKS_COMMAND}` };

/**
 * Shows a page's content while its link works, and otherwise says what is wrong.
 * @template Answer
 */
export class SignedIn {
  #account;
  #content;
  #connection = h("div", { class: "connection", role: "status" });
  #body = h("div", {}, reconnecting());
  #element = h("div", { class: "page signed-in" }, this.#connection, this.#body);

  /**
   * @param {import("./api.js").Account} account @param {AbortSignal} signal
   * @param {{element: HTMLElement, ask: () => Promise<Answer>, show: (answer: Answer) => void}} content
   */
  constructor(account, signal, content) {
    this.#account = account;
    this.#content = content;
    /** @type {Refresher<Answer>} */
    this.refresher = new Refresher(content.ask, signal, (answer) => this.#show(answer));
    const followOtherTabs = () => secrets[account.role].get() === account.secret || navigate(location.href);
    addEventListener("storage", followOtherTabs, { signal });
  }

  async open() {
    const [title, text] = NO_LINK[this.#account.role];
    if (this.#account.secret) await this.refresher.refresh();
    else this.#refuse(title, text);
    return this.#element;
  }

  /** @param {Answer | Error} answer */
  #show(answer) {
    const { element, show } = this.#content;
    const isRefused = answer instanceof RequestError && answer.isFinal;
    const isStale = answer instanceof Error && !isRefused && this.#body.contains(element);
    patch(this.#connection, isStale && note("warning", NO_ANSWER));
    if (isRefused) return this.#explain(answer);
    if (answer instanceof Error) return;
    if (!this.#body.contains(element)) fill(this.#body, element);
    show(answer);
  }

  /** @param {RequestError} error */
  #explain({ status, message }) {
    const { role, team } = this.#account;
    const leave = button("Sign out", () => signOut(role));
    if (status !== 401) return this.#refuse("This page cannot be shown", sentence(message), !team && leave);
    const advice = `Check that you copied all of it, or ${NEW_LINK[role]}`;
    this.#refuse("This link does not work", `It is wrong, or it was replaced. ${advice}`, leave);
  }

  /** @param {string} title @param {string} text @param {import("../ui/dom.js").Child} [more] */
  #refuse(title, text, more) {
    setTitle(title);
    fill(this.#body, h("h1", { class: "unseen" }, "Sign in"), emptyState(title, text, more));
  }
}
