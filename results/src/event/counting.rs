//! The one place that decides whether a stored game counts in its event's results.

use std::collections::HashMap;
use std::fmt;

use arena_protocol::Seated;
use serde::Serialize;

use super::{Pairings, Plan, TournamentPlan};
use crate::record::Record;

/// Why a game does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SetAside {
    /// `--replay` has set aside the version of an entry that played it.
    OldVersion,
    /// One of its players is no longer in the tournament file.
    NotEntered,
    /// `games` was lowered, or the two no longer meet in a panel or a knockout.
    NotScheduled,
    /// `--void` has set it aside.
    Void,
    /// Only an import can bring an event such a game.
    NoResult,
}

/// What JSON says of each game of an event.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Counts {
    pub counts: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_aside: Option<SetAside>,
}

/// A game with that, where it belongs to an event.
#[derive(Serialize)]
pub struct Counted<T> {
    #[serde(flatten)]
    pub game: T,
    #[serde(flatten)]
    pub counts: Option<Counts>,
}

/// The rule for one event.
#[derive(PartialEq)]
pub struct Counting(Option<Field>);

/// A tournament's entries and schedule as they now stand.
#[derive(PartialEq)]
pub struct Field {
    /// By name.
    entries: HashMap<String, FieldEntry>,
    format: Pairings,
    /// For each pairing, if it is known.
    pairs: Option<u32>,
    /// In a knockout: the players of each tie, and its own number of pairs.
    ties: Option<Vec<([String; 2], u32)>>,
}

#[derive(PartialEq)]
struct FieldEntry {
    index: usize,
    digest: String,
    panel: bool,
}

impl Plan {
    pub fn counting(&self) -> Counting {
        Counting(self.as_tournament().map(TournamentPlan::field))
    }
}

impl TournamentPlan {
    pub fn field(&self) -> Field {
        let entries = self.entries.iter().enumerate().map(|(index, entry)| {
            (entry.name.clone(), FieldEntry { index, digest: entry.digest.clone(), panel: entry.panel })
        });
        Field {
            entries: entries.collect(),
            format: self.format,
            pairs: self.schedule.map(|schedule| schedule.pairs),
            ties: self.knockout.as_ref().map(|knockout| knockout.reached.clone()),
        }
    }
}

impl Counting {
    pub fn counts(&self, record: &Record) -> bool {
        self.of(record).counts
    }

    pub fn of(&self, record: &Record) -> Counts {
        let set_aside = self.0.as_ref().and_then(|field| field.seats(record).err());
        let set_aside = set_aside.or((!record.has_result()).then_some(SetAside::NoResult));
        Counts { counts: set_aside.is_none(), set_aside }
    }
}

impl Field {
    /// The indices of the entries that played a game, where it is one of the schedule's.
    pub fn seats(&self, record: &Record) -> Result<Seated<usize>, SetAside> {
        let entries = record.players.map(|name| self.entries.get(name)).all().ok_or(SetAside::NotEntered)?;
        if record.void {
            Err(SetAside::Void)
        } else if record.seats().any(|seat| entries[seat].digest != record.digest(seat)) {
            Err(SetAside::OldVersion)
        } else if self.pairs_of(record).is_some_and(|pairs| record.pair.unwrap_or(0) >= pairs)
            || entries.second.is_some_and(|second| !self.format.pairs_up(entries.first.panel, second.panel))
        {
            Err(SetAside::NotScheduled)
        } else {
            Ok(entries.map(|entry| entry.index))
        }
    }

    /// How many pairs this game's players are to play, if that is known.
    fn pairs_of(&self, record: &Record) -> Option<u32> {
        let Some(ties) = &self.ties else { return self.pairs };
        let tie = ties.iter().find(|(names, _)| record.players.iter().all(|name| names.contains(name)));
        Some(tie.map_or(0, |&(_, pairs)| pairs))
    }
}

impl fmt::Display for SetAside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OldVersion => "an old version played it",
            Self::NotEntered => "a player is no longer entered",
            Self::NotScheduled => "it is no longer on the schedule",
            Self::Void => "it was voided",
            Self::NoResult => "it has no result",
        })
    }
}
