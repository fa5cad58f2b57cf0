// An agent for any game. The arena writes one JSON message on each line of its input, and reads its moves from its
// output. So print everything else with console.error.

import { createInterface } from "node:readline";
import { parseArgs } from "node:util";

const { values: flags } = parseArgs({ options: { centre: { type: "string", default: "1" } } });

/**
 * Says how good an action looks. This is the first thing to improve.
 *
 * `state.board[y][x]` is 0 for an empty cell, and `state.current_turn` for your pieces.
 * @param {any} state
 * @param {number | number[] | string} action A column, [x, y], or a name such as "a2-a3".
 */
function value(state, action) {
  if (!state.board || typeof action === "string") return Math.random();
  const [middleX, middleY] = [(state.board[0].length - 1) / 2, (state.board.length - 1) / 2];
  const [x, y = middleY] = [action].flat();
  return Math.random() - Number(flags.centre) * (Math.abs(x - middleX) + Math.abs(y - middleY));
}

/**
 * Returns the message that plays the best action.
 * @param {any} state
 */
function answer(state) {
  // A game that is not native has `arena`, and takes an action's name.
  /** @type {(number | number[] | string)[]} */
  const actions = state.arena?.actions ?? state.valid_actions;
  const values = actions.map((action) => value(state, action));
  const best = Math.max(...values);
  const action = actions[values.indexOf(best)];
  const fields = Array.isArray(action) ? { x: action[0], y: action[1] } : { [state.arena ? "move" : "column"]: action };
  return { action: "move", ...fields, turn_id: state.turn_id, info: { eval: best } };
}

let me;
for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.type === "setup") me = message.player_id;
  if (message.type === "state" && message.current_turn === me) console.log(JSON.stringify(answer(message)));
}
