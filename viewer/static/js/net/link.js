export const NORMAL_CLOSE = 1000;
export const REFUSED = 1008;
/** Any code but 1000 has a seat held. */
export const BACK_SOON = 4000;

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [250, 3000];
/** The server is pinged this often, and has as long to answer. A browser may take many minutes to notice by itself. */
const PING_MS = 5000;

/**
 * @typedef {object} Client
 * @property {() => object} hello
 * @property {(message: any) => void} receive
 * @property {(code: number) => boolean} closed Says whether to connect again.
 */

/** A WebSocket to the arena that says hello, and comes back when it drops or goes silent. */
export class Link {
  #client;
  /** @type {WebSocket | undefined} */
  #socket;
  #retryMs = FIRST_RETRY_MS;
  #retry = 0;
  #pings = 0;
  #heard = false;

  /** @param {Client} client */
  constructor(client) {
    this.#client = client;
  }

  open() {
    const socket = (this.#socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`));
    socket.onopen = () => this.send(this.#client.hello());
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      this.#heard = true;
      if (message.type !== "error") this.#retryMs = FIRST_RETRY_MS;
      this.#client.receive(message);
    };
    socket.onclose = ({ code }) => this.#drop(code);
    this.#heard = true;
    this.#pings = setInterval(() => {
      if (!this.#heard) return this.#drop(BACK_SOON);
      this.#heard = false;
      this.ping();
    }, PING_MS);
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  ping() {
    this.send({ action: "ping" });
  }

  close(code = NORMAL_CLOSE) {
    clearTimeout(this.#retry);
    clearInterval(this.#pings);
    const socket = this.#socket;
    if (!socket) return;
    socket.onmessage = socket.onclose = null;
    if (socket.readyState !== WebSocket.CONNECTING) return socket.close(code);
    // Closing it at once would log an error, but a browser opens no other socket to the server while this one hangs.
    socket.onopen = () => socket.close(code);
    setTimeout(() => socket.close(code), LAST_RETRY_MS);
  }

  /** @param {number} code */
  #drop(code) {
    this.close(BACK_SOON);
    // Set first, so that a client that closes the link while it is told has the last word.
    this.#retry = setTimeout(() => this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LAST_RETRY_MS);
    if (!this.#client.closed(code)) clearTimeout(this.#retry);
  }
}
