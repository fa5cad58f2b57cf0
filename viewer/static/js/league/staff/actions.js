import { copyable, field } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { isolated } from "../../ui/format.js";
import { quiet } from "../blocks.js";
import { secrets } from "../secrets.js";
import { sentence } from "../words.js";
import { openDialog } from "./dialog.js";

/** What the staff can change. */
export class Actions {
  #account;
  #refresher;

  /** @param {import("../api.js").Account} account @param {import("../refresher.js").Refresher<any>} refresher */
  constructor(account, refresher) {
    this.#account = account;
    this.#refresher = refresher;
  }

  /** @param {string} route @param {object} json */
  #post(route, json) {
    return this.#refresher.change(() => this.#account.post(`staff/${route}`, json));
  }

  /** For a change that is easy to undo, and so asks no question. @param {string} route @param {object} json */
  #postAtOnce(route, json) {
    this.#post(route, json).catch(({ message }) => openDialog("That did not work", [quiet(sentence(message))]));
  }

  /** @param {boolean} paused */
  pause(paused) {
    this.#postAtOnce("pause", { paused });
  }

  /** @param {string} team @param {boolean} disabled */
  disable(team, disabled) {
    this.#postAtOnce("disable", { team, disabled });
  }

  /** @param {RosterTeam} team @param {string | null} usual The league's deadline. */
  extend({ name, deadline, extended }, usual) {
    const value = localTime(new Date(deadline ?? usual ?? Date.now()));
    const input = h("input", { type: "datetime-local", name: "deadline", required: true, value });
    const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    const set = (/** @type {string | null} */ time) => this.#post("deadline", { team: name, deadline: time });
    openDialog(
      `Deadline for ${isolated(name)}`,
      [field(`In your time zone (${zone})`, input)],
      { label: "Save", run: async (answers) => set(new Date(`${answers.get("deadline")}`).toISOString()) },
      ...(extended ? [{ label: "Use the league’s deadline", run: () => set(null) }] : []),
    );
  }

  /** @param {string | null} team Null for the staff's own link. */
  replaceLink(team) {
    const owner = team === null ? "the staff" : isolated(team);
    const after = team === null ? "You stay signed in here." : "The team keeps its versions and its games.";
    const replace = async () => {
      const { link } = await this.#account.post("staff/link", { team });
      if (team === null) secrets.staff.set((this.#account.secret = link.slice(link.indexOf("#") + 1)));
      const advice = quiet("Copy it now. This page shows it only once.");
      openDialog(`New link for ${owner}`, [advice, copyable(link, "the link")]);
    };
    openDialog(
      `Replace the link of ${owner}?`,
      [quiet(`The old link stops working at once, and everybody who uses it is signed out. ${after}`)],
      { label: "Replace the link", run: () => this.#refresher.change(replace) },
    );
  }
}

/** As a `datetime-local` field has it. @param {Date} time */
const localTime = (time) => new Date(time.getTime() - 60_000 * time.getTimezoneOffset()).toISOString().slice(0, 16);
