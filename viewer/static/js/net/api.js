// The JSON API of docs/api.md.

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** A path with the parameters that have a value. @param {string} path @param {Query} query */
export function withQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given.map(([key, value]) => [key, `${value}`]))}` : path;
}

/** A server that is busy says when to ask again. */
const TRIES_WHILE_BUSY = 60;
/** What a live table asks for is quick, so no answer in this time means that the connection has gone silent. */
const LIVE = { timeoutMs: 15_000 };

/**
 * Sends a request, and sends it again while the server is busy.
 * @param {string} url @param {RequestInit} request @param {() => void} [onwait]
 */
export async function fetchPatiently(url, request, onwait) {
  for (let tries = 1; ; tries++) {
    const response = await fetch(url, request).catch(() => {
      throw new Error("the server cannot be reached");
    });
    const waitSeconds = response.status === 503 && Number(response.headers.get("Retry-After"));
    if (!waitSeconds || tries === TRIES_WHILE_BUSY) return response;
    onwait?.();
    await new Promise((wake) => setTimeout(wake, 1000 * waitSeconds));
  }
}

/** @param {string} path @param {Query} [query] @param {{timeoutMs?: number}} [patience] @returns {Promise<any>} */
async function get(path, query = {}, { timeoutMs } = {}) {
  const signal = timeoutMs ? AbortSignal.timeout(timeoutMs) : null;
  const response = await fetchPatiently(withQuery(`/api/${path}`, query), { signal });
  const body = await response.json().catch(() => null);
  if (!response.ok || !body) throw new Error(body?.error ?? `the server answered ${response.status}`);
  return body;
}

/** @returns {Promise<Arena>} */
export const fetchServer = () => get("server");

/** @param {Query} query @returns {Promise<{rooms: Update[], total: number, next: number | null}>} */
export const fetchRooms = (query) => get("rooms", query, LIVE);

/** @param {string} code @param {number} from @returns {Promise<Replay>} */
export const fetchRoomGame = (code, from) => get(`rooms/${encodeURIComponent(code)}/game`, { from }, LIVE);

/** @param {Query} query @returns {Promise<GamePage>} */
export const fetchGames = (query) => get("games", query);

/** @param {Query} query @returns {Promise<{players: string[]}>} */
export const fetchPlayers = (query) => get("players", query);

/** @param {string} id @returns {Promise<Replay>} */
export const fetchGame = (id) => get(`games/${encodeURIComponent(id)}`);

/** @param {string} id @returns {Promise<Review>} */
export const fetchAnalysis = (id) => get(`games/${encodeURIComponent(id)}/analysis`);

/** @param {string} id @param {string} format */
export const recordUrl = (id, format) => withQuery(`/api/games/${encodeURIComponent(id)}/record`, { format });

/** @param {Pick<Update, "game" | "options" | "moves">} soFar @param {string} [move] @returns {Promise<Preview>} */
export const fetchPreview = ({ game, options, moves }, move) =>
  get("preview", { game, options: JSON.stringify(options), exact_options: "true", moves, move }, LIVE);

/** @param {Query} query @returns {Promise<{events: EventHeading[], next: number | null, previous: number | null}>} */
export const fetchEvents = (query) => get("events", query);

/** @param {string} id @returns {Promise<ArenaEvent>} */
export const fetchEvent = (id) => get(`events/${encodeURIComponent(id)}`);

/** @param {Query} query @returns {Promise<Leaderboard>} */
export const fetchLeaderboard = (query) => get("leaderboard", query);

/**
 * Hands over answer after answer while the page is visible; null while the server gives none.
 * @template Answer
 * @param {() => Promise<Answer>} ask @param {AbortSignal} signal @param {(answer: Answer | null) => void} show
 */
export async function poll(ask, signal, show, pauseMs = 1000) {
  while (!signal.aborted) {
    const answer = await ask().catch(() => null);
    if (!signal.aborted) show(answer);
    await new Promise((wake) => setTimeout(wake, pauseMs));
    if (document.hidden) {
      await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true, signal }));
    }
  }
}
