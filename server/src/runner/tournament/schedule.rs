//! Which games a tournament plays next: pair by pair across all pairings, so that partial standings are fair.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;
use arena_games::BySeat;
use arena_results::event::Openings;
use arena_results::record::Record;
use arena_results::store::Store;

use super::Share;
use crate::rules::{Step, Viewer};
use crate::runner::{Next, Runner, ScheduledGame, Scheduler, StartFailure, openings};

/// What a tournament tells as it goes.
pub enum News<'a> {
    /// With how many games this run's share has, and how many of them are played.
    Game {
        record: &'a Record,
        done: u64,
        total: u64,
    },
    LeftOut(StartFailure),
    /// All that is left needs these remote entries.
    Waiting(Vec<&'a str>),
}

pub struct Schedule<'a, F> {
    runner: &'a Runner,
    store: &'a Store,
    share: Share,
    /// The next pair of each pairing that has one, and the pairing's index.
    queue: BTreeSet<(u32, usize)>,
    is_left_out: Vec<bool>,
    /// For each entrant: how many workers have it.
    engaged: Vec<u32>,
    awaited: Vec<&'a str>,
    /// The moves of the openings drawn so far, and the rest.
    openings: (Vec<String>, openings::Sequence),
    tell: F,
}

impl<'a, F: FnMut(News)> Schedule<'a, F> {
    pub fn new(runner: &'a Runner, store: &'a Store, share: Share, openings: &Openings, tell: F) -> Self {
        let config = runner.config();
        let first_pair = |pairing| Some((share.next_pair(pairing, None)?, pairing));
        Self {
            runner,
            store,
            queue: (0..share.pairings.len()).filter_map(first_pair).collect(),
            share,
            is_left_out: vec![false; config.entrants.len()],
            engaged: vec![0; config.entrants.len()],
            awaited: Vec::new(),
            openings: (Vec::new(), openings::each(openings, &config.start, config.seed)),
            tell,
        }
    }

    /// The entrants that have games to play.
    pub fn needed(&self) -> BTreeSet<usize> {
        self.queue.iter().flat_map(|&(_, pairing)| self.share.pairings[pairing]).collect()
    }

    /// A remote entry plays one game at a time, and only while it is connected.
    fn is_available(&self, entrant: usize) -> bool {
        self.runner.is_ready(entrant).is_none_or(|is_ready| is_ready && self.engaged[entrant] == 0)
    }

    fn opening(&mut self, pair: u32) -> Result<Arc<dyn Step>> {
        let (drawn, rest) = &mut self.openings;
        for opening in rest.take((pair as usize + 1).saturating_sub(drawn.len())) {
            drawn.push(opening?.moves(Viewer::Spectator).to_owned());
        }
        let start = &self.runner.config().start;
        match drawn[pair as usize].as_str() {
            "" => Ok(Arc::clone(start)),
            moves => start.after_opening(moves),
        }
    }

    fn tell_who_is_awaited(&mut self) {
        let absent = self.needed().into_iter().filter(|&entrant| !self.is_available(entrant));
        let names: Vec<_> =
            absent.map(|entrant| self.runner.config().entrants[entrant].name.as_str()).collect();
        if std::mem::replace(&mut self.awaited, names.clone()) != names {
            (self.tell)(News::Waiting(names));
        }
    }
}

impl<F: FnMut(News)> Scheduler for Schedule<'_, F> {
    fn next(&mut self) -> Result<Next> {
        let is_playable = |this: &Self, pairing: usize| {
            this.share.pairings[pairing].iter().all(|&entrant| this.is_available(entrant))
        };
        while let Some(&(pair, pairing)) = self.queue.iter().find(|&&(_, pairing)| is_playable(self, pairing))
        {
            self.queue.remove(&(pair, pairing));
            self.queue.extend(self.share.next_pair(pairing, Some(pair)).map(|pair| (pair, pairing)));
            let mut games = Vec::new();
            for scheduled in ScheduledGame::pair(pair, self.share.pairings[pairing], &self.opening(pair)?) {
                if !self.store.has_game(&self.runner.config().game_id(&scheduled))? {
                    games.push(scheduled);
                }
            }
            if !games.is_empty() {
                self.share.pairings[pairing].iter().for_each(|&entrant| self.engaged[entrant] += 1);
                return Ok(Next::Play(games));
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

    fn released(&mut self, scheduled: &ScheduledGame, is_played: bool) {
        let entrants = [scheduled.seats.0, scheduled.seats.1];
        entrants.iter().for_each(|&entrant| self.engaged[entrant] -= 1);
        if let Some(pairing) = self
            .share
            .pairing(scheduled.seats)
            .filter(|_| !is_played && entrants.iter().all(|&entrant| !self.is_left_out[entrant]))
        {
            // A remote entry was absent after all. It has no later pair under way, so its pairing steps back.
            self.queue.retain(|&(_, queued)| queued != pairing);
            self.queue.insert((scheduled.pair, pairing));
        }
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let index =
            |name: &String| self.runner.config().entrants.iter().position(|entrant| entrant.name == *name);
        if let Some((one, two)) = index(&record.players.0).zip(index(&record.players.1)) {
            self.share.count(BySeat(one, two), record);
        }
        let Share { done, total, .. } = self.share;
        (self.tell)(News::Game { record, done, total });
        Ok(())
    }

    fn cannot_start(&mut self, failure: StartFailure) -> Result<()> {
        let entrant = failure.entrant;
        if !std::mem::replace(&mut self.is_left_out[entrant], true) {
            self.queue.retain(|&(_, pairing)| !self.share.pairings[pairing].contains(&entrant));
            self.share.leave_out(entrant);
            (self.tell)(News::LeftOut(failure));
        }
        Ok(())
    }
}
