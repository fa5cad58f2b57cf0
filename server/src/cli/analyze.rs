use std::collections::BTreeSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use arena_agents::{Clock, parse_option};
use arena_host::platform::{Interruptions, quote};
use arena_host::rules::loaded::{Rules, SHIPPED};
use arena_host::rules::{self, start_of};
use arena_results::analysis::{Depth, EFFORTS};
use arena_results::failure::Code;
use arena_results::record::Record;
use arena_results::report::{self, LOSSES_LEGEND, Losses, VALUES_LEGEND, count};
use arena_results::saved_positions::SavedPositions;
use arena_results::store::{Filter, Store};
use clap::{ArgGroup, Args};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use super::args::{self, StoreArgs, jobs_or_processors};
use super::check::read_positions;
use super::progress::Progress;
use super::report_folder::ReportFolder;
use super::stdout::stdout;

const PROGRESS_PERIOD: Duration = Duration::from_millis(200);

/// Give each move's value and the best move, and find the blunders
///
/// Each analysis is stored, so a second run does only what is missing. `report` and the viewer show the stored
/// analyses.
#[derive(Args)]
#[command(group = ArgGroup::new("games").required(true).args(["id", "event"]), after_help = "Examples:
  arena analyze 1ncd8w2f7k3m9xqa
  arena analyze --event last --player my_agent
  arena analyze --event last --player my_agent --save-positions mistakes.jsonl")]
pub struct Analyze {
    /// The game, as `arena games` lists it
    #[arg(value_name = "GAME_ID")]
    id: Option<String>,
    /// Every game of this match, tournament or rating, or of `last`
    #[arg(long)]
    event: Option<String>,
    /// Only this agent, and its games
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with = "id")]
    player: Option<String>,
    /// Add each position in which that agent went wrong to this file, for `check --positions`
    #[arg(long, value_name = "FILE", requires = "player", conflicts_with = "id")]
    save_positions: Option<PathBuf>,
    /// The rules of a game that is not native, such as my_game.py. It does not filter the games [default: those of the game's event]
    #[arg(long, value_name = "GAME")]
    game: Option<String>,
    /// An option of that game, as it was when the game was played
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option, requires = "game")]
    options: Vec<(String, Value)>,
    /// How hard to search, from 0.01 to 1000; 1 is about a tenth of a second for each position
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_effort)]
    effort: f64,
    /// How many games to analyse at once [default: one for each CPU core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

fn parse_effort(text: &str) -> Result<f64, String> {
    let effort = text.trim().parse().ok().filter(|effort| EFFORTS.contains(effort));
    effort.ok_or_else(|| format!("write a number from {} to {}", EFFORTS.start(), EFFORTS.end()))
}

