//! A knockout's bracket in words.

use std::fmt;

use super::Table;
use crate::event::{Bracket, DecidedBy, Tie};

impl Bracket {
    pub fn round_name(&self, round: usize) -> String {
        match self.0[round].len() {
            1 => "Final".to_owned(),
            2 => "Semi-finals".to_owned(),
            4 => "Quarter-finals".to_owned(),
            ties => format!("Round of {}", 2 * ties),
        }
    }

    /// A row for each tie that has a player.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["round", "agent (seed)", "points", "opponent (seed)", "winner"]);
        for (round, ties) in self.0.iter().enumerate() {
            for tie in ties.iter().filter(|tie| tie.players.iter().any(Option::is_some)) {
                let player = |side: usize| match tie.players.get(side).zip(tie.seeds.get(side)) {
                    Some((Some(name), Some(seed))) => format!("{name} ({seed})"),
                    Some(_) => "?".to_owned(),
                    None => String::new(),
                };
                let points = if tie.games > 0 { tie.score(0) } else { String::new() };
                let winner = tie.winner.as_ref().map(|name| format!("{name}{}", tie.remark()));
                table.push([
                    self.round_name(round),
                    player(0),
                    points,
                    player(1),
                    winner.unwrap_or_default(),
                ]);
            }
        }
        table
    }

    /// One sentence on who has won, or how far it has got.
    pub fn verdict(&self) -> String {
        match self.current_round() {
            Some(round) => format!("There is no winner yet. To be played next: {}.", self.round_name(round)),
            None => format!("The winner is {}.", self.winner().unwrap_or_default()),
        }
    }
}

impl Tie {
    /// With this side's points first.
    fn score(&self, side: usize) -> String {
        format!("{} : {}", self.points[side], self.points[1 - side])
    }

    fn remark(&self) -> &'static str {
        match self.decided_by {
            Some(DecidedBy::Bye) => ", with a bye",
            Some(DecidedBy::Seed) => ", as the higher seed",
            Some(DecidedBy::Walkover) => ", by walkover",
            Some(DecidedBy::Points) if self.is_tie_break => ", after a tie-break",
            _ => "",
        }
    }
}

/// Such as `ada against bo`, or `ada beats bo 3 : 1, after a tie-break`.
impl fmt::Display for Tie {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.players.iter().map(|name| name.as_deref().unwrap_or("?")).collect();
        match self.winning_side() {
            None => f.write_str(&names.join(" against ")),
            Some(_) if names.len() == 1 => write!(f, "{} has a bye", names[0]),
            Some(side) => {
                let score = if self.games > 0 { format!(" {}", self.score(side)) } else { String::new() };
                write!(f, "{} beats {}{score}{}", names[side], names[1 - side], self.remark())
            }
        }
    }
}
