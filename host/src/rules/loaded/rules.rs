//! A game that has been loaded: what its rules say of themselves, and the processes that run them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use arena_agents::SearchPlan;
use arena_games::Options;
use arena_protocol::{RankedBy, RulesKind, Seated};
use arena_results::event::RulesPlan;
use arena_results::record::{GameName, RulesLabel};
use futures_util::future::join_all;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::OnceCell;

use super::failure::{Failure, FailureKind};
use super::process::{Patience, Process};
use super::source::{Role, Source};
use super::{Position, in_background, wait_for};

const LOAD_TIME: Duration = Duration::from_secs(30);
pub(super) const STEP_TIME: Duration = Duration::from_secs(10);

/// The reply to `load`.
#[derive(Debug, Deserialize)]
pub struct About {
    name: String,
    title: Option<String>,
    sides: Option<Seated<String>>,
    #[serde(flatten)]
    kind: RulesKind,
    digest: Option<String>,
    /// For people to read.
    #[serde(default)]
    pub rules: String,
    /// With the defaults, and with only the last part of each path.
    #[serde(default)]
    pub options: Options,
    /// The options that visitors may set, each with its values.
    #[serde(default)]
    pub choices: BTreeMap<String, Vec<Value>>,
    #[serde(default)]
    chance: bool,
    /// Whether they may accept an action that they do not list.
    #[serde(default)]
    pub allows: bool,
    #[serde(default)]
    pub evaluates: bool,
    /// Whether they can guess a position from a seat's view.
    #[serde(default)]
    pub from_view: bool,
    /// Whether they read agents' messages themselves.
    #[serde(default)]
    pub reads_actions: bool,
    /// For `check-game` to show.
    #[serde(default)]
    pub warnings: Vec<String>,
}

pub struct Rules {
    pub game: GameName,
    pub about: About,
    pub plan: RulesPlan,
    pub source: Source,
    /// It serves all games, one request at a time. Each request has the whole game, so a new process can take over.
    referee: tokio::sync::Mutex<Option<Process>>,
    /// Those that no built-in agent is using.
    searchers: Mutex<Vec<Process>>,
    /// Starting a process takes a core, so they start one after another.
    starting: tokio::sync::Mutex<()>,
    warm: OnceCell<()>,
    /// The starts that visitors choose are made one at a time, so that a crowd cannot hold up the games.
    pub(super) visitors: tokio::sync::Mutex<()>,
}

impl Rules {
    /// Starts the rules, and returns the start of their game. `named` is how the user wrote `source`. It blocks.
    pub fn load(source: Source, named: &str, dir: &Path, options: &Options) -> Result<Position, Failure> {
        let dir = std::path::absolute(dir.join(".")).map_err(Failure::fault)?;
        let (named, options) = (named.to_owned(), options.clone());
        wait_for(
            async move { Position::first(Arc::new(Self::start(source, named, dir, options).await?)).await },
        )
    }

    async fn start(source: Source, named: String, dir: PathBuf, options: Options) -> Result<Self, Failure> {
        let (process, about) = launch(&source, Role::Referee, &dir, &options).await?;
        Ok(Self { referee: Some(process).into(), ..Self::new(source, named, dir, options, about)? })
    }

    /// With no process yet.
    pub(super) fn new(
        source: Source,
        named: String,
        dir: PathBuf,
        options: Options,
        about: About,
    ) -> Result<Self, Failure> {
        let (kind, usual_sides) = match about.kind.seats {
            1 => (RulesKind { ranked_by: RankedBy::Score, ..about.kind }, Seated::solo("Player")),
            _ => (about.kind, Seated::two("Player 1", "Player 2")),
        };
        let label = Arc::new(RulesLabel {
            digest: source.digest(&dir).or(about.digest.clone()).unwrap_or_default(),
            title: about.title.clone().unwrap_or(about.name.clone()),
            sides: about.sides.clone().unwrap_or(usual_sides.map(|&side| side.to_owned())),
            kind,
            chance: about.chance,
        });
        label.check(&about.name)?;
        if let Some(unknown) = options.keys().find(|&name| !about.options.contains_key(name)) {
            return Err(Failure::new(FailureKind::BadOptions, format!("there is no option {unknown:?}")));
        }
        let (referee, searchers, starting, warm, visitors) = Default::default();
        Ok(Self {
            game: GameName::Loaded(about.name.as_str().into(), Some(Arc::clone(&label))),
            about,
            plan: RulesPlan { named, dir: dir.into(), options, label },
            source,
            referee,
            searchers,
            starting,
            warm,
            visitors,
        })
    }

