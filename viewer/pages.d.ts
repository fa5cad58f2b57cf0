// The shapes of stored games, events and ratings, beyond those in types.d.ts. docs/api.md describes them.

interface Result {
  recorded_result?: string;
  set_aside?: "old_version" | "not_entered" | "not_scheduled" | "void" | "no_result";
}

interface GameSummary {
  date?: string;
}

interface GamePage {
  games: GameSummary[];
  next: number | null;
  previous: number | null;
}

/** How strong an analysis is. */
interface Depth {
  version: number;
  effort: number;
}

interface Review extends Depth {
  moves: ReviewedMove[];
}

interface Replay {
  analysis_depths: Depth[];
}

interface Tally {
  wins: number;
  draws: number;
  losses: number;
}

/** A cell of a crosstable. */
interface Meeting extends Tally {
  mean?: number;
}

interface Scoring {
  ranked_by: RankedBy;
  seats: number;
}

/** Either an Elo or a mean score, with its 95% interval. */
interface Figures {
  elo?: number;
  elo_low?: number;
  elo_high?: number;
  mean?: number;
  mean_low?: number | null;
  mean_high?: number | null;
}

/** In a solo game it has no tally. */
interface Standing extends Tally, Figures {
  rank: number;
  name: string;
  games: number;
  forfeits: number;
  panel: boolean;
}

interface PrintedStanding {
  elo?: string;
  mean?: string;
  interval: string;
  score?: string;
}

interface Place {
  level: number;
  level_low: number;
  level_high: number;
}

interface EventHeading {
  id: string;
  kind: "match" | "tournament" | "rating" | "tuning";
  title: string;
  game: string;
  options: Options | null;
  started_at: string | null;
  date?: string;
}

/** Two entries in a round of a knockout, or one that has a bye. */
interface Tie {
  players: (string | null)[];
  seeds: (number | null)[];
  points: number[];
  games: number;
  scheduled: number;
  is_tie_break: boolean;
  winner: string | null;
  decided_by: "bye" | "points" | "seed" | "walkover" | null;
}

interface ArenaEvent extends EventHeading, Scoring {
  format: "round-robin" | "panel" | "knockout" | null;
  bracket?: Tie[][];
  state: "finished" | "unfinished" | "imported";
  games: number;
  scheduled: number | null;
  set_aside: number;
  standings: Standing[];
  printed: PrintedStanding[];
  crosstable: (Meeting | null)[][];
  left_out: { name: string; problem: string; games: number }[];
  yet_to_play: string[];
  conclusion: string[];
  table: { header: string[]; rows: string[][] } | null;
  place: Place | null;
}

interface RunNews {
  ending: "finished" | "interrupted" | "failed";
  event: ArenaEvent | null;
}

interface RatedAgent extends Standing {
  player: string;
  source: "built_in" | "entry" | "launched" | "visitor";
  version: string | null;
  ladder_elo?: number;
  ladder_elo_low?: number;
  ladder_elo_high?: number;
}

interface Leaderboard {
  game: string;
  ranked_by: RankedBy;
  group: number;
  options: Options | null;
  games: number;
  total: number;
  standings: RatedAgent[];
  printed: PrintedStanding[];
  groups: { group: number; options: Options; digest?: string; total: number; names: string[] }[];
  total_groups: number;
}
