//! Which games a tournament plays next: pair by pair across all pairings, so that partial standings are fair.

use std::collections::BTreeSet;
use std::str::FromStr;

use anyhow::Result;
use arena_games::{AnyGame, BySeat};

use crate::event::{Openings, TournamentPlan};
use crate::record::Record;
use crate::runner::{Director, Fixture, Next, NoStart, Stage, openings};
use crate::store::Store;

/// One of several even shares of a tournament's pairs, written `K/N` with K from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// The first pair of a pairing that is this shard's. All pairs are dealt out in turn, pairing after pairing, so
    /// an entry that is added at the end of the file moves none of the others.
    fn first_pair(self, pairing: usize, pairs: u32) -> u64 {
        (self.index + self.count - pairing as u64 * u64::from(pairs) % self.count) % self.count
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            Some(_) => Err("K counts from 0, so it must be below N"),
            None => Err("write it as K/N, such as 0/4"),
        }
    }
}

/// What a tournament tells as it goes.
pub enum News<'a> {
    /// With how many games this run's share has, and how many of them are played.
    Game {
        record: &'a Record,
        done: u64,
        total: u64,
    },
    LeftOut(NoStart),
    /// All that is left needs these remote entries.
    Waiting(Vec<&'a str>),
}

pub struct Schedule<'a, F> {
    stage: &'a Stage,
    store: &'a Store,
    pairs: u32,
    shard: Shard,
    pairings: Vec<[usize; 2]>,
    /// The next pair of each pairing that has one, and the pairing's index.
    queue: BTreeSet<(u32, usize)>,
    /// For each pairing: how many of this shard's games are not stored yet.
    missing: Vec<u64>,
    done: u64,
    total: u64,
    is_left_out: Vec<bool>,
    /// For each entrant: how many workers have it.
    engaged: Vec<u32>,
    awaited: Vec<&'a str>,
    /// The moves of the openings drawn so far, and the rest.
    openings: (Vec<String>, Box<dyn Iterator<Item = Result<AnyGame>>>),
    tell: F,
}

impl<'a, F: FnMut(News)> Schedule<'a, F> {
    /// Goes on from the games that the store holds.
    pub fn new(
        stage: &'a Stage,
        store: &'a Store,
        plan: &TournamentPlan,
        openings: &Openings,
        shard: Shard,
        tell: F,
    ) -> Result<Self> {
        let (contest, pairings) = (stage.contest(), plan.pairings());
        let share = |pairing| {
            u64::from(plan.pairs).saturating_sub(shard.first_pair(pairing, plan.pairs)).div_ceil(shard.count)
        };
        let mut schedule = Self {
            stage,
            store,
            pairs: plan.pairs,
            shard,
            queue: BTreeSet::new(),
            missing: (0..pairings.len()).map(|pairing| 2 * share(pairing)).collect(),
            done: 0,
            total: (0..pairings.len()).map(|pairing| 2 * share(pairing)).sum(),
            pairings,
            is_left_out: vec![false; plan.entries.len()],
            engaged: vec![0; plan.entries.len()],
            awaited: Vec::new(),
            openings: (Vec::new(), openings::each(openings, &contest.start, contest.seed)),
            tell,
        };
        let field = plan.field();
        store.results_of(&contest.event, |_, record| {
            field.seats(&record).into_iter().for_each(|seats| schedule.count(seats, &record));
            Ok(())
        })?;
        for pairing in (0..schedule.pairings.len()).filter(|&pairing| schedule.missing[pairing] > 0) {
            schedule.queue.insert((shard.first_pair(pairing, plan.pairs) as u32, pairing));
        }
        Ok(schedule)
    }

    /// The entrants that have games to play.
    pub fn needed(&self) -> BTreeSet<usize> {
        self.queue.iter().flat_map(|&(_, pairing)| self.pairings[pairing]).collect()
    }

    /// How many of this shard's games are played, and how many there are.
    pub fn progress(&self) -> (u64, u64) {
        (self.done, self.total)
    }

    fn pairing(&self, BySeat(one, two): BySeat<usize>) -> Option<usize> {
        self.pairings
            .binary_search_by_key(&(one.max(two), one.min(two)), |&[earlier, later]| (later, earlier))
            .ok()
    }

