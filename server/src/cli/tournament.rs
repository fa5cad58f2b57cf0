use std::cell::LazyCell;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use arena_host::platform::quote;
use arena_host::web::Server;
use arena_results::failure::{Code, with_advice};
use arena_results::record::against;
use arena_results::report::{EventSummary, Forfeits, MOST_COLUMNS, count};
use clap::Args;

use super::args::StoreArgs;
use super::listen::{ListenArgs, USUAL_PORTS};
use super::progress::Progress;
use super::run_args::RunArgs;
use super::stdout::stdout;
use super::void::VoidArgs;
use super::{knockout, tournament_check, usage};
use crate::runner::tournament::{self, News, RunOptions, Shard, Submission, TournamentFile, tokens_file};
use crate::runner::{Ending, EventConfig, limit_values};

/// A flag that requires `--check` must name them too, since clap forgives a missing flag that would conflict.
pub const FOR_PLAYING: [&str; 5] = ["shard", "replay", "replay_changed", "watch", "keep_serving"];

/// Rank the agents that a tournament file lists
///
/// To continue, run the same command again. It plays only the missing games, and then prints the standings.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  arena tournament class.toml --check\n  arena tournament class.toml --watch"
)]
pub struct Tournament {
    /// The TOML file
    file: PathBuf,
    /// Play no games: set up and check each entry
    #[arg(long, conflicts_with_all = FOR_PLAYING)]
    check: bool,
    /// With --check: only this entry
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, requires = "check", conflicts_with_all = FOR_PLAYING)]
    only: Option<String>,
    /// Split the games into N equal shards, and play only shard K, counting from 0. `arena import` merges the shards'
    /// exports
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Play the games of this changed entry again, and leave its old games out of the standings
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    replay: Vec<String>,
    /// The same as --replay for every entry that has changed
    #[arg(long)]
    replay_changed: bool,
    #[command(flatten)]
    void: VoidArgs,
    /// The most memory for agents that are kept paused between their games, such as 4GiB. 0 keeps none [default: half
    /// of the free memory]
    #[arg(long, value_name = "SIZE", value_parser = limit_values::idle_memory)]
    idle_memory: Option<u64>,
    #[command(flatten)]
    run: RunArgs,
    /// The port for remote entries [default: 8765 if there are any]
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
        let file = TournamentFile::read(&self.file).map_err(|error| Code::BadFile.because(error))?;
        file.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        if self.void.is_given() {
            return self.void.run(&file, &self.store, self.json);
        }
        let submissions = Submission::read_all(&file, &self.store.db)?;
        if self.check {
            let only = self.only.as_deref().map(|name| entry_called(&file, name, "--only")).transpose()?;
            let chosen = only.map_or(0..submissions.len(), |index| index..index + 1);
            return tournament_check::run(&file, &submissions[chosen], &self.run, self.json);
        }
        let has_remotes = file.entries.iter().any(|entry| entry.agent.is_remote());
        if has_remotes && self.shard.is_some() {
            return Err(usage("a tournament with remote entries cannot be split with --shard"));
        }
        if file.knockout.is_some() && self.shard.is_some() {
            return Err(usage(
                "a knockout cannot be split with --shard, because each round depends on the last",
            ));
        }
        self.replay.iter().try_for_each(|name| entry_called(&file, name, "--replay").map(drop))?;

        let store = self.store.open()?;
        let options = RunOptions {
            db: &self.store.db,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            replay: &self.replay,
            replays_changed: self.replay_changed,
            pace: self.run.pace(),
            jobs: self.run.jobs(),
            cores: self.run.cores(&Submission::entrants(&submissions), &*file.start)?,
            is_watched: self.run.is_watched(),
            idle_memory: self.idle_memory,
            round_key: (file.knockout.is_some() && self.run.is_watched()).then(knockout::round_key).flatten(),
        };
        let mut tournament = tournament::Tournament::open(&file, &submissions, &store, options)?;
        tournament.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        let agents = tournament.players();
        let (config, port) =
            (tournament.config.clone(), self.port.unwrap_or(if has_remotes { USUAL_PORTS[0] } else { 0 }));
        let run = self.run.run_event(
            &config.start,
            (&self.store.db, &config.event),
            (&self.listen, port),
            async |server, interruptions| {
                tokio::select! {
                    ending = tournament.play(server, self.reporter(server, &config, agents)) => ending,
                    () = interruptions.next() => Ok(Ending::Interrupted),
                }
            },
        );

        let resume = "Finished games are kept; run the same command to continue.";
        let run = match run {
            Err(error) if store.ensure_in_place().is_ok() => bail!(with_advice(&error, resume)),
            run => run?,
        };
        let printed = print_standings(&tournament.summary()?, self.json, &self.store);
        ensure!(run.ending == Ending::Finished, Code::Interrupted.because(format!("interrupted. {resume}")));
        run.close().and(printed)
    }

    /// Prints the tournament's news.
    fn reporter(
        &self,
        server: &Server,
        config: &EventConfig,
        entries: usize,
    ) -> impl FnMut(News) -> Result<()> {
        // A bar must not be drawn over the addresses of remote entries.
        let (mut progress, mut forfeits) =
            (LazyCell::new(|| Progress::new(Some(1), self.run.jobs())), Forfeits::default());
        move |news| {
            match news {
                News::Remotes(tokens) => self.print_addresses(server, &tokens)?,
                News::Starting { to_play } => {
                    let (agents, games) = (count(entries as u64, "agent"), count(to_play, "game"));
                    progress.note(&format!("Tournament {}: {agents} at {}, with {games} to play", config.event, config.start));
                }
                News::Game { record, done, total } => {
                    progress.note_forfeits(&mut forfeits, record);
                    progress.set_total(total);
                    progress.show(done, || {
                        format!("{}: {}", against(&record.players), record.result_text())
                    });
                }
                News::LeftOut(failure) => progress.note(&format!("{} is left out of this run: {failure}", failure.entrant.name)),
                News::Round { bracket, round, awaits_key } => progress.note(&knockout::announcement(bracket, round, awaits_key)),
                News::Decided(tie) => progress.note(&format!("{tie}.")),
                News::Waiting(names) => progress.note(&format!(
                    "Waiting for {} to connect, or to answer a last turn. Ctrl-C prints the standings so far.",
                    names.join(", ")
                )),
            }
            Ok(())
        }
    }

    /// A token never goes to the log, so with --json only its file is named.
    fn print_addresses(&self, server: &Server, tokens: &[(&str, &str)]) -> Result<()> {
        let mut text =
            String::from("Give each remote entry its own address, and do not show it to anybody else:\n");
        for (name, token) in tokens {
            text += &format!("  {name}  {}/?token={token}\n", self.listen.agents_url(server));
        }
        if server.share_url.is_none() {
            text += "Only this machine can connect; use --host 0.0.0.0 to let others connect.\n";
        }
        if self.json {
            let (url, file) = (self.listen.agents_url(server), tokens_file(&self.store.db));
            note!("Remote entries connect to {url}/?token=TOKEN. Their tokens are in {}", file.display());
        } else {
            write!(stdout(), "{text}")?;
        }
        Ok(())
    }
}

