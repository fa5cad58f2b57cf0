import { liveTable } from "../room/live-table.js";
import { planFor } from "../room/plan.js";
import { setTitle } from "../router.js";
import { h } from "../ui/dom.js";

/** One room, to watch or to play in. @param {Route} route */
export default function roomPage({ id, signal }) {
  if (!id) throw new Error("the address names no room");
  setTitle(`Room ${id}`);
  return h("div", { class: "table-page" }, liveTable(id, planFor(id).get(), signal));
}
