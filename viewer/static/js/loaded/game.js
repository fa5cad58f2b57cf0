import { capitalised, optionText } from "../ui/format.js";
import { loadedPainter } from "./painter.js";

/** A loaded game that the server offers. @param {Game} about As `/api/server` describes it. @returns {Game} */
export function offeredGame(about) {
  const choices = Object.entries(about.choices ?? {}).map(([option, values]) => ({
    option,
    label: capitalised(option.replaceAll("_", " ")),
    // The server lists `false` first.
    values: typeof values[0] === "boolean" ? values.toReversed() : values,
    text: (/** @type {unknown} */ value) =>
      typeof value === "boolean" ? capitalised(optionText(value)) : optionText(value),
  }));
  return { ...about, loaded: true, painter: { ...loadedPainter(about), choices } };
}

/**
 * A loaded game that is known only from its records, and cannot be played.
 * @param {StoredGame} about @returns {Game}
 */
export const storedGame = ({ name, title, sides, hidden, ranked_by }) => ({
  name,
  title,
  sides,
  hidden,
  ranked_by,
  loaded: true,
  aliases: [],
  action_fields: [],
  options: {},
  levels: [],
  ladder: [],
  algorithms: [],
  formats: ["jsonl", "csv"],
  start: /** @type {Position} */ (/** @type {unknown} */ ({ current_turn: 1, valid_actions: [], arena: {} })),
  painter: loadedPainter({ sides, ranked_by }),
});
