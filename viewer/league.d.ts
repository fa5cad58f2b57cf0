// The shapes of a league. docs/league-api.md describes them.

type Role = "team" | "staff";

interface Rating extends Figures {
  games: number;
  forfeits: number;
  settled: boolean;
}

interface League extends Scoring {
  title: string;
  game: string;
  options: Options | null;
  state: "playing" | "resting" | "paused" | "stuck";
  deadline: string | null;
  closed: boolean;
  pseudonyms: boolean;
  games: number;
  queue: number;
  standings: (Rating & { rank: number; name: string; version: number })[];
  staff: (Rating & { name: string })[];
}

interface GameSummary {
  /** For each seat; null for the staff's agents. */
  versions?: (number | null)[];
}

/** These come only with a link. */
interface Replay {
  output?: (string | null)[] | null;
  forfeit?: string | null;
}

interface Version extends Rating {
  version: number;
  received_at: string;
  kept: boolean;
  problem: string | null;
}

interface Upload {
  id: number | string;
  received_at: string;
  bytes: number;
  state: "waiting" | "setup" | "check" | "accepted" | "rejected";
  place?: number;
  version?: number;
  problem?: string;
  log?: string;
}

interface Team {
  name: string;
  public_name: string;
  deadline: string | null;
  disabled: boolean;
  refusal: string | null;
  uploads_left: number;
  upload_size: number;
  active: number | null;
  rank: number | null;
  versions: Version[];
  uploads: Upload[];
}

interface VersionReport {
  forfeits: { game_id: string; reason: string; text: string }[];
  worst: (ReviewedMove & { game_id: string; command: string | null })[];
  analyzed: number;
  no_analysis: string | null;
}

interface LeagueRules {
  limits: [name: string, value: string][];
  installed: string | null;
  kits: string[];
}

/** A team, as the staff's page lists it. */
interface RosterTeam {
  name: string;
  public_name: string;
  disabled: boolean;
  deadline: string | null;
  extended: boolean;
  disk: number;
  active: Version | null;
  last_upload: Upload | null;
}

interface StaffReport {
  paused: boolean;
  problems: string[];
  disk: { uploads: number; database: number; free: number | null };
  queue: (Upload & { team: string })[];
  teams: RosterTeam[];
}

/** A file to upload, with its path in the agent's folder. */
interface PickedFile {
  path: string;
  file: File;
}
