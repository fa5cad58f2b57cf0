// A league's times, sizes and ratings as text.

import { hasEstimate } from "../standings/interval-bar.js";
import { capitalised, scoreText } from "../ui/format.js";

/** @type {Intl.DateTimeFormatOptions} */
const MOMENT = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const moments = new Intl.DateTimeFormat(undefined, MOMENT);
const deadlines = new Intl.DateTimeFormat(undefined, { ...MOMENT, year: "numeric", timeZoneName: "short" });
const relative = new Intl.RelativeTimeFormat("en");
const signed = new Intl.NumberFormat("en", { maximumFractionDigits: 0, signDisplay: "exceptZero", useGrouping: false });

/** @param {string} time */
export const momentText = (time) => moments.format(new Date(time));

/** In the reader's time zone, which it names. @param {string} time */
export const deadlineText = (time) => deadlines.format(new Date(time));

/** "in 3 days". It rounds down, so that it never promises too much time. @param {string} time */
export function timeLeft(time) {
  const minutes = Math.floor((Date.parse(time) - Date.now()) / 60_000);
  if (minutes < 1) return minutes < 0 ? "passed" : "in less than a minute";
  if (minutes < 120) return relative.format(minutes, "minute");
  const hours = Math.floor(minutes / 60);
  return hours < 48 ? relative.format(hours, "hour") : relative.format(Math.floor(hours / 24), "day");
}

/** @param {number} bytes */
export function sizeText(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** One of the server's messages, as a sentence. @param {string} text */
export const sentence = (text) => capitalised(text.trim()).replace(/[^.!?]$/, "$&.");

/** Before its first game, a version's Elo is only a guess. A fixed Elo needs no games. @param {Rating} rating */
export const isRated = (rating) =>
  hasEstimate(rating) && (rating.games > 0 || (rating.elo !== undefined && rating.elo_low === rating.elo_high));

/** @param {number} elo */
export const eloText = (elo) => signed.format(elo).replace("-", "−");

/** @param {Rating} rating */
export function ratingText(rating) {
  if (!isRated(rating)) return { value: "–", interval: rating.games ? "no score yet" : "no games yet" };
  const { mean, mean_low: meanLow, mean_high: meanHigh, elo = 0, elo_low: eloLow, elo_high: eloHigh } = rating;
  const [text, value, low, high] =
    mean === undefined ? [eloText, elo, eloLow, eloHigh] : [scoreText, mean, meanLow, meanHigh];
  return { value: text(value), interval: low == null || high == null ? "" : `${text(low)} to ${text(high)}` };
}

/** @param {Scoring} league */
export const ratingName = (league) => (league.ranked_by === "score" ? "Mean score" : "Elo");

/**
 * In a two-player game with scores, a team plays all of the staff's agents, but none of those plays itself.
 * @param {League} league
 */
export const isStaffComparable = ({ ranked_by: rankedBy, seats }) => rankedBy !== "score" || seats === 1;

/** @param {Upload} upload */
export const isPending = ({ state }) => state !== "accepted" && state !== "rejected";

/** @param {Upload} upload */
export const uploadState = ({ state, place, version }) =>
  ({
    waiting: `Number ${place} in the queue`,
    setup: "Running the setup",
    check: "Running the check",
    accepted: `Accepted as version ${version}`,
    rejected: "Rejected",
  })[state];
