//! Which games a tournament plays next: pair by pair across all pairings, so that partial standings are fair.

use std::collections::BTreeSet;

use anyhow::Result;
use arena_results::event::Openings;
use arena_results::record::Record;
use arena_results::store::Store;
use futures_util::stream::{self, LocalBoxStream, StreamExt};

use super::share::Share;
use super::{News, Submission};
use crate::runner::{GAMES_IN_A_ROW, Next, Runner, ScheduledGame, Scheduler, StartFailure, openings};

pub struct TournamentScheduler<'a, F> {
    runner: &'a Runner,
    store: &'a Store,
    submissions: &'a [Submission],
    /// The outcome for each entry that has yet to be prepared. No game is played meanwhile, since a `setup` would take
    /// CPU time from it.
    preparing: Option<LocalBoxStream<'a, Result<Result<(), StartFailure>>>>,
    share: Share,
    /// The next pair of each pairing that has one, and the pairing's index.
    queue: BTreeSet<(u32, usize)>,
    is_left_out: Vec<bool>,
    /// For each entrant: how many workers have it.
    engaged: Vec<u32>,
    awaited: Vec<&'a str>,
    openings: openings::Drawn,
    tell: F,
}

impl<'a, F: FnMut(News) -> Result<()>> TournamentScheduler<'a, F> {
    pub fn new(
        runner: &'a Runner,
        store: &'a Store,
        submissions: &'a [Submission],
        share: Share,
        openings: &Openings,
        tell: F,
    ) -> Self {
        let config = &runner.config;
        let prepared = stream::iter(share.needed()).map(|number| submissions[number].prepare());
        let first_pair = |pairing| Some((share.next_pair(pairing, None)?, pairing));
        Self {
            runner,
            store,
            submissions,
            preparing: Some(prepared.buffer_unordered(runner.jobs).boxed_local()),
            queue: (0..share.pairings.len()).filter_map(first_pair).collect(),
            share,
            is_left_out: vec![false; submissions.len()],
            engaged: vec![0; submissions.len()],
            awaited: Vec::new(),
            openings: openings::Drawn::new(openings, config),
            tell,
        }
    }

    /// The entrants that have games to play.
    fn needed(&self) -> BTreeSet<usize> {
        self.queue.iter().flat_map(|&(_, pairing)| self.share.pairings[pairing]).collect()
    }

    /// A remote entry plays one game at a time, and only while it is connected.
    fn is_available(&self, entrant: usize) -> bool {
        self.runner.is_ready(entrant).is_none_or(|is_ready| is_ready && self.engaged[entrant] == 0)
    }

    /// Those that are missing of a pairing's next pair, or in a solo game of its next few seeds. It queues the rest.
    fn take_games(&mut self, pairing: usize, first: u32) -> Result<Vec<ScheduledGame>> {
        let entrants = self.share.pairings[pairing].map(|&number| &self.submissions[number].entrant);
        let (mut games, mut next) = (Vec::new(), Some(first));
        for _ in 0..if entrants.second.is_none() { GAMES_IN_A_ROW } else { 1 } {
            let Some(pair) = next else { break };
            let scheduled = ScheduledGame::pair(pair, entrants, &self.openings.get(pair)?);
            games.extend(self.runner.config.missing(scheduled, self.store)?);
            next = self.share.next_pair(pairing, Some(pair));
        }
        self.queue.extend(next.map(|pair| (pair, pairing)));
        Ok(games)
    }

    fn tell_who_is_awaited(&mut self) -> Result<()> {
        let absent = self.needed().into_iter().filter(|&entrant| !self.is_available(entrant));
        let names: Vec<_> = absent.map(|entrant| self.submissions[entrant].entrant.name.as_str()).collect();
        if std::mem::replace(&mut self.awaited, names.clone()) != names {
            (self.tell)(News::Waiting(names))?;
        }
        Ok(())
    }
}

impl<F: FnMut(News) -> Result<()>> Scheduler for TournamentScheduler<'_, F> {
    async fn prepare(&mut self) -> Result<()> {
        let Some(preparing) = &mut self.preparing else { return std::future::pending().await };
        match preparing.next().await {
            Some(outcome) => outcome?.or_else(|failure| self.cannot_start(failure))?,
            None => self.preparing = None,
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Next> {
        if self.preparing.is_some() {
            return Ok(Next::Wait);
        }
        let is_playable = |this: &Self, pairing: usize| {
            this.share.pairings[pairing].iter().all(|&entrant| this.is_available(entrant))
        };
        while let Some(&(pair, pairing)) = self.queue.iter().find(|&&(_, pairing)| is_playable(self, pairing))
        {
            self.queue.remove(&(pair, pairing));
            let games = self.take_games(pairing, pair)?;
            if !games.is_empty() {
                self.share.pairings[pairing].iter().for_each(|&entrant| self.engaged[entrant] += 1);
                return Ok(Next::Play(games));
            }
        }
        if self.queue.is_empty() {
            return Ok(Next::Done);
        }
        if self.engaged.iter().all(|&workers| workers == 0) {
            self.tell_who_is_awaited()?;
        }
        Ok(Next::Wait)
    }

    fn released(&mut self, scheduled: &ScheduledGame, is_played: bool) {
        let entrants = scheduled.players.map(|entrant| entrant.number);
        entrants.iter().for_each(|&entrant| self.engaged[entrant] -= 1);
        if let Some(pairing) = self
            .share
            .pairing(entrants)
            .filter(|_| !is_played && entrants.iter().all(|&entrant| !self.is_left_out[entrant]))
        {
            // A remote entry was absent after all. It has no later pair under way, so its pairing steps back.
            self.queue.retain(|&(_, queued)| queued != pairing);
            self.queue.insert((scheduled.pair, pairing));
        }
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        let index =
            |name: &String| self.submissions.iter().position(|submission| submission.entrant.name == *name);
        if let Some(entrants) = record.players.map(index).all() {
            self.share.count(entrants, record);
        }
        let Share { done, total, .. } = self.share;
        (self.tell)(News::Game { record, done, total })
    }

    fn cannot_start(&mut self, failure: StartFailure) -> Result<()> {
        let entrant = failure.entrant.number;
        if !std::mem::replace(&mut self.is_left_out[entrant], true) {
            self.queue.retain(|&(_, pairing)| self.share.pairings[pairing].iter().all(|&own| own != entrant));
            self.share.leave_out(entrant);
            (self.tell)(News::LeftOut(&failure))?;
        }
        Ok(())
    }
}
