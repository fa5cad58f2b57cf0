//! What is stored of a match, a tournament, a rating or a tuning beside its games: only what it takes to play it.

mod counting;
mod knockout;
mod stored_path;
mod team;
mod tuning;

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use arena_agents::OpeningSupply;
use arena_games::Options;
use arena_protocol::Seated;
use serde::{Deserialize, Serialize};

pub use self::counting::{Counted, Counting, Counts};
pub use self::knockout::{Bracket, DecidedBy, KnockoutPlan, PairResults, Tie};
use self::stored_path::StoredPath;
pub use self::team::Team;
pub use self::tuning::TuningPlan;
use crate::limits::SandboxPlan;
use crate::record::{GameName, RulesLabel};
use crate::stats::{Crosstable, Duel, Ladder, SprtBounds};
use crate::time_control::TimeControl;

/// Of a match, or of each pairing in a tournament.
pub const MAX_GAMES: u32 = 1_000_000_000;

const IMPORT_CAVEAT: &str = "These games were imported, so they are ranked as a round-robin, and games or teams may be missing. \
    Run `arena tournament FILE` with this database first.";
const LEAGUE_CAVEAT: &str = "This is a league. Only the games between its active versions count here, so its own page has \
    better ratings. To grade the teams, use `arena league --collect`, and play a tournament.";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Plan {
    Match(Box<MatchPlan>),
    Tournament(TournamentPlan),
    Rating(Box<RatingPlan>),
    Tuning(Box<TuningPlan>),
    /// A match whose games came from another store, which is never stored itself.
    #[serde(skip)]
    Imported {
        game: GameName,
        names: [String; 2],
    },
    /// The same of a rating.
    #[serde(skip)]
    ImportedRating {
        game: GameName,
        name: String,
    },
}

/// How the rules of a loaded game were named, by which they can be loaded again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RulesPlan {
    /// As `--game` or the tournament file has it.
    pub named: String,
    /// What its paths are relative to, as an absolute path.
    pub dir: StoredPath,
    /// As they were given, with whole paths.
    pub options: Options,
    pub label: Arc<RulesLabel>,
}

