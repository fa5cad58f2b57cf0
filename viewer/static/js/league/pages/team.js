import { setTitle } from "../../router.js";
import { h } from "../../ui/dom.js";
import { Account, fetchLeague } from "../api.js";
import { card, quiet } from "../blocks.js";
import { patch } from "../patch.js";
import { SignedIn } from "../signed-in.js";
import { rulesCards } from "../team/rules.js";
import { summary } from "../team/summary.js";
import { Uploads } from "../team/uploads.js";
import { VersionReportCard } from "../team/version-report.js";
import { Versions } from "../team/versions.js";
import { DropZone } from "../upload/drop-zone.js";
import { Sender } from "../upload/sender.js";
import { isPending } from "../words.js";

const [CHECKING_PAUSE_MS, IDLE_PAUSE_MS] = [700, 2500];

/** @typedef {{team: Team, league: League, rules: LeagueRules}} News */

/** A team's own page. With `?team=NAME`, the staff reads it. @param {Route} route */
export default function teamPage({ query, signal }) {
  const isStaff = Boolean(query.get("team"));
  const account = isStaff ? new Account("staff", query.get("team")) : new Account("team");
  /** @type {News | undefined} */
  let news;

  const sender = isStaff ? null : Sender.of(account);
  const dropZone = sender && new DropZone((items) => news && sender.send(items, news.team), signal);
  const uploads = new Uploads(account, render);
  const noUploads = quiet("This team has not uploaded anything.");
  const versions = new Versions(render, isStaff ? null : activate);
  const report = new VersionReportCard(account, signal);
  const [top, side] = [h("div", { class: "column" }), h("div", { class: "column" })];
  const uploadCard = card(isStaff ? "Uploads" : "Upload", dropZone?.element ?? noUploads, uploads.element);
  const main = h("div", { class: "column" }, uploadCard, versions.element, report.element);
  const element = h("div", { class: "column" }, top, h("div", { class: "team-columns" }, main, side));
  /** @type {SignedIn<News>} */
  const page = new SignedIn(account, signal, { element, ask, show });
  if (sender) sender.page = { changed: render, arrived: () => page.refresher.refresh() };

  /** @returns {Promise<News>} */
  async function ask() {
    /** @type {Team} */
    const team = await account.get("team");
    const rules = news?.rules.installed == null ? account.get("rules") : news.rules;
    const answers = await Promise.all([fetchLeague(), rules, uploads.fetchLogs(team)]);
    return { team, league: answers[0], rules: answers[1] };
  }

  /** @param {News} answer */
  function show(answer) {
    news = answer;
    page.refresher.pauseMs = news.team.uploads.some(isPending) ? CHECKING_PAUSE_MS : IDLE_PAUSE_MS;
    render();
  }

  /** @param {number} version */
  function activate(version) {
    return page.refresher.change(() => account.post(`versions/${version}/activate`));
  }

  function render() {
    if (!news || signal.aborted) return;
    const { team, league, rules } = news;
    setTitle(team.name);
    patch(top, ...summary(team, league, isStaff));
    dropZone?.show(team, Boolean(sender?.progress));
    noUploads.hidden = team.uploads.length > 0;
    uploads.show(team, sender);
    report.show(versions.show(team, league), team, league);
    patch(side, ...rulesCards(rules));
  }

  return page.open();
}
