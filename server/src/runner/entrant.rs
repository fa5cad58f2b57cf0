use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use arena_agents::BuiltIn;
use arena_games::{GameKind, Seat};
use arena_host::platform::{CAN_LIMIT_MEMORY, quote};
use arena_host::rules::{BuiltInAgent, Step};
use arena_host::table::Profile;
use arena_protocol::PlayerKind;
use arena_results::event::{AgentPlan, Conditions};
use arena_results::ids;
use arena_results::limits::AgentLimits;
use arena_results::record::MAX_NAME_CHARS;
use arena_results::time_control::{GameClock, TimeControl};

use super::agent_folder::{is_agent_folder, named_folder, read_agent_folder};
use super::launch::{Program, SeatAddress, Wire, gtp};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(60);
pub const DEFAULT_START_TIME: Duration = Duration::from_secs(30);

/// An event must end by itself, so where no limit is given there is one for each move.
pub fn time_control(move_time: Option<Duration>, clock: Option<GameClock>) -> TimeControl {
    TimeControl { move_time: move_time.or(clock.is_none().then_some(DEFAULT_MOVE_TIME)), clock }
}

/// One of the agents of an event.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Tells it from the other entrants of its run.
    pub number: usize,
    pub name: String,
    /// What its opponent and spectators get in place of its name.
    pub alias: Option<String>,
    pub agent: Agent,
    pub time: TimeControl,
    pub start_time: Duration,
    /// Whether each game gets a fresh process.
    pub restart: bool,
    /// In a tournament: stands for its code and settings.
    pub digest: Option<String>,
}

impl Entrant {
    /// The agents that the command line named, numbered from 0.
    pub fn named(
        agents: &[AgentPlan],
        conditions: &Conditions,
        game: &dyn Step,
    ) -> anyhow::Result<Vec<Arc<Self>>> {
        let Conditions { time, start_time, restart, .. } = *conditions;
        let entrant = |(number, who): (usize, &AgentPlan)| {
            let agent = Agent::parse(&who.agent, game, who.dir.to_path_buf()).map_err(anyhow::Error::msg)?;
            Ok(Arc::new(Self {
                number,
                name: who.name.clone(),
                alias: None,
                agent,
                time,
                start_time,
                restart,
                digest: None,
            }))
        };
        agents.iter().enumerate().map(entrant).collect()
    }

    /// A built-in agent with no limit on its time, which therefore plays alike on every machine.
    pub fn untimed(number: usize, built_in: &str) -> Arc<Self> {
        Arc::new(Self {
            number,
            name: built_in.to_owned(),
            alias: None,
            agent: Agent::BuiltIn(built_in.to_owned()),
            time: TimeControl::default(),
            start_time: Duration::ZERO,
            restart: false,
            digest: None,
        })
    }

    /// What the user should know before any game is played. Each begins with the agents that it is about.
    pub fn warnings(entrants: &[Arc<Self>]) -> Vec<String> {
        let mut names = BTreeMap::<_, Vec<_>>::new();
        let has_cores = entrants.iter().any(|entrant| entrant.limits().cpus.is_some());
        for entrant in entrants {
            entrant
                .own_warnings(has_cores)
                .into_iter()
                .for_each(|text| names.entry(text).or_default().push(&*entrant.name));
        }
        let line = |(text, names): (String, Vec<&str>)| match names[..] {
            [first, _, _, _, ..] => format!("{first} and {} other agents: {text}", names.len() - 1),
            _ => format!("{}: {text}", names.join(", ")),
        };
        names.into_iter().map(line).collect()
    }

    /// Only a program has any.
    pub fn limits(&self) -> AgentLimits {
        match &self.agent {
            Agent::Program(program) => program.limits(),
            _ => AgentLimits::default(),
        }
    }

    /// Those that a game slot has given it.
    pub fn cores(&self) -> Option<&[usize]> {
        let Agent::Program(program) = &self.agent else { return None };
        program.confinement.as_ref()?.cores.as_deref()
    }

    pub fn public_name(&self) -> String {
        self.alias.as_ref().unwrap_or(&self.name).clone()
    }

