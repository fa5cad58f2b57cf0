import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Passes a browser's connections on to the server, and can fail in the ways of a phone's network. */
export class Network {
  /** How many connections were made while it was silent. */
  hanging = 0;
  #listener = createServer((near) => this.#accept(near));
  #sockets = new Set();
  #state = "up";
  #port;

  static async to(url) {
    const network = new Network();
    network.#port = new URL(url).port;
    await once(network.#listener.listen(0, "127.0.0.1"), "listening");
    network.url = `http://127.0.0.1:${network.#listener.address().port}`;
    return network;
  }

  /** Both ends see their connections drop, and new ones are refused. */
  cut() {
    this.#state = "cut";
    for (const socket of this.#sockets) socket.destroy();
  }

  /** The open connections lose all that is sent, for good, and neither end is told. New ones hang. */
  silence() {
    this.#state = "silent";
    for (const socket of this.#sockets) socket.unpipe().removeAllListeners("close").resume();
  }

  restore() {
    this.#state = "up";
  }

  dispose() {
    this.cut();
    this.#listener.close();
  }

  #accept(near) {
    if (this.#state === "cut") return near.destroy();
    if (this.#state === "silent") {
      this.hanging++;
      return this.#sockets.add(near.on("error", () => {}));
    }
    const far = connect(this.#port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      this.#sockets.add(from);
      from.on("error", () => {}).on("close", () => to.end());
      from.pipe(to);
    }
  }
}
