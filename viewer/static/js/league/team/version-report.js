import { moveStatus } from "../../analysis/words.js";
import { gameOf } from "../../game-of.js";
import { gameRow } from "../../history/rows.js";
import { fetchGames } from "../../net/api.js";
import { gamesPath } from "../../standings/figures.js";
import { FORFEITS } from "../../table/outcome.js";
import { arrange, h, setAttributes, setText } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { note, printout, quiet } from "../blocks.js";
import { patch } from "../patch.js";
import { Refresher } from "../refresher.js";
import { sentence } from "../words.js";

const LATEST_GAMES = 6;
/** A new game shows at once. This is for its analysis, which comes later. */
const PAUSE_MS = 10_000;

/** One version's forfeits, worst moves and latest games. */
export class VersionReportCard {
  #title = h("h2");
  #findings = h("div", { class: "findings" });
  #list = h("ul", { class: "history compact" });
  #all = h("a");
  #games = h(
    "div",
    {},
    h("h3", {}, "Latest games"),
    quiet("A replay also shows what the agent printed."),
    this.#list,
    this.#all,
  );
  element = h("section", { class: "card box version-report", hidden: true }, this.#title, this.#findings, this.#games);
  /** @type {Map<string, HTMLElement>} */
  #rows = new Map();
  /** @type {{version: Version, player: string, league: League} | null} */
  #wanted = null;
  #refresher;

  /** @param {import("../api.js").Account} account @param {AbortSignal} signal */
  constructor(account, signal) {
    const ask = async () => {
      if (!this.#wanted) return null;
      const { version, player, league } = this.#wanted;
      const [report, { games }] = await Promise.all([
        account.get(`versions/${version.version}`),
        fetchGames({ player, version: version.version, limit: LATEST_GAMES }),
      ]);
      return { version, player, league, report, games };
    };
    this.#refresher = new Refresher(ask, signal, (found) => {
      if (found && !(found instanceof Error)) this.#render(found);
    });
    this.#refresher.pauseMs = PAUSE_MS;
  }

  /** @param {Version | undefined} version @param {Team} team @param {League} league */
  show(version, { public_name: player }, league) {
    if (!version) return;
    const key = (/** @type {Version | undefined} */ one) => `${[one?.version, one?.games, one?.problem]}`;
    const isNews = key(version) !== key(this.#wanted?.version);
    this.#wanted = { version, player, league };
    if (isNews) this.#refresher.refresh();
  }

  /** @param {{version: Version, player: string, league: League, report: VersionReport, games: GameSummary[]}} found */
  #render({ version, player, league, report, games }) {
    this.element.hidden = false;
    setText(this.#title, `Version ${version.version}`);
    patch(
      this.#findings,
      version.problem && note("danger", h("b", {}, "It could not start. "), sentence(version.problem)),
      !games.length && quiet("It has not played yet."),
      report.forfeits.length > 0 && forfeits(report, version.forfeits),
      games.length > 0 && worstMoves(report, gameOf(league).sides),
    );
    this.#games.hidden = !games.length;
    this.#rows = new Map(games.map((game) => [game.id, this.#rows.get(game.id) ?? gameRow(game)]));
    arrange(this.#list, [...this.#rows.values()]);
    setText(this.#all, `All games of version ${version.version}`);
    setAttributes(this.#all, { href: gamesPath({ player, version: `${version.version}` }) });
  }
}

const replayPath = (/** @type {string} */ id) => `/game/${encodeURIComponent(id)}`;

/** @param {VersionReport} report @param {number} total */
function forfeits(report, total) {
  const items = report.forfeits.map(({ game_id: id, reason, text }, index) =>
    h(
      "details",
      { "data-key": id, open: index === 0 },
      h("summary", {}, `The agent ${FORFEITS[reason] ?? "forfeited"}`),
      printout("Forfeit", text),
      h("a", { href: replayPath(id) }, "Replay this game"),
    ),
  );
  const heading = total > items.length ? `The last ${items.length} of ${total} forfeits` : "Forfeits";
  return h("div", { class: "forfeit-list" }, h("h3", {}, heading), ...items);
}

/** @param {VersionReport} report @param {string[]} sides */
function worstMoves({ worst, analyzed, no_analysis: whyNot }, sides) {
  const items = worst.map((move) => {
    const { title, detail } = moveStatus(move, sides);
    const href = `${replayPath(move.game_id)}?move=${move.number}`;
    return h("li", { "data-key": href }, h("a", { href }, title), h("p", {}, detail));
  });
  const games = counted(analyzed, "analysed game");
  const none = analyzed ? `No bad move was found in ${games}.` : "No game has been analysed yet.";
  return h(
    "div",
    { class: "worst-moves" },
    h("h3", {}, "Worst moves"),
    quiet(items.length ? `From ${games}.` : whyNot ? sentence(whyNot) : none),
    items.length > 0 && h("ul", {}, ...items),
  );
}
