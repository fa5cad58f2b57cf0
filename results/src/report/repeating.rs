//! The command lines that play an event, or try one of its agents, again.

use super::forfeit::option;
use crate::event::{AgentPlan, Conditions, EntryPlan, MatchPlan, Openings, Plan, RatingPlan};
use crate::platform::quote;
use crate::time_control::written;

impl Plan {
    /// The arguments that name an agent to `arena check` on the machine that ran the event, where they are known.
    pub fn check_arguments(&self, name: &str) -> Option<String> {
        match self {
            Self::Match(plan) => plan.check_arguments(name),
            Self::Rating(plan) => plan.check_arguments(name),
            Self::Tournament(plan) => {
                let entry = plan.entry(name)?;
                Some(entry.check_arguments()? + &flag("dir", entry.dir.as_ref()))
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
            self.conditions.flags(self.pairs),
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
        Some(if name == self.agent.name { self.agent.check_arguments(&self.conditions) } else { quote(name) })
    }

    pub(super) fn command(&self) -> String {
        let Self { agent, conditions, pairs, .. } = self;
        format!("arena rate {}{}{}", quote(&agent.agent), conditions.flags(Some(*pairs)), agent.flags(""))
    }
}

impl EntryPlan {
    /// The arguments that name it to `arena check` in the team's own folder.
    pub(super) fn check_arguments(&self) -> Option<String> {
        Some(quote(self.command.as_deref()?) + &flag("move-time", self.allowance.map(written)))
    }
}

impl Conditions {
    fn flags(&self, pairs: Option<u32>) -> String {
        [
            flag("game", Some(&self.game)),
            self.options.iter().map(|(name, value)| flag("option", Some(option(name, value)))).collect(),
            flag("games", pairs.map(|pairs| 2 * u64::from(pairs))),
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
        quote(&self.agent) + &self.dir_flag("") + &flag("move-time", conditions.time.allowance().map(written))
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
