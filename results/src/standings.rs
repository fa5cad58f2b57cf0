//! The running results of an event, for the terminal and the pages alike. Each stored game is read once.

use anyhow::Result;
use arena_games::Options;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::event::{Bracket, Counting, PairResults, Plan};
use crate::record::Record;
use crate::report::{AgentBrief, Conclusion, EventBrief, EventSummary, MatchSummary};
use crate::stats::Crosstable;
use crate::store::{Cursor, Filter, Store};

pub struct EventResults {
    event: String,
    plan: Plan,
    counting: Counting,
    cursor: Cursor,
    /// The options of its games, and when the first began.
    beginning: Option<(Options, Option<Timestamp>)>,
    /// Of the games that count.
    pub crosstable: Crosstable,
    /// The same, but only in a knockout.
    pairs: PairResults,
    pub conclusion: Conclusion,
    /// How many games do not count.
    pub set_aside: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Finished,
    Unfinished,
    /// Its games do not tell whether any are missing.
    Imported,
}

impl EventResults {
    /// With no games read yet.
    pub fn new(event: String, plan: Plan) -> Self {
        let (cursor, crosstable, pairs, set_aside, beginning) = Default::default();
        let (counting, conclusion) = (plan.counting(), Conclusion::of(&plan));
        Self { event, plan, counting, cursor, beginning, crosstable, pairs, conclusion, set_aside }
    }

    /// With all the games that are stored by now.
    pub fn read(store: &Store, event: String) -> Result<Self> {
        let plan = store.plan_or_guess(&event)?;
        let mut results = Self::new(event, plan);
        results.read_on(store, |_| {}).map(|()| results)
    }

    /// Of a tuning: the match that tests its values, if that is finished.
    pub fn read_test(&self, store: &Store) -> Result<Option<Self>> {
        let Plan::Tuning(plan) = &self.plan else { return Ok(None) };
        let id = plan.test_id(&self.event);
        let test = store.plan(&id)?.map(|_| Self::read(store, id)).transpose()?;
        Ok(test.filter(|test| test.state() == State::Finished))
    }

