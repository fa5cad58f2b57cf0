//! A game for tests that is as unlike the native ones as the seam allows: its rules answer late and can fail, its
//! actions are names, each seat has a view of its own, and it can be played alone.
//!
//! A player takes one or two stones, and whoever takes the last one wins. The action `break` makes the rules fail.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use arena_games::{Options, Score, Seat};
use arena_protocol::{Actions, ArenaFields, ErrorCode, LoadedPosition, RankedBy, RulesKind, Seated};
use arena_results::record::{GameName, Mover, Record, RulesLabel};
use serde_json::{Map, Value, json};

use super::{Action, Reply, Seed, Step, View, Viewer};

pub const FAILURE: &str = "the rules raised an exception";

#[derive(Clone)]
pub struct Nim {
    stones: usize,
    seats: &'static [Seat],
    /// How long each reply takes.
    delay: Duration,
    options: Options,
    moves: String,
}

impl Nim {
    pub fn start(stones: usize, seats: &'static [Seat], delay: Duration) -> Arc<dyn Step> {
        Arc::new(Self { stones, seats, delay, options: Options::new(), moves: String::new() })
    }

    fn later(&self, reply: Reply) -> Reply {
        let delay = self.delay;
        Reply::Later(Box::pin(async move {
            if !delay.is_zero() {
                tokio::time::sleep(delay).await;
            }
            reply
        }))
    }

    fn seat_at(&self, ply: usize) -> Seat {
        self.seats[ply % self.seats.len()]
    }
}

impl Step for Nim {
    fn game(&self) -> GameName {
        let ranked_by = if self.seats.len() == 1 { RankedBy::Score } else { RankedBy::Wins };
        let label = RulesLabel {
            digest: "1".to_owned(),
            title: "Nim".to_owned(),
            sides: Seated::from_fn(self.seats, |seat| seat.to_string()),
            kind: RulesKind { seats: self.seats.len(), hidden: true, ranked_by },
            chance: false,
        };
        GameName::Loaded("nim".into(), Some(label.into()))
    }

    fn options(&self) -> &Options {
        &self.options
    }

    fn action_fields(&self) -> &[&str] {
        &["move"]
    }

    fn has_one_view(&self) -> bool {
        false
    }

    fn mover(&self) -> Seat {
        self.seat_at(self.plies())
    }

    fn payoffs(&self) -> Option<Vec<Score>> {
        let payoff = |&seat: &Seat| Score(f64::from(seat == self.seat_at(self.plies() - 1)));
        (self.stones == 0).then(|| self.seats.iter().map(payoff).collect())
    }

    fn plies(&self) -> usize {
        self.moves.split_whitespace().count()
    }

    fn moves(&self) -> &str {
        self.moves.trim()
    }

    fn view(&self, viewer: Viewer) -> View {
        let seen_by = if let Viewer::Player { seat, .. } = viewer { Some(seat) } else { None };
        let actions = ["1", "2"].map(str::to_owned).into_iter().filter(|_| seen_by == Some(self.mover()));
        View::Loaded(LoadedPosition {
            current_turn: Some(self.mover()),
            valid_actions: Actions::Names(actions.collect()),
            arena: ArenaFields::default(),
            view: Arc::new(Map::from_iter([("seen_by".to_owned(), json!(seen_by))])),
        })
    }

    fn record(&self, id: String, players: Seated<String>) -> Record {
        let movers =
            (0..self.plies()).map(|ply| Mover { seat: self.seat_at(ply), was_forced: false }).collect();
        Record { moves: self.moves.trim().to_owned(), movers, ..Record::empty(id, players, self.game()) }
    }

    fn forfeit_score(&self, _: Seat) -> Option<Score> {
        (self.seats.len() == 1).then_some(Score(-1.0))
    }

    fn begin(self: Arc<Self>, _: Seed) -> Reply {
        self.later(Reply::Next(self.clone()))
    }

    fn play(&self, action: &Action) -> Reply {
        let Action::Sent(fields) = action else { panic!("this game has no built-in agents") };
        let take = |count| {
            let (stones, moves) = (self.stones.saturating_sub(count), format!("{} {count}", self.moves));
            Reply::Next(Arc::new(Self { stones, moves, ..self.clone() }))
        };
        self.later(match fields.get("move").and_then(Value::as_str) {
            Some("1") => take(1),
            Some("2") => take(2),
            Some("break") => Reply::Failed(FAILURE.to_owned()),
            _ => Reply::Refused(ErrorCode::IllegalMove.because("take 1 or 2").into()),
        })
    }
}

impl fmt::Display for Nim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nim")
    }
}
