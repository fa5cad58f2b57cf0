import { blend, box, circle, ink, shadow } from "../board/brush.js";
import { INK, inkOn, readColour } from "./colours.js";
import { outline } from "./paint-cells.js";
import { write } from "./strokes.js";

const RADIUS = 0.4;
const LONGEST_TEXT = 12;

/** A disc of any colour in cell (0, 0). @param {CanvasRenderingContext2D} ctx @param {string} colour */
export function disc(ctx, colour) {
  circle(ctx, 0.5, 0.512, RADIUS, colour);
  circle(ctx, 0.5, 0.512, RADIUS, "#0000004d");
  circle(ctx, 0.5, 0.492, RADIUS - 0.01, colour);
  for (const light of [
    ["#ffffff30", "#ffffff00"],
    ["#00000000", "#00000017"],
  ]) {
    circle(ctx, 0.5, 0.492, RADIUS - 0.01, blend(ctx.createLinearGradient(0.25, 0.1, 0.7, 0.9), light));
  }
}

/**
 * Draws a piece in cell (0, 0). A seat's piece is a disc, and any other is a block, or only its text.
 * @param {CanvasRenderingContext2D} ctx @param {Piece} piece
 * @param {import("./grid.js").Grid} grid @param {string[]} seats Their colours.
 */
export function paintPiece(ctx, { seat, text, fill }, grid, seats) {
  const colour = readColour(fill, seats) ?? readColour(seat, seats) ?? (text ? undefined : "#5b6168");
  if (colour && seat) {
    shadow(ctx, RADIUS);
    disc(ctx, colour);
  } else if (colour) {
    if (grid.isHexagonal) {
      ctx.beginPath();
      outline(ctx, grid.corners({ x: 0.5, y: 0.5 }, 0.86));
      ink(ctx, colour);
    } else {
      box(ctx, [0.09, 0.09, 0.82, 0.82], 0.12, colour);
    }
    ink(ctx, "#00000038", 0.025);
  }
  if (!text) return;
  const look = colour ? { size: 0.56, width: 0.62, fill: inkOn(colour) } : { size: 0.7, width: 0.86, fill: INK };
  write(ctx, [...text].slice(0, LONGEST_TEXT).join(""), 0.5, 0.49, look);
}
