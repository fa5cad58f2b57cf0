use std::collections::{BTreeMap, HashMap};

use arena_games::GameKind;

use crate::table::TableHandle;

/// The open rooms, for spectators and the API. Each has a number, in the order of opening.
#[derive(Default)]
pub struct Directory {
    numbers: HashMap<String, u64>,
    tables: BTreeMap<u64, TableHandle>,
    opened: u64,
}

impl Directory {
    pub fn room(&self, code: &str) -> Option<&TableHandle> {
        self.tables.get(self.numbers.get(code)?)
    }

    /// The rooms of one game, or of any, each with its number.
    pub fn newest_first(&self, game: Option<GameKind>) -> impl Iterator<Item = (u64, &TableHandle)> {
        let rooms = self.tables.iter().rev().map(|(&number, table)| (number, table));
        rooms.filter(move |(_, table)| game.is_none_or(|game| game == table.game))
    }

    pub(super) fn add(&mut self, code: String, table: TableHandle) {
        self.opened += 1;
        self.numbers.insert(code, self.opened);
        self.tables.insert(self.opened, table);
    }

    pub(super) fn remove(&mut self, code: &str) {
        if let Some(number) = self.numbers.remove(code) {
            self.tables.remove(&number);
        }
    }
}
