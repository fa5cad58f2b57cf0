const significant = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const hundredths = new Intl.NumberFormat("en", { maximumFractionDigits: 2, signDisplay: "negative" });
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });

/** Any number in a few characters: 0.25, 12.5, 48.2K. @param {number} value */
export function compact(value) {
  const size = Math.abs(value);
  const text = size >= 1e15 ? value.toExponential(0) : (size < 1 ? hundredths : significant).format(value);
  return text.replace("-", "−");
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 60_000 ? `${(ms / 1000).toFixed(1)} s` : clock(ms);
}

/** A clock's face, with tenths in the last ten seconds. @param {number} ms */
export function clock(ms) {
  const left = Math.max(0, ms);
  const seconds = Math.floor(left / 1000);
  const face = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  return seconds < 10 ? `${face}.${Math.floor(left / 100) % 10}` : face;
}

/** A `date` is the same day in every time zone. @param {{started_at: string | null, date?: string}} game */
export function whenPlayed({ started_at: time, date }) {
  if (date) return days.format(new Date(date));
  return time ? dates.format(new Date(time)) : "";
}

/** @param {number} count @param {string} noun */
export const plural = (count, noun) => (count === 1 ? noun : `${noun}s`);

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${plural(count, noun)}`;

export const capitalised = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A user's text within a sentence, which it must not reorder if it runs right to left. @param {string} text */
export const isolated = (text) => (/^[ -~]*$/.test(text) ? text : `\u2068${text}\u2069`);

export const splitMoves = (/** @type {string} */ moves) => moves.split(" ").filter(Boolean);

/** A room's moves so far. Each is "" while they are secret. @param {Update} update @returns {string[]} */
export const movesOf = ({ moves, arena }) =>
  moves === undefined ? Array(arena?.plies ?? 0).fill("") : splitMoves(moves);

/** A game's score, in full. @param {number} score */
export const scoreText = (score) => hundredths.format(score).replace("-", "−");

/**
 * A game's title, with the options that a person can choose: "Go 13×13". A loaded game may have many, so it gets
 * only those that are not the usual ones: "Hex, size 7".
 * @param {Game} game @param {Options} options
 */
export function gameTitle({ title, painter, loaded, options: usual }, options) {
  const chosen = painter.choices.filter(({ option }) => option in options);
  if (!loaded) return [title, ...chosen.map(({ option, text }) => text(options[option]))].join(" ");
  const unusual = chosen.filter(({ option }) => options[option] !== usual[option]);
  return [title, ...unusual.map(({ option }) => `${option} ${optionText(options[option])}`)].join(", ");
}

/** The same with all other options: "Go 13×13, komi 6.5". @param {Game} game @param {Options | null} options */
export function gameWithOptions(game, options) {
  const others = Object.entries(options ?? {})
    .filter(([, value]) => value !== null)
    .filter(([name]) => game.loaded || !game.painter.choices.some(({ option }) => option === name))
    .map(([name, value]) => `${name} ${optionText(value)}`);
  return [game.loaded ? game.title : gameTitle(game, options ?? {}), ...others].join(", ");
}

/** @param {unknown} value @returns {string} */
export function optionText(value) {
  if (Array.isArray(value)) return value.map(optionText).join(" ");
  if (typeof value === "boolean") return value ? "on" : "off";
  return typeof value === "string" ? value : JSON.stringify(value);
}
