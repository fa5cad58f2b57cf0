//! The command lines that play an event, or try one of its agents, again.

use std::path::Path;

use arena_games::Options;

use super::Table;
use super::markdown::code_block;
use crate::event::{
    AgentPlan, Conditions, EntryPlan, MatchPlan, Openings, Plan, RulesPlan, TournamentPlan, TuningPlan,
};
use crate::limits::SandboxPlan;
use crate::platform::quote;
use crate::time_control::{TimeControl, written};

impl Plan {
    /// The command that plays the event again, unless it has a file or was imported.
    pub fn command(&self) -> Option<String> {
        Some(match self {
            Self::Match(plan) => plan.command(),
            Self::Rating(plan) => {
                let flags = plan.conditions.flags(Some(plan.games())) + &plan.agent.flags("");
                format!("arena rate {}{flags}", quote(&plan.agent.agent))
            }
            Self::Tuning(plan) => plan.command(),
            Self::Tournament(TournamentPlan { from_command_line: Some(plan), .. }) => match_command(
                &plan.agents,
                &plan.conditions.flags(Some(plan.games_of_pairing())),
                &plan.openings,
            ),
            _ => return None,
        })
    }

    /// Each agent's name, with its command and its time limits where they are known.
    pub fn commands(&self) -> Vec<(&str, Option<&str>, Option<TimeControl>)> {
        match (self.conditions(), self.as_tournament()) {
            (Some(conditions), _) => self
                .agents()
                .iter()
                .map(|who| (&*who.name, Some(&*who.agent), Some(conditions.time)))
                .collect(),
            (None, plan) => {
                let entries = plan.into_iter().flat_map(|plan| &plan.entries);
                entries.map(|entry| (&*entry.name, entry.command.as_deref(), entry.time_limits())).collect()
            }
        }
    }

    /// A report's section on what was run. It is empty for an event that was imported.
    pub(super) fn commands_section(&self) -> String {
        let mut table = Table::new(["agent", "command", "time limit"]);
        for (name, command, time) in self.commands() {
            if let Some(time) = time {
                table.push([name.to_owned(), command.unwrap_or("(remote)").to_owned(), time.to_string()]);
            }
        }
        if table.is_empty() {
            return String::new();
        }
        let levels = if matches!(self, Self::Rating(_)) && !self.game().is_solo() {
            "Its opponents have no time limit. "
        } else {
            ""
        };
        let again = self
            .command()
            .map(|line| format!("{levels}This command plays the games again:\n\n{}\n", code_block(&line)));
        format!("## Commands\n\n{}\n{}", table.markdown(), again.unwrap_or_default())
    }

    /// The arguments that name an agent to `arena check` on the machine that ran the event, where they are known.
    pub fn check_arguments(&self, name: &str) -> Option<String> {
        let own = self.agents().iter().find(|who| who.name == name).zip(self.conditions());
        match (self, own) {
            (Self::Tuning(_), _) => None,
            (_, Some((who, conditions))) => Some(who.check_arguments(conditions)),
            // It is a level, which its name stands for.
            (Self::Rating(plan), None) => Some(quote(name) + &plan.conditions.loaded_game_flags()),
            (Self::Tournament(plan), None) => {
                let entry = plan.entry(name)?;
                let game = plan.rules.as_ref().map(RulesPlan::flags).unwrap_or_default();
                Some(entry.check_arguments()? + &flag("dir", entry.dir.as_ref()) + &game)
            }
            _ => None,
        }
    }
}

impl MatchPlan {
    pub fn command(&self) -> String {
        let flags =
            self.conditions.flags(self.pairs.map(|pairs| 2 * u64::from(pairs))) + &flag("sprt", self.sprt);
        match_command(&self.agents, &flags, &self.openings)
    }
}

/// Only the first two agents have flags of their own.
fn match_command(agents: &[AgentPlan], flags: &str, openings: &Openings) -> String {
    let named: Vec<_> = agents.iter().map(|who| quote(&who.agent)).collect();
    let openings = match openings {
        Openings::Auto => None,
        Openings::None => Some("none".to_owned()),
        Openings::File { path, .. } => Some(path.display().to_string()),
    };
    let own: String = agents.iter().zip(["-a", "-b"]).map(|(who, suffix)| who.flags(suffix)).collect();
    format!("arena match {}{flags}{}{own}", named.join(" "), flag("openings", openings))
}

impl TuningPlan {
    fn command(&self) -> String {
        let parameters = self.parameters.iter().map(|own| {
            // The debug form of a number always has a point, which tells it from a whole one.
            let [low, high] = [own.low, own.high]
                .map(|end| if own.is_whole { end.to_string() } else { format!("{end:?}") });
            flag("param", Some(format!("{}={low}..{high}", own.name)))
                + &flag("start", Some(format!("{}={}", own.name, own.start)))
        });
        [
            format!("arena tune {}", quote(&self.agent.agent)),
            parameters.collect(),
            self.conditions.flags(Some(2 * u64::from(self.pairs))),
            flag("test-games", Some(2 * u64::from(self.test_pairs))),
            self.agent.flags(""),
        ]
        .concat()
    }
}

