use std::collections::HashSet;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use arena_results::event::{EntryPlan, Plan, TournamentPlan};
use arena_results::report::{EventSummary, Forfeits, MOST_COLUMNS, count};
use arena_results::stats::Crosstable;
use arena_results::store::Store;
use clap::Args;
use futures_util::stream::{self, StreamExt};

use super::args::StoreArgs;
use super::listen::{ListenArgs, USUAL_PORTS};
use super::progress::Progress;
use super::run_args::RunArgs;
use super::{tournament_check, usage};
use crate::platform::quote;
use crate::runner::tournament::{self, News, Results, Schedule, Shard, Share, Submissions, TournamentFile};
use crate::runner::{Ending, EventConfig, Runner, Scheduler};
use crate::table::RoomKind;
use crate::web::Server;

/// Rank many agents, as a tournament file says
///
/// Run it again to go on: only the games that are missing are played, and a finished tournament prints its standings.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  arena tournament class.toml --check\n  arena tournament class.toml --watch"
)]
pub struct Tournament {
    /// The TOML file
    file: PathBuf,
    /// Play no games: set up and check each entry
    #[arg(long, conflicts_with_all = ["shard", "replay", "watch", "keep_serving"])]
    check: bool,
    /// Play only the K-th of N even shares, with K from 0; `arena import` merges their exports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play the games of this changed entry afresh, and leave its old ones out of the standings
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    replay: Vec<String>,
    #[command(flatten)]
    run: RunArgs,
    /// The port for remote entries [default: 8765 where there are any]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    listen: ListenArgs,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Tournament {
    pub fn run(self) -> Result<()> {
        let file = TournamentFile::read(&self.file)?;
        file.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        let submissions = Submissions::new(&file, &self.store.db)?;
        if self.check {
            return tournament_check::run(&file, &submissions, &self.run, self.json);
        }
        let has_remotes = file.entries.iter().any(|entry| entry.agent.is_remote());
        if has_remotes && self.shard.is_some() {
            return Err(usage("a tournament with remote entries cannot be split with --shard"));
        }
        if let Some(unknown) =
            self.replay.iter().find(|&name| file.entries.iter().all(|entry| entry.name != *name))
        {
            return Err(usage(format!("--replay: there is no entry called {unknown:?}")));
        }

        let (store, config) =
            (self.store.open()?, file.config(submissions.entrants.clone(), self.run.pace()));
        let event = config.event.clone();
        let plan = file.plan(&config);
        let results = Results::read(&store, &event, &plan, self.shard.unwrap_or(Shard::WHOLE))?;
        let mut plan = tournament::resumed(plan, store.plan(&event)?, &results, &self.replay)?;
        let warnings =
            [config.warnings(), tournament::warnings(&file, &plan, &results, &self.replay)].concat();
        warnings.iter().for_each(|warning| note!("warning: {warning}"));
        store.put_plan(&event, &Plan::Tournament(plan.clone()))?;
        let port = self.port.unwrap_or(if has_remotes { USUAL_PORTS[0] } else { 0 });
        let run = self.run.run_event(
            &Arc::clone(&config.start),
            (&self.store.db, &event),
            (&self.listen, port),
            async |server, interruptions| {
                tokio::select! {
                    ending = self.play(server, config, (&file, &submissions), &store, &mut plan, results.share.clone()) => ending,
                    () = interruptions.next() => Ok(Ending::Interrupted),
                }
            },
        );

        let resume = "Finished games are kept; run the same command to go on.";
        let run = match run {
            Err(error) if store.ensure_in_place().is_ok() => bail!("{error:#}\n{resume}"),
            run => run?,
        };
        let printed = self.print(&event, &plan, &results.into_crosstable(&store, &plan)?);
        ensure!(run.ending == Ending::Finished, "interrupted. {resume}");
        run.close().and(printed)
    }

