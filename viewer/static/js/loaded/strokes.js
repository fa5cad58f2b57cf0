// Strokes that boards and pictures share.

import { blend, box } from "../board/brush.js";

export const font = (/** @type {number} */ pixels) => `600 ${pixels}px Inter, system-ui, sans-serif`;

/** What a board or a picture lies on. @param {CanvasRenderingContext2D} ctx @param {View} view */
export function paintTable(ctx, { left, top, side }) {
  const cloth = blend(ctx.createLinearGradient(left, top, left + side, top + side), ["#39434a", "#222a2f"]);
  box(ctx, [left, top, side, side], 0, cloth);
}

/**
 * Text centred on a point. Unlike a label, it shrinks with the board.
 * @param {CanvasRenderingContext2D} ctx @param {string} text @param {number} x @param {number} y
 * @param {{size: number, fill: string, stroke?: string, strokeWidth?: number, width?: number}} look
 *   Text that is wider than `width` is made smaller.
 */
export function write(ctx, text, x, y, { size, fill, stroke, strokeWidth = 0, width = Infinity }) {
  // Browsers round tiny font sizes, so the text is set large and scaled down.
  const pixels = 100;
  ctx.save();
  Object.assign(ctx, { font: font(pixels), textAlign: "center", fillStyle: fill });
  const scale = Math.min(size / pixels, width / ctx.measureText(text).width);
  ctx.translate(x, y);
  ctx.scale(scale, scale);
  if (stroke) {
    Object.assign(ctx, { strokeStyle: stroke, lineWidth: strokeWidth / scale, lineJoin: "round" });
    ctx.strokeText(text, 0, 0.36 * pixels);
  }
  ctx.fillText(text, 0, 0.36 * pixels);
  ctx.restore();
}

/** The square around some bounds, with a margin. @param {Bounds} bounds @param {number} margin @returns {View} */
export function squareAround({ left, top, right, bottom }, margin) {
  const side = Math.max(right - left, bottom - top) + 2 * margin;
  return { left: (left + right - side) / 2, top: (top + bottom - side) / 2, side };
}

/** @param {Bounds[]} parts @returns {Bounds} */
export function boundsOf(parts) {
  if (!parts.length) return { left: 0, top: 0, right: 0, bottom: 0 };
  return parts.reduce((all, part) => ({
    left: Math.min(all.left, part.left),
    top: Math.min(all.top, part.top),
    right: Math.max(all.right, part.right),
    bottom: Math.max(all.bottom, part.bottom),
  }));
}

/** @param {number} x @param {number} y @param {number} halfWidth @returns {Bounds} */
export const around = (x, y, halfWidth, halfHeight = halfWidth) => ({
  left: x - halfWidth,
  top: y - halfHeight,
  right: x + halfWidth,
  bottom: y + halfHeight,
});

/** The corner of a square of one unit with a spot in its middle. @param {Spot} spot @returns {Cell} */
export const cellAround = ({ x, y }) => [x - 0.5, y - 0.5];
