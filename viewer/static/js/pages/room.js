import { liveTable } from "../room/live-table.js";
import { planOfThisTab } from "../room/plan.js";
import { visitRoom } from "../room/visit.js";
import { setTitle } from "../router.js";
import { emptyState } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** One room, to watch or to play in. @param {Route} route */
export default function roomPage({ id, signal }) {
  if (!id) throw new Error("the address has no room code");
  setTitle(`Room ${id}`);
  const table = liveTable(visitRoom(planOfThisTab(id), signal), signal);
  const meanwhile = emptyState(
    "Connecting…",
    "The server has not answered yet. This page will continue automatically.",
  );
  return h("div", { class: "table-page" }, meanwhile, table);
}