/// Writes the file, which had the first `known` of the positions, and says what it has now.
fn save(saved: &SavedPositions, known: usize, path: &Path) -> Result<String> {
    let (total, file) = (saved.list().len(), quote(&path.to_string_lossy()));
    if total == 0 {
        return Ok(format!("There is no position to save, so {file} was not written."));
    }
    let mut folder = ReportFolder::new("".as_ref());
    folder.write(&path.to_string_lossy(), &saved.text()?)?;
    folder.finish()?;
    Ok(format!(
        "{file} has {}, {} of them new. `arena check AGENT --positions {file}` tries an agent on them.",
        count(total as u64, "position"),
        total - known
    ))
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_existing()?;
        let mut out = BufWriter::new(stdout());
        match &self.event {
            Some(event) => self.of_event(&store, &store.find_event(event)?, &mut out)?,
            None => self.of_game(&store, self.id.as_deref().unwrap_or_default(), &mut out)?,
        }
        Ok(out.flush()?)
    }

    fn of_game(&self, store: &Store, id: &str, out: &mut impl Write) -> Result<()> {
        let Some(record) = store.game(id.trim())? else {
            let hint = if store.find_event(id).is_ok() { "; for an event, use --event" } else { "" };
            bail!(
                Code::NotFound
                    .because(format!("there is no game {id:?} in {}{hint}", self.store.db.display()))
            );
        };
        self.complete(store, || std::iter::once(Ok(record.clone())))?;
        let review = store.review(&record)?.context("the analysis is no longer in the database")?;
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string(&review)?)?);
        }

        let (title, result) = (record.game.title(), record.result_text());
        writeln!(out, "{title}, game {}: {result}\n", record.id)?;
        if review.moves.is_empty() {
            return Ok(writeln!(out, "It has no moves.")?);
        }
        writeln!(out, "{}\n", report::moves_table(&record, &review))?;
        writeln!(out, "{VALUES_LEGEND} The effort was {}.\n", review.depth.effort)?;
        writeln!(out, "{}", report::marks_by_player(&record, &review).join("\n"))?;
        let plan = record.event.as_deref().map(|event| store.plan(event)).transpose()?.flatten();
        let mut losses = Losses::default();
        losses.add(&record, Some(&review), |name| plan.as_ref()?.check_arguments(name));
        for (agent, worst) in losses.agents().filter_map(|agent| Some((agent, agent.worst.first()?))) {
            if let Some(command) = &worst.command {
                writeln!(out, "\nTry {} on move {} again:\n  {command}", agent.name, worst.reviewed.number)?;
            }
        }
        Ok(())
    }

    fn of_event(&self, store: &Store, event: &str, out: &mut impl Write) -> Result<()> {
        let plan = store.plan_or_guess(event)?;
        let counting = plan.counting();
        let filter =
            Filter { event: Some(event.to_owned()), player: self.player.clone(), ..Filter::default() };
        let whole = |record: Record| store.game(&record.id)?.context("a game is no longer in the database");
        let games = || {
            store.newest_first(filter.clone(), None).filter_map(|game| match game {
                Ok((_, record)) => counting.counts(&record).then(|| whole(record)),
                Err(error) => Some(Err(error)),
            })
        };
        let earlier = self.save_positions.as_deref().filter(|path| path.exists()).map(read_positions);
        let mut saved = earlier.transpose()?.unwrap_or_default();
        let known = saved.list().len();
        self.complete(store, games)?;

        let mut losses = Losses::default();
        for record in games() {
            let record = record?;
            let review = store.review(&record)?;
            losses.add(&record, review.as_ref(), |name| plan.check_arguments(name));
            if let (Some(path), Some(player), Some(review)) = (&self.save_positions, &self.player, &review) {
                saved
                    .add_faults(&record, review, player)
                    .with_context(|| format!("cannot add to {}", path.display()))?;
            }
        }
        match &self.player {
            Some(name) if losses.games == 0 => {
                let mut names = BTreeSet::new();
                store.results(&Filter::of_event(event), |_, Record { players, .. }| {
                    names.extend(players);
                    Ok(())
                })?;
                let names = Vec::from_iter(names).join(", ");
                bail!(Code::NotFound.because(format!(
                    "no game of {name:?} counts in event {event}, whose players are {names}"
                )));
            }
            Some(name) => losses.keep_only(name),
            None if losses.games == 0 => bail!("event {event} has no games to analyse"),
            None => {}
        }
        let saving = self.save_positions.as_deref().map(|path| save(&saved, known, path)).transpose()?;
        if self.json {
            saving.inspect(|saving| note!("{saving}"));
            let agents: Vec<_> = losses.agents().collect();
            let summary =
                json!({ "event": event, "game": plan.game(), "games": losses.analyzed, "agents": agents });
            return Ok(writeln!(out, "{summary}")?);
        }

        let (title, games) = (plan.game().title(), count(losses.analyzed, "game"));
        writeln!(out, "{}: {games} of {title}\n\n{}", plan.title(), losses.table())?;
        for agent in losses.agents() {
            writeln!(out, "\n{}\n\n{}", agent.verdict(), agent.phases_table())?;
            for worst in &agent.worst {
                writeln!(out, "\n{}", worst.sentence())?;
                worst.command.iter().try_for_each(|command| writeln!(out, "  {command}"))?;
            }
        }
        writeln!(out, "\n{LOSSES_LEGEND}\n{VALUES_LEGEND}")?;
        Ok(saving.iter().try_for_each(|saving| writeln!(out, "\n{saving}"))?)
    }

    /// Analyses those of the games that have no analysis this deep, and stores each as it is done.
    fn complete<I>(&self, store: &Store, games: impl Fn() -> I) -> Result<()>
    where
        I: Iterator<Item = Result<Record>>,
    {
        let missing = || {
            let if_missing = |record: Record| {
                Ok((store.analysis_depth(&record.id)? < Some(Depth::of(self.effort))).then_some(record))
            };
            games().filter_map(move |record| record.and_then(if_missing).transpose())
        };
        let (total, positions) = missing().try_fold((0, 0), |(games, positions), record| {
            record.map(|record| (games + 1, positions + record.plies() + 1))
        })?;
        let Some(first) = missing().next() else { return Ok(()) };
        let rules = self.rules_of(store, &first?)?;
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .max_blocking_threads(self.jobs())
            .build()?;
        let clock = Clock::default();
        let outcome = runtime.block_on(self.work(store, rules, missing(), (total, positions), &clock));
        clock.stop();
        outcome
    }

    /// Loads the rules of a game that is not native. A record never says which code to run, since it may be anybody's.
    fn rules_of(&self, store: &Store, record: &Record) -> Result<Option<Arc<Rules>>> {
        let (game, Some(label)) = (&record.game, &record.rules) else { return Ok(None) };
        if let Some(reason) = game.why_no_analysis() {
            bail!("{game} {reason}");
        }
        let plan = record.event.as_deref().map(|event| store.plan(event)).transpose()?.flatten();
        let start = match (&self.game, plan.as_ref().and_then(|plan| plan.rules())) {
            (Some(named), _) => args::start(named, &self.options)?,
            (None, Some(rules)) => {
                start_of(&rules.named, &rules.dir, &rules.options).context("name the rules with --game")?
            }
            (None, None) if SHIPPED.contains(&game.as_str()) => args::start(game.as_str(), &[])?,
            (None, None) => {
                bail!("an analysis needs the rules of {game}; name them with --game, as in --game {game}.py")
            }
        };
        let rules = start.loaded().map(|start| Arc::clone(&start.rules)).filter(|rules| rules.game == *game);
        let rules = rules
            .with_context(|| format!("the rules are those of {}, but the game is {game}", start.game()))?;
        if rules.digest() != label.digest {
            let named = rules.plan.as_from_here();
            ensure!(
                self.game.is_some(),
                "the rules in {named} are not those that the game was played with. To use them anyway, add --game {}",
                quote(&named)
            );
            note!("warning: the rules in {named} are not those that the game was played with.");
        }
        Ok(Some(rules))
    }

    async fn work(
        &self,
        store: &Store,
        rules: Option<Arc<Rules>>,
        mut games: impl Iterator<Item = Result<Record>>,
        (total, positions): (u64, usize),
        clock: &Clock,
    ) -> Result<()> {
        let mut interruptions = Interruptions::catch()?;
        let mut progress = Progress::new(Some(total), self.jobs());
        let (mut running, mut done, searched) = (JoinSet::new(), 0, Arc::new(AtomicUsize::new(0)));
        loop {
            for record in games.by_ref().take(self.jobs() - running.len()) {
                let (record, effort, clock, searched) =
                    (record?, self.effort, clock.clone(), Arc::clone(&searched));
                let rules = rules.clone();
                running.spawn_blocking(move || {
                    (rules::analyze(&record, rules.as_ref(), effort, &clock, &searched), record.id)
                });
            }
            tokio::select! {
                biased;
                () = interruptions.next() => {
                    bail!(Code::Interrupted.because(format!("interrupted after {done} of {}, which are stored; run the same command to continue", count(total, "game"))));
                }
                ended = running.join_next() => {
                    let Some((analysis, id)) = ended.transpose()? else { return Ok(()) };
                    analysis?.iter().try_for_each(|analysis| store.put_analysis(&id, analysis))?;
                    done += 1;
                }
                () = tokio::time::sleep(PROGRESS_PERIOD) => {}
            }
            progress.show(done, || format!("{} of {positions} positions", searched.load(Ordering::Relaxed)));
        }
    }

    fn jobs(&self) -> usize {
        jobs_or_processors(self.jobs)
    }
}
