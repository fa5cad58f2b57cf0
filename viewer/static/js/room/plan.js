// What this browser does in each room. The plans are in localStorage, so that any tab can carry one on, and each tab
// notes in sessionStorage which of them are its own.

import { navigate } from "../router.js";
import { kept, keptUnder } from "../ui/preferences.js";

/** Without the letters and digits that are mistaken for each other. */
const ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789";
const PLAN_LIFE_MS = 30 * 24 * 3600_000;

export const roomPath = (/** @type {string} */ code) => `/room/${encodeURIComponent(code)}`;

/** The code in a link to a room, or else the text itself. @param {string} text */
export function roomCodeIn(text) {
  const linked = text.match(/\/room\/([^/?#\s]+)/)?.[1];
  return (linked ? (new URLSearchParams(`code=${linked}`).get("code") ?? "") : text).trim().toLowerCase();
}

export const newCode = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => ALPHABET[number % ALPHABET.length]).join("");

const stored = (/** @type {string} */ key) => kept("localStorage", `plan:${key}`, /** @type {Plan | null} */ (null));
const tabsKey = (/** @type {string} */ code) => kept("sessionStorage", `plan-in:${code.toLowerCase()}`, "");

/** @param {string} code @returns {Plan} */
export const planToWatch = (code) => ({ key: "", room: code.toLowerCase(), seats: [], savedAt: 0 });

/** What this tab does in a room: by default, only watch. @param {string} code */
export const planOfThisTab = (code) => stored(tabsKey(code).get()).get() ?? planToWatch(code);

/** The plans of all tabs that have seats, the last saved first. */
export const seatedPlans = () =>
  /** @type {Plan[]} */ (keptUnder("plan:")).filter((plan) => plan.seats.length).sort((a, b) => b.savedAt - a.savedAt);

/** @param {Plan} plan */
export const savePlan = (plan) => stored(plan.key).set(Object.assign(plan, { savedAt: Date.now() }));

/** @param {Plan} plan */
export const forgetPlan = (plan) => stored(plan.key).remove();

/** Makes a plan this tab's. @param {Plan} plan */
export const claimPlan = ({ room, key }) => tabsKey(room).set(key);

/** @param {string} code @param {Intent} intent */
export function enterRoom(code, intent) {
  for (const old of keptUnder("plan:")) if (old.savedAt < Date.now() - PLAN_LIFE_MS) forgetPlan(old);
  const plan = { ...intent, key: newCode(), room: code, savedAt: 0 };
  savePlan(plan);
  claimPlan(plan);
  navigate(roomPath(code));
}

/**
 * Whether the people of a plan are in their room (`here`), have a seat held in it (`away`), or neither (`gone`).
 * @param {Plan} plan @param {Update} update
 */
export function presenceOf({ seats: [{ number = 0, name }] }, { players }) {
  const player = players[number - 1];
  return (player?.kind === "human" && player.name === name && player.presence) || "gone";
}
