// A league's pages, which take the place of the usual ones.

import { fetchServer, poll } from "../net/api.js";
import { navigate, setTitle, startRouter } from "../router.js";
import { fillOnChange, h, loadStyles } from "../ui/dom.js";
import { reconnecting } from "./blocks.js";
import { secrets, takeSecretFromAddress } from "./secrets.js";

/** @typedef {import("../router.js").Page} Page */

export function startLeague() {
  const routes = {
    "": page(() => import("./pages/standings.js")),
    rooms: page(() => import("../pages/rooms.js")),
    room: page(() => import("../pages/room.js")),
    games: page(() => import("./pages/games.js")),
    game: page(() => import("./pages/game.js")),
    team: page(() => import("./pages/team.js"), "league-team"),
    staff: page(() => import("./pages/staff.js"), "league-staff"),
  };
  // A link that is pasted into the open page changes only the hash.
  addEventListener("hashchange", () => takeSecretFromAddress() && navigate(location.href));
  startRouter(routes, () => {
    takeSecretFromAddress();
    showNav();
  });
}

function showNav() {
  const isStaff = Boolean(secrets.staff.get());
  const links = [
    ["/", "Standings"],
    ["/rooms", "Watch"],
    ["/games", "History"],
    ...(!isStaff || secrets.team.get() ? [["/team", "Team"]] : []),
    ...(isStaff ? [["/staff", "Staff"]] : []),
  ];
  const nav = /** @type {HTMLElement} */ (document.querySelector("header nav"));
  fillOnChange(nav, links, () => links.map(([href, text]) => h("a", { href }, text)));
}

/**
 * A page that waits for the server, if it is opened while the server is down.
 * @param {Page} load @param {string[]} sheets @returns {Page}
 */
function page(load, ...sheets) {
  /** @param {Route} route */
  async function build(route) {
    try {
      const [module] = await Promise.all([load(), ...sheets.map(loadStyles)]);
      route.signal.throwIfAborted();
      return await module.default(route);
    } catch (error) {
      if (route.signal.aborted || (await fetchServer().catch(() => null))) throw error;
      // Only a reload makes a browser try again to import a module.
      poll(fetchServer, route.signal, (server) => server && location.reload());
      setTitle("Reconnecting");
      return reconnecting();
    }
  }
  return async () => ({ default: build });
}
