//! The stored game.

use std::borrow::Cow;
use std::sync::OnceLock;

use arena_games::{AnyGame, Board, BySeat, GameKind, Options, Score, Seat};
use arena_protocol::{Reason, Verdict};
use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The `format` of the records that this version writes.
pub const FORMAT: u32 = 1;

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
    /// Within the event: the number of the opening, from 0, that the two play once from each seat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pair: Option<u32>,
    /// In a tournament: what each player's code and settings were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digests: Option<BySeat<String>>,
    pub game: GameKind,
    pub options: Options,
    pub players: BySeat<String>,
    /// Which of the players were people.
    #[serde(default, skip_serializing_if = "is_default")]
    pub humans: BySeat<bool>,
    /// Which were built-in agents, since anybody may take their names. `None` in an event, whose plan tells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub built_in: Option<BySeat<bool>>,
    pub moves: String,
    pub opening_plies: usize,
    pub winner: Option<Seat>,
    pub reason: Reason,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    pub score: Option<BySeat<Score>>,
    pub board: Board,
    pub started_at: Option<Timestamp>,
    /// One for each move, or none at all where the times are not known. So is `info`.
    pub times_ms: Vec<u32>,
    pub info: Vec<Option<Info>>,
    /// The end of what each launched agent printed during the game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<BySeat<String>>,
    #[serde(skip)]
    pub unforced: Unforced,
}

/// The index and the mover of each move that was not forced. It takes a replay, so it is kept once it is asked for.
#[derive(Clone, Debug, Default)]
pub struct Unforced(OnceLock<Vec<(usize, Seat)>>);

fn is_default(humans: &BySeat<bool>) -> bool {
    *humans == BySeat::default()
}

impl Record {
    /// Holds this game's moves and position, and no result.
    pub fn new(id: String, players: BySeat<String>, game: &AnyGame) -> Self {
        let position = game.snapshot();
        Self {
            format: FORMAT,
            id,
            event: None,
            pair: None,
            digests: None,
            game: game.kind(),
            options: game.options().clone(),
            players,
            humans: BySeat::default(),
            built_in: None,
            moves: game.moves_text().to_owned(),
            opening_plies: 0,
            winner: None,
            reason: Reason::Unknown,
            detail: None,
            score: position.score,
            board: position.board,
            started_at: None,
            times_ms: Vec::new(),
            info: Vec::new(),
            output: None,
            unforced: Unforced::default(),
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

    /// Who lost by a fault: nobody, the loser, or both.
    pub fn forfeiters(&self) -> impl Iterator<Item = Seat> {
        let is_forfeit = self.has_result() && ![Reason::Finished, Reason::Resign].contains(&self.reason);
        Seat::BOTH.into_iter().filter(move |&seat| is_forfeit && self.winner != Some(seat))
    }

    /// The index and the mover of each move that a player chose: none of the opening, and no forced pass.
    pub fn chosen_moves(&self) -> impl Iterator<Item = (usize, Seat)> {
        let unforced = self.unforced.0.get_or_init(|| {
            let (mut unforced, mut next) = (Vec::new(), None);
            // A stored game has been checked, so it replays.
            let _ = self.replay(|game| unforced.extend(next.replace((game.moves().len(), game.turn()))));
            unforced
        });
        unforced.iter().copied().filter(|&(ply, _)| ply >= self.opening_plies)
    }

    /// Plays the moves through. `seen` is shown the start, and the game after each move that was not forced.
    pub fn replay(&self, mut seen: impl FnMut(&AnyGame)) -> anyhow::Result<AnyGame> {
        let mut game = AnyGame::new(self.game, &self.options)?;
        seen(&game);
        game.replay_text(&self.moves, seen)?;
        Ok(game)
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

    /// The result in words: `ada wins 43-21`, `bo wins (timeout)`, `bo wins (W+25.5)`, `draw`.
    pub fn result_text(&self) -> String {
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
            game: self.game,
            options: self.options.clone(),
            players: self.players.clone(),
            plies: self.plies(),
            winner: self.winner,
            reason: self.reason,
            score: self.score,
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
    game: GameKind,
    options: Options,
    players: BySeat<String>,
    plies: usize,
    winner: Option<Seat>,
    reason: Reason,
    score: Option<BySeat<Score>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recorded_result: Option<String>,
    started_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Date>,
}

pub const MAX_NAME_CHARS: usize = 64;

/// A player's name as it may be stored. With no control characters, it is safe in a log or a terminal.
pub fn checked_name(name: &str) -> Result<String, String> {
    let name = name.trim();
    if name.chars().count() > MAX_NAME_CHARS {
        Err(format!("a name may have up to {MAX_NAME_CHARS} characters"))
    } else if name.contains(char::is_control) {
        Err(format!("the name {name:?} holds a control character"))
    } else {
        Ok(name.to_owned())
    }
}

/// Text from an agent as it may be stored and shown in a terminal: with no control character but newline and tab.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
}

/// The same for texts that differ only in their Unicode normal form, such as an `ë` that is one character or two.
/// It is for comparing: names are stored as they were written.
pub fn composed(text: &str) -> Cow<'_, str> {
    if is_nfc(text) { text.into() } else { Cow::Owned(text.nfc().collect()) }
}

/// Added to the error for an illegal `[x,y]` where `[y,x]` is legal.
pub const SWAPPED_HINT: &str = "are x and y swapped?";

/// In the error for a message that cannot be parsed.
pub const NOT_JSON: &str = "not JSON";
