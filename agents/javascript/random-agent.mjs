// Plays random moves in any game, with no library. With Node 20, put --experimental-websocket before the file name.
//   node random-agent.mjs "ws://localhost:8765/?opponent=easy&games=2"

/** @typedef {number | number[] | string} Action A column, [x, y], or a name in a game that is not native. */
/** @typedef {{ board?: number[][], valid_actions: Action[], arena?: { actions?: string[] } }} State */

/** @param {State} state */
function deliberate({ valid_actions, arena }) {
  // Where a game writes its actions in its own way, as Battleship does, `arena.actions` has their names.
  const actions = arena?.actions ?? valid_actions;
  return actions[Math.floor(Math.random() * actions.length)];
}

const socket = new WebSocket(process.argv[2] ?? process.env.SERVER_URI ?? "ws://localhost:8765");
/** @type {(message: object) => void} */
const send = (message) => socket.send(JSON.stringify(message));
/** @type {{ player_id: number, action_fields: string[] }} */
let setup;

socket.addEventListener("open", () => send({ client: "agent" }));
socket.addEventListener("message", ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === "setup") setup = message;
  if (message.type === "game_over" || message.type === "error") console.log(message.message);
  if (message.type === "state" && message.current_turn === setup.player_id) {
    const values = [deliberate(message)].flat();
    const fields = Object.fromEntries(setup.action_fields.map((field, index) => [field, values[index]]));
    send({ action: "move", ...fields, turn_id: message.turn_id });
  }
});
socket.addEventListener("error", () => console.error("No connection to the arena. Start one with `arena serve`."));
// Exit with status 0 only if the arena closes the connection normally.
process.exitCode = 1;
socket.addEventListener("close", ({ code }) => (process.exitCode = code === 1000 || code === 1001 ? 0 : 1));
