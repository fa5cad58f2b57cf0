//! The stored game.

mod cause;
mod game_name;
mod loaded;
mod scene;
mod secrecy;
mod text;

use std::sync::Arc;

use arena_games::{AnyGame, Board, BySeat, Options, Score, Seat};
use arena_protocol::{Reason, Seated, Verdict};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use self::cause::Cause;
pub use self::game_name::GameName;
pub use self::loaded::{MAX_LOADED_PLIES, RulesLabel, check_action_name};
pub use self::scene::{Scene, SceneText};
pub use self::secrecy::Shown;
pub use self::text::{MAX_NAME_CHARS, checked_name, composed, one_line, printable};

/// The `format` of the records of native games, and that of loaded games.
const NATIVE_FORMAT: u32 = 1;
pub const LOADED_FORMAT: u32 = 2;

/// Begins a `detail` that holds an imported file's own result. It is part of the stored format, so it never changes.
pub const RECORDED_AS: &str = "recorded as ";

/// An agent's `info`, kept as text, which takes a fraction of the memory that its parsed form may.
pub type Info = Box<RawValue>;

/// A game by seats, as `export` writes it. docs/records.md describes each field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub format: u32,
    pub id: String,
    pub event: Option<String>,
    /// Within the event: the number of the opening, from 0, that the two play once from each seat. In a solo game, it
    /// is the number of the seed, which each entry plays once.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<u32>,
    /// In a tournament: what each player's code and settings were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digests: Option<Seated<String>>,
    /// In a tournament: whether the teacher has decided that it does not count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub void: bool,
    pub game: GameName,
    pub options: Options,
    /// In a loaded game, as are `seed`, `payoffs` and `scenes`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rules: Option<Arc<RulesLabel>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    pub players: Seated<String>,
    /// Which of the players were people.
    #[serde(default, skip_serializing_if = "is_nobody")]
    pub humans: Seated<bool>,
    /// Which were built-in agents, since anybody may take their names. `None` in an event, whose plan tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_in: Option<Seated<bool>>,
    pub moves: String,
    pub opening_plies: usize,
    pub winner: Option<Seat>,
    pub reason: Reason,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    pub score: Option<BySeat<Score>>,
    /// Of a game that was played to its end. One that is ranked by score has them after a forfeit too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payoffs: Option<Vec<Score>>,
    /// `None` in a loaded game.
    pub board: Option<Board>,
    pub started_at: Option<Timestamp>,
    /// One for each move, or none at all where the times are not known. So is `info`.
    pub times_ms: Vec<u32>,
    pub info: Vec<Option<Info>>,
    /// One for each move, or none at all. Only the moves of launched agents are measured, and only on Linux.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cpu_ms: Vec<Option<u32>>,
    /// The end of what each launched agent printed during the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Seated<String>>,
    /// The start, and then the position after each move.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scenes: Vec<SceneText>,
    /// One for each move. A file leaves them out, since an import finds them from the moves or the scenes.
    #[serde(skip)]
    pub movers: Vec<Mover>,
}

/// Who made a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mover {
    pub seat: Seat,
    /// Whether it is a pass that the rules made, and not the player.
    pub was_forced: bool,
}

impl Mover {
    pub fn of_each_move(game: &AnyGame) -> Vec<Self> {
        let mover = |(ply, &(seat, _)): (usize, &(Seat, _))| Self { seat, was_forced: game.was_forced(ply) };
        game.moves().iter().enumerate().map(mover).collect()
    }
}

fn is_nobody(humans: &Seated<bool>) -> bool {
    humans.iter().all(|&is_human| !is_human)
}

impl Record {
    /// Holds this game's moves and position, and no result.
    pub fn new(id: String, players: Seated<String>, game: &AnyGame) -> Self {
        Self {
            options: game.options().clone(),
            moves: game.moves_text().to_owned(),
            movers: Mover::of_each_move(game),
            score: game.score(),
            board: Some(game.board()),
            ..Self::empty(id, players, game.kind().into())
        }
    }

