import { isolated } from "../../ui/format.js";
import { kept } from "../../ui/preferences.js";
import { RequestError } from "../api.js";
import { sentence, sizeText } from "../words.js";
import { agentFiles } from "./files.js";
import { tar } from "./tar.js";

const ARCHIVE = /\.(zip|tar|tgz|tar\.gz)$/i;
const LARGEST_NAMED = 3;

const INTERRUPTED = "The page was closed or reloaded before all of it was sent. Please upload it again.";
const CUT_OFF = "The connection was lost, or a file changed while it was sent. Please upload it again.";

/**
 * Why an upload did not arrive. It is shown until the team has a newer upload, since it may have arrived after all.
 * @typedef {{text: string, newest: string}} Failure
 */
const interruption = kept("sessionStorage", "league:sending", /** @type {Failure | null} */ (null));

/** @param {Team} team */
const newestOf = ({ name, uploads }) => `${uploads[0]?.id} ${name}`;

/** @type {Map<string, Sender>} An upload goes on while its sender looks at the league's other pages. */
const senders = new Map();

/** Packs and sends a team's upload. */
export class Sender {
  #account;
  #failure = interruption.get();
  /** @type {{sent: number, total: number} | null} `total` is 0 while the files are being listed. */
  progress = null;
  /** Set by the page that is open. `arrived` resolves when that page shows the server's list of uploads. */
  page = { changed() {}, arrived: async () => {} };

  /** @param {import("../api.js").Account} account */
  static of(account) {
    const sender = senders.get(account.secret) ?? new Sender(account);
    senders.set(account.secret, sender);
    return sender;
  }

  /** @param {import("../api.js").Account} account */
  constructor(account) {
    this.#account = account;
    interruption.remove();
    addEventListener("beforeunload", (event) => this.progress && event.preventDefault());
  }

  /** @param {Team} team */
  failure(team) {
    return this.#failure?.newest === newestOf(team) ? this.#failure.text : "";
  }

  /** @param {import("./files.js").Item[]} items @param {Team} team */
  async send(items, team) {
    if (this.progress) return;
    const newest = newestOf(team);
    this.#failure = null;
    this.#advance({ sent: 0, total: 0 });
    interruption.set({ text: INTERRUPTED, newest });
    try {
      if (team.refusal) throw new Error(team.refusal);
      const archive = await pack(items, team.upload_size);
      this.#advance({ sent: 0, total: archive.size });
      await this.#account.upload(archive, (sent) => this.#advance({ sent, total: archive.size }));
    } catch (error) {
      const isCutOff = error instanceof RequestError && !error.status;
      this.#failure = { text: isCutOff ? CUT_OFF : sentence(/** @type {Error} */ (error).message), newest };
    }
    interruption.remove();
    await this.page.arrived();
    this.#advance(null);
  }

  /** @param {Sender["progress"]} progress */
  #advance(progress) {
    this.progress = progress;
    this.page.changed();
  }
}

/** @param {import("./files.js").Item[]} items @param {number} limit @returns {Promise<Blob>} */
async function pack(items, limit) {
  const files = await agentFiles(items).catch(() => {
    throw new Error("The browser cannot read these files. Pack them as a zip, and upload that.");
  });
  if (!files.length) throw new Error("There are no files to upload. Choose your agent’s folder.");
  const isPacked = files.length === 1 && ARCHIVE.test(files[0].path);
  const archive = isPacked ? files[0].file : tar(files);
  if (archive.size <= limit) return archive;
  const largest = files.toSorted((a, b) => b.file.size - a.file.size).slice(0, LARGEST_NAMED);
  const named = largest.map(({ path, file }) => `${isolated(path)} (${sizeText(file.size)})`).join(", ");
  const advice = isPacked ? "Remove the files that your agent does not need." : `The largest files: ${named}.`;
  throw new Error(`It has ${sizeText(archive.size)}, and the limit is ${sizeText(limit)}. ${advice}`);
}
