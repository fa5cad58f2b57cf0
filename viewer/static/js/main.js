import { arena, loadArena, seatsVisitors } from "./arena.js";
import { showReminders } from "./room/reminders.js";
import { showFailure, startRouter } from "./router.js";
import { fill, loadStyles } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { muted } from "./ui/preferences.js";

const muteButton = /** @type {HTMLElement} */ (document.getElementById("mute"));

function showMuted() {
  muteButton.setAttribute("aria-pressed", `${muted.get()}`);
  fill(muteButton, icon(muted.get() ? "muted" : "sound"));
}

/**
 * A page with style sheets of its own, which the first load does without.
 * @template Page
 * @param {Promise<Page>} page @param {string[]} sheets
 */
const styled = async (page, ...sheets) => (await Promise.all([page, ...sheets.map(loadStyles)]))[0];

const eventPage = () => styled(import("./pages/event.js"), "standings", "events");

async function start() {
  try {
    await loadArena();
    if (arena.league) return (await styled(import("./league/site.js"), "standings", "events", "league")).startLeague();
  } catch (error) {
    showFailure("Waiting for the arena", /** @type {Error} */ (error).message);
    return setTimeout(start, 2000);
  }
  if (!seatsVisitors()) document.querySelector('header [href="/play"]')?.remove();
  const routes = {
    "": arena.event ? eventPage : () => import("./pages/home.js"),
    play: () => styled(import("./pages/play.js"), "play"),
    rooms: () => import("./pages/rooms.js"),
    room: () => import("./pages/room.js"),
    games: () => import("./pages/games.js"),
    game: () => import("./pages/game.js"),
    events: () => styled(import("./pages/events.js"), "events"),
    event: eventPage,
    leaderboard: () => styled(import("./pages/leaderboard.js"), "standings"),
  };
  if (arena.read_only) {
    document.querySelector('header [href="/rooms"]')?.remove();
    const refuse = () => Promise.reject(new Error("this server only shows stored games"));
    Object.assign(routes, { "": routes.events, play: refuse, rooms: refuse, room: refuse });
  }
  if (arena.event) import("./run/follow.js").then(({ followRun }) => followRun(routes));
  startRouter(routes, showReminders);
}

muteButton.addEventListener("click", () => {
  muted.set(!muted.get());
  showMuted();
});
showMuted();
// A league's secret link must leave the address bar before the server has answered.
if (location.hash) import("./league/secrets.js").then(({ takeSecretFromAddress }) => takeSecretFromAddress());
start();