    pub fn digest(&self) -> &str {
        &self.plan.label.digest
    }

    /// Why no built-in agent can search this game, if none can. It follows the game's name.
    pub fn why_no_search(&self) -> Option<&'static str> {
        let is_python = !matches!(self.source, Source::Command(_));
        if self.game.is_hidden() && !(is_python && self.about.from_view) {
            Some("is a hidden game with no `from_view` in Python")
        } else if self.game.has_chance() && !is_python {
            // Only Python's copies can keep the chance to come from a search.
            Some("has chance and is not written in Python")
        } else {
            None
        }
    }

    pub fn can_search(&self) -> bool {
        self.why_no_search().is_none()
    }

    /// Those of the built-in agents that can play it.
    pub fn algorithms(&self) -> &'static [&'static str] {
        match (self.can_search(), self.game.is_hidden()) {
            (false, _) => &["random"],
            (true, true) => &SearchPlan::FOR_HIDDEN_GAMES,
            (true, false) => &SearchPlan::ALGORITHMS,
        }
    }

    /// Starts the processes for this many searches at once, so that no clock runs meanwhile. Later calls only wait.
    pub async fn warm_up(self: &Arc<Self>, searches: usize) -> Result<(), Failure> {
        let rules = Arc::clone(self);
        in_background(async move {
            let start_all = async || {
                for process in join_all((0..searches).map(|_| rules.new_process(Role::Search))).await {
                    rules.keep_searcher(process?);
                }
                Ok(())
            };
            rules.warm.get_or_try_init(start_all).await.copied()
        })
        .await
    }

    pub(super) async fn ask_referee<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
    ) -> Result<T, Failure> {
        let mut slot = self.referee.lock().await;
        slot.take_if(Process::has_exited);
        let process = match &mut *slot {
            Some(process) => process,
            none => none.insert(self.new_process(Role::Referee).await?),
        };
        let reply = process.ask(request, Patience::AtMost(STEP_TIME)).await;
        slot.take_if(|_| is_lost(&reply));
        reply
    }

    /// Dropping the future ends the search, and its process.
    pub(super) async fn ask_searcher<T: DeserializeOwned>(
        &self,
        request: &impl Serialize,
    ) -> Result<T, Failure> {
        let mut process = self.free_searcher().await?;
        let reply = process.ask(request, Patience::WhileWorking(STEP_TIME)).await;
        if !is_lost(&reply) {
            self.keep_searcher(process);
        }
        reply
    }

    pub(super) async fn new_process(&self, role: Role) -> Result<Process, Failure> {
        #[derive(Deserialize)]
        struct Loaded {
            digest: Option<String>,
        }

        let RulesPlan { dir, options, .. } = &self.plan;
        let (process, loaded): (_, Loaded) = launch(&self.source, role, dir, options).await?;
        if self.source.digest(dir).or(loaded.digest).as_deref() != Some(self.digest()) {
            return Err(Failure::fault("their files have changed since the arena started. Start it again"));
        }
        Ok(process)
    }

    async fn free_searcher(&self) -> Result<Process, Failure> {
        let take = || {
            let mut searchers = self.searchers.lock().unwrap_or_else(PoisonError::into_inner);
            searchers.retain_mut(|process| !process.has_exited());
            searchers.pop()
        };
        if let Some(process) = take() {
            return Ok(process);
        }
        let _turn = self.starting.lock().await;
        match take() {
            Some(process) => Ok(process),
            None => self.new_process(Role::Search).await,
        }
    }

    fn keep_searcher(&self, process: Process) {
        self.searchers.lock().unwrap_or_else(PoisonError::into_inner).push(process);
    }
}

async fn launch<T: DeserializeOwned>(
    source: &Source,
    role: Role,
    dir: &Path,
    options: &Options,
) -> Result<(Process, T), Failure> {
    let (command, load) = source.start(role, dir, options)?;
    let mut process = Process::spawn(command)?;
    let reply = process.ask(&load, Patience::AtMost(LOAD_TIME)).await?;
    Ok((process, reply))
}

fn is_lost<T>(reply: &Result<T, Failure>) -> bool {
    reply.as_ref().is_err_and(|failure| failure.kind == FailureKind::Lost)
}
