export const NORMAL_CLOSE = 1000;
export const REFUSED = 1008;

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [250, 3000];

/**
 * @typedef {object} Client
 * @property {() => object} hello
 * @property {(message: any) => void} receive
 * @property {(code: number) => boolean} closed Says whether to connect again.
 */

/** A WebSocket to the arena that says hello, and comes back when it drops. */
export class Link {
  #client;
  /** @type {WebSocket | undefined} */
  #socket;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  open() {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`));
    socket.onopen = () => this.send(this.#client.hello());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type !== "error") this.#retryMs = FIRST_RETRY_MS;
      this.#client.receive(message);
    };
    socket.onclose = ({ code }) => {
      if (!this.#client.closed(code)) return;
      this.#retry = setTimeout(() => this.open(), this.#retryMs);
      this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    };
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  close(code = NORMAL_CLOSE) {
    clearTimeout(this.#retry);
    const socket = this.#socket;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    // Closing a socket that is still connecting would log an error.
    socket.onopen = () => socket.close(code);
    if (socket.readyState === WebSocket.OPEN) socket.close(code);
  }
}
