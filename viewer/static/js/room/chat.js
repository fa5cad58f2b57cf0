import { form } from "../ui/controls.js";
import { arrange, fillOnChange, h, setText } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { icon } from "../ui/icons.js";

/** The room's chat. Players write. Anyone reads it, unless the room is unlisted. */
export class Chat {
  badge = h("span", { class: "badge", hidden: true });
  #log = h("div", { class: "lines", role: "log", tabindex: 0, "aria-label": "Chat" });
  #unsent = h("div", { class: "unsent" });
  #input = h("input", {
    name: "text",
    maxlength: 500,
    autocomplete: "off",
    placeholder: "Say something",
    "aria-label": "Message",
  });
  #form;
  /** @type {Map<string, HTMLElement> | null} */
  #lines = null;
  #unread = 0;
  #notify;

  /**
   * @param {(text: string) => void} say
   * @param {(text: string) => void} notify Gets the lines that arrive out of sight.
   */
  constructor(say, notify) {
    this.#notify = notify;
    const submit = () => {
      if (this.#input.value.trim()) say(this.#input.value.trim());
      this.#input.value = "";
    };
    this.#form = form(
      "say",
      submit,
      this.#input,
      h("button", { class: "icon-button", "aria-label": "Send" }, icon("send")),
    );
    this.element = h("div", { class: "chat" }, this.#log, this.#unsent, this.#form);
  }

  /** @param {{lines: ChatLine[] | null, unsent: string[], access: "write" | "read" | "none"}} view */
  show({ lines, unsent, access }) {
    this.#form.hidden = access !== "write";
    this.#log.classList.toggle("private", access === "none");
    fillOnChange(this.#unsent, unsent, () =>
      unsent.map((text) => h("p", {}, h("b", {}, "Not sent yet"), " ", h("bdi", {}, text))),
    );
    if (!lines) return;
    const known = this.#lines;
    const keyed = new Map(lines.map((line) => [JSON.stringify(line), line]));
    const fresh = [...keyed].filter(([key]) => !known?.has(key)).map(([, line]) => line);
    this.#lines = new Map([...keyed].map(([key, line]) => [key, known?.get(key) ?? lineElement(line)]));
    arrange(this.#log, [...this.#lines.values()]);
    if (!fresh.length) return;
    if (known && this.element.hidden) {
      for (const { name, text } of fresh) this.#notify(`${isolated(name)}: ${isolated(text)}`);
    }
    this.#unread += fresh.length;
    this.markRead();
  }

  /** Clears the count of unread lines, if the chat is in sight. */
  markRead() {
    if (!this.element.hidden) this.#unread = 0;
    this.badge.hidden = !this.#unread;
    setText(this.badge, `${this.#unread}`);
    this.#log.scrollTop = this.#log.scrollHeight;
  }
}

/** @param {ChatLine} line */
const lineElement = ({ name, text }) => h("p", {}, h("b", {}, h("bdi", {}, name)), " ", h("bdi", {}, text));
