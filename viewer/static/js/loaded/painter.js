import { box, inCell } from "../board/brush.js";
import plain from "../board/plain-painter.js";
import { plural } from "../ui/format.js";
import { INK, PAPER, seatColours } from "./colours.js";
import { Grid } from "./grid.js";
import { LoadedInput } from "./input.js";
import { labelActions } from "./labels.js";
import { paintGrid } from "./paint-grid.js";
import { paintPicture } from "./paint-picture.js";
import { disc } from "./pieces.js";
import { cellAround, paintTable, write } from "./strokes.js";
import { surfaceOf } from "./surface.js";
import { viewFields } from "./view-fields.js";

/** @type {Marks} */
const NO_MARKS = { chosen: [], next: [], outlined: false, stepsShown: 0 };
const TEXT_VIEW = { left: 0, top: 0, side: 4 };

/** Draws any loaded game, from the data in its positions. @param {string[]} sides @returns {Painter} */
export function loadedPainter(sides) {
  const seats = seatColours(sides);
  return {
    ...plain,
    view: (position, seat) => surfaceOf(position, seat)?.view ?? TEXT_VIEW,
    frame(ctx, { position, seat, move, before, values }, { previous, progress, small }, marks = NO_MARKS) {
      const surface = surfaceOf(position, seat);
      if (!surface) return paintSummary(ctx, position, seats);
      const earlier = before ? surfaceOf(before, seat) : null;
      const scene = { seats, mover: position.current_turn, move, marks, progress, small };
      const frame = { ...scene, before: earlier, previous: surfaceOf(previous, seat) };
      paintTable(ctx, surface.view);
      if (surface instanceof Grid) paintGrid(ctx, surface, frame);
      else paintPicture(ctx, surface, frame);
      if (values?.size && !marks.chosen.length) labelActions(ctx, earlier ?? surface, surface, values, move);
    },
    piece: (ctx, seat) => disc(ctx, seats[seat - 1]),
    route: (position, action) => surfaceOf(position)?.route(action).map(cellAround) ?? [],
    tally: ({ score }, seat) => (score ? { value: score[seat - 1], unit: plural(score[seat - 1], "point") } : null),
    duration: 380,
    Input: LoadedInput,
  };
}

/**
 * For the small boards of a game that is shown as text: the seats' discs, and the first fields of the view.
 * @param {CanvasRenderingContext2D} ctx @param {Position} position @param {string[]} seats
 */
function paintSummary(ctx, position, seats) {
  const lines = viewFields(position).slice(0, 3);
  const top = 1.5 - 0.3 * lines.length;
  box(ctx, [0, 0, 4, 4], 0, PAPER);
  seats.forEach((colour, index) => inCell(ctx, 0.8 + 1.4 * index, top, { scale: 1.5 }, () => disc(ctx, colour)));
  lines.forEach(([name, text], index) =>
    write(ctx, `${name}: ${text}`.slice(0, 30), 2, top + 1.6 + 0.5 * index, { size: 0.36, fill: INK, width: 3.6 }),
  );
}
