//! The command lines that play an event, or try one of its agents, again.

use std::path::Path;

use arena_games::Options;

use crate::event::{
    AgentPlan, Conditions, EntryPlan, MatchPlan, Openings, Plan, RatingPlan, RulesPlan, TournamentPlan,
};
use crate::platform::quote;
use crate::time_control::written;

impl Plan {
    /// The command that plays a match or a rating again.
    pub(super) fn command(&self) -> Option<String> {
        match self {
            Self::Match(plan) => Some(plan.command()),
            Self::Rating(plan) => Some(plan.command()),
            _ => None,
        }
    }

    /// The arguments that name an agent to `arena check` on the machine that ran the event, where they are known.
    pub fn check_arguments(&self, name: &str) -> Option<String> {
        match self {
            Self::Match(plan) => plan.check_arguments(name),
            Self::Rating(plan) => plan.check_arguments(name),
            Self::Tournament(plan) => {
                let entry = plan.entry(name)?;
                let game = plan.rules.as_ref().map(RulesPlan::flags).unwrap_or_default();
                Some(entry.check_arguments()? + &flag("dir", entry.dir.as_ref()) + &game)
            }
            Self::Imported { .. } | Self::ImportedRating { .. } => None,
        }
    }
}

impl MatchPlan {
    /// The arguments that name this agent to `arena check`.
    pub fn check_arguments(&self, name: &str) -> Option<String> {
        Some(self.agents.iter().find(|who| who.name == name)?.check_arguments(&self.conditions))
    }

    pub fn command(&self) -> String {
        let [a, b] = &self.agents;
        let openings = match &self.openings {
            Openings::Auto => None,
            Openings::None => Some("none".to_owned()),
            Openings::File { path, .. } => Some(path.display().to_string()),
        };
        [
            format!("arena match {} {}", quote(&a.agent), quote(&b.agent)),
            self.conditions.flags(self.pairs.map(|pairs| 2 * u64::from(pairs))),
            flag("sprt", self.sprt),
            flag("openings", openings),
            a.flags("-a"),
            b.flags("-b"),
        ]
        .concat()
    }
}

impl RatingPlan {
    /// The arguments that name the rated agent to `arena check`. Any other is a level, which its name stands for.
    pub fn check_arguments(&self, name: &str) -> Option<String> {
        Some(if name == self.agent.name {
            self.agent.check_arguments(&self.conditions)
        } else {
            quote(name) + &self.conditions.loaded_game_flags()
        })
    }

    pub(super) fn command(&self) -> String {
        let Self { agent, conditions, .. } = self;
        format!(
            "arena rate {}{}{}",
            quote(&agent.agent),
            conditions.flags(Some(self.games())),
            agent.flags("")
        )
    }
}

impl TournamentPlan {
    /// The arguments that name an entry to `arena check` in the team's own folder, beside its copy of any rules' file.
    pub(super) fn teams_check_arguments(&self, name: &str) -> Option<String> {
        let game = self.rules.as_ref().map(|rules| {
            let file = rules.file().and_then(Path::file_name).map(|name| name.to_string_lossy());
            game_flags(file.as_deref().unwrap_or(&rules.named), &rules.options)
        });
        Some(self.entry(name)?.check_arguments()? + &game.unwrap_or_default())
    }
}

impl RulesPlan {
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
        Some(quote(agent) + &flag("move-time", self.allowance.map(written)))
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
            flag("move-time", self.time.move_time.map(written)),
            flag("clock", self.time.clock),
            if self.restart { " --restart" } else { "" }.to_owned(),
        ]
        .concat()
    }
}

impl AgentPlan {
    fn check_arguments(&self, conditions: &Conditions) -> String {
        quote(&self.agent)
            + &self.dir_flag("")
            + &flag("move-time", conditions.time.allowance().map(written))
            + &conditions.loaded_game_flags()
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
