import { navigate } from "../router.js";
import { kept } from "../ui/preferences.js";

/** Without the letters and digits that are mistaken for each other. */
const ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789";

export const roomPath = (/** @type {string} */ code) => `/room/${encodeURIComponent(code)}`;

export const newRoomCode = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(6)), (number) => ALPHABET[number % ALPHABET.length]).join("");

/** What this tab does in a room: by default, only watch. @param {string} code */
export const planFor = (code) =>
  kept("sessionStorage", `room:${code.toLowerCase()}`, /** @type {Plan} */ ({ seats: [] }));

/** @param {string} code @param {Plan} plan */
export function enterRoom(code, plan) {
  planFor(code).set(plan);
  navigate(roomPath(code));
}
