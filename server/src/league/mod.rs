//! A league that runs all term: it takes uploads, checks them, and keeps playing games until their ratings are sure.
//!
//! All its parts share one [`State`]. A change is stored first, and then applied there.

mod analysis;
mod checking;
pub mod client;
mod folder;
mod housekeeping;
mod installed;
mod intake;
mod preparing;
mod records;
mod schedule;
mod state;
mod web;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use arena_host::table::RoomKind;
use arena_host::web::Server;
use arena_results::league::{Fact, LeagueFacts, Matchmaker};
use arena_results::store::{EventLock, Filter, Store};
use tokio::sync::watch;

use self::folder::LeagueFolder;
pub use self::records::LeagueRecords;
use self::state::State;
pub use self::web::{KitArchive, routes};
use crate::runner::tournament::{Submission, TournamentFile, Workspace};
use crate::runner::{Cores, EventConfig, Runner, time_control};

pub struct LeagueOptions {
    pub jobs: Option<usize>,
    pub pace: Duration,
    /// The most bytes for idle agents, if the user has said.
    pub idle_memory: Option<u64>,
}

pub struct League {
    pub config: EventConfig,
    pub cores: Cores,
    /// Of the tournament file.
    path: PathBuf,
    db: PathBuf,
    folder: LeagueFolder,
    workspace: Arc<Workspace>,
    staff: Vec<Submission>,
    idle_memory: Option<u64>,
    /// Whoever has it may change the league. It is locked before the state.
    store: Mutex<Store>,
    state: Mutex<State>,
    /// Wakes the parts that wait for something to do.
    changes: watch::Sender<()>,
    _lock: Option<EventLock>,
}

/// What is stored in one transaction.
#[derive(Default)]
struct Change {
    facts: Vec<Fact>,
    /// An upload's id, and what its check printed.
    log: Option<(String, String)>,
}

impl From<Vec<Fact>> for Change {
    fn from(facts: Vec<Fact>) -> Self {
        Self { facts, log: None }
    }
}

/// How long a part waits after so many failures in a row, such as those of a full disk or of the rules.
fn retry_delay(failures: u32) -> Duration {
    Duration::from_secs(1 << failures.saturating_sub(1).min(5))
}

impl League {
    /// Reads all that earlier runs have left. It fails if this machine cannot keep the teams' agents apart.
    pub fn open(file: TournamentFile, path: &Path, db: &Path, options: LeagueOptions) -> Result<Arc<Self>> {
        let seats = file.start.game().seats().len();
        let cores = Cores::with_spare(&file.league_limits(), seats, options.jobs)?;
        let store = Store::open(db)?;
        let LeagueRecords { id, folder, ledger, mut ratings } = LeagueRecords::read(&file, &store, db)?;
        let lock = store.lock_event(&id)?;
        folder.delete_unfinished(&ledger)?;
        let workspace = Arc::new(Workspace::new(&file, db)?);
        installed::try_sandbox(&file, &folder, &workspace)?;
        let staff = file.entries.iter().filter(|entry| entry.settings.panel).enumerate();
        let staff = staff.map(|(number, entry)| Submission::read(number, entry, &workspace));
        let staff = staff.collect::<Result<Vec<_>>>()?;

        let (mut games, mut next_pair) = (0, 0);
        store.results(&Filter::of_event(&id), |_, record| {
            ratings.add(&record);
            (games, next_pair) = (games + 1, next_pair.max(record.pair.map_or(0, |pair| pair + 1)));
            Ok(())
        })?;
        let fitted = ratings.fit().run();
        ratings.take(fitted);

        // Not the file's seed, since the league's replays would show the openings and maps of the grading.
        let config = EventConfig::new(id, Arc::clone(&file.start), folder.seed(), options.pace);
        let config = EventConfig { id_secret: Some(folder.id_secret()), ..config };
        let matchmaker = Matchmaker::new(seats == 1, cores.jobs.unwrap_or(1));
        let state =
            State::new(file, ledger, ratings, matchmaker, (games, next_pair), &Submission::entrants(&staff));
        let league = Arc::new(Self {
            config,
            cores,
            path: path.to_owned(),
            db: db.to_owned(),
            folder,
            workspace,
            staff,
            idle_memory: options.idle_memory,
            store: Mutex::new(store),
            state: Mutex::new(state),
            changes: watch::Sender::new(()),
            _lock: lock,
        });
        league.change_now(|state| anyhow::Ok(state.missing_facts().into()))?;
        Ok(league)
    }

    /// Notes the address with which its links begin.
    pub fn serve_at(&self, url: &str) -> Result<()> {
        self.change_now(|state| {
            let league = LeagueFacts { url: Some(url.to_owned()), ..state.ledger.league.clone() };
            Ok(if league == state.ledger.league { Vec::new() } else { vec![Fact::League(league)] }.into())
        })
    }

    /// It goes on until it is dropped, which loses only the games and the checks that are under way.
    pub async fn run(self: &Arc<Self>, server: &Server) {
        let runner =
            |config| Runner::new(config, RoomKind::League, server, 1, true).with_cores(self.cores.clone());
        let games = runner(self.config.clone()).keeping_idle_agents(self.idle_memory);
        // The seed is that of `arena check`, so that a team can repeat its check at home.
        let checks = runner(EventConfig { seed: 0, pace: Duration::ZERO, ..self.config.clone() }).unlisted();
        tokio::join!(
            installed::find_out(self),
            checking::check_uploads(self, &checks),
            schedule::play(self, &games, server),
            housekeeping::keep_ratings(self),
            housekeeping::keep_files(self),
            analysis::analyze_defeats(self),
        );
    }

    /// What names a team's agent and the game to `arena check`, in the folder of its starter kit.
    fn check_arguments(&self, team: &str) -> String {
        let time = self
            .state()
            .team(team)
            .map(|(entry, _)| time_control(entry.settings.move_time, entry.settings.clock).flags());
        let game = self.config.start.rules_plan().map(|plan| plan.flags_beside_its_file());
        format!(".{}{}", time.unwrap_or_default(), game.unwrap_or_default())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes what is only in memory, and wakes the other parts.
    fn update<T>(&self, update: impl FnOnce(&mut State) -> T) -> T {
        let outcome = update(&mut self.state());
        self.changes.send_replace(());
        outcome
    }

    /// Does work that waits for the disk, off the referee's thread. It goes on to its end even if this is dropped.
    async fn blocking<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> T + Send + 'static,
    ) -> Result<T> {
        let league = Arc::clone(self);
        tokio::task::spawn_blocking(move || work(&league)).await.context("the league's work has failed")
    }

    async fn change<E: From<anyhow::Error> + Send + 'static>(
        self: &Arc<Self>,
        decide: impl FnOnce(&State) -> Result<Change, E> + Send + 'static,
    ) -> Result<(), E> {
        self.blocking(|league| league.change_now(decide)).await?
    }

    /// Stores what `decide` makes of the state, and then applies it. No other change comes in between. It blocks.
    fn change_now<E: From<anyhow::Error>>(
        &self,
        decide: impl FnOnce(&State) -> Result<Change, E>,
    ) -> Result<(), E> {
        let store = self.store();
        let Change { facts, log } = decide(&self.state())?;
        if !facts.is_empty() {
            store.put_league_facts(&self.config.event, &facts, log.as_ref())?;
        }
        self.update(|state| state.apply(facts, &self.folder, &self.workspace));
        Ok(())
    }
}
