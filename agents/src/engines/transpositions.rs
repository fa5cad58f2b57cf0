use arena_games::Move;

/// What a search learnt about a position: its value lies within `lower..=upper`.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub key: u64,
    pub depth: u32,
    pub lower: i32,
    pub upper: i32,
    pub best: Move,
    /// Whether those bounds may rest on an evaluation.
    pub guessed: bool,
}

/// A table of one search. It starts small and doubles as it fills, so that a small search pays for a small table.
pub(super) struct Transpositions {
    slots: Vec<Option<Entry>>,
    stores: usize,
}

impl Transpositions {
    const FEWEST_SLOTS: usize = 1 << 8;
    /// 8 MiB.
    const MOST_SLOTS: usize = 1 << 18;

    pub fn new() -> Self {
        Self { slots: vec![None; Self::FEWEST_SLOTS], stores: 0 }
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        self.slots[self.index(key)].filter(|entry| entry.key == key)
    }

    pub fn put(&mut self, entry: Entry) {
        self.stores += 1;
        if self.stores > self.slots.len() && self.slots.len() < Self::MOST_SLOTS {
            // One more bit of the key now counts, and each entry is in both places that it may lead to.
            self.slots.extend_from_within(..);
        }
        let index = self.index(entry.key);
        self.slots[index] = Some(entry);
    }

    fn index(&self, key: u64) -> usize {
        key as usize & (self.slots.len() - 1)
    }
}
