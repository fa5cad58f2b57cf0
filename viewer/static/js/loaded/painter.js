import plain from "../board/plain-painter.js";
import { plural, scoreText } from "../ui/format.js";
import { seatColours } from "./colours.js";
import { Grid } from "./grid.js";
import { LoadedInput } from "./input.js";
import { labelActions } from "./labels.js";
import { paintGrid } from "./paint-grid.js";
import { paintPicture } from "./paint-picture.js";
import { paintSummary, SUMMARY_VIEW } from "./paint-summary.js";
import { disc } from "./pieces.js";
import { seenBy } from "./seat-view.js";
import { cellAround, paintTable } from "./strokes.js";
import { surfaceOf } from "./surface.js";

/** @type {Marks} */
const NO_MARKS = { chosen: [], next: [], outlined: false, stepsShown: 0 };

/**
 * Draws any loaded game, from the data in its positions.
 * @param {Pick<Game, "sides" | "ranked_by">} game @returns {Painter}
 */
export function loadedPainter({ sides, ranked_by: rankedBy }) {
  const seats = seatColours(sides);
  /** @type {Painter["tally"]} */
  function tally({ score, arena }, seat) {
    // A solo game's score may be one plain number.
    const value = [(rankedBy === "score" && arena?.payoffs) || score].flat()[seat - 1];
    if (typeof value !== "number") return null;
    return { value: scoreText(value), unit: rankedBy === "score" ? "score" : plural(value, "point") };
  }

  return {
    ...plain,
    seenBy,
    view: (position) => surfaceOf(position)?.view ?? SUMMARY_VIEW,
    frame(ctx, { position, move, before, values }, { previous, progress, small }, marks = NO_MARKS) {
      const surface = surfaceOf(position);
      if (!surface) return paintSummary(ctx, position, seats.slice(0, sides.length), tally(position, 1)?.value);
      const earlier = before ? surfaceOf(before) : null;
      const scene = { seats, mover: position.current_turn, move, marks, progress, small };
      const frame = { ...scene, before: earlier, previous: surfaceOf(previous) };
      paintTable(ctx, surface.view);
      if (surface instanceof Grid) paintGrid(ctx, surface, frame);
      else paintPicture(ctx, surface, frame);
      if (values?.size && !marks.chosen.length) labelActions(ctx, earlier ?? surface, surface, values, move);
    },
    piece: (ctx, seat) => disc(ctx, seats[seat - 1]),
    route: (position, action) => surfaceOf(position)?.route(action).map(cellAround) ?? [],
    tally,
    duration: 380,
    Input: LoadedInput,
  };
}
