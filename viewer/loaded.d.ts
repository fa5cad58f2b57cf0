// The shapes of loaded games, whose rules are in a file. docs/protocol.md describes those that the server sends.

/** A CSS colour, or a seat's number. */
type Colour = string | number;

interface Piece {
  seat?: number;
  text?: string;
  fill?: Colour;
}

type Shape = { fill?: Colour; stroke?: Colour; stroke_width?: number; action?: string } & (
  | { shape: "rect"; x: number; y: number; width: number; height: number; radius?: number }
  | { shape: "circle"; x: number; y: number; radius: number }
  | { shape: "line"; x1: number; y1: number; x2: number; y2: number }
  | { shape: "polygon"; points: number[][] }
  | { shape: "text"; x: number; y: number; text: string; size?: number }
);

/** A position's `arena`: how to draw it, and what else the arena adds to a game's own fields. */
interface Drawing {
  board_style?: "squares" | "checkered" | "lines" | "hexagons";
  rows_from_bottom?: boolean;
  pieces?: Record<string, Piece>;
  edge_colours?: Record<string, Colour>;
  picture?: Shape[];
  seat_pictures?: Shape[][];
  seat_views?: object[];
  /** The number of moves so far. */
  plies?: number;
  payoffs?: number[];
  /** The names of a seat's `valid_actions`, where the game writes those in another way. */
  actions?: string[];
}

/** What a record says of its rules. */
interface RulesLabel {
  digest: string;
  title: string;
  sides: string[];
  hidden?: boolean;
  ranked_by?: RankedBy;
}

type RankedBy = "wins" | "score";

type StoredGame = Pick<Game, "name" | "title" | "sides" | "hidden" | "ranked_by">;

/** What a person knows of their own game while its moves are secret. */
interface Sight {
  positionAt(ply: number): Position | undefined;
  /** By ply, and only their own. */
  moves: string[];
}

interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Something to click, and its centre: a cell of a board, or the shapes of a picture that have one action. */
interface Spot {
  name: string;
  x: number;
  y: number;
  width: number;
}

/** A board or a picture, laid out. */
interface Surface {
  view: View;
  spotNamed(name: string): Spot | undefined;
  spotAt(point: { x: number; y: number }): Spot | undefined;
  /** The spots to click for an action, in order. */
  route(action: string): Spot[];
  /** Where an arrow key takes the cursor; from nowhere, where the cursor starts. */
  step(name: string | undefined, step: Cell): Spot | undefined;
  /** For screen readers. */
  describe(name: string, sides: string[]): string;
}

/** What a person is choosing, by the names of spots. */
interface Marks {
  chosen: string[];
  next: string[];
  /** Under the pointer or the keyboard's cursor. */
  aim?: string;
  outlined: boolean;
  /** Where the pointer holds a piece. */
  drag?: { x: number; y: number };
  /** How many steps of the last move were made by hand, and so are not animated. */
  stepsShown: number;
}

/** One frame of a board or a picture. */
interface LoadedFrame {
  /** The seats' colours. */
  seats: string[];
  mover: number;
  /** The last move, and the surface on which it was made. */
  move?: string;
  before: Surface | null;
  /** The surface that is being animated away from. */
  previous: Surface | null;
  progress: number;
  small: boolean;
  marks: Marks;
}

/** Where a table has room for a loaded game's text and buttons. */
interface TablePlaces {
  board: HTMLElement;
  status: HTMLElement;
  panelHead: HTMLElement;
  notify(text: string): void;
}

/** What the painter of loaded games has in place of `paint` and `moveAt`, since an action can have many cells or none. */
interface LoadedPainting {
  /** A spectator's position as a seat sees it. */
  seenBy(position: Position, seat: number): Position;
  frame(
    ctx: CanvasRenderingContext2D,
    picture: import("./static/js/board/board.js").Picture,
    moment: Moment,
    marks?: Marks,
  ): void;
  /** The cells of an action, in order. They need not have whole coordinates. */
  route(position: Position, action: string): Cell[];
  Input: new (
    board: import("./static/js/board/board.js").Board,
    signal: AbortSignal,
    places: TablePlaces,
  ) => { offer(offer: Offer): void };
}
