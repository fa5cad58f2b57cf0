// The shapes that the viewer's modules share. docs/protocol.md and docs/api.md describe those that the server sends.

type Cell = [x: number, y: number];
type Action = number | number[] | string;
type Options = Record<string, unknown>;

interface Position {
  board: number[][];
  current_turn: number;
  valid_actions: Action[];
  last_move: Cell | null;
  score?: number[] | null;
  skipped?: number;
  can_pass?: boolean;
  /** Only in a loaded game, which may have no `board`, and never has `last_move`. */
  arena?: Drawing;
  /** A game's own fields, which only its painter reads. */
  [field: string]: any;
}

interface Result {
  winner: number | null;
  reason: string;
  detail?: string | null;
}

interface Fault {
  code: string;
  message: string;
}

interface Player {
  name: string;
  kind?: "agent" | "human" | "builtin";
  presence?: "here" | "away" | "gone";
  wins?: number;
  time_left_ms?: number | null;
  clock_ms?: number | null;
  ready?: boolean;
  restart?: boolean;
  fault?: Fault | null;
}

interface ChatLine {
  id: number;
  name: string;
  text: string;
}

interface Update extends Position {
  room: string;
  open: boolean;
  unlisted: boolean;
  turn_id: number;
  game: string;
  options: Options;
  status: "waiting" | "playing" | "over";
  game_id: string | null;
  /** Absent while they are secret. */
  moves?: string;
  opening_plies: number;
  players: (Player | null)[];
  thinking_ms: number | null;
  last_time_ms: number | null;
  last_info: unknown;
  result: Result | null;
  chat: ChatLine[];
  turned_away: Fault | null;
}

interface GameSummary extends Result {
  id: string;
  game: string;
  rules?: RulesLabel;
  options: Options;
  players: string[];
  plies: number;
  score: number[] | null;
  payoffs?: number[] | null;
  started_at: string | null;
}

interface Replay extends Omit<GameSummary, "plies"> {
  moves: string;
  opening_plies: number;
  times_ms: (number | null)[];
  info: unknown[];
  movers: number[];
  positions: Position[];
  analyzed: boolean;
  /** It has no moves yet, and only the spectators' positions. */
  secret?: boolean;
}

/** What a position is worth to one side; docs/analysis.md describes this and the next two. */
interface Value {
  result: number;
  score: number | null;
  exact: boolean;
}

interface ReviewedMove {
  number: number;
  seat: number;
  move: string;
  best: string;
  before: Value;
  after: Value;
  loss: number | null;
  mark: "blunder" | "likely_blunder" | "mistake" | null;
}

interface AnalysisProgress {
  waiting: boolean;
  done: number;
  total: number;
}

/** What an analysis adds to a table. */
interface Commentary {
  /** Stands in for the table's own graph. */
  graph(thinking: boolean): HTMLElement;
  /** Lines for the move list, by move number. */
  notes?: Map<number, HTMLElement>;
  overlay?: (ctx: CanvasRenderingContext2D) => void;
}

type Preview =
  { legal: false; reason: string } | { legal: true; over: boolean; winner: number | null; position: Position };

/** A game as `/api/server` describes it, and its painter. */
interface Game {
  name: string;
  aliases: string[];
  title: string;
  /** A solo game has one. */
  sides: string[];
  action_fields: string[];
  options: Options;
  levels: string[];
  ladder: string[];
  algorithms: string[];
  formats: string[];
  start: Position;
  /** Whether its rules are in a file, and not built into the server. */
  loaded?: boolean;
  hidden?: boolean;
  ranked_by?: RankedBy;
  /** These four are only in a loaded game that the server offers. */
  rules?: string;
  choices?: Record<string, unknown[]>;
  chance?: boolean;
  digest?: string;
  painter: Painter;
}

interface Arena {
  default_game: string;
  agent_port: number;
  share_url: string | null;
  /** The match or tournament that this server was started for. */
  event: string | null;
  /** Whether that event is a league, which has pages of its own. */
  league?: boolean;
  /** Whether it only shows stored games. */
  read_only: boolean;
  games: Game[];
  stored_games: StoredGame[];
}

/** What a click on the board would play, be it legal or not. */
interface Move {
  /** As in `valid_actions`. */
  action: Action;
  /** In text notation. */
  name: string;
  /** Where the piece would land. */
  cell: Cell;
}

type Picked = Pick<Move, "action" | "name">;

