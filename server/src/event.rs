//! What is stored of a match, a tournament or a rating beside its games: only what it takes to play it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use arena_games::{AnyGame, BySeat, GameKind, Options, OptionsError, Seat};
use serde::{Deserialize, Serialize};

use crate::record::Record;
use crate::referee::TimeControl;
use crate::stats::{Duel, Ladder, SprtBounds};

/// Of a match, or of each pairing in a tournament.
pub const MAX_GAMES: u32 = 1_000_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Plan {
    Match(Box<MatchPlan>),
    Tournament(TournamentPlan),
    Rating(Box<RatingPlan>),
    /// A match whose games came from another store, which is never stored itself.
    #[serde(skip)]
    Imported {
        game: GameKind,
        names: [String; 2],
    },
    /// The same of a rating.
    #[serde(skip)]
    ImportedRating {
        game: GameKind,
        name: String,
    },
}

/// What holds for every game of a match or a rating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub game: GameKind,
    pub options: Options,
    pub seed: u64,
    pub time: TimeControl,
    pub start_time: Duration,
    pub restart: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub agents: [AgentPlan; 2],
    pub conditions: Conditions,
    /// `None` where the SPRT alone ends the match.
    pub pairs: Option<u32>,
    pub sprt: Option<SprtBounds>,
    pub openings: Openings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatingPlan {
    pub agent: AgentPlan,
    pub conditions: Conditions,
    pub pairs: u32,
    /// The levels' Elo when it was played, since a later version may have other levels.
    pub ladder: Ladder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentPlan {
    pub name: String,
    /// As it was named on the command line.
    pub agent: String,
    /// The folder that it runs in, as an absolute path.
    pub dir: PathBuf,
    /// That folder as a flag named it, if one did.
    pub dir_as_given: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Openings {
    /// Drawn from the seed.
    Auto,
    None,
    /// Kept whole, so that the event can go on without the file.
    File {
        path: PathBuf,
        lines: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentPlan {
    /// The file's name.
    pub title: String,
    pub game: GameKind,
    pub format: Pairings,
    /// `None` where the games were only imported.
    pub seed: Option<u64>,
    /// For each pairing.
    pub pairs: u32,
    pub entries: Vec<EntryPlan>,
}

/// Who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pairings {
    #[default]
    RoundRobin,
    /// Each entry against each of the staff's agents.
    Panel,
}

impl fmt::Display for Pairings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EntryPlan {
    pub name: String,
    /// Only its games with this digest count.
    pub digest: String,
    /// Earlier digests, whose games `--replay` has set aside.
    pub retired: BTreeSet<String>,
    pub panel: bool,
    /// As `arena check` would take it, unless it dials in.
    pub command: Option<String>,
    /// The folder that a program runs in, or in a copy of.
    pub dir: Option<String>,
    /// The most that one of its moves may take.
    pub allowance: Option<Duration>,
    /// Why the last run left it out, if it did.
    pub problem: Option<Problem>,
}

/// Why an agent could not start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// In one line, with none of the agent's output.
    pub cause: String,
    /// The same with the last line that it printed, which is for the teacher and not for spectators.
    pub in_brief: String,
    /// With the command, the folder, the end of the output and advice.
    pub in_full: String,
}

impl Plan {
    pub fn as_tournament(&self) -> Option<&TournamentPlan> {
        if let Self::Tournament(plan) = self { Some(plan) } else { None }
    }

    /// Tells which of the event's stored games count in its results.
    pub fn counts(&self) -> impl Fn(&Record) -> bool {
        let field = self.as_tournament().map(TournamentPlan::field);
        move |record| field.as_ref().is_none_or(|field| field.seats(record).is_some())
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Match(_) | Self::Imported { .. } => "match",
            Self::Tournament(_) => "tournament",
            Self::Rating(_) | Self::ImportedRating { .. } => "rating",
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Match(plan) => plan.names().join(" against "),
            Self::Imported { names, .. } => names.join(" against "),
            Self::Tournament(plan) => plan.title.clone(),
            Self::Rating(plan) => format!("{} against the ladder", plan.agent.name),
            Self::ImportedRating { name, .. } => format!("{name} against the ladder"),
        }
    }

    pub fn game(&self) -> GameKind {
        match self {
            Self::Match(plan) => plan.conditions.game,
            Self::Rating(plan) => plan.conditions.game,
            Self::Tournament(TournamentPlan { game, .. })
            | Self::Imported { game, .. }
            | Self::ImportedRating { game, .. } => *game,
        }
    }

    /// How many games there will be; `None` where that is not known.
    pub fn scheduled(&self) -> Option<u64> {
        match self {
            Self::Match(plan) => plan.pairs.map(|pairs| 2 * u64::from(pairs)),
            Self::Rating(plan) => Some(2 * u64::from(plan.pairs)),
            Self::Imported { .. } | Self::ImportedRating { .. } => None,
            Self::Tournament(plan) => {
                let is_played = |pairing: &&[usize; 2]| {
                    pairing.iter().all(|&index| plan.entries[index].problem.is_none())
                };
                (!plan.is_guessed()).then(|| {
                    2 * u64::from(plan.pairs) * plan.pairings().iter().filter(is_played).count() as u64
                })
            }
        }
    }
}

impl Conditions {
    pub fn start(&self) -> Result<AnyGame, OptionsError> {
        AnyGame::new(self.game, &self.options)
    }
}

impl MatchPlan {
    /// The count of its games, with none in it yet.
    pub fn duel(&self) -> Duel {
        // Drawn openings come round again only on a board as small as tic-tac-toe's.
        let is_roomy = self.conditions.start().is_ok_and(|game| game.snapshot().board.width() > 4);
        let duel = Duel::new(self.names(), self.sprt);
        if self.openings == Openings::Auto && is_roomy { duel.with_fresh_openings() } else { duel }
    }

    pub fn names(&self) -> [String; 2] {
        self.agents.each_ref().map(|who| who.name.clone())
    }
}

impl TournamentPlan {
    /// Whether it was pieced together from imported games, which tell neither the format nor who is missing.
    pub fn is_guessed(&self) -> bool {
        self.seed.is_none()
    }

    /// The indices of each two entries that meet, ordered by the later one, so that a new entry's come last.
    pub fn pairings(&self) -> Vec<[usize; 2]> {
        let all = (0..self.entries.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        all.filter(|&[a, b]| self.meet(a, b)).collect()
    }

    pub fn entry(&self, name: &str) -> Option<&EntryPlan> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    pub fn field(&self) -> Field<'_> {
        Field {
            plan: self,
            indices: self
                .entries
                .iter()
                .enumerate()
                .map(|(index, entry)| (entry.name.as_str(), index))
                .collect(),
        }
    }

    fn meet(&self, a: usize, b: usize) -> bool {
        self.format == Pairings::RoundRobin || self.entries[a].panel != self.entries[b].panel
    }
}

/// Tells which stored games count in a tournament as it now stands.
pub struct Field<'a> {
    plan: &'a TournamentPlan,
    indices: HashMap<&'a str, usize>,
}

impl Field<'_> {
    /// The entries that played a game, where it counts: both are still entered, unchanged, and it is on the schedule.
    /// The games of one that was left out do not count, or it could keep its wins and dodge its losses.
    pub fn seats(&self, record: &Record) -> Option<BySeat<usize>> {
        let entry = |seat| {
            let index = *self.indices.get(record.players[seat].as_str())?;
            let entry = &self.plan.entries[index];
            (entry.digest == record.digest(seat) && entry.problem.is_none()).then_some(index)
        };
        let (one, two) = (entry(Seat::One)?, entry(Seat::Two)?);
        (record.pair.unwrap_or(0) < self.plan.pairs && self.plan.meet(one, two)).then_some(BySeat(one, two))
    }
}
