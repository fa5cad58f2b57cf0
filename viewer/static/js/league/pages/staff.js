import { setTitle } from "../../router.js";
import { h } from "../../ui/dom.js";
import { Account, fetchLeague } from "../api.js";
import { button, note, quiet } from "../blocks.js";
import { patch } from "../patch.js";
import { signOut } from "../secrets.js";
import { SignedIn } from "../signed-in.js";
import { Actions } from "../staff/actions.js";
import { overview } from "../staff/overview.js";
import { roster } from "../staff/roster.js";
import { deadlineText, sentence, timeLeft } from "../words.js";

/** The staff's page. @param {Route} route */
export default function staffPage({ signal }) {
  const account = new Account("staff");
  const element = h("div", { class: "column" });
  const ask = () => Promise.all([account.get("staff"), fetchLeague()]);
  const page = new SignedIn(account, signal, { element, ask, show });
  const actions = new Actions(account, page.refresher);

  /** @param {[StaffReport, League]} news */
  function show([report, league]) {
    const { paused, problems, teams } = report;
    const { title, deadline } = league;
    const due = deadline ? `Deadline: ${deadlineText(deadline)} (${timeLeft(deadline)})` : "No deadline";
    const controls = [
      button(paused ? "Continue the games" : "Pause the games", () => actions.pause(!paused)),
      button("Replace the staff’s link", () => actions.replaceLink(null)),
      button("Sign out", () => signOut("staff")),
    ];
    setTitle("Staff");
    patch(
      element,
      h(
        "div",
        { class: "page-head" },
        h("div", {}, h("h1", {}, "Staff"), quiet(h("bdi", {}, title), ` · ${due}`)),
        h("div", { class: "buttons" }, ...controls),
      ),
      ...problems.map((problem) => note("danger", sentence(problem))),
      paused && note("warning", "The games are paused."),
      ...overview(report, league),
      roster(teams, league, actions),
    );
  }

  return page.open();
}
