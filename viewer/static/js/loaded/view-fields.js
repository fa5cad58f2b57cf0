/** The fields that stand beside a view's own. The server keeps the same list, which never grows. */
const PROTOCOL_FIELDS = new Set(
  `type game options first_player turn_id moves time_left_ms clock_ms increment_ms current_turn valid_actions last_move
  skipped can_pass arena message winner reason scores game_id room open unlisted status opening_plies players
  thinking_ms last_time_ms last_info result chat turned_away disc_counts match_scores p1_connected p2_connected
  game_over`.split(/\s+/),
);
const MOST_FIELDS = 100;
const LONGEST_TEXT = 5000;

/** The names and texts of the view's fields that the page shows nowhere else. @param {Position} position */
export function viewFields(position) {
  const isShown = (/** @type {string} */ name) => name === "score" || (name === "board" && position.arena?.board_style);
  return Object.entries(position)
    .filter(([name]) => !PROTOCOL_FIELDS.has(name) && !isShown(name))
    .slice(0, MOST_FIELDS)
    .map(([name, value]) => [name.replaceAll("_", " "), asText(value).slice(0, LONGEST_TEXT)]);
}

/** A list of lists gets a line for each. @param {unknown} value @returns {string} */
function asText(value) {
  const plain = (/** @type {unknown} */ item) => (typeof item === "string" ? item : JSON.stringify(item));
  if (!Array.isArray(value)) return plain(value);
  if (!value.length) return "none";
  return value.every(Array.isArray)
    ? value.map((row) => row.map(plain).join(" ")).join("\n")
    : value.map(plain).join(", ");
}
