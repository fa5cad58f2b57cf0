// Strokes that painters share. All lengths are in cells.

/** @typedef {CanvasRenderingContext2D} Context */
/** @typedef {string | CanvasGradient} Paint */

export const clamp = (/** @type {number} */ value, low = 0, high = 1) => Math.min(high, Math.max(low, value));

export const easeOut = (/** @type {number} */ progress) => 1 - (1 - clamp(progress)) ** 3;

/** Every cell of a board, with what is on it. @param {number[][]} board */
export const cells = (board) => board.flatMap((row, y) => row.map((seat, x) => ({ x, y, seat })));

/** A board from rows such as `"x.o"`, parted by spaces. @param {string} rows */
export const diagram = (rows) => rows.split(" ").map((row) => [...row].map((mark) => ".xo".indexOf(mark)));

/** The view of a square board with an even margin. @param {Position} position @param {number} margin */
export const framed = ({ board }, margin) => ({ left: -margin, top: -margin, side: board.length + 2 * margin });

export const letter = (/** @type {number} */ index) => String.fromCharCode(97 + index);

/**
 * Runs `draw` with cell (x, y) in the place of cell (0, 0), scaled about its centre.
 * @param {Context} ctx @param {number} x @param {number} y
 * @param {{scale?: number, squeeze?: number, alpha?: number}} how `squeeze` scales the width alone.
 * @param {() => void} draw
 */
export function inCell(ctx, x, y, { scale = 1, squeeze = 1, alpha = 1 }, draw) {
  ctx.save();
  ctx.globalAlpha *= alpha;
  ctx.translate(x + 0.5, y + 0.5);
  ctx.scale(scale * squeeze, scale);
  ctx.translate(-0.5, -0.5);
  draw();
  ctx.restore();
}

/** @param {Context} ctx @param {Paint} paint @param {number} [width] Outlines the path, in place of filling it. */
export function ink(ctx, paint, width) {
  if (width === undefined) {
    ctx.fillStyle = paint;
    ctx.fill();
  } else {
    Object.assign(ctx, { strokeStyle: paint, lineWidth: width, lineCap: "round", lineJoin: "round" });
    ctx.stroke();
  }
}

/**
 * @param {Context} ctx @param {number} x @param {number} y @param {number} radius
 * @param {Paint} paint @param {number} [width]
 */
export function circle(ctx, x, y, radius, paint, width) {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ink(ctx, paint, width);
}

/**
 * @param {Context} ctx @param {number[]} bounds x, y, width and height. @param {number} radius
 * @param {Paint} paint @param {number} [width]
 */
export function box(ctx, [x, y, w, h], radius, paint, width) {
  ctx.beginPath();
  ctx.roundRect(x, y, w, h, radius);
  ink(ctx, paint, width);
}

/** @param {Context} ctx @param {number[][]} points @param {Paint} paint @param {number} [width] */
export function path(ctx, points, paint, width) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
  ink(ctx, paint, width);
}

/** Fills the whole canvas. @param {Context} ctx @param {Paint} paint */
export function backdrop(ctx, paint) {
  ctx.fillStyle = paint;
  ctx.fillRect(-50, -50, 100, 100);
}

/** @param {CanvasGradient} gradient @param {string[]} colours Spread evenly. */
export function blend(gradient, colours) {
  colours.forEach((colour, index) => gradient.addColorStop(index / (colours.length - 1), colour));
  return gradient;
}

/** The soft shadow of a round piece in cell (0, 0). @param {Context} ctx @param {number} radius */
export function shadow(ctx, radius) {
  const [x, y, reach] = [0.515, 0.545, radius + 0.06];
  circle(ctx, x, y, reach, blend(ctx.createRadialGradient(x, y, radius - 0.1, x, y, reach), ["#0008", "#0000"]));
}

/**
 * A square of `count` lines each way, one cell apart. They are laid on whole pixels, so that all look alike.
 * @param {Context} ctx @param {number} from @param {number} count @param {Paint} paint @param {number} width
 */
export function grid(ctx, from, count, paint, width) {
  const { a: scale, e: left, f: top } = ctx.getTransform();
  const pixels = Math.max(1, Math.round(width * scale));
  const snap = (/** @type {number} */ origin, /** @type {number} */ line) =>
    Math.round(origin + (from + line) * scale - pixels / 2);
  ctx.save();
  ctx.resetTransform();
  ctx.globalAlpha *= clamp((width * scale) / pixels, 0.35);
  ctx.beginPath();
  for (let line = 0; line < count; line++) {
    ctx.rect(snap(left, line), snap(top, 0), pixels, snap(top, count - 1) - snap(top, 0) + pixels);
    ctx.rect(snap(left, 0), snap(top, line), snap(left, count - 1) - snap(left, 0) + pixels, pixels);
  }
  ink(ctx, paint);
  ctx.restore();
}

/**
 * Text centred on a point, and never too small to read.
 * @param {Context} ctx @param {string} text @param {number} x @param {number} y
 * @param {number} size @param {Paint} paint
 */
export function label(ctx, text, x, y, size, paint) {
  // Browsers round tiny font sizes, so text is set in pixels and not in cells.
  const { a: scale, e: left, f: top } = ctx.getTransform();
  const pixels = Math.max(size * scale, 8.5 * devicePixelRatio);
  ctx.save();
  ctx.resetTransform();
  Object.assign(ctx, {
    font: `600 ${pixels}px Inter, system-ui, sans-serif`,
    textAlign: "center",
    fillStyle: paint,
  });
  ctx.fillText(text, left + x * scale, top + y * scale + 0.36 * pixels);
  ctx.restore();
}

/**
 * Letters above a square board and numbers to its left, with a1 top left.
 * @param {Context} ctx @param {Scene} scene @param {number} margin @param {Paint} paint
 */
export function coordinates(ctx, { position, small }, margin, paint) {
  if (small) return;
  position.board.forEach((_, index) => {
    label(ctx, letter(index), index + 0.5, -margin * 0.52, margin * 0.5, paint);
    label(ctx, `${index + 1}`, -margin / 2, index + 0.5, margin * 0.5, paint);
  });
}

/**
 * Strikes through a winning line, which fades in as `progress` goes from 0 to 1.
 * @param {Context} ctx @param {Cell[]} line @param {number} progress @param {Paint} paint @param {number} width
 */
export function strike(ctx, line, progress, paint, width) {
  if (progress <= 0) return;
  // One piece can complete several lines at once, so every straight run of three is joined.
  const has = (/** @type {number} */ x, /** @type {number} */ y) => line.some((cell) => cell[0] === x && cell[1] === y);
  ctx.save();
  ctx.globalAlpha *= clamp(progress);
  ctx.beginPath();
  for (const [x, y] of line) {
    for (const [dx, dy] of DIRECTIONS) {
      if (!has(x - dx, y - dy) || !has(x + dx, y + dy)) continue;
      ctx.moveTo(x - dx + 0.5, y - dy + 0.5);
      ctx.lineTo(x + dx + 0.5, y + dy + 0.5);
    }
  }
  ink(ctx, paint, width);
  ctx.restore();
}

const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];
