// Turns the shapes of a `picture`, in the author's units, into paths that fit the view.

import { clamp } from "../board/brush.js";
import { scratch } from "./colours.js";
import { around, boundsOf, font, squareAround } from "./strokes.js";

/** The picture's longer side in the view's units. It is then like a board of ten cells, so that labels suit both. */
export const SIDE = 10;
/** As parts of the picture's longer side. */
const TEXT_SIZE = 1 / 20;
const STROKE_WIDTH = 1 / 200;
const LONGEST_TEXT = 200;
/** Sums of larger numbers could overflow, and smaller pictures could not be scaled up. */
const [LARGEST, SMALLEST] = [1e100, 1e-100];

/**
 * A shape in the view's units.
 * @typedef {object} Figure
 * @property {Shape} shape
 * @property {string} place The same for shapes with the same outline.
 * @property {Path2D} path For a text, the box around it.
 * @property {Bounds} bounds
 * @property {number} strokeWidth
 * @property {string} text
 * @property {number} textSize
 */

/** The picture is centred on (0, 0). @param {Shape[]} picture @returns {Figure[]} */
export function fitShapes(picture) {
  const shapes = picture.filter((shape) => shape.shape !== "polygon" || shape.points.length);
  // The default sizes follow the picture's size, which is measured without them first.
  const rough = squareAround(boundsOf(shapes.map((shape) => measure(shape, 0).bounds)), 0).side;
  const measured = shapes.map((shape) => measure(shape, rough > SMALLEST ? rough : 1));
  const { left, top, side } = squareAround(boundsOf(measured.map(({ bounds }) => bounds)), 0);
  const scale = SIDE / Math.max(side, SMALLEST);
  const fitX = (/** @type {number} */ x) => (x - left) * scale - SIDE / 2;
  const fitY = (/** @type {number} */ y) => (y - top) * scale - SIDE / 2;
  return measured.map(({ shape, points, bounds, strokeWidth, text, textSize }) => ({
    shape,
    place: `${shape.shape} ${points}`,
    path: pathOf(
      shape,
      points.map(([x, y]) => [fitX(x), fitY(y)]),
      scale,
    ),
    bounds: { left: fitX(bounds.left), top: fitY(bounds.top), right: fitX(bounds.right), bottom: fitY(bounds.bottom) },
    strokeWidth: strokeWidth * scale,
    text,
    textSize: textSize * scale,
  }));
}

const length = (/** @type {number} */ value) => Math.min(Math.abs(value), LARGEST);

/** @param {Shape} shape @param {number} side The picture's, for the default sizes. */
function measure(shape, side) {
  const text = shape.shape === "text" ? shape.text.slice(0, LONGEST_TEXT) : "";
  const textSize = shape.shape === "text" ? length(shape.size ?? TEXT_SIZE * side) : 0;
  const strokeWidth = length(shape.stroke_width ?? STROKE_WIDTH * side);
  const points = pointsOf(shape, text, textSize).map((point) => point.map((at) => clamp(at, -LARGEST, LARGEST)));
  const bounds = boundsOf(points.map(([x, y]) => around(x, y, strokeWidth / 2)));
  return { shape, points, bounds, strokeWidth, text, textSize };
}

/**
 * The points of a line or a polygon, and two opposite corners of any other shape.
 * @param {Shape} shape @param {string} text @param {number} textSize
 */
function pointsOf(shape, text, textSize) {
  /** @param {Bounds} bounds */
  const corners = ({ left, top, right, bottom }) => [
    [left, top],
    [right, bottom],
  ];
  switch (shape.shape) {
    case "polygon":
      return shape.points;
    case "line":
      return corners({ left: shape.x1, top: shape.y1, right: shape.x2, bottom: shape.y2 });
    case "rect":
      return corners({ left: shape.x, top: shape.y, right: shape.x + shape.width, bottom: shape.y + shape.height });
    case "circle":
      return corners(around(shape.x, shape.y, length(shape.radius)));
    case "text":
      scratch.font = font(100);
      return corners(around(shape.x, shape.y, (scratch.measureText(text).width * textSize) / 200, 0.6 * textSize));
  }
}

/** @param {Shape} shape @param {number[][]} points In the view's units. @param {number} scale */
function pathOf(shape, points, scale) {
  const path = new Path2D();
  if (shape.shape === "line" || shape.shape === "polygon") {
    for (const [x, y] of points) path.lineTo(x, y);
    if (shape.shape === "polygon") path.closePath();
    return path;
  }
  const [[x, y], [right, bottom]] = points;
  const [width, height] = [right - x, bottom - y];
  if (shape.shape === "circle") path.arc(x + width / 2, y + height / 2, Math.abs(width) / 2, 0, 2 * Math.PI);
  else {
    path.roundRect(
      x,
      y,
      width,
      height,
      shape.shape === "rect" ? Math.min(length(shape.radius ?? 0) * scale, SIDE) : 0.1,
    );
  }
  return path;
}