    fn count(&mut self, seats: BySeat<usize>, record: &Record) {
        let is_ours = |&pairing: &usize| {
            record.pair.is_some_and(|pair| {
                u64::from(pair) % self.shard.count == self.shard.first_pair(pairing, self.pairs)
            })
        };
        if let Some(pairing) =
            self.pairing(seats).filter(is_ours).filter(|&pairing| self.missing[pairing] > 0)
        {
            self.missing[pairing] -= 1;
            self.done += 1;
        }
    }

    /// A remote entry plays one game at a time, and only while it is connected.
    fn is_available(&self, entrant: usize) -> bool {
        self.stage.is_ready(entrant).is_none_or(|is_ready| is_ready && self.engaged[entrant] == 0)
    }

    fn opening(&mut self, pair: u32) -> Result<AnyGame> {
        let (drawn, rest) = &mut self.openings;
        for opening in rest.take((pair as usize + 1).saturating_sub(drawn.len())) {
            drawn.push(opening?.moves_text().to_owned());
        }
        openings::opening(&self.stage.contest().start, &drawn[pair as usize])
    }

    fn tell_who_is_awaited(&mut self) {
        let absent = self.needed().into_iter().filter(|&entrant| !self.is_available(entrant));
        let names: Vec<_> =
            absent.map(|entrant| self.stage.contest().entrants[entrant].name.as_str()).collect();
        if std::mem::replace(&mut self.awaited, names.clone()) != names {
            (self.tell)(News::Waiting(names));
        }
    }
}

impl<F: FnMut(News)> Director for Schedule<'_, F> {
    fn next(&mut self) -> Result<Next> {
        let is_playable = |this: &Self, pairing: usize| {
            this.pairings[pairing].iter().all(|&entrant| this.is_available(entrant))
        };
        while let Some(&(pair, pairing)) = self.queue.iter().find(|&&(_, pairing)| is_playable(self, pairing))
        {
            self.queue.remove(&(pair, pairing));
            let following = u64::from(pair) + self.shard.count;
            if following < self.pairs.into() && self.missing[pairing] > 0 {
                self.queue.insert((following as u32, pairing));
            }
            let mut fixtures = Vec::new();
            for fixture in Fixture::pair(pair, self.pairings[pairing], &self.opening(pair)?) {
                if !self.store.has_game(&self.stage.contest().game_id(&fixture))? {
                    fixtures.push(fixture);
                }
            }
            if !fixtures.is_empty() {
                self.pairings[pairing].iter().for_each(|&entrant| self.engaged[entrant] += 1);
                return Ok(Next::Play(fixtures));
            }
        }
        if self.queue.is_empty() {
            return Ok(Next::Done);
        }
        if self.engaged.iter().all(|&workers| workers == 0) {
            self.tell_who_is_awaited();
        }
        Ok(Next::Wait)
    }

    fn released(&mut self, fixture: &Fixture, is_played: bool) {
        let entrants = [fixture.seats.0, fixture.seats.1];
        entrants.iter().for_each(|&entrant| self.engaged[entrant] -= 1);
        if let Some(pairing) = self
            .pairing(fixture.seats)
            .filter(|_| !is_played && entrants.iter().all(|&entrant| !self.is_left_out[entrant]))
        {
            // A remote entry was absent after all. It has no later pair under way, so its pairing steps back.
            self.queue.retain(|&(_, queued)| queued != pairing);
            self.queue.insert((fixture.pair, pairing));
        }
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let index =
            |name: &String| self.stage.contest().entrants.iter().position(|entrant| entrant.name == *name);
        if let Some((one, two)) = index(&record.players.0).zip(index(&record.players.1)) {
            self.count(BySeat(one, two), record);
        }
        let (done, total) = self.progress();
        (self.tell)(News::Game { record, done, total });
        Ok(())
    }

    fn cannot_start(&mut self, failure: NoStart) -> Result<()> {
        let entrant = failure.entrant;
        if !std::mem::replace(&mut self.is_left_out[entrant], true) {
            self.queue.retain(|&(_, pairing)| !self.pairings[pairing].contains(&entrant));
            for (missing, _) in
                self.missing.iter_mut().zip(&self.pairings).filter(|(_, pairing)| pairing.contains(&entrant))
            {
                self.total -= std::mem::take(missing);
            }
            (self.tell)(News::LeftOut(failure));
        }
        Ok(())
    }
}
