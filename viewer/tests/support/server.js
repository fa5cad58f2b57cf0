import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import WebSocket from "ws";

const inProject = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const BINARY = process.env.ARENA_BIN ?? inProject("target/debug/arena");
/** The rules of a loaded game import the Python package. */
const env = { ...process.env, PYTHONPATH: inProject("agents/python"), PYTHONDONTWRITEBYTECODE: "1" };

/** A real `arena serve`, on free ports and with a database of its own. */
export class Server {
  #folder = mkdtempSync(join(tmpdir(), "arena-viewer-"));
  #db = join(this.#folder, "arena.db");
  #flags;
  #process;
  #output;
  #ended;

  constructor(flags) {
    this.#flags = { pace: "0", pause: "0", ...flags };
  }

  /** Starts the server; after `stop`, on the ports that it had. */
  async start() {
    const port = (url) => (url ? new URL(url).port : "0");
    const flags = { ...this.#flags, db: this.#db, port: port(this.agentUrl), "viewer-port": port(this.url) };
    const given = Object.entries(flags).filter(([, value]) => value !== undefined);
    this.#spawn("serve", ...given.map(([flag, value]) => (value === true ? `--${flag}` : `--${flag}=${value}`)));
    if (!flags["read-only"]) this.agentUrl = await this.printed(/ws:\/\/\S+:\d+/);
    this.url = await this.printed(/http:\/\/\S+:\d+/);
  }

  /** Starts again on the same database and ports, with other flags. */
  async restart(flags) {
    await this.stop();
    this.#flags = { pace: "0", pause: "0", ...flags };
    await this.start();
  }

  /** Gives way to `arena match` or `arena tournament` with `--watch`, on the same database. */
  async watch(...words) {
    await this.stop();
    this.#spawn(...words, "--watch", "--viewer-port=0", "--db", this.#db);
    this.url = await this.printed(/http:\/\/localhost:\d+/);
    this.agentUrl = undefined;
  }

  /** Starts `arena league` on the same database; after `stop`, on the port that it had. */
  async league(...words) {
    this.#spawn("league", ...words, `--port=${this.url ? new URL(this.url).port : 0}`, "--db", this.#db);
    this.url = await this.printed(/http:\/\/localhost:\d+/);
  }

  /** Waits until the process has printed a whole line that matches, and returns the match. */
  async printed(pattern) {
    for (let open = true; ;) {
      const match = this.#output.slice(0, this.#output.lastIndexOf("\n") + 1).match(pattern);
      if (match) return match[0];
      if (!open) throw new Error(`The server stopped:\n${this.#output}`);
      await Promise.race([once(this.#process, "output"), this.#ended.then(() => (open = false))]);
    }
  }

  #spawn(...words) {
    this.#process = spawn(BINARY, words, { env });
    this.#output = "";
    this.#ended = once(this.#process, "close");
    for (const stream of [this.#process.stdout, this.#process.stderr]) {
      stream.on("data", (text) => {
        this.#output += text;
        this.#process.emit("output");
      });
    }
  }

  async stop(signal) {
    this.#process?.kill(signal);
    await this.#ended;
  }

  /** Waits for the process to end by itself, and returns its exit status and all that it printed. */
  async exited() {
    const [status] = await this.#ended;
    return { status, output: this.#output };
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
    const socket = new WebSocket(`${this.url.replace("http", "ws")}/ws`);
    await once(socket, "open");
    socket.send(JSON.stringify({ client: "frontend", room: code }));
    const [update] = await once(socket, "message");
    socket.close();
    return JSON.parse(update);
  }

  /** Writes a file beside the database, and returns its path. */
  write(name, text) {
    const file = join(this.#folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
    return file;
  }

  /** Runs another command on the same database, to its end. */
  run(...words) {
    const { status, stdout, stderr } = spawnSync(BINARY, [...words, "--db", this.#db], { encoding: "utf8", env });
    if (status !== 0) throw new Error(`arena ${words[0]} failed:\n${stderr}`);
    return stdout;
  }

  /** Stores the games of a record file. */
  import(name, text) {
    this.run("import", this.write(name, text));
  }
}
