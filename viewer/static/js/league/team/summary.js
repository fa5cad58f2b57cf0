import { h } from "../../ui/dom.js";
import { counted } from "../../ui/format.js";
import { button, note, quiet, stat } from "../blocks.js";
import { signOut } from "../secrets.js";
import { deadlineText, isRated, ratingName, ratingText, sentence, timeLeft } from "../words.js";

const NO_GAMES = {
  paused: "The staff has paused the games. A new version plays when they continue.",
  stuck: "A problem has stopped the games. Please tell the staff.",
};

/** The top of a team's page. @param {Team} team @param {League} league @param {boolean} isStaff */
export function summary(team, league, isStaff) {
  const { name, public_name: publicName, disabled } = team;
  const active = team.versions.find(({ version }) => version === team.active);
  const pseudonym = publicName === name ? [] : [" · In the standings: ", h("b", {}, h("bdi", {}, publicName))];
  return [
    h(
      "div",
      { class: "page-head" },
      h("div", {}, h("h1", {}, h("bdi", {}, name)), quiet(h("bdi", {}, league.title), ...pseudonym)),
      isStaff ? h("a", { class: "button", href: "/staff" }, "All teams") : button("Sign out", () => signOut("team")),
    ),
    isStaff && note("info", "You are reading this team’s page as staff. You cannot change it here."),
    disabled && note("danger", "The staff has disabled this team. It plays no games, and cannot upload."),
    (league.state === "paused" || league.state === "stuck") && note("warning", NO_GAMES[league.state]),
    active?.problem &&
      note("danger", h("b", {}, `Version ${active.version} could not start. `), sentence(active.problem)),
    h("div", { class: "stats" }, ...stats(team, active, league)),
  ];
}

/** @param {Team} team @param {Version | undefined} active @param {League} league */
function stats({ rank, deadline: own }, active, league) {
  const { value, interval } = active ? ratingText(active) : { value: "–", interval: "" };
  const isUnsettled = active && isRated(active) && !active.settled;
  const record = active && [counted(active.games, "game"), active.forfeits && counted(active.forfeits, "forfeit")];
  const deadline = own ?? league.deadline;
  return [
    stat("Rank", `${rank ?? "–"}`, rank ? `of ${counted(league.standings.length, "team")}` : "not in the standings"),
    stat(ratingName(league), value, [interval, isUnsettled && "not settled"].filter(Boolean).join(", ")),
    stat("Active version", `${active?.version ?? "–"}`, record ? record.filter(Boolean).join(", ") : "none yet"),
    stat("Deadline", deadline ? timeLeft(deadline) : "none", deadline && deadlineText(deadline)),
  ];
}
