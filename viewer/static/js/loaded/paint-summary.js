// The small board of a position that has neither a board nor a picture.

import { box, inCell } from "../board/brush.js";
import { INK, PAPER } from "./colours.js";
import { disc } from "./pieces.js";
import { paintTable, write } from "./strokes.js";
import { viewFields } from "./view-fields.js";

/** @typedef {CanvasRenderingContext2D} Context */

const SIDE = 4;
export const SUMMARY_VIEW = { left: 0, top: 0, side: SIDE };
const MOST_FIELDS = 5;
const LONGEST_LINE = 30;
/** A larger text could not be read on a small board. */
const [MOST_LINES, MOST_COLUMNS] = [40, 80];

/**
 * @param {Context} ctx @param {Position} position @param {string[]} seats Their colours.
 * @param {string | number} [score] The first seat's.
 */
export function paintSummary(ctx, position, seats, score) {
  const fields = viewFields(position);
  const drawing = fields.find(([, text]) => text.includes("\n"));
  paintTable(ctx, SUMMARY_VIEW);
  box(ctx, [0.2, 0.2, SIDE - 0.4, SIDE - 0.4], 0.12, PAPER);
  if (drawing) paintLines(ctx, drawing[1].split("\n", MOST_LINES));
  else paintFields(ctx, fields.slice(0, MOST_FIELDS), seats, seats.length === 1 ? score : undefined);
}

/**
 * The fields, under a solo game's score, or else under the seats' discs.
 * @param {Context} ctx @param {string[][]} fields @param {string[]} seats @param {string | number} [score]
 */
function paintFields(ctx, fields, seats, score) {
  const top = 1.5 - 0.22 * fields.length;
  if (score === undefined) {
    seats.forEach((colour, index) => inCell(ctx, (SIDE - seats.length) / 2 + index, top, {}, () => disc(ctx, colour)));
  } else {
    write(ctx, "score", SIDE / 2, top - 0.05, { size: 0.28, fill: INK });
    write(ctx, `${score}`, SIDE / 2, top + 0.55, { size: 0.95, fill: seats[0], width: 3.2 });
  }
  fields.forEach(([name, text], index) => {
    const line = `${name}: ${text}`.slice(0, LONGEST_LINE);
    write(ctx, line, SIDE / 2, top + 1.25 + 0.42 * index, { size: 0.28, fill: INK, width: 3.3 });
  });
}

/** Text whose columns line up, as large as fits. @param {Context} ctx @param {string[]} whole */
function paintLines(ctx, whole) {
  const lines = whole.map((line) => line.slice(0, MOST_COLUMNS));
  // Browsers round tiny font sizes, so the text is set large and scaled down.
  const [pixels, spacing] = [100, 120];
  ctx.save();
  Object.assign(ctx, {
    font: `${pixels}px ui-monospace, monospace`,
    textBaseline: "middle",
    textAlign: "left",
    fillStyle: INK,
  });
  const width = Math.max(...lines.map((line) => ctx.measureText(line).width));
  const scale = (SIDE - 0.8) / Math.max(width, spacing * lines.length, 6 * spacing);
  ctx.translate(SIDE / 2, SIDE / 2);
  ctx.scale(scale, scale);
  lines.forEach((line, index) => ctx.fillText(line, -width / 2, spacing * (index + 0.5 - lines.length / 2)));
  ctx.restore();
}
