import { letter } from "../board/brush.js";
import { around, boundsOf, squareAround } from "./strokes.js";

/** The same pattern as in the Python package's `cells_of`. */
const CELL_NAME = /[a-z][1-9][0-9]?/g;
const HEXAGON_ROW = Math.sqrt(3) / 2;
const HEXAGON_RADIUS = 1 / Math.sqrt(3);

/** @typedef {Spot & {column: number, row: number, content: string}} GridCell `content` is "0" for an empty cell. */

/** Where the cells of a `board` are. Neighbours are one unit apart. @implements {Surface} */
export class Grid {
  /** @type {Map<string, GridCell>} */
  #byName;

  /** @param {Position} position */
  constructor({ board, arena = {} }) {
    this.drawing = arena;
    this.isHexagonal = arena.board_style === "hexagons";
    this.rows = board.length;
    this.columns = board[0].length;
    /** @type {GridCell[]} */
    this.spots = board.flatMap((line, row) =>
      line.flatMap((content, column) => {
        const cell = { name: this.#nameAt(column, row), ...this.centre(column, row), width: 1, column, row };
        return content === null ? [] : { ...cell, content: `${content}` };
      }),
    );
    this.#byName = new Map(this.spots.map((cell) => [cell.name, cell]));
    this.bounds = boundsOf(this.spots.map(({ x, y }) => around(x, y, 0.5)));
    const { side } = squareAround(this.bounds, 0);
    /** Room for the coordinates, and for the coloured edges. */
    this.margin = 0.12 + 0.032 * side + (arena.edge_colours || this.isHexagonal ? 0.3 : 0);
    this.view = squareAround(this.bounds, this.margin);
  }

  /** @param {number} column @param {number} row */
  centre(column, row) {
    return this.isHexagonal ? { x: column + row / 2, y: row * HEXAGON_ROW } : { x: column, y: row };
  }

  /** Clockwise, from the top of a hexagon or the top left of a square. @param {{x: number, y: number}} centre */
  corners({ x, y }, scale = 1) {
    const [count, radius, first] = this.isHexagonal ? [6, HEXAGON_RADIUS, -0.5] : [4, Math.SQRT1_2, -0.75];
    return Array.from({ length: count }, (_, corner) => {
      const angle = Math.PI * (first + (2 * corner) / count);
      return [x + scale * radius * Math.cos(angle), y + scale * radius * Math.sin(angle)];
    });
  }

  /** @param {number} row */
  rowNumber(row) {
    return this.drawing.rows_from_bottom ? this.rows - row : row + 1;
  }

  /** @param {number} column @param {number} row */
  cellAt(column, row) {
    return this.#byName.get(this.#nameAt(column, row));
  }

  /** @param {string} name */
  spotNamed(name) {
    return this.#byName.get(name);
  }

  /** @param {string} action */
  route(action) {
    return (action.match(CELL_NAME) ?? []).flatMap((name) => this.#byName.get(name) ?? []);
  }

  /** @param {{x: number, y: number}} point */
  spotAt({ x, y }) {
    if (!this.isHexagonal) return this.cellAt(Math.round(x), Math.round(y));
    const distance = (/** @type {GridCell} */ cell) => Math.hypot(cell.x - x, cell.y - y);
    return [Math.floor(y / HEXAGON_ROW), Math.ceil(y / HEXAGON_ROW)]
      .flatMap((row) => this.cellAt(Math.round(x - row / 2), row) ?? [])
      .filter((cell) => distance(cell) <= HEXAGON_RADIUS)
      .sort((a, b) => distance(a) - distance(b))[0];
  }

  /**
   * Left and right stay in the row. Up and down go to the nearest cell of the next row, so every cell can be reached.
   * @param {string | undefined} name @param {Cell} step
   */
  step(name, [dx, dy]) {
    const from = this.#byName.get(name ?? "");
    const { column, row } = from ?? { column: (this.columns - 1) >> 1, row: (this.rows - 1) >> 1 };
    const isAhead = (/** @type {GridCell} */ cell) =>
      dy ? (cell.row - row) * dy > 0 : cell.row === row && (cell.column - column) * dx > 0;
    const distance = (/** @type {GridCell} */ cell) =>
      this.columns * Math.abs(cell.row - row) + Math.abs(cell.column - column);
    return this.spots.filter((cell) => !from || isAhead(cell)).sort((a, b) => distance(a) - distance(b))[0] ?? from;
  }

  /** What stands on a cell; null if it is empty. @param {GridCell | undefined} cell @returns {Piece | null} */
  pieceOn(cell) {
    const { pieces = {} } = this.drawing;
    if (!cell || cell.content === "0") return null;
    return Object.hasOwn(pieces, cell.content) ? pieces[cell.content] : { seat: Number(cell.content) };
  }

  /** @param {string} name @param {string[]} sides */
  describe(name, sides) {
    const piece = this.pieceOn(this.#byName.get(name));
    const words = piece && [sides[(piece.seat ?? 0) - 1], piece.text].filter(Boolean).join(" ");
    return `${name}, ${piece ? words || "blocked" : "empty"}`;
  }

  /** @param {number} column @param {number} row */
  #nameAt(column, row) {
    return `${letter(column)}${this.rowNumber(row)}`;
  }
}
