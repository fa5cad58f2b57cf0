import { pieceIcon } from "../board/pictures.js";
import { gameOf } from "../game-of.js";
import { forfeitLine, payoffLine, scoreLine, setAsideNote, verdict } from "../table/outcome.js";
import { h } from "../ui/dom.js";
import { counted, gameTitle, whenPlayed } from "../ui/format.js";

/** A stored game's line in the history. @param {GameSummary} summary */
export function gameRow(summary) {
  const { id, players, winner, reason, score, payoffs, versions } = summary;
  const game = gameOf(summary);
  const boardScore = reason === "finished" && game.ranked_by !== "score" && score && scoreLine(score, winner);
  const how = [forfeitLine(game, summary) || summary.recorded_result || boardScore, payoffLine(game, payoffs)];
  const lines = (/** @type {string} */ look, /** @type {import("../ui/dom.js").Child[]} */ ...texts) =>
    h("div", { class: look }, ...texts.map((text) => h("span", {}, text)));
  return h(
    "li",
    {},
    h(
      "a",
      { href: `/game/${encodeURIComponent(id)}` },
      h(
        "div",
        { class: "pairing" },
        ...players.map((name, index) =>
          h(
            "span",
            { class: winner === index + 1 && "winner" },
            pieceIcon(game, index + 1),
            h("bdi", {}, name),
            versions?.[index] != null && h("small", { class: "version" }, `v${versions[index]}`),
          ),
        ),
      ),
      lines("verdict", verdict(summary, game.sides, payoffs), how.filter(Boolean).join(". ")),
      lines("kind", gameTitle(game, summary.options), counted(summary.plies, "move")),
      h("time", { datetime: summary.date ?? summary.started_at }, whenPlayed(summary)),
      summary.set_aside && h("small", { class: "set-aside" }, setAsideNote(summary)),
    ),
  );
}
