/** The fields that stand beside a view's own. The server keeps the same list, which never grows. */
export const PROTOCOL_FIELDS = new Set(
  `type game options first_player turn_id moves time_left_ms clock_ms increment_ms current_turn valid_actions last_move
  skipped can_pass arena message winner reason scores game_id room open unlisted status opening_plies players
  thinking_ms last_time_ms last_info result chat turned_away disc_counts match_scores p1_connected p2_connected
  game_over`.split(/\s+/),
);
const MOST_FIELDS = 100;
const LONGEST_TEXT = 20_000;

/** A hidden game may show its board to some viewers only. @param {Position} position */
export const hasBoard = ({ arena, board }) => Boolean(arena?.board_style && board);

/**
 * The names and texts of the view's fields that the page shows nowhere else. One that starts with `_` is for programs.
 * @param {Position} position
 */
export function viewFields(position) {
  const isShown = (/** @type {string} */ name) => name === "score" || (name === "board" && hasBoard(position));
  return Object.entries(position)
    .filter(([name]) => !PROTOCOL_FIELDS.has(name) && !isShown(name) && !name.startsWith("_"))
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => [name.replaceAll("_", " "), shortened(asText(value))]);
}

const shortened = (/** @type {string} */ text) =>
  text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;

/** A list of lists, or of texts with several lines, gets a line for each. @param {unknown} value @returns {string} */
function asText(value) {
  const plain = (/** @type {unknown} */ item) =>
    typeof item === "string" ? item.replace(/\r?\n$/, "") : JSON.stringify(item);
  if (value === null) return "none";
  if (!Array.isArray(value)) return plain(value);
  if (!value.length) return "none";
  if (value.every(Array.isArray)) return value.map((row) => row.map(plain).join(" ")).join("\n");
  const items = value.map(plain);
  return items.join(items.some((item) => item.includes("\n")) ? "\n" : ", ");
}
