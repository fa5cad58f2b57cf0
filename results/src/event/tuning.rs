use serde::{Deserialize, Serialize};

use super::{AgentPlan, Conditions, MatchPlan, Openings};
use crate::stats::Parameter;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TuningPlan {
    /// Its command has `{NAME}` in the place of each parameter.
    pub agent: AgentPlan,
    pub parameters: Vec<Parameter>,
    pub conditions: Conditions,
    pub pairs: u32,
    /// Of the match that tests the result. It has the seed's first openings and pair numbers, and the tuning those that
    /// follow, so that the values are never tested where they were tuned.
    pub test_pairs: u32,
}

impl TuningPlan {
    /// Those of the two agents of each pair.
    pub fn names(&self) -> [String; 2] {
        ["plus", "minus"].map(|role| format!("{}-{role}", self.agent.name))
    }

    pub fn starts(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.start).collect()
    }

    pub fn command_with(&self, values: &[f64]) -> String {
        Parameter::fill(&self.agent.agent, self.parameters.iter().zip(values.iter().copied()))
    }

    pub fn agent_with(&self, name: String, values: &[f64]) -> AgentPlan {
        AgentPlan { name, agent: self.command_with(values), ..self.agent.clone() }
    }

    /// The match of these values against the starting ones.
    pub fn test_of(&self, tuned: &[f64]) -> MatchPlan {
        let agent = |role, values| self.agent_with(format!("{}-{role}", self.agent.name), values);
        let agents = [agent("tuned", tuned), agent("start", &self.starts())];
        MatchPlan::new(agents, self.conditions.clone(), Some(self.test_pairs), Openings::Auto)
    }

    /// It has another seed, since this one's next openings are those of the tuning.
    pub fn longer_test_of(&self, tuned: &[f64]) -> MatchPlan {
        let conditions = Conditions { seed: self.conditions.seed.wrapping_add(1), ..self.conditions.clone() };
        MatchPlan { conditions, pairs: Some(4 * self.test_pairs), ..self.test_of(tuned) }
    }

    /// The id of the first test. A tuning that is made longer has other values, and so another test.
    pub fn test_id(&self, event: &str) -> String {
        format!("{event}-{}", 2 * u64::from(self.pairs))
    }
}
