import { h } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { button, card, listTable, quiet, ratingWithInterval } from "../blocks.js";
import { momentText, ratingName, sizeText, uploadState } from "../words.js";
import { teamLink } from "./overview.js";

/**
 * All teams, with what the staff can do to each.
 * @param {RosterTeam[]} teams @param {League} league @param {import("./actions.js").Actions} actions
 */
export function roster(teams, league, actions) {
  if (!teams.length) return card("Teams", quiet("The roster has no teams."));
  const headings = ["Team", "Version", ratingName(league), "Last upload", "Deadline", "Disk", "Actions"];
  const rows = teams.map((team) => ({
    key: team.name,
    cells: [...facts(team, league), h("div", { class: "buttons" }, ...controls(team, league, actions))],
  }));
  return card("Teams", listTable("Teams", headings, rows));
}

/** @param {RosterTeam} team @param {League} league */
function facts({ name, public_name: publicName, disabled, active, last_upload: upload, ...team }, league) {
  const deadline = team.deadline ?? league.deadline;
  const below = (/** @type {string} */ text, look = "") => h("small", { class: `below ${look}` }, h("bdi", {}, text));
  return [
    [teamLink(name), disabled && h("span", { class: "badge" }, "Disabled"), publicName !== name && below(publicName)],
    active ? [`v${active.version}`, below(counted(active.games, "game"))] : "–",
    active ? ratingWithInterval(active) : "–",
    upload
      ? [momentText(upload.received_at), below(uploadState(upload), upload.state === "rejected" ? "bad" : "")]
      : "–",
    [deadline ? momentText(deadline) : "–", team.extended && below("Its own deadline")],
    sizeText(team.disk),
  ];
}

/** @param {RosterTeam} team @param {League} league @param {import("./actions.js").Actions} actions */
function controls(team, league, actions) {
  const { name, disabled } = team;
  /** @param {string} text @param {() => void} run */
  const control = (text, run) => button(text, run, { class: "button small", "aria-label": `${text}: ${name}` });
  return [
    control("Extend", () => actions.extend(team, league.deadline)),
    control(disabled ? "Enable" : "Disable", () => actions.disable(name, !disabled)),
    control("Replace link", () => actions.replaceLink(name)),
  ];
}
