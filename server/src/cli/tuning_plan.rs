//! From `tune`'s flags to the plan that is stored with it.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use arena_host::rules::Step;
use arena_results::event::{AgentPlan, TuningPlan};
use arena_results::record::MAX_NAME_CHARS;
use arena_results::stats::Parameter;
use clap::Args;

use super::conditions::{ConditionArgs, agent_plan, differs, parse_name, refuse_changes};
use super::usage;

const DEFAULT_GAMES: u32 = 1000;
const DEFAULT_TEST_GAMES: u32 = 200;
const MAX_GAMES: i64 = 1_000_000;
const MAX_TEST_GAMES: i64 = 10_000;
const MAX_PARAMETERS: usize = 50;

/// The ends of a range are at most this large, and at least its inverse apart.
const MAX_VALUE: f64 = 1e9;

/// Each is optional, so that a tuning which is resumed can tell what was given from what was not.
#[derive(Args)]
pub struct PlanArgs {
    /// The agent's command, with {NAME} in the place of each number to tune
    #[arg(required_unless_present = "resume", requires = "parameters")]
    agent: Option<String>,
    /// A number to tune, and its range. Its values are whole numbers, unless you write decimals, as in rate=0.0..1.0
    #[arg(long = "param", value_name = "NAME=LOW..HIGH", value_parser = parse_parameter)]
    parameters: Vec<Parameter>,
    /// The value from which a number starts [default: the middle of its range]
    #[arg(long = "start", value_name = "NAME=VALUE", value_parser = parse_start)]
    starts: Vec<(String, f64)>,
    /// How many games to tune with, rounded up to an even number [default: 1000]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_GAMES))]
    games: Option<u32>,
    /// How many games the tuned values then play against the starting ones [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(10..=MAX_TEST_GAMES))]
    test_games: Option<u32>,
    #[command(flatten)]
    conditions: ConditionArgs,
    /// The agent's name [default: the name of its script or program]
    #[arg(long, value_parser = parse_name, allow_hyphen_values = true)]
    name: Option<String>,
    /// The folder to run the agent in [default: the current folder]
    #[arg(long)]
    dir: Option<PathBuf>,
}

impl PlanArgs {
    /// With the start of its game.
    pub fn new_plan(&self) -> Result<(TuningPlan, Arc<dyn Step>)> {
        let (command, parameters) = (self.agent.clone().unwrap_or_default(), self.started(&self.parameters)?);
        check_placeholders(&command, &parameters)?;
        let (conditions, start) = self.conditions.afresh()?;
        let filled = |value: fn(&Parameter) -> f64| {
            let command = Parameter::fill(&command, parameters.iter().map(|own| (own, value(own))));
            agent_plan(&command, self.name.as_deref(), self.dir.as_deref(), &*start)
        };
        // A built-in agent refuses a value that is out of its own range.
        filled(|own| own.low).and_then(|_| filled(|own| own.high))?;
        let first = filled(|own| own.start)?;
        // A built-in agent is named with its settings, which change here.
        let name =
            if self.name.is_some() { &first.name } else { first.name.split(':').next().unwrap_or_default() };
        let name = name.chars().take(MAX_NAME_CHARS - "-minus".len()).collect();
        let plan = TuningPlan {
            agent: AgentPlan { name, agent: command, ..first },
            parameters,
            conditions,
            pairs: self.games.unwrap_or(DEFAULT_GAMES).div_ceil(2),
            test_pairs: self.test_games.unwrap_or(DEFAULT_TEST_GAMES).div_ceil(2),
        };
        Ok((plan, start))
    }

