use std::collections::{BTreeMap, HashMap};

use arena_results::record::GameName;
use tokio::sync::watch;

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

    /// The listed rooms of one game, or of any, each with its number.
    pub fn newest_first(&self, game: Option<GameName>) -> impl Iterator<Item = (u64, &TableHandle)> {
        let rooms = self.tables.iter().rev().map(|(&number, table)| (number, table));
        rooms.filter(move |(_, table)| {
            table.is_listed() && game.as_ref().is_none_or(|game| *game == table.game)
        })
    }
}

/// Keeps a room in the directory. Its table's task holds it, so spectators see a last result before the room goes.
pub struct Listing {
    directory: watch::Sender<Directory>,
    code: String,
    number: u64,
}

impl Listing {
    pub(super) fn new(directory: watch::Sender<Directory>, code: String, table: TableHandle) -> Self {
        let number = directory.borrow().opened + 1;
        directory.send_modify(|rooms| {
            rooms.opened = number;
            rooms.numbers.insert(code.clone(), number);
            rooms.tables.insert(number, table);
        });
        Self { directory, code, number }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        self.directory.send_modify(|rooms| {
            rooms.tables.remove(&self.number);
            // A new room may have taken the code while this one was closing.
            if rooms.numbers.get(&self.code) == Some(&self.number) {
                rooms.numbers.remove(&self.code);
            }
        });
    }
}
