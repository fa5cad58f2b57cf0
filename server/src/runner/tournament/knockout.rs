//! Which games a knockout plays next: round by round, and in a level tie one pair at a time.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use arena_games::Seat;
use arena_host::web::Server;
use arena_protocol::Seated;
use arena_results::event::{Bracket, Openings, PairResults, Plan, Schedule, Tie, TournamentPlan};
use arena_results::record::Record;
use arena_results::store::{Filter, Store, Writer};
use futures_util::stream::{self, LocalBoxStream, StreamExt};
use tokio::sync::mpsc::UnboundedReceiver;

use super::run::note_problems;
use super::{News, Submission};
use crate::runner::{Ending, Next, Runner, ScheduledGame, Scheduler, StartFailure, openings};

/// A knockout's stored games, with those of ties that are not in its bracket now: they count again if their players
/// meet again.
pub struct Knockout {
    results: PairResults,
    /// The entries that could not start in this run. One that failed in an earlier run is tried again.
    left_out: HashSet<String>,
}

impl Knockout {
    /// Also notes in the plan which ties the games have reached.
    pub fn read(store: &Store, event: &str, plan: &mut TournamentPlan) -> Result<Self> {
        let schedule = plan.schedule.map(|schedule| Schedule { pairs: u32::MAX, ..schedule });
        let counting =
            Plan::Tournament(TournamentPlan { knockout: None, schedule, ..plan.clone() }).counting();
        let mut results = PairResults::default();
        store.results(&Filter::of_event(event), |_, record| {
            if counting.counts(&record) {
                results.add(&record);
            }
            Ok(())
        })?;
        let knockout = Self { results, left_out: HashSet::new() };
        knockout.note_reached(plan);
        Ok(knockout)
    }

    pub fn to_play(&self, plan: &TournamentPlan) -> u64 {
        let bracket = self.bracket(plan);
        bracket.scheduled() - bracket.games()
    }

    fn bracket(&self, plan: &TournamentPlan) -> Bracket {
        plan.bracket_without(&self.results, |name| self.left_out.contains(name)).expect("it is a knockout")
    }

    /// Returns whether that changed the plan.
    fn note_reached(&self, plan: &mut TournamentPlan) -> bool {
        let reached = plan.bracket(&self.results).map(|bracket| bracket.reached()).unwrap_or_default();
        plan.knockout
            .as_mut()
            .is_some_and(|knockout| std::mem::replace(&mut knockout.reached, reached) != knockout.reached)
    }
}

/// What a run of a knockout works with.
pub struct KnockoutRun<'a> {
    pub runner: &'a Runner,
    pub store: &'a Store,
    pub submissions: &'a [Submission],
    pub plan: &'a mut TournamentPlan,
    pub knockout: &'a mut Knockout,
    /// With this, each round waits for a message, or for the channel to close.
    pub round_key: Option<UnboundedReceiver<()>>,
}

impl KnockoutRun<'_> {
    pub async fn play(
        self,
        server: &Server,
        openings: &Openings,
        tell: impl FnMut(News) -> Result<()>,
    ) -> Result<Ending> {
        let (runner, bracket) = (self.runner, self.knockout.bracket(self.plan));
        let needed: Vec<_> = (self.submissions.iter())
            .filter(|own| bracket.winner().is_none() && bracket.is_still_in(&own.entrant.name))
            .collect();
        let mut scheduler = KnockoutScheduler {
            run: self,
            writer: server.writer.clone(),
            preparing: Some(
                stream::iter(needed).map(Submission::prepare).buffer_unordered(runner.jobs).boxed_local(),
            ),
            bracket,
            round: None,
            awaits_key: false,
            handed_out: HashSet::new(),
            playing: Vec::new(),
            awaited: Vec::new(),
            openings: openings::Drawn::new(openings, &runner.config),
            tell,
        };
        let ending = runner.run(server, &mut scheduler, std::future::pending()).await?;
        // The pages get the final result from the store, and the last tie may have been a walkover.
        scheduler.run.store_plan(&server.writer).await;
        Ok(ending)
    }

    /// A failure loses nothing, since the next run works the plan out again.
    fn store_plan(&self, writer: &Writer) -> impl Future<Output = ()> + use<> {
        let (writer, event) = (writer.clone(), self.runner.config.event.clone());
        let plan = Plan::Tournament(self.plan.clone());
        async move { drop(writer.change(move |store| store.put_plan(&event, &plan)).await) }
    }
}

