// From what a person has typed to a page of games. The API takes exact names, and people type them in any letter case.

import { fetchGames, fetchPlayers } from "../net/api.js";

const PAGE_SIZE = 25;
const MOST_NAMES = 8;
/** Of one name. Each pair of a player's and an opponent's may take a request. */
const MOST_SPELLINGS = 4;

/** @typedef {{field: string, name: string}} Suggestion A stored name that may be the one meant. */

/** @param {URLSearchParams} query @returns {Promise<GamePage & {suggestions: Suggestion[]}>} */
export async function search(query) {
  const fields = ["player", "opponent"].filter((field) => query.get(field));
  const [players, opponents] = await Promise.all(fields.map((field) => lookUp(query.get(field) ?? "")));
  const counts = query.get("counts") ?? (query.has("event") ? "true" : "all");
  const filters = { ...Object.fromEntries(query), counts: counts === "all" ? null : counts, limit: PAGE_SIZE };

  /** @param {(string | undefined)[]} names */
  async function tryNames(...names) {
    const page = await fetchGames({ ...filters, player: names[0], opponent: names[1] });
    const suggestions = fields.flatMap((field, index) => {
      const { spellings, longer } = [players, opponents][index];
      const others = [...spellings, ...(page.games.length ? [] : longer)].filter((name) => name !== names[index]);
      return others.map((name) => ({ field, name }));
    });
    return { ...page, suggestions };
  }

  const [first, ...others] = (players?.spellings ?? [undefined]).flatMap((player) =>
    (opponents?.spellings ?? [undefined]).map((opponent) => [player, opponent]),
  );
  let found = await tryNames(...first);
  for (const names of others) if (!found.games.length) found = await tryNames(...names);
  return found;
}

/** A name's stored spellings, the typed one first, and the names that begin with it. @param {string} typed */
async function lookUp(typed) {
  const { players } = await fetchPlayers({ prefix: typed, limit: MOST_NAMES });
  const isSame = (/** @type {string} */ name) => name.toUpperCase() === typed.toUpperCase();
  const same = players.filter(isSame).sort((a, b) => Number(b === typed) - Number(a === typed));
  return {
    spellings: same.length ? same.slice(0, MOST_SPELLINGS) : [typed],
    longer: players.filter((name) => !isSame(name)),
  };
}
