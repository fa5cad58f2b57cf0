import { loadArena } from "./arena.js";
import { showFailure, startRouter } from "./router.js";
import { fill } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { muted } from "./ui/preferences.js";

const muteButton = /** @type {HTMLElement} */ (document.getElementById("mute"));

function showMuted() {
  muteButton.setAttribute("aria-pressed", `${muted.get()}`);
  fill(muteButton, icon(muted.get() ? "muted" : "sound"));
}

async function start() {
  try {
    await loadArena();
  } catch (error) {
    showFailure("Waiting for the arena", /** @type {Error} */ (error).message);
    return setTimeout(start, 2000);
  }
  startRouter({
    "": () => import("./pages/home.js"),
    play: () => import("./pages/play.js"),
    rooms: () => import("./pages/rooms.js"),
    room: () => import("./pages/room.js"),
    games: () => import("./pages/games.js"),
    game: () => import("./pages/game.js"),
  });
}

muteButton.addEventListener("click", () => {
  muted.set(!muted.get());
  showMuted();
});
showMuted();
start();
