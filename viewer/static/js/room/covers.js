// The cards that lie over a board while its seats are not both taken.

import { arena, isSolo } from "../arena.js";
import { copyable, form, nameField, tabs } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isolated } from "../ui/format.js";
import { roomPath } from "./plan.js";
import { takeSeat } from "./play.js";
import { tableOf } from "./room.js";

/** @typedef {import("../ui/dom.js").Child} Child */

const DEFAULT_AGENT_URL = "ws://localhost:8765";

const code = (/** @type {string} */ text) => h("code", {}, text);
const hint = (/** @type {Child[]} */ ...words) => h("p", { class: "hint" }, ...words);

/** @param {string} title @param {Child[]} content */
const card = (title, ...content) => h("section", { class: "card" }, h("h2", {}, title), ...content);

/** The ways for a program to join. @param {string} [room] @returns {[string, HTMLElement][]} */
function agentPanels(room) {
  const url = `ws://${location.hostname}:${arena.agent_port}`;
  const flags = `${url === DEFAULT_AGENT_URL ? "" : ` --url ${url}`}${room ? ` --room ${room}` : ""}`;
  /** @type {[string, string, Child[]][]} */
  const ways = [
    [
      "Python",
      `python my_agent.py${flags}`,
      ["Subclass ", code("board_arena.BaseAgent"), ". To install that library, see docs/python.md."],
    ],
    [
      "Rust",
      `random-agent${flags}`,
      ["In a clone, write ", code("cargo run --release --bin random-agent --"), " for its name."],
    ],
    [
      "Other",
      room ? `${url}/?room=${room}` : url,
      ["Open this WebSocket and send ", code('{"client":"agent"}'), ". See docs/protocol.md."],
    ],
  ];
  return ways.map(([title, command, help]) => [
    title,
    h("div", { class: "way" }, copyable(command, `the ${title} command`), hint(...help)),
  ]);
}

/** @param {[string, HTMLElement][]} panels */
const tabbed = (panels) => [tabs(panels).bar, h("div", { class: "stack" }, ...panels.map(([, panel]) => panel))];

/** @param {Game} game */
export const noGameCard = (game) =>
  card(
    "No game is being played",
    h(
      "p",
      {},
      isSolo(game)
        ? "Connect an agent, and its game will appear here."
        : "Connect two agents, and their game will appear here.",
    ),
    ...tabbed(agentPanels()),
  );

/** @param {string} room */
function friendCard(room) {
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  const address = local ? arena.share_url : location.origin;
  return card(
    "Invite a friend",
    h("p", {}, "Send the link, or tell them the code."),
    h("p", { class: "room-code" }, room),
    copyable(new URL(roomPath(room), address ?? location.origin).href, "the link"),
    !address &&
      hint(
        "Only this machine can reach the server. To play a friend on another machine, start it with ",
        code("--host 0.0.0.0"),
        ".",
      ),
  );
}

/** @param {Update} update @param {Player} host */
function joinCard(update, host) {
  const join = form(
    "way join",
    () => takeSeat(update),
    nameField(),
    h("button", { class: "button primary" }, "Join the game"),
  );
  const ways = host.kind === "human" ? [join] : tabbed([["Play yourself", join], ...agentPanels(update.room)]);
  return card(`${isolated(host.name)} is waiting for an opponent`, ...ways);
}

/**
 * @param {import("./room.js").Room} room
 * @param {Update} update @returns {import("../table/table.js").TableView["cover"]}
 */
export function coverFor({ code: room, plan, seats, opponent, ready }, update) {
  if (arena.event) return undefined;
  const deserted = update.status === "over" && ready && opponent?.presence === "gone";
  if (!deserted && (update.status !== "waiting" || update.players.every(Boolean))) return undefined;
  const invite = plan.invite ?? (deserted && (opponent.kind === "human" ? "friend" : "agent"));
  const host = update.players.find(Boolean);
  const agentCard = (/** @type {string} */ title, /** @type {string} */ text) => ({
    key: title,
    build: () => card(title, h("p", {}, text), ...tabbed(agentPanels(room))),
  });
  if (seats.length && invite === "friend") return { key: "friend", build: () => friendCard(room) };
  if (plan.key && invite === "agent") {
    return agentCard("Connect your agent", "The game starts when it joins this room.");
  }
  if (seats.length || plan.watch) return undefined;
  if (host) return { key: [host.name, host.kind, tableOf(update)], build: () => joinCard(update, host) };
  return agentCard(
    "This room is not open",
    "Check the code. If it is right, the game will appear when the players join.",
  );
}