    async fn play(
        &self,
        server: &Server,
        config: EventConfig,
        (file, submissions): (&TournamentFile, &Submissions),
        store: &Store,
        plan: &mut TournamentPlan,
        share: Share,
    ) -> Result<Ending> {
        let mut runner =
            Runner::new(config, RoomKind::Tournament, server, self.run.jobs(), self.run.is_watched());
        self.invite_remotes(&mut runner, server).await?;
        let config = runner.config();
        // It is only for the report and the page. A store that cannot be written stops the run at its next game.
        let update = |plan: &TournamentPlan| {
            let (writer, event, plan) =
                (server.writer.clone(), config.event.clone(), Plan::Tournament(plan.clone()));
            tokio::spawn(async move { writer.change(move |store| store.put_plan(&event, &plan)).await });
        };
        let mut left_out = HashSet::new();
        let (mut progress, mut forfeits) = (Progress::new(Some(1), self.run.jobs()), Forfeits::default());
        let tell = |news: News| match news {
            News::Game { record, done, total } => {
                progress.note_forfeits(&mut forfeits, record);
                let has_recovered = |entry: &&mut EntryPlan| {
                    !left_out.contains(&entry.name)
                        && [&record.players.0, &record.players.1].contains(&&entry.name)
                };
                if plan
                    .entries
                    .iter_mut()
                    .filter(has_recovered)
                    .filter_map(|entry| entry.problem.take())
                    .count()
                    > 0
                {
                    update(plan);
                }
                progress.set_total(total);
                progress.show(done, || {
                    format!("{} against {}: {}", record.players.0, record.players.1, record.result_text())
                });
            }
            News::LeftOut(failure) => {
                let entry = &mut plan.entries[failure.entrant];
                progress.note(&format!("{} is left out of this run: {failure}", entry.name));
                entry.problem = Some(failure.problem());
                left_out.insert(entry.name.clone());
                update(plan);
            }
            News::Waiting(names) => progress.note(&format!(
                "Waiting for {} to connect, or to answer a last turn. Ctrl-C prints the standings so far.",
                names.join(", ")
            )),
        };
        let Share { done, total, .. } = share;
        let mut schedule = Schedule::new(&runner, store, share, &file.openings, tell);
        note!(
            "Tournament {}: {} at {}, with {} to play",
            config.event,
            count(config.entrants.len() as u64, "agent"),
            config.start,
            count(total - done, "game")
        );

        if done < total {
            submissions.try_sandbox().await?;
        }
        let mut prepared = stream::iter(schedule.needed())
            .map(|entrant| submissions.prepare(entrant))
            .buffer_unordered(self.run.jobs());
        while let Some(outcome) = prepared.next().await {
            outcome?.or_else(|failure| schedule.cannot_start(failure))?;
        }
        runner.run(server, &mut schedule, std::future::pending()).await
    }

    /// Prints each remote entry's address. A token never goes to the log, so with --json only its file is named.
    async fn invite_remotes(&self, runner: &mut Runner, server: &Server) -> Result<()> {
        let entrants = runner.config().entrants.clone();
        let remotes: Vec<_> =
            entrants.iter().enumerate().filter(|(_, entrant)| entrant.agent.is_remote()).collect();
        if remotes.is_empty() {
            return Ok(());
        }
        let tokens = tournament::tokens(
            &self.store.db,
            &runner.config().event,
            remotes.iter().map(|(_, entrant)| entrant.name.as_str()),
        )?;
        let mut text = String::from("Give each remote entry its own address, and nobody else:\n");
        for (index, entrant) in remotes {
            let token = &tokens[entrant.name.as_str()];
            runner.expect_remote(server, index, token.clone()).await?;
            text += &format!("  {}  {}/?token={token}\n", entrant.name, self.listen.agents_url(server));
        }
        if server.share_url.is_none() {
            text += "Only this machine can connect; --host 0.0.0.0 lets others.\n";
        }
        if self.json {
            let (url, file) = (self.listen.agents_url(server), tournament::tokens_file(&self.store.db));
            note!("Remote entries dial {url}/?token=TOKEN, with their tokens from {}", file.display());
        } else {
            write!(stdout(), "{text}")?;
        }
        Ok(())
    }

    fn print(&self, event: &str, plan: &TournamentPlan, results: &Crosstable) -> Result<()> {
        let summary = EventSummary::new(event, &Plan::Tournament(plan.clone()), results);
        let mut out = stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&summary)?)?);
        }
        if (1..=MOST_COLUMNS).contains(&summary.columns().len()) {
            writeln!(out, "\nEach row's points against each column:\n{}", summary.crosstable())?;
        }
        if !summary.standings.is_empty() {
            writeln!(out, "\n{}\n\n{}", summary.standings_table(), summary.legend())?;
        }
        if let Some(scheduled) = summary.scheduled.filter(|&scheduled| scheduled > summary.games) {
            writeln!(
                out,
                "These standings rest on {} of the tournament's {scheduled} games.",
                summary.games
            )?;
        }
        summary.left_out.iter().try_for_each(|entry| writeln!(out, "{}", entry.sentence()))?;
        if !summary.yet_to_play.is_empty() {
            writeln!(out, "No game counts yet for {}.", summary.yet_to_play.join(", "))?;
        }
        Ok(writeln!(
            out,
            "\nGrades, plots and a page for each team:  arena report {} --out report{}",
            quote(event),
            self.store.flag()
        )?)
    }
}
