import { cells } from "./brush.js";

/** Every move that can be pointed at, each once. @param {Painter} painter @param {Position} position */
export function allMoves(painter, position) {
  const moves = cells(position.board).flatMap(({ x, y }) => painter.moveAt(position, x, y) ?? []);
  return [...new Map(moves.map((move) => [move.name, move])).values()];
}

/** Whether the referee has offered a move. @param {Position} position @param {Picked} move */
export const isLegal = (position, move) => position.valid_actions.some((action) => `${action}` === `${move.action}`);
