import { EventEmitter, once } from "node:events";
import WebSocket from "ws";

/** An agent that does only what its test tells it to. */
export class Agent {
  #socket;
  #inbox = [];
  #events = new EventEmitter();

  /** Resolves once the agent has its seat. */
  static async join(url, hello) {
    const agent = new Agent(url);
    await once(agent.#socket, "open");
    agent.send({ client: "agent", protocol: 1, ...hello });
    await agent.next(({ type }) => type === "setup");
    return agent;
  }

  /** Resolves to the error with which the server refuses this hello. */
  static async refusal(url, hello) {
    const agent = new Agent(url);
    await once(agent.#socket, "open");
    agent.send({ client: "agent", ...hello });
    return agent.next(({ type }) => type === "error");
  }

  constructor(url) {
    this.#socket = new WebSocket(url);
    this.#socket.on("message", (data) => {
      this.#inbox.push(JSON.parse(data));
      this.#events.emit("message");
    });
  }

  send(message) {
    this.#socket.send(JSON.stringify(message));
  }

  /** Reads on to the next message that is wanted. */
  async next(wanted) {
    for (;;) {
      if (!this.#inbox.length) await once(this.#events, "message");
      const message = this.#inbox.shift();
      if (message.type === "setup") this.setup = message;
      if (wanted(message)) return message;
    }
  }

  /** Waits for its turn, then plays `action`, or else the first legal one. */
  async move(action, info) {
    const state = await this.next(({ type, current_turn: turn }) => type === "state" && turn === this.setup.player_id);
    const values = [action ?? state.valid_actions[0]].flat();
    const fields = this.setup.action_fields.map((field, index) => [field, values[index]]);
    this.send({ action: "move", ...Object.fromEntries(fields), turn_id: state.turn_id, info });
  }

  gameOver() {
    return this.next(({ type }) => type === "game_over");
  }

  /** Resigns once the game has got this far, and returns the game's id. */
  async resignAfter(plies) {
    await this.next(({ type, moves }) => type === "state" && moves.split(" ").filter(Boolean).length >= plies);
    this.send({ action: "resign" });
    return (await this.gameOver()).game_id;
  }

  leave(cause) {
    this.#socket.close(1000, cause);
  }
}