/// What holds for every game of a match or a rating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub game: GameName,
    pub options: Options,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<RulesPlan>,
    pub seed: u64,
    pub time: TimeControl,
    pub start_time: Duration,
    pub restart: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<SandboxPlan>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchPlan {
    pub agents: [AgentPlan; 2],
    pub conditions: Conditions,
    /// `None` where the SPRT alone ends the match.
    pub pairs: Option<u32>,
    pub sprt: Option<SprtBounds>,
    pub openings: Openings,
    /// How often it was given more games after it had shown a verdict.
    #[serde(default)]
    pub extensions: u32,
    /// The names of the agents whose files were not the same in all its runs.
    #[serde(default)]
    pub changed: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RatingPlan {
    pub agent: AgentPlan,
    pub conditions: Conditions,
    /// In a solo game, its seeds.
    pub pairs: u32,
    /// The levels' Elo when it was played, since a later version may have other levels. `None` for a loaded
    /// game, whose levels have not been measured.
    pub ladder: Option<Ladder>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentPlan {
    pub name: String,
    /// As it was named on the command line.
    pub agent: String,
    /// The folder that it runs in, as an absolute path.
    pub dir: StoredPath,
    /// That folder as a flag named it, if one did.
    pub dir_as_given: Option<StoredPath>,
    /// Of the files that its command names, as they were at the first run. `None` for a built-in agent, and from 0.1.
    #[serde(default)]
    pub digest: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Openings {
    /// Drawn from the seed.
    Auto,
    None,
    /// Kept whole, so that the event can go on without the file.
    File {
        path: StoredPath,
        lines: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentPlan {
    /// The file's name.
    pub title: String,
    /// The file's `title` key, which is shown in place of its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given_title: Option<String>,
    /// The file's `id` key, by which the event can be named too.
    #[serde(default)]
    pub id: Option<String>,
    pub game: GameName,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<RulesPlan>,
    pub format: Pairings,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub knockout: Option<Box<KnockoutPlan>>,
    /// Then its entries are the versions that are active.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_league: bool,
    /// `None` in a league, and if the games were only imported.
    #[serde(flatten)]
    pub schedule: Option<Schedule>,
    pub entries: Vec<EntryPlan>,
    /// If `match` plays it, with no file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_command_line: Option<Box<RoundRobinPlan>>,
}

/// A match of more than two agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoundRobinPlan {
    pub agents: Vec<AgentPlan>,
    pub conditions: Conditions,
    /// For each pairing.
    pub pairs: u32,
    pub openings: Openings,
}

/// What decides the games of a tournament's pairings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub seed: u64,
    /// For each pairing. In a solo game, it is the number of seeds.
    pub pairs: u32,
}

/// Who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Pairings {
    #[default]
    RoundRobin,
    /// Each entry against each of the staff's agents.
    Panel,
    /// The winner of each tie goes on to the next round.
    Knockout,
}

impl Pairings {
    /// Whether two entries can meet, given whether each is on the panel.
    fn pairs_up(self, a: bool, b: bool) -> bool {
        self != Self::Panel || a != b
    }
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
    #[serde(default, skip_serializing_if = "Team::is_empty")]
    pub team: Team,
    /// As `arena check` would take it, unless it is remote.
    pub command: Option<String>,
    /// Whether the command comes from the `arena.toml` in `dir`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_folder: bool,
    /// The folder that a program runs in, or in a copy of.
    pub dir: Option<String>,
    /// `None` if it was imported, and from version 0.1, which kept only the `allowance`.
    #[serde(default)]
    pub time: Option<TimeControl>,
    /// The most that one of its moves may take.
    pub allowance: Option<Duration>,
    /// Why the last run could not play its games, if it could not.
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

    /// `None` for a native game, and for an event that was imported.
    pub fn rules(&self) -> Option<&RulesPlan> {
        match self {
            Self::Match(plan) => plan.conditions.rules.as_ref(),
            Self::Rating(plan) => plan.conditions.rules.as_ref(),
            Self::Tuning(plan) => plan.conditions.rules.as_ref(),
            Self::Tournament(plan) => plan.rules.as_ref(),
            Self::Imported { .. } | Self::ImportedRating { .. } => None,
        }
    }

    /// For a plan that has just been read: gives its game's name the label of its rules.
    pub(crate) fn labelled(mut self) -> Self {
        let labelled = self.game().clone().labelled(self.rules().map(|rules| &rules.label));
        match &mut self {
            Self::Match(plan) => plan.conditions.game = labelled,
            Self::Rating(plan) => plan.conditions.game = labelled,
            Self::Tuning(plan) => plan.conditions.game = labelled,
            Self::Tournament(plan) => plan.game = labelled,
            Self::Imported { .. } | Self::ImportedRating { .. } => {}
        }
        self
    }

    /// Those that the command line named.
    pub fn agents(&self) -> &[AgentPlan] {
        match self {
            Self::Match(plan) => &plan.agents,
            Self::Rating(plan) => std::slice::from_ref(&plan.agent),
            Self::Tuning(plan) => std::slice::from_ref(&plan.agent),
            Self::Tournament(TournamentPlan { from_command_line: Some(plan), .. }) => &plan.agents,
            _ => &[],
        }
    }

    /// Those of the same agents.
    pub fn conditions(&self) -> Option<&Conditions> {
        match self {
            Self::Match(plan) => Some(&plan.conditions),
            Self::Rating(plan) => Some(&plan.conditions),
            Self::Tuning(plan) => Some(&plan.conditions),
            Self::Tournament(plan) => plan.from_command_line.as_ref().map(|plan| &plan.conditions),
            Self::Imported { .. } | Self::ImportedRating { .. } => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Match(_) | Self::Imported { .. } => "match",
            Self::Tournament(_) => "tournament",
            Self::Rating(_) | Self::ImportedRating { .. } => "rating",
            Self::Tuning(_) => "tuning",
        }
    }

    pub fn title(&self) -> String {
        match self {
            Self::Match(plan) => plan.names().join(" against "),
            Self::Imported { names, .. } => names.join(" against "),
            Self::Tournament(TournamentPlan { given_title: Some(title), .. }) => title.clone(),
            Self::Tournament(TournamentPlan { title, id: Some(id), .. }) => format!("{title} ({id})"),
            Self::Tournament(plan) => plan.title.clone(),
            Self::Rating(plan) => rating_title(&plan.agent.name, self.game()),
            Self::Tuning(plan) => format!("Tuning {}", plan.agent.name),
            Self::ImportedRating { name, game } => rating_title(name, game),
        }
    }

    pub fn game(&self) -> &GameName {
        match self {
            Self::Match(plan) => &plan.conditions.game,
            Self::Rating(plan) => &plan.conditions.game,
            Self::Tuning(plan) => &plan.conditions.game,
            Self::Tournament(TournamentPlan { game, .. })
            | Self::Imported { game, .. }
            | Self::ImportedRating { game, .. } => game,
        }
    }

    /// How many games there will be, given those that count so far; `None` where that is not known.
    pub fn scheduled(&self, results: &Crosstable) -> Option<u64> {
        match self {
            Self::Match(plan) => plan.pairs.map(|pairs| 2 * u64::from(pairs)),
            Self::Rating(plan) => Some(plan.games()),
            Self::Tuning(plan) => Some(2 * u64::from(plan.pairs)),
            Self::Imported { .. } | Self::ImportedRating { .. } => None,
            // Its bracket tells.
            Self::Tournament(TournamentPlan { knockout: Some(_), .. }) => None,
            Self::Tournament(plan) => {
                let pairs = plan.schedule?.pairs;
                let games = |pairing: Seated<usize>| match pairing.map(|&index| &plan.entries[index]) {
                    entries if entries.iter().all(|entry| entry.problem.is_none()) => {
                        games_in(pairs, &plan.game)
                    }
                    Seated { first, second: None } => results.games_of(&first.name),
                    Seated { first, second: Some(second) } => {
                        results.between(&first.name, &second.name).map_or(0, |tally| tally.games())
                    }
                };
                Some(plan.pairings().into_iter().map(games).sum())
            }
        }
    }
}

/// How many games one agent plays in so many pairs: one from each seat.
fn games_in(pairs: u32, game: &GameName) -> u64 {
    game.seats().len() as u64 * u64::from(pairs)
}

fn rating_title(name: &str, game: &GameName) -> String {
    if game.is_solo() { format!("The score of {name}") } else { format!("{name} against the ladder") }
}

impl RatingPlan {
    pub fn games(&self) -> u64 {
        games_in(self.pairs, &self.conditions.game)
    }
}

impl RoundRobinPlan {
    pub fn games_of_pairing(&self) -> u64 {
        games_in(self.pairs, &self.conditions.game)
    }

    pub fn into_tournament(self) -> TournamentPlan {
        let Conditions { game, rules, seed, time, .. } = self.conditions.clone();
        let entry = |who: &AgentPlan| EntryPlan {
            name: who.name.clone(),
            command: Some(who.agent.clone()),
            time: Some(time),
            ..EntryPlan::default()
        };
        TournamentPlan {
            title: format!("A round-robin of {} agents", self.agents.len()),
            given_title: None,
            id: None,
            game,
            rules,
            format: Pairings::RoundRobin,
            knockout: None,
            is_league: false,
            schedule: Some(Schedule { seed, pairs: self.pairs }),
            entries: self.agents.iter().map(entry).collect(),
            from_command_line: Some(self.into()),
        }
    }
}

impl MatchPlan {
    pub fn new(
        agents: [AgentPlan; 2],
        conditions: Conditions,
        pairs: Option<u32>,
        openings: Openings,
    ) -> Self {
        Self { agents, conditions, pairs, sprt: None, openings, extensions: 0, changed: BTreeSet::new() }
    }

    /// The count of its games, with none in it yet.
    pub fn duel(&self) -> Duel {
        let mut duel = Duel::new(self.names(), self.sprt).with_openings(self.opening_supply());
        self.qualify(&mut duel);
        duel
    }

    fn opening_supply(&self) -> OpeningSupply {
        match self.openings {
            _ if self.conditions.rules.as_ref().is_some_and(|rules| rules.label.chance) => {
                OpeningSupply::Plentiful
            }
            Openings::Auto => {
                let start = self.conditions.game.start(&self.conditions.options);
                start.map_or(OpeningSupply::Limited, |game| OpeningSupply::drawn_for(&game))
            }
            _ => OpeningSupply::Limited,
        }
    }

    /// Tells the count what weakens its verdict.
    pub fn qualify(&self, duel: &mut Duel) {
        duel.extensions = self.extensions;
        duel.sides.iter_mut().for_each(|side| side.has_changed = self.changed.contains(&side.name));
    }

    pub fn names(&self) -> [String; 2] {
        self.agents.each_ref().map(|who| who.name.clone())
    }
}

impl TournamentPlan {
    /// Why its standings are not fit for grading, if they are not.
    pub fn caveat(&self) -> Option<&'static str> {
        self.schedule.is_none().then_some(if self.is_league { LEAGUE_CAVEAT } else { IMPORT_CAVEAT })
    }

    /// The indices of each two entries that meet, ordered by the later one, so that a new entry's come last. In a solo
    /// game, each entry is a pairing by itself.
    pub fn pairings(&self) -> Vec<Seated<usize>> {
        if self.game.is_solo() {
            return (0..self.entries.len()).map(Seated::solo).collect();
        }
        let all = (0..self.entries.len()).flat_map(|later| (0..later).map(move |earlier| [earlier, later]));
        let meet = all.filter(|&[a, b]| self.format.pairs_up(self.entries[a].panel, self.entries[b].panel));
        meet.map(|[a, b]| Seated::two(a, b)).collect()
    }

    pub fn entry(&self, name: &str) -> Option<&EntryPlan> {
        self.entries.iter().find(|entry| entry.name == name)
    }
}

impl EntryPlan {
    pub fn time_limits(&self) -> Option<TimeControl> {
        self.time.or(self.allowance.map(|time| TimeControl { move_time: Some(time), clock: None }))
    }

    /// The name and settings of the built-in agent that it is, if it is one.
    pub fn built_in(&self) -> Option<&str> {
        self.command.as_deref().filter(|_| self.dir.is_none())
    }
}
