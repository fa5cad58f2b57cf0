//! Where each agent gives its points away, gathered game by game in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arena_games::{AnyGame, Seat};
use serde::Serialize;

use super::forfeit::check_command;
use super::game_flags;
use crate::analysis::{Mark, Review, ReviewedMove};
use crate::record::Record;
use crate::stats::rounded;

/// Each is a third of the moves that would fill the board. Thirds of the game as it went would put every blunder
/// that ends one in the endgame.
const PHASES: [&str; 3] = ["opening", "middle game", "endgame"];

/// The first move of each in a loaded game, whose board does not tell how long it lasts.
const LOADED_PHASES: [usize; 3] = [1, 11, 31];

const WORST_KEPT: usize = 3;

/// Stands in a command for an agent of which only the name is known.
const SOME_AGENT: &str = "AGENT";

#[derive(Default)]
pub struct Losses {
    /// How many games were added that can be analysed, and how many of those had an analysis.
    pub games: u64,
    pub analyzed: u64,
    pub(super) agents: BTreeMap<String, AgentLosses>,
}

/// docs/analysis.md describes each field.
#[derive(Serialize)]
pub struct AgentLosses {
    pub name: String,
    pub games: u64,
    #[serde(flatten)]
    pub total: Faults,
    pub worst_phase: Option<&'static str>,
    pub phases: [Phase; 3],
    pub worst: Vec<WorstMove>,
}

#[derive(Serialize)]
pub struct Phase {
    pub phase: &'static str,
    pub first_move: usize,
    #[serde(flatten)]
    pub faults: Faults,
}

#[derive(Default, Serialize)]
pub struct Faults {
    pub moves: u64,
    pub loss: f64,
    pub blunders: u64,
    pub likely_blunders: u64,
    pub mistakes: u64,
}

#[derive(Serialize)]
pub struct WorstMove {
    pub game_id: String,
    pub position: String,
    #[serde(flatten)]
    pub reviewed: ReviewedMove,
    /// `None` where the referee would have ended the game before.
    pub command: Option<String>,
    #[serde(skip)]
    was_won_anyway: bool,
}

impl Losses {
    /// `arguments` gives an agent's arguments for `arena check`, by its name.
    pub fn add(
        &mut self,
        record: &Record,
        review: Option<&Review>,
        arguments: impl Fn(&str) -> Option<String>,
    ) {
        self.games += u64::from(record.game.why_no_analysis().is_none());
        let Some(review) = review else { return };
        let start = record.game.start(&record.options).ok();
        self.analyzed += 1;
        for seat in Seat::BOTH {
            let name = &record.players[seat];
            let agent =
                self.agents.entry(name.clone()).or_insert_with(|| AgentLosses::new(name, start.as_ref()));
            let own = || review.moves.iter().filter(|reviewed| reviewed.seat == seat);
            agent.add_game(own());
            if let Some(worst) = own().filter(|own| own.mark.is_some()).min_by_key(|own| gravity(own)) {
                let arguments = arguments(name).unwrap_or_else(|| match start {
                    Some(_) => SOME_AGENT.to_owned(),
                    None => SOME_AGENT.to_owned() + &game_flags(record.game.as_str(), &record.options),
                });
                agent.consider(WorstMove::new(record, worst, &arguments));
            }
        }
    }

    /// Forgets all other agents.
    pub fn keep_only(&mut self, name: &str) {
        self.agents.retain(|other, _| other == name);
    }

    /// By name.
    pub fn agents(&self) -> impl Iterator<Item = &AgentLosses> {
        self.agents.values()
    }
}

impl AgentLosses {
    /// `start` is that of a native game.
    fn new(name: &str, start: Option<&AnyGame>) -> Self {
        let first_moves = start.map(AnyGame::board).map_or(LOADED_PHASES, |board| {
            let empty = board.cells().len() - board.pieces().count();
            std::array::from_fn(|index| index * empty / 3 + 1)
        });
        let phase =
            |index| Phase { phase: PHASES[index], first_move: first_moves[index], faults: Faults::default() };
        let (games, total, worst_phase, worst) = Default::default();
        Self { name: name.to_owned(), games, total, worst_phase, phases: std::array::from_fn(phase), worst }
    }

    fn add_game<'a>(&mut self, moves: impl Iterator<Item = &'a ReviewedMove>) {
        self.games += 1;
        for reviewed in moves {
            self.total.add(reviewed);
            let phase = self.phases.iter_mut().rfind(|phase| phase.first_move <= reviewed.number);
            phase.into_iter().for_each(|phase| phase.faults.add(reviewed));
        }
        let costly = self.phases.iter().filter(|phase| phase.faults.loss > 0.0);
        self.worst_phase =
            costly.min_by(|a, b| b.faults.loss.total_cmp(&a.faults.loss)).map(|phase| phase.phase);
    }

    /// The list comes out the same in whichever order the games are added.
    fn consider(&mut self, candidate: WorstMove) {
        self.worst.push(candidate);
        self.worst.sort_by_cached_key(|worst| {
            (worst.was_won_anyway, gravity(&worst.reviewed), worst.position.clone(), worst.game_id.clone())
        });
        let mut seen = std::collections::HashSet::new();
        self.worst.retain(|worst| seen.insert(worst.position.clone()));
        self.worst.truncate(WORST_KEPT);
    }
}

/// Puts the greatest loss first, then a proven one, then the latest, which is the easiest to understand.
fn gravity(reviewed: &ReviewedMove) -> impl Ord + use<> {
    let thousandths = (1000.0 * reviewed.loss.unwrap_or(0.0)).round() as u32;
    Reverse((thousandths, reviewed.mark == Some(Mark::Blunder), reviewed.number))
}

impl Faults {
    fn add(&mut self, reviewed: &ReviewedMove) {
        let Some(loss) = reviewed.loss else { return };
        self.moves += 1;
        self.loss = rounded(self.loss + loss, 3);
        match reviewed.mark {
            Some(Mark::Blunder) => self.blunders += 1,
            Some(Mark::LikelyBlunder) => self.likely_blunders += 1,
            Some(Mark::Mistake) => self.mistakes += 1,
            None => {}
        }
    }
}

impl WorstMove {
    fn new(record: &Record, reviewed: &ReviewedMove, arguments: &str) -> Self {
        let position =
            record.moves.split_whitespace().take(reviewed.number - 1).collect::<Vec<_>>().join(" ");
        Self {
            game_id: record.id.clone(),
            command: record.can_go_on_after(&position).then(|| check_command(arguments, record, &position)),
            position,
            reviewed: reviewed.clone(),
            was_won_anyway: record.winner == Some(reviewed.seat),
        }
    }
}
