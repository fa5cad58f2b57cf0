import { loadArena } from "./arena.js";
import { gamePage } from "./pages/game.js";
import { gamesPage } from "./pages/games.js";
import { homePage } from "./pages/home.js";
import { playPage } from "./pages/play.js";
import { roomPage } from "./pages/room.js";
import { roomsPage } from "./pages/rooms.js";
import { showFailure, startRouter } from "./router.js";
import { fill, icon } from "./ui/dom.js";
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
  startRouter({ "": homePage, play: playPage, rooms: roomsPage, room: roomPage, games: gamesPage, game: gamePage });
}

muteButton.addEventListener("click", () => {
  muted.set(!muted.get());
  showMuted();
});
showMuted();
start();