    pub fn event(&self) -> &str {
        &self.event
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Takes the event's latest plan. If that counts the games differently, they will all be read again.
    pub fn follow(&mut self, plan: Plan) {
        let counts_alike = match &plan {
            Plan::Match(resumed) if matches!(self.plan, Plan::Match(_)) => {
                self.conclusion.resume(resumed);
                true
            }
            _ => plan == self.plan || plan.as_tournament().is_some() && plan.counting() == self.counting,
        };
        self.plan = plan;
        if !counts_alike {
            self.forget_games();
        }
    }

    /// Whether a game that it has counted may have been replaced.
    pub fn is_stale(&self, store: &Store) -> Result<bool> {
        self.cursor.is_stale(store)
    }

    /// Counts the games that are new, or all of them if it is stale. `on_game` is shown each, whether it counts or not.
    pub fn read_on(&mut self, store: &Store, mut on_game: impl FnMut(&Record)) -> Result<()> {
        if self.is_stale(store)? {
            self.forget_games();
        }
        let mut cursor = self.cursor;
        let read = cursor.read_on(store, Filter::of_event(&self.event), |record| {
            self.add(record);
            on_game(record);
            Ok(())
        });
        self.cursor = cursor;
        read
    }

    /// Counts one game. A command that has all of its event's games in hand uses this, and never [`Self::read_on`].
    pub fn add(&mut self, record: &Record) {
        let (_, started_at) =
            self.beginning.get_or_insert_with(|| (record.options.clone(), record.started_at));
        *started_at = record.started_at.min(*started_at);
        if self.counting.counts(record) {
            self.crosstable.add(record);
            self.conclusion.add(record);
            if self.plan.as_tournament().is_some_and(|plan| plan.knockout.is_some()) {
                self.pairs.add(record);
            }
        } else {
            self.set_aside += 1;
        }
    }

    /// How many games count.
    pub fn games(&self) -> u64 {
        self.crosstable.games
    }

    pub fn state(&self) -> State {
        if let Some(bracket) = self.bracket() {
            return if bracket.winner().is_some() { State::Finished } else { State::Unfinished };
        }
        let games = self.crosstable.games;
        match self.scheduled() {
            Some(scheduled) if games > 0 && games >= scheduled => State::Finished,
            None if self.plan.as_tournament().is_some_and(|plan| plan.is_league) => State::Unfinished,
            None if !matches!(self.plan, Plan::Match(_)) => State::Imported,
            _ => State::Unfinished,
        }
    }

    /// One short line, for while the games are played.
    pub fn so_far(&self) -> String {
        if let Conclusion::None = self.conclusion {
            self.summary().leaders()
        } else {
            self.conclusion.so_far()
        }
    }

    /// It fits the ratings, which is slow for many agents.
    pub fn summary(&self) -> EventSummary {
        let mut summary = EventSummary::new(&self.event, &self.plan, &self.crosstable, &self.pairs);
        summary.scheduled = self.scheduled();
        summary
    }

    /// What the command that plays it prints with `--json`. A tuning's lacks its test.
    pub fn json(&self) -> Result<Box<RawValue>> {
        let (event, seed) = (&self.event, self.plan.conditions().map(|conditions| conditions.seed));
        Ok(match &self.conclusion {
            Conclusion::Match(duel, game) => to_raw_value(&MatchSummary::new(event, game, seed, duel)),
            Conclusion::Rating(report) => to_raw_value(&report.summary(event)),
            Conclusion::ScoreMatch(report) => to_raw_value(&report.summary(event)),
            Conclusion::ScoreRating(report) => to_raw_value(&report.summary(event)),
            Conclusion::Tuning(report) => to_raw_value(&report.summary(event, None)),
            Conclusion::None => to_raw_value(&self.summary()),
        }?)
    }

    /// The verdict, and then any notes on it. A tuning's depends on its test.
    pub fn sentences(&self, store: &Store) -> Result<Vec<String>> {
        let mut sentences = self.conclusion.sentences();
        if let (Conclusion::Tuning(report), Some(first)) = (&self.conclusion, sentences.first_mut()) {
            let test = self.read_test(store)?;
            *first += &format!(" {}", report.verdict(test.as_ref().map(|test| &test.conclusion)));
        }
        Ok(sentences)
    }

    pub fn brief(&self, store: &Store) -> Result<EventBrief> {
        let (plan, verdict) = (&self.plan, self.sentences(store)?.into_iter().next());
        let is_league = plan.as_tournament().is_some_and(|plan| plan.is_league);
        let verdict = verdict.unwrap_or_else(|| match self.games() {
            _ if is_league => "It is a league, and its own page has the standings.".to_owned(),
            0 => self.summary().leaders(),
            _ => self.summary().leaders() + " Its report says how sure that is.",
        });
        let (options, started_at) = self.beginning.clone().unzip();
        Ok(EventBrief {
            id: self.event.clone(),
            kind: if is_league { "league" } else { plan.kind() },
            title: plan.title(),
            game: plan.game().clone(),
            options,
            started_at: started_at.flatten(),
            // Those of its earlier versions count in its ratings too.
            games: self.games() + if is_league { self.set_aside } else { 0 },
            scheduled: self.scheduled(),
            agents: AgentBrief::all_of(plan),
            command: plan.command(),
            verdict,
            place: self.conclusion.place_of_agent(plan),
        })
    }

    /// How many games there will be, if that is known.
    fn scheduled(&self) -> Option<u64> {
        if self.conclusion.ends_early() {
            Some(self.crosstable.games)
        } else {
            self.bracket()
                .map(|bracket| bracket.scheduled())
                .or_else(|| self.plan.scheduled(&self.crosstable))
        }
    }

    fn bracket(&self) -> Option<Bracket> {
        self.plan.as_tournament()?.bracket(&self.pairs)
    }

    fn forget_games(&mut self) {
        *self = Self::new(self.event.clone(), self.plan.clone());
    }
}