    /// Has no moves, no position and no result.
    pub fn empty(id: String, players: Seated<String>, game: GameName) -> Self {
        Self {
            format: if game.native().is_some() { NATIVE_FORMAT } else { LOADED_FORMAT },
            rules: game.label().cloned(),
            seed: None,
            payoffs: None,
            scenes: Vec::new(),
            id,
            event: None,
            pair: None,
            digests: None,
            void: false,
            game,
            options: Options::new(),
            players,
            humans: Seated::default(),
            built_in: None,
            moves: String::new(),
            opening_plies: 0,
            winner: None,
            reason: Reason::Unknown,
            detail: None,
            cause: None,
            score: None,
            board: None,
            started_at: None,
            times_ms: Vec::new(),
            info: Vec::new(),
            cpu_ms: Vec::new(),
            output: None,
            movers: Vec::new(),
        }
    }

    pub fn with_verdict(self, Verdict { winner, reason, detail }: Verdict) -> Self {
        Self { winner, reason, detail, ..self }
    }

    pub fn plies(&self) -> usize {
        self.moves.split_whitespace().count()
    }

    /// Whether it counts in scores and ratings.
    pub fn has_result(&self) -> bool {
        ![Reason::Aborted, Reason::Unknown].contains(&self.reason)
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(&self, seat: Seat) -> u8 {
        self.winner.map_or(1, |winner| 2 * u8::from(winner == seat))
    }

    /// Whether the referee would let a game go on after these of its moves. An imported one may have gone on anyway.
    pub fn can_go_on_after(&self, moves: &str) -> bool {
        let start = self.game.start(&self.options).ok();
        start.is_none_or(|mut game| game.play_text(moves).is_ok() && game.outcome().is_none())
    }

    /// Who lost by a fault: nobody, the loser, or both.
    pub fn forfeiters(&self) -> impl Iterator<Item = Seat> {
        let is_forfeit = self.has_result() && ![Reason::Finished, Reason::Resign].contains(&self.reason);
        self.seats().filter(move |&seat| is_forfeit && self.winner != Some(seat))
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        self.players.seats().iter().copied()
    }

    /// What this seat scored, if the game is ranked by score and has a result.
    pub fn score_of(&self, seat: Seat) -> Option<f64> {
        let payoffs =
            self.payoffs.as_ref().filter(|_| self.game.is_ranked_by_score() && self.has_result())?;
        payoffs.get(seat as usize).map(|payoff| payoff.0)
    }

    /// The index and the mover of each move that a player chose: none of the opening, and no forced pass.
    pub fn chosen_moves(&self) -> impl Iterator<Item = (usize, Seat)> {
        let since_opening = self.movers.iter().enumerate().skip(self.opening_plies);
        since_opening.filter(|(_, mover)| !mover.was_forced).map(|(ply, mover)| (ply, mover.seat))
    }

    /// How many cells the board has.
    pub fn cells(&self) -> usize {
        self.board.as_ref().map_or(0, |board| board.width() * board.rows().len())
    }

    /// Plays the moves through, which needs the rules of a native game. `seen` is shown the start, and the game after
    /// each move that was not forced.
    pub fn replay(&self, mut seen: impl FnMut(&AnyGame)) -> anyhow::Result<AnyGame> {
        let mut game = self.game.start(&self.options)?;
        seen(&game);
        game.replay_text(&self.moves, seen)?;
        Ok(game)
    }

    /// The last position as text, if the record or the compiled-in rules give it. `with_moves` marks a native game's.
    /// A loaded game's is as `seat` sees it, or else as spectators do.
    pub fn diagram(&self, with_moves: bool, seat: Option<Seat>) -> Option<String> {
        match self.scenes.last() {
            Some(text) => Some(Scene::read(text).ok()?.diagram(seat)),
            None => Some(self.replay(|_| {}).ok()?.diagram(with_moves)),
        }
    }

    /// The bytes of JSON in its `info` and its scenes, which are the parts that can be large.
    pub fn bulk(&self) -> usize {
        let info = self.info.iter().flatten().map(|info| info.get().len());
        info.chain(self.scenes.iter().map(|scene| scene.get().len())).sum()
    }

    /// Drops each seat's `info` from the move on with which it has more than this many bytes.
    pub fn limit_info(&mut self, most: usize) {
        let mut bytes = BySeat(0, 0);
        for (info, mover) in self.info.iter_mut().zip(&self.movers) {
            bytes[mover.seat] += info.as_ref().map_or(0, |info| info.get().len());
            info.take_if(|_| bytes[mover.seat] > most);
        }
    }

    /// What this player printed during the game.
    pub fn output_of(&self, seat: Seat) -> &str {
        self.output.as_ref().map_or("", |output| &output[seat])
    }

    /// Empty outside a tournament.
    pub fn digest(&self, seat: Seat) -> &str {
        self.digests.as_ref().map_or("", |digests| &digests[seat])
    }

    /// The result as an imported file gave it, such as `W+25.5`, where that is not the count of the final board.
    pub fn recorded_result(&self) -> Option<&str> {
        let can_have_one = [Reason::Finished, Reason::Unknown].contains(&self.reason);
        self.detail.as_deref().filter(|_| can_have_one)?.strip_prefix(RECORDED_AS)
    }

    /// The day of a game whose file gave no time. It is the same day in every time zone.
    pub fn date_without_time(&self) -> Option<Date> {
        let start = Offset::UTC.to_datetime(self.started_at?);
        (start.time() == Time::midnight() && self.times_ms.is_empty()).then(|| start.date())
    }

    /// The result in words: `ada wins 43-21`, `bo wins (timeout)`, `bo wins (W+25.5)`, `draw`, `score -12`.
    pub fn result_text(&self) -> String {
        if let Some(score) = self.score_of(Seat::One).filter(|_| self.game.is_solo()) {
            let reason = (self.reason != Reason::Finished).then(|| format!(" ({})", self.reason));
            return format!("score {}{}", figure(score), reason.unwrap_or_default());
        }
        let (verdict, first) = match (self.winner, self.reason) {
            (Some(winner), _) => (format!("{} wins", self.players[winner]), winner),
            (None, Reason::Aborted) => return "aborted".to_owned(),
            (None, Reason::Unknown) => ("no known result".to_owned(), Seat::One),
            (None, Reason::Crash) => return "both crashed".to_owned(),
            (None, _) => ("draw".to_owned(), Seat::One),
        };
        if let Some(recorded) = self.recorded_result() {
            return format!("{verdict} ({recorded})");
        }
        if let (Reason::Finished, [Some(own), Some(other)]) =
            (self.reason, [first, !first].map(|seat| self.score_of(seat)))
        {
            return format!("{verdict} ({} to {})", figure(own), figure(other));
        }
        match (self.reason, self.score) {
            (Reason::Finished, Some(score)) => format!("{verdict} {}-{}", score[first], score[!first]),
            (Reason::Finished | Reason::Unknown, _) => verdict,
            (reason, _) => format!("{verdict} ({reason})"),
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            id: self.id.clone(),
            event: self.event.clone(),
            game: self.game.clone(),
            options: self.options.clone(),
            rules: self.rules.clone(),
            players: self.players.clone(),
            plies: self.plies(),
            winner: self.winner,
            reason: self.reason,
            score: self.score,
            payoffs: self.payoffs.clone(),
            recorded_result: self.recorded_result().map(str::to_owned),
            started_at: self.started_at,
            date: self.date_without_time(),
        }
    }
}

/// What a list of games shows of each.
#[derive(Debug, Serialize)]
pub struct Summary {
    id: String,
    event: Option<String>,
    game: GameName,
    options: Options,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Arc<RulesLabel>>,
    players: Seated<String>,
    plies: usize,
    winner: Option<Seat>,
    reason: Reason,
    score: Option<BySeat<Score>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    payoffs: Option<Vec<Score>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_result: Option<String>,
    started_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
}

/// `ada against bo`, or in a solo game `ada`.
pub fn against(players: &Seated<String>) -> String {
    players.iter().map(String::as_str).collect::<Vec<_>>().join(" against ")
}

/// A score for people to read, without the noise that sums of fractions leave in the last digits.
pub fn figure(score: f64) -> String {
    (format!("{score:.11e}").parse().unwrap_or(score) + 0.0).to_string()
}

/// The seat with the higher payoff. A solo game has no winner.
pub fn winner_by(payoffs: &[Score]) -> Option<Seat> {
    match payoffs {
        [one, two] if one > two => Some(Seat::One),
        [one, two] if one < two => Some(Seat::Two),
        _ => None,
    }
}
