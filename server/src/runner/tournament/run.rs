//! The steps of one run of a tournament.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use arena_host::table::RoomKind;
use arena_host::web::Server;
use arena_results::event::{Plan, TournamentPlan};
use arena_results::report::EventSummary;
use arena_results::standings::EventResults;
use arena_results::store::Store;
use tokio::sync::mpsc::UnboundedReceiver;

use super::history::History;
use super::knockout::{Knockout, KnockoutRun};
use super::schedule::TournamentScheduler;
use super::share::Share;
use super::tokens::tokens;
use super::{News, Shard, Submission, TournamentFile, identity};
use crate::runner::{Cores, Ending, Entrant, EventConfig, Runner};

pub struct RunOptions<'a> {
    /// The path of the database, beside which the tokens of remote entries are kept.
    pub db: &'a Path,
    pub shard: Shard,
    /// The names of changed entries whose games are to be played again.
    pub replay: &'a [String],
    /// The same for every entry that has changed.
    pub replays_changed: bool,
    pub pace: Duration,
    pub jobs: usize,
    pub cores: Cores,
    pub is_watched: bool,
    /// The most bytes for idle agents, if the user has said.
    pub idle_memory: Option<u64>,
    /// With this, each round of a knockout waits for a message.
    pub round_key: Option<UnboundedReceiver<()>>,
}

pub struct Tournament<'a> {
    pub config: EventConfig,
    /// What the teacher should know before any game is played.
    pub warnings: Vec<String>,
    file: &'a TournamentFile,
    submissions: &'a [Submission],
    store: &'a Store,
    options: RunOptions<'a>,
    plan: TournamentPlan,
    share: Share,
    knockout: Option<Knockout>,
    results: EventResults,
}

impl<'a> Tournament<'a> {
    /// Finds out what earlier runs have left to play, and stores the plan.
    pub fn open(
        file: &'a TournamentFile,
        submissions: &'a [Submission],
        store: &'a Store,
        options: RunOptions<'a>,
    ) -> Result<Self> {
        let (mut config, entrants) = (file.config(options.pace), Submission::entrants(submissions));
        identity::ensure_same_rules(store, &config)?;
        let plan = file.plan(&entrants);
        let mut results = EventResults::new(config.event.clone(), Plan::Tournament(plan.clone()));
        let history = History::read(
            store,
            &plan,
            Share::new(plan.pairings(), file.pairs, options.shard),
            &mut results,
        )?;
        let is_replayed = |name: &String| options.replays_changed || options.replay.contains(name);
        let mut plan = identity::resumed(plan, store.plan(&config.event)?, &history, is_replayed)?;
        let mut warnings = [
            Entrant::warnings(&entrants),
            config.seed_warning().into_iter().collect(),
            identity::warnings(file, &plan, &history, options.replay),
        ]
        .concat();
        let mut knockout = None;
        if let Some(keys) = &file.knockout {
            plan.knockout = Some(keys.plan(store, &config.event, &plan, &mut warnings)?.into());
            knockout = Some(Knockout::read(store, &config.event, &mut plan)?);
        }
        store.put_plan(&config.event, &Plan::Tournament(plan.clone()))?;
        config.voided = history.voided.into();
        Ok(Self {
            config,
            warnings,
            file,
            submissions,
            store,
            options,
            plan,
            share: history.share,
            knockout,
            results,
        })
    }

    /// How many entries take part.
    pub fn players(&self) -> usize {
        self.plan.knockout.as_ref().map_or(self.plan.entries.len(), |knockout| knockout.seeds.len())
    }

    /// Prepares the entries, and plays the missing games. Cancelling it loses only the games that are being played.
    pub async fn play(
        &mut self,
        server: &Server,
        mut tell: impl FnMut(News) -> Result<()>,
    ) -> Result<Ending> {
        let RunOptions { jobs, is_watched, idle_memory, .. } = self.options;
        let runner = Runner::new(self.config.clone(), RoomKind::Tournament, server, jobs, is_watched)
            .keeping_idle_agents(idle_memory)
            .with_cores(self.options.cores.clone());
        self.invite_remotes(&runner, server, &mut tell).await?;
        let to_play = (self.knockout.as_ref())
            .map_or(self.share.total - self.share.done, |knockout| knockout.to_play(&self.plan));
        tell(News::Starting { to_play })?;
        if to_play > 0 {
            Submission::try_sandbox(self.submissions)?;
        }
        if let Some(knockout) = &mut self.knockout {
            let (store, submissions, round_key) =
                (self.store, self.submissions, self.options.round_key.take());
            let run = KnockoutRun {
                runner: &runner,
                store,
                submissions,
                plan: &mut self.plan,
                knockout,
                round_key,
            };
            return run.play(server, &self.file.openings, tell).await;
        }
        let (plan, mut left_out) = (&mut self.plan, HashSet::new());
        let on_news = |news: News| {
            if note_problems(plan, &mut left_out, &news) {
                // It is only for the report and the page. A database that cannot be written stops the run at its next game.
                let (writer, event) = (server.writer.clone(), self.config.event.clone());
                let plan = Plan::Tournament(plan.clone());
                tokio::spawn(async move { writer.change(move |store| store.put_plan(&event, &plan)).await });
            }
            tell(news)
        };
        let (share, openings) = (self.share.clone(), &self.file.openings);
        let mut scheduler =
            TournamentScheduler::new(&runner, self.store, self.submissions, share, openings, on_news);
        runner.run(server, &mut scheduler, std::future::pending()).await
    }

    /// The standings now, with the games that were stored meanwhile, by whichever shard.
    pub fn summary(mut self) -> Result<EventSummary> {
        self.results.follow(Plan::Tournament(self.plan));
        self.results.read_on(self.store, |_| {})?;
        Ok(self.results.summary())
    }

    async fn invite_remotes(
        &self,
        runner: &Runner,
        server: &Server,
        tell: &mut impl FnMut(News) -> Result<()>,
    ) -> Result<()> {
        let entrants = self.submissions.iter().map(|submission| &submission.entrant);
        let remotes: Vec<_> = entrants.filter(|entrant| entrant.agent.is_remote()).collect();
        if remotes.is_empty() {
            return Ok(());
        }
        let names = || remotes.iter().map(|entrant| entrant.name.as_str());
        let tokens: BTreeMap<_, _> = tokens(self.options.db, &self.config.event, names())?;
        for entrant in &remotes {
            runner.expect_remote(server, entrant, tokens[entrant.name.as_str()].clone()).await?;
        }
        tell(News::Remotes(names().map(|name| (name, tokens[name].as_str())).collect()))
    }
}

/// Keeps the plan's note of which entries cannot start, and returns whether it changed. `left_out` are the names of
/// those that could not start in this run.
pub(super) fn note_problems(plan: &mut TournamentPlan, left_out: &mut HashSet<String>, news: &News) -> bool {
    match news {
        News::LeftOut(failure) => {
            plan.entries[failure.entrant.number].problem = Some(failure.problem());
            left_out.insert(failure.entrant.name.clone());
            true
        }
        News::Game { record, .. } => {
            let has_recovered = |name: &String| {
                !left_out.contains(name) && record.players.iter().any(|player| player == name)
            };
            let recovered =
                plan.entries.iter_mut().filter(|entry| entry.problem.is_some() && has_recovered(&entry.name));
            recovered.filter_map(|entry| entry.problem.take()).count() > 0
        }
        _ => false,
    }
}
