// What needs the staff's attention.

import { withQuery } from "../../net/api.js";
import { h } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { card, quiet, stat } from "../blocks.js";
import { momentText, sizeText, uploadState } from "../words.js";

/** @param {string} team */
export const teamLink = (team) => h("a", { href: withQuery("/team", { team }) }, h("bdi", {}, team));

/** @param {StaffReport} report @param {League} league */
export function overview({ teams, queue, disk }, league) {
  const enabled = teams.filter(({ disabled }) => !disabled);
  const missing = enabled.filter(({ active }) => !active);
  const parts = `uploads ${sizeText(disk.uploads)}, database ${sizeText(disk.database)}`;
  const stats = [
    stat("Submitted", `${enabled.length - missing.length}`, `of ${counted(enabled.length, "team")}`),
    stat("Games", `${league.games}`, `the league is ${league.state}`),
    stat("Disk used", sizeText(disk.uploads + disk.database), parts),
    stat("Disk free", disk.free === null ? "unknown" : sizeText(disk.free)),
  ];
  const absent = missing.map(({ name, last_upload: upload }) => item(name, upload ? "no accepted upload" : ""));
  const waiting = queue.map((upload) =>
    item(upload.team, `${uploadState(upload).toLowerCase()}, sent ${momentText(upload.received_at)}`, upload.id),
  );
  return [
    h("div", { class: "stats" }, ...stats),
    h(
      "div",
      { class: "attention" },
      listCard("Not submitted", absent, "Every team has an agent."),
      listCard("Failures", enabled.flatMap(failures), "No team has a failure."),
      listCard("Queue", waiting, "No upload is waiting."),
    ),
  ];
}

/** @param {RosterTeam} team */
function failures({ name, active, last_upload: upload }) {
  const texts = [
    upload?.state === "rejected" && `its last upload was rejected: ${upload.problem}`,
    active?.problem && `version ${active.version} cannot start: ${active.problem}`,
    active?.forfeits && `version ${active.version} forfeited ${active.forfeits} of ${counted(active.games, "game")}`,
  ];
  return texts.flatMap((text, kind) => (text ? [item(name, text, `${kind} ${name}`)] : []));
}

/** @param {string} team @param {string} text @param {string | number} key */
const item = (team, text, key = team) => h("li", { "data-key": key }, teamLink(team), text && `: ${text}`);

/**
 * A long list scrolls, so the heading says how long it is.
 * @param {string} title @param {HTMLElement[]} items @param {string} none
 */
function listCard(title, items, none) {
  const element = card(title, items.length ? h("ul", {}, ...items) : quiet(none));
  if (items.length) element.querySelector("h2")?.append(" ", h("span", { class: "quiet" }, `(${items.length})`));
  return element;
}