    /// The stored plan with what may change in it. Whatever else is given must be as it was.
    pub fn resumed_plan(&self, plan: TuningPlan, start: &dyn Step) -> Result<TuningPlan> {
        let given = if self.parameters.is_empty() { &plan.parameters } else { &self.parameters };
        let dir = self.dir.as_deref().and_then(|dir| std::path::absolute(dir).ok());
        let changes = [
            ("the agent", differs(self.agent.as_ref(), &plan.agent.agent)),
            ("--param and --start", self.started(given)? != plan.parameters),
            ("--test-games", differs(self.test_games.map(|games| games.div_ceil(2)), plan.test_pairs)),
            ("--name", differs(self.name.as_ref(), &plan.agent.name)),
            ("--dir", differs(dir.as_deref(), &plan.agent.dir)),
        ];
        refuse_changes(
            "a tuning",
            changes.into_iter().chain(self.conditions.changes(&plan.conditions, start)?),
        )?;
        let pairs = self.games.map_or(plan.pairs, |games| games.div_ceil(2));
        if pairs < plan.pairs {
            return Err(usage(format!(
                "-n is the tuning's total number of games, so it must be {} or more",
                2 * plan.pairs
            )));
        }
        Ok(TuningPlan { pairs, conditions: self.conditions.resumed(plan.conditions), ..plan })
    }

    /// These parameters with the values of `--start`.
    fn started(&self, parameters: &[Parameter]) -> Result<Vec<Parameter>> {
        let mut parameters = parameters.to_vec();
        for &(ref name, value) in &self.starts {
            let own = parameters.iter_mut().find(|own| own.name == *name);
            let own = own.ok_or_else(|| usage(format!("--start names {name}, but no --param does")))?;
            if !(own.low..=own.high).contains(&value) || own.is_whole && value.fract() != 0.0 {
                let kind = if own.is_whole { "a whole number " } else { "" };
                return Err(usage(format!("--start {name} must be {kind}from {} to {}", own.low, own.high)));
            }
            own.start = value;
        }
        Ok(parameters)
    }
}

fn check_placeholders(command: &str, parameters: &[Parameter]) -> Result<()> {
    if parameters.len() > MAX_PARAMETERS {
        return Err(usage(format!("a tuning may have up to {MAX_PARAMETERS} parameters")));
    }
    let in_braces = || command.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    for (index, Parameter { name, .. }) in parameters.iter().enumerate() {
        if parameters[..index].iter().any(|other| other.name.eq_ignore_ascii_case(name)) {
            return Err(usage(format!("--param names {name} twice")));
        } else if in_braces().all(|placeholder| placeholder != name) {
            return Err(usage(format!(
                "the command has no {{{name}}}, so --param {name} would change nothing"
            )));
        }
    }
    let is_unknown = |name: &&str| is_name(name) && parameters.iter().all(|own| own.name != *name);
    in_braces().find(is_unknown).map_or(Ok(()), |name| {
        Err(usage(format!("the command has {{{name}}}, so it needs --param {name}=LOW..HIGH")))
    })
}

/// It goes into the name of a file. The arena fills `{uri}` in itself.
fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        && text.len() <= MAX_NAME_CHARS
        && text != "uri"
}

pub fn parse_parameter(text: &str) -> Result<Parameter, String> {
    let parts = text.split_once('=').and_then(|(name, range)| Some((name.trim(), range.split_once("..")?)));
    let (name, (low_text, high_text)) = parts.ok_or("write it as NAME=LOW..HIGH, such as mobility=0..20")?;
    if !is_name(name) {
        return Err(
            "a name begins with a letter, has only letters from a to z, digits, `-` and `_`, and is not uri"
                .to_owned(),
        );
    }
    let (low, high) = (parse_number(low_text)?, parse_number(high_text)?);
    if high - low < MAX_VALUE.recip() {
        return Err("LOW must be less than HIGH".to_owned());
    }
    let is_whole = [low_text, high_text].iter().all(|end| end.trim().parse::<i64>().is_ok());
    let parameter = Parameter { name: name.to_owned(), low, high, start: low, is_whole };
    Ok(Parameter { start: parameter.nearest(low.midpoint(high)), ..parameter })
}

fn parse_start(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE, such as mobility=5")?;
    Ok((name.trim().to_owned(), parse_number(value)?))
}

/// `0...5` is refused, since its `.5` may be meant as 5.
fn parse_number(text: &str) -> Result<f64, String> {
    let number =
        text.trim().parse::<f64>().ok().filter(|number| number.abs() <= MAX_VALUE && !text.starts_with('.'));
    number
        .map(|number| number + 0.0)
        .ok_or_else(|| format!("{text:?} is not a number such as 20 or -0.5, of up to {MAX_VALUE:e}"))
}
