import { arena, gameNamed } from "../arena.js";
import { thumbnail } from "../board/pictures.js";
import { withQuery } from "../net/api.js";
import { enterRoom, newCode } from "../room/plan.js";
import { rewriteUrl, setTitle } from "../router.js";
import { rulesParagraphs } from "../table/rules.js";
import { field, form, radios, select } from "../ui/controls.js";
import { fill, h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { modesOf } from "./modes.js";
import { originSummary, readOrigin } from "./origin.js";

/** @typedef {import("../ui/controls.js").Choice} Choice */

/** Values whose texts are longer than this together do not fit in one bar on a phone, and get a menu. */
const BAR_LETTERS = 40;

/**
 * The form that starts a game. With `options` and `opening` in the query, it starts from that position.
 * @param {Route} route
 */
export default async function playPage({ id, query, signal }) {
  if (arena.event) throw new Error("this server runs a match or tournament, so you cannot play here");
  const askedMode = (/** @type {Game} */ game) => modesOf(game).find(({ name }) => name === id);
  // The server's own game may be a solo game, which has no such mode.
  let game = gameNamed(query.get("game") ?? [gameNamed(), ...arena.games].find(askedMode)?.name);
  let mode = modesOf(game)[0];
  const origin = await readOrigin(game, query);
  const modes = h("nav", { class: "links modes", "aria-label": "Ways to play" });
  const settings = h("div", { class: "settings" });
  const [heading, blurb] = [h("h1"), h("p", { class: "quiet" })];
  const submit = h("button", { class: "button primary large" });
  /** @type {Map<string, string>} What the person has chosen or typed, which outlasts a change of game. */
  const entered = new Map();
  settings.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    entered.set(name, value);
  });

  function showGame() {
    mode = askedMode(game) ?? modesOf(game)[0];
    if (!signal.aborted) setTitle(mode.title);
    setText(heading, mode.title);
    setText(blurb, mode.blurb);
    setText(submit, mode.submit);
    const href = (/** @type {string} */ name) =>
      withQuery(`/play/${name}`, { ...Object.fromEntries(query), game: game.name });
    fill(
      modes,
      ...modesOf(game).map((other) =>
        h("a", { href: href(other.name), "aria-current": other === mode && "page" }, icon(other.icon), other.title),
      ),
    );
    const rules =
      game.rules &&
      h("details", { class: "rules" }, h("summary", {}, `The rules of ${game.title}`), ...rulesParagraphs(game));
    fill(
      settings,
      rules,
      ...(origin || mode.withoutOptions ? [] : optionFields(game)),
      ...mode.fields(game, `${origin?.seat ?? ""}`),
    );
    entered.forEach((value, name) => enter(settings, name, value));
  }

  function gamePicker() {
    const choices = arena.games.map((each) => /** @type {Choice} */ ([each.name, thumbnail(each, signal), each.title]));
    const picker = radios("Game", "game", choices, game.name, "tiles");
    picker.addEventListener("change", ({ target }) => {
      game = gameNamed(/** @type {HTMLInputElement} */ (target).value);
      rewriteUrl(withQuery(location.pathname, { game: game.name }));
      showGame();
    });
    return picker;
  }

  /** @param {FormData} data */
  function start(data) {
    const answers = /** @type {Record<string, string>} */ (Object.fromEntries(data));
    const chosen = () => game.painter.choices.map(({ option }) => [option, JSON.parse(answers[optionField(option)])]);
    const options = origin?.options ?? Object.fromEntries(mode.withoutOptions ? [] : chosen());
    const table = { game: game.name, options, exact_options: origin !== null, opening: origin?.moves.join(" ") };
    enterRoom(newCode(), mode.plan(answers, table));
  }

  showGame();
  const sheet = form(
    "card setup",
    start,
    h("div", {}, heading, blurb),
    origin ? originSummary(game, origin, signal) : gamePicker(),
    settings,
    submit,
  );
  return h("div", { class: "page play" }, modes, sheet);
}

/** Gives a field a value, if it offers it. @param {Element} fields @param {string} name @param {string} value */
function enter(fields, name, value) {
  for (const option of fields.querySelectorAll("option")) {
    if (option.closest("select")?.name === name && option.value === value) option.selected = true;
  }
  for (const input of [...fields.querySelectorAll("input")].filter((input) => input.name === name)) {
    if (input.type !== "radio") input.value = value;
    else if (input.value === value) input.checked = true;
  }
}

/** An author may give an option the name of another field, such as `level`. @param {string} option */
const optionField = (option) => `option-${option}`;

/** @param {Game} game */
function optionFields({ painter, options }) {
  return painter.choices.map(({ option, label, values, text }) => {
    const usual = options[option];
    const offered = values.includes(usual) ? values : [...values, usual].sort((a, b) => Number(a) - Number(b));
    const choices = offered.map((value) => /** @type {Choice} */ ([JSON.stringify(value), text(value)]));
    const [name, chosen] = [optionField(option), JSON.stringify(usual)];
    const fits = offered.map(text).join("  ").length <= BAR_LETTERS;
    return fits ? radios(label, name, choices, chosen) : field(label, select(name, choices, chosen));
  });
}