/** What the people at this screen may do on the board. */
interface Offer {
  label: string;
  sides: string[];
  /** Whether one of them plays in this game. */
  seated: boolean;
  /** Whether they are kept from what the players see. */
  secret?: boolean;
  /** Given while it is their turn; gets legal and illegal moves alike. */
  pick?: (move: Picked) => void;
}

/** The square that a canvas shows. */
interface View {
  left: number;
  top: number;
  side: number;
}

/** When and where a frame is drawn. */
interface Moment {
  /** The position that is being animated away from; `position` itself at rest. */
  previous: Position;
  /** From 0 to 1, and 1 at rest. */
  progress: number;
  dark: boolean;
  /** Too small for coordinates. */
  small: boolean;
}

/** One frame of a board. */
interface Scene extends Moment {
  position: Position;
  /** The moves to hint at. */
  legal: Move[];
  /** Whether a person at this screen is to move. */
  choosing: boolean;
  /** The legal move under the pointer or the keyboard's cursor. */
  hover: Move | null;
}

/** Draws one game, in units of cells: cell (x, y) reaches to (x + 1, y + 1). */
interface Painter extends Partial<LoadedPainting> {
  view(position: Position): View;
  paint(ctx: CanvasRenderingContext2D, scene: Scene): void;
  /** Draws a seat's piece in cell (0, 0). */
  piece(ctx: CanvasRenderingContext2D, seat: number, dark: boolean): void;
  /** `x` and `y` may lie off the board. */
  moveAt(position: Position, x: number, y: number): Move | null;
  /** The figure beside a player's name. */
  tally(position: Position, seat: number): { value: number | string; unit: string } | null;
  /** What the options give a seat, in a few words: "komi 6.5". */
  advantage(options: Options, seat: number): string;
  /** How a finished game's score came about. */
  explain(position: Position, sides: string[]): string;
  /** The options that a person may choose. */
  choices: { option: string; label: string; values: unknown[]; text(value: unknown): string }[];
  /** A position that shows the game at its best, for menus. */
  sample: Partial<Position>;
  /** How long a move is animated, in milliseconds. */
  duration: number;
}

/** The keys of a move's `info` that the viewer knows, where they have the right type. */
interface Thought {
  eval?: number;
  depth?: number;
  nodes?: number;
  note: string;
  values: Map<string, number>;
}

/** A position in a game, and how it came about. */
interface Step {
  position: Position;
  /** The seat that moved; 0 at the start, and until the server has said. */
  mover: number;
  timeMs: number | null;
  thought: Thought;
  /** It is from a time when the moves and the seats' views were secret. */
  secret?: boolean;
}

interface Status {
  title: string;
  detail?: string;
  tone?: "turn" | "win" | "loss" | "over" | "warning";
}

/** A button, a link, or a menu of downloads. */
interface Command {
  label: string;
  icon?: string;
  primary?: boolean;
  disabled?: boolean;
  /** Gets the keyboard's focus when it appears, which only a harmless command may. */
  takesFocus?: boolean;
  /** Each click of a double click counts. */
  repeats?: boolean;
  run?(): void;
  href?: string;
  downloads?: { label: string; href: string }[];
}

/** What a person asks of the referee. */
interface SeatRequest {
  action: string;
  request_number?: number;
  turn_id?: number;
  text?: string;
}

/** All that it takes to get one person's seat, or to get it back. */
interface SeatClaim {
  hello: object;
  /** These three are from the last `setup`. */
  resumeKey?: string;
  number?: number;
  name?: string;
  /** The last `request_number`. */
  lastRequest?: number;
  /** The requests that the referee has yet to confirm. */
  outbox?: SeatRequest[];
}

/** What somebody wants to do in a room. */
interface Intent {
  /** One for each person at this screen. */
  seats: SeatClaim[];
  /** More keys for the spectator's hello. */
  watch?: object;
  /** Whom the free seat is meant for. */
  invite?: "friend" | "agent";
  /** The room is somebody else's, so a seat that is lost is not taken again unasked. */
  visiting?: boolean;
}

/** An intent and what has come of it. The browser keeps it, so that any page or tab can carry on. */
interface Plan extends Intent {
  /** Empty for a plan that only watches, which is not kept. */
  key: string;
  room: string;
  savedAt: number;
  /** The game that was being played when the room was last heard of. */
  game?: OwnGame;
  lastGameId?: string;
  /** The person wants no reminder that the room waits for them. */
  dismissed?: boolean;
}

interface OwnGame {
  id: string;
  title: string;
  seats: number[];
  result?: Result | null;
}

interface Route {
  /** The path's second segment. */
  id: string;
  query: URLSearchParams;
  /** Aborted when the page is left. */
  signal: AbortSignal;
}
