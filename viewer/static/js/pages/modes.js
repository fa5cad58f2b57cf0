// The ways to start a game: what each asks, and the plan that it makes of the answers.

import { isSolo } from "../arena.js";
import { field, nameField, radios, select } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { capitalised } from "../ui/format.js";

/**
 * @typedef {object} Mode
 * @property {string} name
 * @property {string} title
 * @property {string} blurb
 * @property {string} icon
 * @property {string} submit
 * @property {boolean} [withoutOptions] The page does not open the room, so it cannot choose the game's options.
 * @property {(game: Game, seat: string) => HTMLElement[]} fields `seat` is the side to suggest, or "" for turn about.
 * @property {(answers: Record<string, string>, table: object) => Intent} plan `table` is the game, options and opening.
 */

/** @typedef {import("../ui/controls.js").Choice} Choice */

const OTHER = "other";

/** @param {string[]} names @returns {Choice[]} */
const asChoices = (names) => names.map((name) => [name, name]);

const middleLevel = (/** @type {Game} */ { levels }) => levels[levels.length >> 1] ?? OTHER;

/** @param {Game} game @param {string} seat */
const sideField = ({ sides }, seat) =>
  radios(
    "Your side",
    "seat",
    [
      ["1", sides[0]],
      ["2", sides[1]],
      ["", "Alternate"],
    ],
    seat,
  );

/** @param {Game} game */
function opponentFields(game) {
  const levels = [...game.levels, OTHER].map((level) => /** @type {Choice} */ ([level, capitalised(level)]));
  const others = field("Level or algorithm", select(OTHER, asChoices([...game.ladder, ...game.algorithms]), null));
  if (!game.levels.length) return others;
  return h("div", { class: "opponent" }, radios("Opponent", "level", levels, middleLevel(game)), others);
}

/** @param {Record<string, string>} answers @param {object} table @param {object} [more] */
const onePerson = ({ name, seat }, table, more) => [
  { hello: { ...table, name: name.trim(), seat: Number(seat) || undefined, ...more } },
];

/** @param {"friend" | "agent"} invite @returns {Pick<Mode, "name" | "submit" | "fields" | "plan">} */
const invitation = (invite) => ({
  name: invite,
  submit: "Open a room",
  fields: (game, seat) => [sideField(game, seat), nameField()],
  plan: (answers, table) => ({ invite, seats: onePerson(answers, table, { unlisted: invite === "friend" }) }),
});

/** @param {Game} game */
const builtInAgents = ({ levels, ladder, algorithms }) => [...levels, ...ladder, ...algorithms];

/** @type {Mode[]} */
const TWO_SEAT_MODES = [
  {
    name: "computer",
    title: "Play the computer",
    blurb: "Choose a difficulty, a numbered level, or a classic algorithm.",
    icon: "computer",
    submit: "Start the game",
    fields: (game, seat) => [opponentFields(game), sideField(game, seat), nameField()],
    plan: (answers, table) => ({
      seats: onePerson(answers, table, {
        opponent: (answers.level ?? OTHER) === OTHER ? answers.other : answers.level,
      }),
    }),
  },
  {
    ...invitation("friend"),
    title: "Play a friend online",
    blurb: "You get a link and a short code to send.",
    icon: "link",
  },
  {
    name: "local",
    title: "Two at one screen",
    blurb: "Take turns on this device. You swap sides after each game.",
    icon: "people",
    submit: "Start the game",
    fields: () =>
      ["First player", "Second player"].map((label, index) =>
        field(
          label,
          h("input", {
            name: `name${index + 1}`,
            placeholder: `Player ${index + 1}`,
            maxlength: 64,
            autocomplete: "off",
          }),
        ),
      ),
    plan: (answers, table) => ({
      seats: [1, 2].map((player) => ({
        hello: { ...table, one_screen: true, name: answers[`name${player}`].trim() || `Player ${player}` },
      })),
    }),
  },
  {
    ...invitation("agent"),
    title: "Play your own agent",
    blurb: "You get a command that connects your agent. You can see what it thinks.",
    icon: "code",
  },
  {
    name: "watch",
    title: "Watch the computer",
    blurb: "Two built-in agents keep playing for as long as you watch.",
    icon: "eye",
    submit: "Start watching",
    fields: (game) => {
      const agents = builtInAgents(game);
      return [middleLevel(game), agents[agents.length - 1]].map((suggested, index) =>
        field(`Starts as ${game.sides[index]}`, select(`agent${index + 1}`, asChoices(agents), suggested)),
      );
    },
    plan: ({ agent1, agent2 }, table) => ({ seats: [], watch: { ...table, agents: [agent1, agent2] } }),
  },
];

/** @type {Mode[]} They have the addresses of the nearest modes for two seats. */
const SOLO_MODES = [
  {
    name: "computer",
    title: "Play yourself",
    blurb: "This game has one player. Try for the highest score.",
    icon: "computer",
    submit: "Start the game",
    fields: () => [nameField()],
    plan: (answers, table) => ({ seats: onePerson(answers, table) }),
  },
  {
    name: "agent",
    title: "Watch your own agent",
    blurb: "You get a command that connects your agent. It starts to play at once.",
    icon: "code",
    submit: "Open a room",
    withoutOptions: true,
    fields: () => [],
    plan: () => ({ seats: [], invite: "agent" }),
  },
  {
    name: "watch",
    title: "Watch the computer",
    blurb: "A built-in agent keeps playing for as long as you watch.",
    icon: "eye",
    submit: "Start watching",
    fields: (game) => [
      field("Agent", select("agent", asChoices(builtInAgents(game)), builtInAgents(game).at(-1) ?? null)),
    ],
    plan: ({ agent }, table) => ({ seats: [], watch: { ...table, agents: [agent] } }),
  },
];

/** @param {Game} game */
export const modesOf = (game) => (isSolo(game) ? SOLO_MODES : TWO_SEAT_MODES);