    /// Who it is at a table, with a new key.
    pub fn profile(&self) -> Profile {
        Profile {
            key: ids::secret(),
            name: self.public_name(),
            kind: PlayerKind::Agent,
            // Only its id follows from this, which must not depend on who connects first.
            keeps: Some(Seat::BOTH[self.number % 2]),
            resumable: false,
        }
    }

    /// The bytes that its files may take up in memory.
    pub fn most_disk(&self) -> u64 {
        if let Agent::Program(program) = &self.agent { program.limits().disk.unwrap_or(0) } else { 0 }
    }

    /// About limits that cannot be applied as they are written.
    fn own_warnings(&self, any_has_cores: bool) -> Vec<String> {
        let Agent::Program(program) = &self.agent else { return Vec::new() };
        let time = gtp::time_warning(self.time).filter(|_| program.wire == Wire::Gtp);
        let memory = (program.memory().is_some() && !CAN_LIMIT_MEMORY)
            .then(|| "`memory` is enforced only on Linux, so here it limits only Java's heap.".to_owned());
        let cores = (any_has_cores && program.limits().cpus.is_none())
            .then(|| "with no `cpus`, it can use the cores of the agents that have their own.".to_owned());
        time.into_iter().chain(memory).chain(cores).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Agent {
    /// Its name, with any settings.
    BuiltIn(String),
    Program(Box<Program>),
    /// It connects from its own machine, with a token.
    Remote,
}

impl Agent {
    /// Reads an agent as the command line names it: a built-in, a command to be run in `dir`, or else a folder.
    pub fn parse(text: &str, game: &dyn Step, dir: PathBuf) -> Result<Self, String> {
        let head = text.split(':').next().unwrap_or_default().trim().to_lowercase();
        if built_in_names().any(|name| name == head) {
            return Self::built_in(text, game);
        }
        let program = Program::parse(text, dir.clone());
        let exists = program.as_ref().is_ok_and(|program| program.command(SeatAddress::None).is_ok());
        if !exists && let Some((folder, arguments)) = named_folder(text, &dir) {
            let mut program = read_agent_folder(&folder).map_err(|error| format!("{error:#}"))?;
            program.argv.extend(arguments);
            return Self::program(program, game);
        }
        let program = program?;
        let distance = |name: &&str| strsim::damerau_levenshtein(name, &head);
        if program.argv.len() == 1
            && !exists
            && let Some(meant) =
                built_in_names().filter(|name| distance(name) <= name.len() / 3).min_by_key(distance)
        {
            return Err(format!("{head} is neither a built-in agent nor a program; did you mean {meant}?"));
        }
        Self::program(program, game)
    }

    pub fn built_in(name: &str, game: &dyn Step) -> Result<Self, String> {
        BuiltInAgent::new(game, name, 0)
            .map(|_| Self::BuiltIn(name.trim().to_owned()))
            .map_err(|error| error.to_string())
    }

    pub fn program(program: Program, game: &dyn Step) -> Result<Self, String> {
        if program.wire == Wire::Gtp && !gtp::GAMES.iter().any(|&kind| game.game() == kind) {
            return Err(format!("a gtp: engine plays Go or Othello, not {}; see --game", game.game()));
        }
        Ok(Self::Program(Box::new(program)))
    }

    /// If `text`, which was read as this agent, is also the name of an agent's folder in `dir`.
    pub fn hidden_folder_warning(&self, text: &str, dir: &Path) -> Option<String> {
        let meaning = match self {
            Self::BuiltIn(_) => "built-in agent",
            Self::Program(program) if program.folder.is_none() => "command",
            _ => return None,
        };
        let folder = quote(&format!("./{text}"));
        is_agent_folder(&dir.join(text))
            .then(|| format!("{text} means the {meaning}. For the folder, write {folder}"))
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Self::Remote)
    }

    /// What to call it where the user does not say.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(name) => name.chars().take(MAX_NAME_CHARS - "-a".len()).collect(),
            Self::Program(program) => program.name(),
            Self::Remote => "remote".to_owned(),
        }
    }
}

/// Those of every game, so that one which does not play this game is told so.
fn built_in_names() -> impl Iterator<Item = &'static str> {
    BuiltIn::LEVELS
        .into_iter()
        .chain(BuiltIn::LADDER)
        .chain(GameKind::ALL.iter().flat_map(|&game| BuiltIn::algorithms(game)))
}