struct KnockoutScheduler<'a, F> {
    run: KnockoutRun<'a>,
    writer: Writer,
    /// No game is played until every entry is prepared, since a `setup` would take CPU time from it.
    preparing: Option<LocalBoxStream<'a, Result<Result<(), StartFailure>>>>,
    bracket: Bracket,
    /// The last that was announced.
    round: Option<usize>,
    awaits_key: bool,
    /// The tie and the number of each pair that a worker has been given.
    handed_out: HashSet<(TieKey, u32)>,
    /// The tie of each busy worker.
    playing: Vec<TieKey>,
    awaited: Vec<&'a str>,
    openings: openings::Drawn,
    tell: F,
}

/// The numbers of two entrants, the lower first.
type TieKey = [usize; 2];

fn tie_key([one, two]: [usize; 2]) -> TieKey {
    [one.min(two), one.max(two)]
}

impl<'a, F: FnMut(News) -> Result<()>> KnockoutScheduler<'a, F> {
    /// The missing games of the tie's next pair, if it can be played now.
    fn take_games(&mut self, tie: &Tie) -> Result<Option<Vec<ScheduledGame>>> {
        let KnockoutRun { runner, store, submissions, .. } = self.run;
        let names = tie.names().context("a tie began before its players were known")?;
        let number = |name: &String| submissions.iter().position(|own| own.entrant.name == *name);
        let [Some(one), Some(two)] = names.each_ref().map(number) else { return Ok(None) };
        let (key, readiness) = (tie_key([one, two]), [one, two].map(|number| runner.is_ready(number)));
        // A remote entry plays one game at a time, and an audience follows one board for each tie.
        let has_one_board = runner.is_watched || readiness != [None, None];
        if readiness.contains(&Some(false)) || has_one_board && self.playing.contains(&key) {
            return Ok(None);
        }
        let played = |pair| self.run.knockout.results.games(&names, pair);
        let is_next = |&pair: &u32| !self.handed_out.contains(&(key, pair)) && played(pair) < 2;
        let Some(pair) = (0..tie.pairs()).find(is_next) else { return Ok(None) };
        let missing = 2 - played(pair);
        let entrants = Seated::two(&submissions[one].entrant, &submissions[two].entrant);
        let games =
            runner.config.missing(ScheduledGame::pair(pair, entrants, &self.openings.get(pair)?), store)?;
        ensure!(games.len() as u64 == missing, "the database has a game of {tie} that this run cannot count");
        self.handed_out.insert((key, pair));
        self.playing.push(key);
        Ok(Some(games))
    }

    fn announce(&mut self, round: usize) -> Result<()> {
        self.round = Some(round);
        if let Some(key) = &mut self.run.round_key {
            // A key that was pressed during the last round must not start this one.
            while key.try_recv().is_ok() {}
            self.awaits_key = !key.is_closed();
        }
        (self.tell)(News::Round { bracket: &self.bracket, round, awaits_key: self.awaits_key })
    }