impl TimeControl {
    /// `--move-time` and `--clock`, with a space before each.
    pub fn flags(self) -> String {
        flag("move-time", self.move_time.map(written)) + &flag("clock", self.clock)
    }
}

impl TournamentPlan {
    /// The arguments that name an entry to `arena check` in the team's own folder, beside its copy of any rules' file.
    pub(super) fn teams_check_arguments(&self, name: &str) -> Option<String> {
        let game = self.rules.as_ref().map(RulesPlan::flags_beside_its_file);
        Some(self.entry(name)?.check_arguments()? + &game.unwrap_or_default())
    }
}

impl RulesPlan {
    /// `--game` and `--option`, for a command in a folder that has a copy of the rules' file.
    pub fn flags_beside_its_file(&self) -> String {
        let file = self.file().and_then(Path::file_name).map(|name| name.to_string_lossy());
        game_flags(file.as_deref().unwrap_or(&self.named), &self.options)
    }

    /// `--game` and `--option`, for a command in the current folder.
    pub fn flags(&self) -> String {
        game_flags(&self.as_from_here(), &self.options)
    }

    /// What names the game in the current folder.
    pub fn as_from_here(&self) -> String {
        let Some(path) = self.file().map(|file| self.dir.join(file)) else { return self.named.clone() };
        let here = std::env::current_dir().unwrap_or_default();
        path.strip_prefix(here).unwrap_or(&path).to_string_lossy().into_owned()
    }

    fn file(&self) -> Option<&Path> {
        python_file(&self.named)
    }
}

/// The path, if this is how a user names a game's Python file.
pub fn python_file(named: &str) -> Option<&Path> {
    let is_python =
        |path: &&Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py"));
    Some(Path::new(named)).filter(is_python).filter(|_| !named.starts_with("stdio:"))
}

/// `--game` and `--option`, with a space before each.
pub fn game_flags(game: &str, options: &Options) -> String {
    let option = |(name, value): (&String, &serde_json::Value)| {
        flag(
            "option",
            Some(format!("{name}={}", value.as_str().map_or_else(|| value.to_string(), str::to_owned))),
        )
    };
    flag("game", Some(game)) + &options.iter().map(option).collect::<String>()
}

impl EntryPlan {
    fn check_arguments(&self) -> Option<String> {
        // Named as a folder, it is set up first.
        let agent = if self.is_folder { "." } else { self.command.as_deref()? };
        Some(quote(agent) + &self.time_limits().unwrap_or_default().flags())
    }
}

impl Conditions {
    /// A record can name a native game by itself, but it does not know where loaded rules are.
    fn loaded_game_flags(&self) -> String {
        self.rules.as_ref().map(RulesPlan::flags).unwrap_or_default()
    }

    fn flags(&self, games: Option<u64>) -> String {
        [
            self.rules
                .as_ref()
                .map_or_else(|| game_flags(self.game.as_str(), &self.options), RulesPlan::flags),
            flag("games", games),
            flag("seed", Some(self.seed)),
            self.time.flags(),
            if self.restart { " --restart" } else { "" }.to_owned(),
            self.sandbox.as_ref().map(SandboxPlan::flags).unwrap_or_default(),
        ]
        .concat()
    }
}

impl SandboxPlan {
    fn flags(&self) -> String {
        let size = |bytes: u64| {
            if bytes.is_multiple_of(1 << 20) { format!("{}MiB", bytes >> 20) } else { format!("{bytes}B") }
        };
        [
            " --sandbox".to_owned(),
            self.expose.iter().map(|path| flag("expose", Some(path))).collect(),
            flag("cpus", self.limits.cpus),
            flag("ponder", self.limits.no_ponder.then_some(false)),
            flag("processes", self.limits.processes),
            flag("disk", self.limits.disk.map(size)),
            flag("memory", self.memory.map(size)),
            flag("total-memory", self.limits.total_memory.map(size)),
            if self.limits.share_files { " --share-files" } else { "" }.to_owned(),
        ]
        .concat()
    }
}

impl AgentPlan {
    pub(super) fn check_arguments(&self, conditions: &Conditions) -> String {
        quote(&self.agent) + &self.dir_flag("") + &conditions.time.flags() + &conditions.loaded_game_flags()
    }

    /// `suffix` tells the flags of a match's two agents apart.
    fn flags(&self, suffix: &str) -> String {
        flag(&format!("name{suffix}"), (self.name != self.agent).then_some(&self.name))
            + &self.dir_flag(suffix)
    }

    fn dir_flag(&self, suffix: &str) -> String {
        flag(&format!("dir{suffix}"), self.dir_as_given.as_ref().map(|dir| dir.display()))
    }
}

/// With a space before it; nothing where there is no value.
fn flag(name: &str, value: Option<impl ToString>) -> String {
    value.map(|value| format!(" --{name} {}", quote(&value.to_string()))).unwrap_or_default()
}
