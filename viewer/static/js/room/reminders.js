// The lines above every page that lead back to a game that waits, or tell how a game ended in its player's absence.

import { arena, gameNamed, seatsVisitors } from "../arena.js";
import { fetchGame } from "../net/api.js";
import { Link, REFUSED } from "../net/link.js";
import { FORFEITS } from "../table/outcome.js";
import { fillOnChange, h } from "../ui/dom.js";
import { gameTitle, isolated } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { onKeptChange } from "../ui/preferences.js";
import { forgetMissedGame, missedGames, noteEnding } from "./missed-games.js";
import { planOfThisTab, presenceOf, roomCodeIn, roomPath, savePlan, seatedPlans } from "./plan.js";

/** How long the server holds a seat. */
const HOLD_MS = 3600_000;
const MOST_ROOMS = 8;
const MOST_LINES = 2;

/** @typedef {{text: string, link: {label: string, href: string} | null, dismiss(): void, ended?: boolean}} Reminder */

const element = /** @type {HTMLElement} */ (document.getElementById("reminders"));
/** @type {Map<string, {link: Link, update?: Update}>} The rooms that are watched, by the key of their plan. */
const watched = new Map();
/** @type {Map<string, Result | null | undefined>} By game; null if the server has none, and undefined until it says. */
const results = new Map();

onKeptChange(showReminders);

/** Call when the address has changed. */
export function showReminders() {
  // Such a server has none of this browser's rooms, even at the same address.
  if (!arena.games || !seatsVisitors()) return;
  const roomOnShow = location.pathname.startsWith("/room/") ? roomCodeIn(location.pathname) : null;
  const plans = seatedPlans()
    .filter(({ room, game, savedAt }) => room !== roomOnShow && (game || savedAt > Date.now() - HOLD_MS))
    .slice(0, MOST_ROOMS);
  watchRooms(plans);
  const reminders = [...missedGames().map(endedReminder), ...(roomOnShow ? [] : plans.map(waitingReminder))];
  const shown = reminders.filter((reminder) => reminder !== null).slice(0, MOST_LINES);
  fillOnChange(element, shown, () => shown.map(line));
}

/** @param {Reminder} reminder */
const line = ({ text, link, dismiss, ended }) =>
  h(
    "div",
    { class: ended ? "reminder ended" : "reminder" },
    h("p", {}, text, " ", link && h("a", { href: link.href, onclick: ended && dismiss }, link.label)),
    h("button", { class: "icon-button", "aria-label": "Dismiss", onclick: dismiss }, icon("close")),
  );

/** @param {Plan[]} plans */
function watchRooms(plans) {
  for (const [key, { link }] of watched) {
    if (plans.some((plan) => plan.key === key)) continue;
    link.close();
    watched.delete(key);
  }
  for (const { key, room } of plans.filter(({ key }) => !watched.has(key))) {
    const link = new Link({
      hello: () => ({ client: "frontend", room }),
      receive: (message) => message.type === "update" && hear(key, message),
      closed: (code) => code !== REFUSED,
    });
    watched.set(key, { link });
    link.open();
  }
}

/** Plans are read afresh for each use, since other tabs change them. @param {string} key */
const planWith = (key) => seatedPlans().find((plan) => plan.key === key);

/** @param {string} key @param {Update} update */
function hear(key, update) {
  const [plan, room] = [planWith(key), watched.get(key)];
  if (!plan || !room) return;
  // A tab that is connected to the game notes its end by itself, and knows whether the player saw it.
  const isConnected = room.update && presenceOf(plan, room.update) === "here";
  room.update = update;
  if (!isConnected) noteEnding(plan, update, false);
  if (!update.open) room.link.close();
  showReminders();
}

/** @param {Plan} plan @returns {Reminder | null} */
function waitingReminder(plan) {
  const update = watched.get(plan.key)?.update;
  if (!update || plan.dismissed) return null;
  const presence = presenceOf(plan, update);
  if (presence === "gone" || (presence === "here" && planOfThisTab(plan.room).key !== plan.key)) return null;
  const title = gameTitle(gameNamed(update.game), update.options);
  const own = plan.seats.map((claim) => claim.number);
  const friend = update.players.find((player, index) => player?.kind === "human" && !own.includes(index + 1));
  const turn = own.includes(update.current_turn) ? ", and it is your turn" : "";
  const text =
    update.status === "playing"
      ? `Your game of ${title} is not over${turn}.`
      : friend?.ready && `${isolated(friend.name)} is waiting to play ${title} with you.`;
  const dismiss = () => savePlan({ ...(planWith(plan.key) ?? plan), dismissed: true });
  return text ? { text, link: { label: "Return to the room", href: roomPath(plan.room) }, dismiss } : null;
}

/** @param {OwnGame} game @returns {Reminder | null} */
function endedReminder(game) {
  const result = game.result ?? storedResult(game.id);
  if (result === undefined) return null;
  const link = result && { label: "See the game", href: `/game/${game.id}` };
  return { text: ending(game, result), link, dismiss: () => forgetMissedGame(game.id), ended: true };
}

/** @param {string} id */
function storedResult(id) {
  if (!results.has(id)) {
    results.set(id, undefined);
    fetchGame(id)
      .catch(() => null)
      .then((replay) => results.set(id, replay))
      .then(showReminders);
  }
  return results.get(id);
}

/** @param {OwnGame} game @param {Result | null} result */
function ending({ title, seats }, result) {
  if (!result) return `Your game of ${title} was interrupted, and the server did not save it.`;
  const { winner, reason, detail } = result;
  if (reason === "aborted") return `Your game of ${title} was aborted: ${detail}.`;
  if (!winner || seats.length > 1) return `Your game of ${title} ended while you were away.`;
  if (seats.includes(winner)) return `You won your game of ${title} while you were away.`;
  const cause = reason === "disconnect" ? "did not come back in time" : FORFEITS[reason];
  return `You lost your game of ${title}${cause ? `: you ${cause}` : " while you were away"}.`;
}