    fn tell_who_is_awaited(&mut self, ties: &[Tie]) -> Result<()> {
        let KnockoutRun { runner, submissions, .. } = self.run;
        let is_needed = |name: &str| ties.iter().flat_map(Tie::names).flatten().any(|own| own == name);
        let entrants = submissions.iter().map(|submission| &submission.entrant);
        let absent = entrants.filter(|entrant| runner.is_ready(entrant.number) == Some(false));
        let names: Vec<_> =
            absent.map(|entrant| entrant.name.as_str()).filter(|name| is_needed(name)).collect();
        if std::mem::replace(&mut self.awaited, names.clone()) != names && !names.is_empty() {
            (self.tell)(News::Waiting(names))?;
        }
        Ok(())
    }

    /// Brings the plan and the bracket up to date with a game or a failure, and returns the ties that this decided.
    fn take_in(&mut self, news: &News) -> Vec<Tie> {
        let KnockoutRun { plan, knockout, .. } = &mut self.run;
        let has_other_problems = note_problems(plan, &mut knockout.left_out, news);
        let has_other_ties = knockout.note_reached(plan);
        let before = std::mem::replace(&mut self.bracket, knockout.bracket(plan));
        if has_other_problems || has_other_ties {
            tokio::spawn(self.run.store_plan(&self.writer));
        }
        let decided = before.ties().zip(self.bracket.ties()).filter(|(old, new)| old.winner != new.winner);
        decided.map(|(_, tie)| tie.clone()).collect()
    }

    fn tell_with(&mut self, news: News, decided: &[Tie]) -> Result<()> {
        std::iter::once(news).chain(decided.iter().map(News::Decided)).try_for_each(&mut self.tell)
    }
}

impl<F: FnMut(News) -> Result<()>> Scheduler for KnockoutScheduler<'_, F> {
    async fn prepare(&mut self) -> Result<()> {
        if let Some(preparing) = &mut self.preparing {
            match preparing.next().await {
                Some(outcome) => outcome?.or_else(|failure| self.cannot_start(failure))?,
                None => self.preparing = None,
            }
        } else if let Some(key) = self.run.round_key.as_mut().filter(|_| self.awaits_key) {
            key.recv().await;
            self.awaits_key = false;
        } else {
            std::future::pending().await
        }
        Ok(())
    }

    fn next(&mut self) -> Result<Next> {
        if self.preparing.is_some() {
            return Ok(Next::Wait);
        }
        let Some(round) = self.bracket.current_round() else { return Ok(Next::Done) };
        if self.round != Some(round) {
            self.announce(round)?;
        }
        if self.awaits_key {
            return Ok(Next::Wait);
        }
        let mut ties: Vec<_> =
            self.bracket.0[round].iter().filter(|tie| tie.winner.is_none()).cloned().collect();
        // With fewer boards than ties, a tie keeps its board until it is decided.
        ties.sort_by_key(|tie| tie.games == 0);
        for tie in &ties {
            if let Some(games) = self.take_games(tie)? {
                return Ok(Next::Play(games));
            }
        }
        if self.playing.is_empty() {
            self.tell_who_is_awaited(&ties)?;
        }
        Ok(Next::Wait)
    }

    fn released(&mut self, scheduled: &ScheduledGame, is_played: bool) {
        let key = tie_key(Seat::BOTH.map(|seat| scheduled.players[seat].number));
        if let Some(index) = self.playing.iter().position(|&playing| playing == key) {
            self.playing.swap_remove(index);
        }
        if !is_played {
            self.handed_out.remove(&(key, scheduled.pair));
        }
    }

    fn stored(&mut self, record: &Record) -> Result<()> {
        self.run.knockout.results.add(record);
        let decided = self.take_in(&News::Game { record, done: 0, total: 0 });
        let (done, total) = (self.bracket.games(), self.bracket.scheduled());
        self.tell_with(News::Game { record, done, total }, &decided)
    }

    fn cannot_start(&mut self, failure: StartFailure) -> Result<()> {
        if self.run.knockout.left_out.contains(&failure.entrant.name) {
            return Ok(());
        }
        let decided = self.take_in(&News::LeftOut(&failure));
        self.tell_with(News::LeftOut(&failure), &decided)
    }
}