/// The index of the entry that a flag names.
pub fn entry_called(file: &TournamentFile, name: &str, flag: &str) -> Result<usize> {
    let index = file.entries.iter().position(|entry| entry.name == name);
    index.ok_or_else(|| usage(format!("{flag}: there is no entry called {name:?}")))
}

pub fn print_standings(summary: &EventSummary, as_json: bool, store: &StoreArgs) -> Result<()> {
    let mut out = stdout();
    if as_json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&summary)?)?);
    }
    if let Some(bracket) = &summary.bracket {
        writeln!(out, "\n{}\n\n{}", bracket.table(), bracket.verdict())?;
        return Ok(summary
            .left_out
            .iter()
            .try_for_each(|entry| writeln!(out, "{} was left out: {}.", entry.name, entry.in_brief))?);
    }
    if (1..=MOST_COLUMNS).contains(&summary.columns().len()) {
        writeln!(out, "\nEach row's {} against each column:\n{}", summary.cell_name(), summary.crosstable())?;
    }
    if !summary.standings.is_empty() {
        writeln!(out, "\n{}\n\n{}", summary.standings_table(), summary.legend())?;
    }
    if let Some(scheduled) = summary.scheduled.filter(|&scheduled| scheduled > summary.games) {
        writeln!(
            out,
            "These standings are based on {} of the tournament's {scheduled} games.",
            summary.games
        )?;
    }
    summary.left_out.iter().try_for_each(|entry| writeln!(out, "{}", entry.sentence()))?;
    if !summary.yet_to_play.is_empty() {
        writeln!(out, "No game counts yet for {}.", summary.yet_to_play.join(", "))?;
    }
    Ok(writeln!(
        out,
        "\nTables, plots and a page for each agent:  arena report {} --out report{}",
        quote(&summary.event),
        store.flag()
    )?)
}
