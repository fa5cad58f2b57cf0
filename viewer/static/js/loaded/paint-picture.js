// One frame of a `picture`: its shapes, the last move, and what a person can choose.

import { box, easeOut } from "../board/brush.js";
import { INK, inkOn, PAPER, readColour } from "./colours.js";
import { covers, isWithin, Picture } from "./picture.js";
import { write } from "./strokes.js";

/** @typedef {import("./shapes.js").Figure} Figure */
/** @typedef {CanvasRenderingContext2D} Context */

const PAPER_MARGIN = 0.3;
/** How many shapes under a text are tested. Testing all would stall the page on a picture with thousands. */
const DEEPEST_GROUND = 8;
/** More outlines than this would hide the picture, unless they are thin. */
const FEW_ACTIONS = 24;

/** @param {Context} ctx @param {Picture} picture @param {LoadedFrame} frame */
export function paintPicture(ctx, picture, { seats, marks, move, before, previous, progress }) {
  const { figures } = picture;
  paintPaper(ctx, picture, seats);
  const old = progress < 1 && previous instanceof Picture && new Set(previous.figures.map(({ place }) => place));
  const played = before instanceof Picture ? before.figures.filter(({ shape }) => move && shape.action === move) : [];
  const [last, next] = [new Set(played.map(({ place }) => place)), new Set(marks.next)];
  const glow = next.size > FEW_ACTIONS ? 0.03 : 0.09;
  figures.forEach((figure, index) => {
    const { action = "" } = figure.shape;
    ctx.globalAlpha = old && !old.has(figure.place) ? easeOut(progress) : 1;
    // A glow goes under its shape, and so shows only around it.
    if (next.has(action)) trace(ctx, figure, "#1fa85f", action === marks.aim ? 0.17 : glow);
    else if (last.has(figure.place)) trace(ctx, figure, "#ffe14d", 0.13);
    if (figure.text) paintText(ctx, figure, seats, () => figures.slice(0, index));
    else if (figure.shape.shape !== "text") paintShape(ctx, figure, seats);
  });
  ctx.globalAlpha = 1;
  for (const figure of figures.filter(({ shape }) => marks.aim && shape.action === marks.aim && next.has(marks.aim))) {
    ctx.fillStyle = "#ffffff30";
    ctx.fill(figure.path);
    if (!marks.outlined) continue;
    stroke(ctx, figure.path, "#111", 0.12);
    stroke(ctx, figure.path, "#fff", 0.055);
  }
}

/**
 * The paper is light in dark mode too, so the author's colours look the same to everyone. A picture whose first shape
 * is its background needs none.
 * @param {Context} ctx @param {Picture} picture @param {string[]} seats
 */
function paintPaper(ctx, { figures: [first], bounds }, seats) {
  const { left, top, right, bottom } = bounds;
  const isSolid = first && !["text", "line"].includes(first.shape.shape) && solidFill(first, seats);
  if (isSolid && JSON.stringify(first.bounds) === JSON.stringify(bounds)) return;
  const [width, height] = [right - left + 2 * PAPER_MARGIN, bottom - top + 2 * PAPER_MARGIN];
  box(ctx, [left - PAPER_MARGIN, top - PAPER_MARGIN, width, height], 0.15, PAPER);
}

/** Its fill, if nothing shows through it. @param {Figure} figure @param {string[]} seats */
function solidFill({ shape }, seats) {
  const fill = readColour(shape.fill, seats);
  return fill?.startsWith("#") ? fill : undefined;
}

/** @param {Context} ctx @param {Figure} figure @param {string[]} seats */
function paintShape(ctx, { shape, path, strokeWidth }, seats) {
  const fill = readColour(shape.fill, seats);
  const isFilled = fill && shape.shape !== "line";
  const edge = readColour(shape.stroke, seats) ?? (isFilled ? undefined : (fill ?? INK));
  if (isFilled) {
    ctx.fillStyle = fill;
    ctx.fill(path);
  }
  if (edge && strokeWidth) stroke(ctx, path, edge, strokeWidth);
}

/**
 * Without a `fill`, the text is dark or white, to stand out from the shape under it.
 * @param {Context} ctx @param {Figure} figure @param {string[]} seats @param {() => Figure[]} below
 */
function paintText(ctx, { shape, bounds, text, textSize: size, strokeWidth }, seats, below) {
  const centre = { x: (bounds.left + bounds.right) / 2, y: (bounds.top + bounds.bottom) / 2 };
  const readable = () => {
    const ground = below()
      .filter((other) => !other.text && other.shape.fill && isWithin(other.bounds, centre))
      .slice(-DEEPEST_GROUND)
      .findLast((other) => covers(other, centre));
    return inkOn((ground && solidFill(ground, seats)) ?? PAPER);
  };
  const fill = readColour(shape.fill, seats) ?? readable();
  write(ctx, text, centre.x, centre.y, { size, fill, stroke: readColour(shape.stroke, seats), strokeWidth });
}

/** @param {Context} ctx @param {Figure} figure @param {string} colour @param {number} extraWidth */
const trace = (ctx, { path, strokeWidth }, colour, extraWidth) => stroke(ctx, path, colour, strokeWidth + extraWidth);

/** @param {Context} ctx @param {Path2D} path @param {string} colour @param {number} width */
function stroke(ctx, path, colour, width) {
  Object.assign(ctx, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  ctx.stroke(path);
}
