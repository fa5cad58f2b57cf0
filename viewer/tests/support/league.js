// A real league, and agents to upload to it.

import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { audit, SCREENS } from "./audit.js";
import { test as base, expect } from "./fixtures.js";
import { Server } from "./server.js";

export { expect };

/** A sandbox that root starts runs as another user, who may be unable to read the tests' own Python. */
const PYTHON = "/usr/bin/python3";
const hasSandbox = spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status === 0;

/** The files of an agent that plays the first legal move. It runs `beforeMove` each time. */
export const agentFiles = (beforeMove = "pass", setup = null) => ({
  "arena.toml": `command = "stdio:${PYTHON} -SB agent.py"\n${setup ? `setup = ${JSON.stringify(setup)}\n` : ""}`,
  "agent.py": `import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        seat = message["player_id"]
    elif message["type"] == "state" and message["current_turn"] == seat:
        ${beforeMove}
        x, y = message["valid_actions"][0]
        print(json.dumps({"action": "move", "x": x, "y": y}), flush=True)
`,
});

export const printing = (text) => `print(${JSON.stringify(text)}, file=sys.stderr, flush=True)`;

class League {
  #server;
  #file;
  #folders = 0;
  /** A folder that sandboxes can read, so that a test can tell a setup when to end. */
  #gate = mkdtempSync(join(tmpdir(), "arena-gate-"));
  /** By the team's name, and `staff`. */
  links = {};

  constructor(server) {
    this.#server = server;
    chmodSync(this.#gate, 0o755);
  }

  /** `settings` are lines for `[league]`. */
  async start(teams, { settings = [], game = "tic-tac-toe", flags = [] } = {}) {
    const file = this.#server.write(
      "class.toml",
      `title = "Spring league"
game = "${game}"
format = "panel"
games = 2
roster = "teams.csv"
[defaults]
move_time = "20s"
sandbox = true
cpus = 1
ponder = false
memory = "1GiB"
total_memory = "1GiB"
processes = 32
disk = "16MiB"
expose = ["${this.#gate}"]
[league]
max_games = 4
${settings.join("\n")}
[[agents]]
name = "staff-random"
builtin = "random"
panel = true
`,
    );
    this.#server.write("teams.csv", ["name", ...teams, ""].join("\n"));
    this.#file = file;
    await this.resume(...flags);
    const rows = this.#server.run("league", file, "--links").trim().split(/\r?\n/).slice(1);
    const paths = rows.map((row) => row.match(/\/(team|staff)#[^"]+/)[0]);
    [...teams, "staff"].forEach((name, index) => (this.links[name] = paths[index]));
  }

  /** Starts the server again after `stop`. */
  resume(...flags) {
    return this.#server.league(this.#file, ...flags);
  }

  secret(name) {
    return this.links[name].split("#")[1];
  }

  /** A setup that runs `script`, and then waits for `openGate`. */
  gatedSetup(script) {
    return ["sh", "-c", `${script}; until [ -e ${this.#gate}/open ]; do sleep 0.05; done`];
  }

  openGate() {
    writeFileSync(join(this.#gate, "open"), "");
  }

  /** Writes files, by their paths, into a new folder. */
  folder(files) {
    const name = `agent-${++this.#folders}`;
    for (const [path, text] of Object.entries(files)) this.#server.write(join(name, path), text);
    return join(dirname(this.#file), name);
  }

  zip(files) {
    const folder = this.folder(files);
    execFileSync(PYTHON, ["-m", "zipfile", "-c", `${folder}.zip`, folder]);
    return `${folder}.zip`;
  }

  async request(name, path, body) {
    const headers = { Authorization: `Bearer ${this.secret(name)}` };
    return (
      await fetch(`${this.#server.url}/api/league/${path}`, { method: body ? "POST" : "GET", headers, body })
    ).json();
  }

  /** Uploads without a browser. */
  upload(name, files) {
    return this.request(name, "uploads", execFileSync("tar", ["-c", "-C", this.folder(files), ...Object.keys(files)]));
  }

  dispose() {
    rmSync(this.#gate, { recursive: true });
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    base.skip(!hasSandbox, "bubblewrap is not installed, or cannot make a sandbox here");
    base.skip(!existsSync(PYTHON), "the agents need the system's Python");
    const server = new Server({});
    await use(server);
    await server.dispose();
  },

  league: async ({ server }, use) => {
    const league = new League(server);
    await use(league);
    league.dispose();
  },
});

/** Drops files or folders from the disk on the page, as a person would. */
export async function drop(page, ...files) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }
}

/** Presses one of the drop zone's buttons with the keyboard, and answers its picker. */
export async function pick(page, name, paths) {
  const button = page.getByRole("button", { name });
  await expect(button).toBeEnabled();
  const [picker] = await Promise.all([page.waitForEvent("filechooser"), button.press("Enter")]);
  await picker.setFiles(paths);
}

/** Audits the page that is open on each screen in turn, which is quicker than a visit for each. */
export async function auditScreens(page, landmark) {
  for (const { viewport, colorScheme } of SCREENS.toReversed()) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    await audit(page, landmark);
  }
}
