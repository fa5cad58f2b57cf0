import { h } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { note, printout, quiet } from "../blocks.js";
import { patch } from "../patch.js";
import { isPending, momentText, sentence, sizeText, uploadState } from "../words.js";

/** @typedef {import("../upload/sender.js").Sender} Sender */

const STEPS = { sending: "Send", waiting: "Queue", setup: "Setup", check: "Check" };

/** The newest upload as it goes through its steps, and the earlier ones. */
export class Uploads {
  #account;
  #changed;
  /** @type {Map<Upload["id"], Upload>} With their logs. */
  #fetched = new Map();
  #failure = h("div", { role: "alert" });
  #steps = h("div");
  #state = h("div", { class: "upload-state", role: "status" });
  #log = h("div");
  #earlier = h("div");
  element = h("div", { class: "uploads" }, this.#failure, this.#steps, this.#state, this.#log, this.#earlier);

  /** @param {import("../api.js").Account} account @param {() => void} changed */
  constructor(account, changed) {
    this.#account = account;
    this.#changed = changed;
  }

  /** Fetches the logs that may have grown. @param {Team} team */
  async fetchLogs({ uploads }) {
    const stale = uploads.filter(({ id }, index) => {
      const known = this.#fetched.get(id);
      return known ? isPending(known) : index === 0;
    });
    await Promise.all(stale.map(({ id }) => this.#fetch(id)));
  }

  /** @param {Upload["id"]} id */
  async #fetch(id) {
    const upload = await this.#account.get(`uploads/${id}`).catch(() => null);
    if (upload) this.#fetched.set(id, upload);
  }

  /** @param {Team} team @param {Sender | null} sender */
  show(team, sender) {
    const [progress, failure] = [sender?.progress, sender?.failure(team)];
    // The steps of the last upload would look like those of the one that has failed.
    const newest = progress || failure ? undefined : team.uploads[0];
    patch(this.#failure, failure && note("danger", h("b", {}, "Nothing was uploaded. "), failure));
    patch(this.#steps, progress ? steps("sending", progress) : newest && isPending(newest) && steps(newest.state));
    this.#state.dataset.state = newest?.state ?? "";
    const sending = progress && (progress.total ? `Sending ${sizeText(progress.total)}` : "Reading the files");
    patch(this.#state, sending && h("b", {}, sending), ...(newest ? outcome(newest, team) : []));
    this.#showLog(newest);
    const earlier = team.uploads.filter((upload) => upload !== newest).map((upload) => this.#line(upload));
    const summary = h("summary", {}, "Earlier uploads");
    patch(this.#earlier, earlier.length > 0 && h("details", { class: "earlier" }, summary, ...earlier));
  }

  /** It follows the end of the log, unless the reader has scrolled up. @param {Upload | undefined} upload */
  #showLog(upload) {
    const log = upload && this.#fetched.get(upload.id)?.log;
    const before = this.#log.querySelector("pre");
    const [length, atEnd] = [before?.textContent?.length, !before || isScrolledToEnd(before)];
    if (!upload || !log) return patch(this.#log);
    const look = { "data-key": upload.id, open: upload.state !== "accepted" };
    patch(this.#log, h("details", look, h("summary", {}, "Output of the setup and the check"), printout("Log", log)));
    const after = this.#log.querySelector("pre");
    // The page may not be in the document yet.
    if (after !== before || (atEnd && log.length !== length)) {
      requestAnimationFrame(() => after?.scrollTo(0, after.scrollHeight));
    }
  }

  /** @param {Upload} upload */
  #line(upload) {
    const { id, received_at: time, state, problem } = upload;
    const fetched = this.#fetched.get(id);
    const ontoggle = () => this.#fetched.has(id) || this.#fetch(id).then(this.#changed);
    const text = problem ? `Rejected: ${problem}` : uploadState(upload);
    return h(
      "details",
      { "data-key": id, ontoggle },
      h("summary", {}, h("time", { datetime: time }, momentText(time)), " ", h("span", { "data-state": state }, text)),
      fetched?.log ? printout("Log", fetched.log) : quiet(fetched ? "There is no output." : "Loading…"),
    );
  }
}

/** @param {Element} box */
const isScrolledToEnd = (box) => box.scrollHeight - box.scrollTop - box.clientHeight < 8;

/** @param {string} current @param {{sent: number, total: number}} [progress] */
function steps(current, progress) {
  const at = Object.keys(STEPS).indexOf(current);
  const items = Object.values(STEPS).map((name, index) => {
    const share = index < at ? 1 : index > at ? 0 : progress ? progress.sent / (progress.total || 1) : 0.5;
    const bar = h("progress", {
      value: share,
      "aria-label": name,
      "aria-hidden": !(progress && index === at) && "true",
    });
    return h("li", { "aria-current": index === at && "step" }, bar, name);
  });
  return h("ol", { class: "upload-steps" }, ...items);
}

/** @param {Upload} upload @param {Team} team */
function outcome(upload, { active }) {
  const { state, problem, version, received_at: time, bytes } = upload;
  const fallback = active ? `Version ${active} stays active.` : "There is no active version yet.";
  const consequence = {
    waiting: "You can close this page. The upload keeps its place.",
    setup: "",
    check: "",
    accepted: version === active ? "It is the active version." : `Version ${active} is active now.`,
    rejected: fallback,
  }[state];
  return [
    h("b", {}, !isPending(upload) && icon(state === "accepted" ? "check" : "warning"), uploadState(upload)),
    h("small", {}, `${momentText(time)} · ${sizeText(bytes)}`),
    problem && h("p", { class: "problem" }, sentence(problem)),
    consequence && h("p", {}, consequence),
  ];
}
