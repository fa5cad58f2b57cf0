import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const BINARY = process.env.ARENA_BIN ?? fileURLToPath(new URL("../../../target/debug/arena", import.meta.url));

/** A real `arena serve`, on free ports and with a store of its own. */
export class Server {
  #folder = mkdtempSync(join(tmpdir(), "arena-viewer-"));
  #db = join(this.#folder, "arena.db");
  #flags;
  #process;

  constructor(flags) {
    this.#flags = { pace: "0", pause: "0", ...flags };
  }

  /** Starts the server; after `stop`, on the ports that it had. */
  async start() {
    const port = (url) => (url ? new URL(url).port : "0");
    const flags = { ...this.#flags, db: this.#db, port: port(this.agentUrl), "viewer-port": port(this.url) };
    const words = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    this.#process = spawn(BINARY, ["serve", ...words]);
    let output = "";
    await new Promise((resolve, reject) => {
      this.#process.on("error", reject);
      this.#process.on("exit", () => reject(new Error(`The server stopped:\n${output}`)));
      this.#process.stderr.on("data", (text) => (output += text));
      this.#process.stdout.on("data", (text) => {
        output += text;
        const [agents, page] = [/ws:\/\/localhost:\d+/, /http:\/\/localhost:\d+/].map((url) => output.match(url)?.[0]);
        if (agents && page) resolve(Object.assign(this, { agentUrl: agents, url: page }));
      });
    });
  }

  async stop() {
    if (this.#process.kill()) await once(this.#process, "exit");
  }

  async dispose() {
    await this.stop();
    rmSync(this.#folder, { recursive: true });
  }

  async get(path) {
    return (await fetch(`${this.url}/api/${path}`)).json();
  }

  /** The room's latest update. */
  async room(code) {
    return (await this.get("rooms")).rooms.find(({ room }) => room === code);
  }

  /** Stores the games of a record file. */
  import(name, text) {
    const file = join(this.#folder, name);
    writeFileSync(file, text);
    const { status, stderr } = spawnSync(BINARY, ["import", file, "--db", this.#db]);
    if (status !== 0) throw new Error(`The import failed:\n${stderr}`);
  }
}
