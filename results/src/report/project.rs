//! Several events together: a few lines on each, and a report of how the versions of an agent have progressed.

use std::fmt::{self, Write};

use anyhow::Result;
use arena_agents::BuiltIn;
use arena_games::Options;
use jiff::Timestamp;
use serde::Serialize;

use super::interval_plot::{self, Interval};
use super::markdown::{code_block, escape};
use super::{Conclusion, count};
use crate::event::Plan;
use crate::record::GameName;
use crate::stats::{Duel, FEWEST_PAIRS, LEVELS, Ladder};

/// docs/matches.md describes its JSON, which leaves out what is only for people.
#[derive(Serialize)]
pub struct EventBrief {
    pub id: String,
    pub kind: &'static str,
    pub title: String,
    pub game: GameName,
    pub options: Option<Options>,
    pub started_at: Option<Timestamp>,
    pub games: u64,
    pub scheduled: Option<u64>,
    pub agents: Vec<AgentBrief>,
    pub command: Option<String>,
    pub verdict: String,
    /// Where it puts an agent: among the levels, or at a mean score.
    #[serde(skip)]
    pub place: Option<Interval>,
}

#[derive(Serialize)]
pub struct AgentBrief {
    name: String,
    command: Option<String>,
    #[serde(skip)]
    time_limit: Option<String>,
}

/// A tournament may have hundreds.
const MOST_AGENTS_SHOWN: usize = 8;

impl AgentBrief {
    pub fn all_of(plan: &Plan) -> Vec<Self> {
        let brief = |(name, command, time): (&str, Option<&str>, Option<_>)| Self {
            name: name.to_owned(),
            command: command.map(str::to_owned),
            time_limit: time.as_ref().map(ToString::to_string),
        };
        plan.commands().into_iter().map(brief).collect()
    }
}

impl EventBrief {
    fn heading(&self) -> String {
        let started =
            self.started_at.map_or("not begun".to_owned(), |time| time.strftime("%F %R UTC").to_string());
        let games = match self.scheduled.filter(|&scheduled| scheduled > self.games) {
            Some(scheduled) => format!("{} of {scheduled} games", self.games),
            None => count(self.games, "game"),
        };
        format!("{}  {started}  {} at {}, {games}", self.id, self.kind, self.game)
    }

    fn agent_lines(&self) -> impl Iterator<Item = String> {
        let line = |AgentBrief { name, command, time_limit }: &AgentBrief| match (command, time_limit) {
            (Some(command), Some(limit)) => format!("{name}: {command}  (time limit: {limit})"),
            _ => name.clone(),
        };
        let others = self.agents.len().saturating_sub(MOST_AGENTS_SHOWN);
        self.agents
            .iter()
            .take(MOST_AGENTS_SHOWN)
            .map(line)
            .chain((others > 0).then(|| format!("and {others} more")))
    }
}

impl fmt::Display for EventBrief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        self.agent_lines().try_for_each(|line| writeln!(f, "  {}", crate::record::printable(&line)))?;
        writeln!(f, "  {}", self.verdict)
    }
}

impl Conclusion {
    /// Where a rating puts its agent, or a match against a level of known strength.
    pub fn place_of_agent(&self, plan: &Plan) -> Option<Interval> {
        match self {
            Self::Rating(report) => report.on_ladder(),
            Self::ScoreRating(report) => {
                Some(Interval::new(&report.sheet.name, report.sheet.mean()?.figures()))
            }
            Self::Match(duel, _) => place_by_match(duel, plan),
            _ => None,
        }
    }
}

fn place_by_match(duel: &Duel, plan: &Plan) -> Option<Interval> {
    let (game, options) = (plan.game().native()?, &plan.conditions()?.options);
    // The levels were measured under the game's own options.
    plan.game().start(&Options::new()).ok().filter(|start| start.options() == options)?;
    let known = |side: usize| Some((side, BuiltIn::known_elo(game, &plan.agents()[side].agent)?));
    let (level, level_elo) = known(1).or_else(|| known(0))?;
    let estimate = duel.counted().estimate().filter(|_| duel.counted().total() >= FEWEST_PAIRS)?;
    let shares = [estimate.share, estimate.low, estimate.high];
    let shares = if level == 1 { shares } else { [shares[0], shares[2], shares[1]].map(|share| 1.0 - share) };
    let place = |share: f64| {
        Ladder(BuiltIn::ladder_elo(game))
            .place(f64::from(level_elo) - 400.0 * (1.0 / share - 1.0).log10())
            .level()
    };
    Some(Interval::new(&duel.sides[1 - level].name, shares.map(place)))
}

/// Each file's name and text. The events must be of one game, and each one's own report is in a folder with its id.
pub fn project_files(events: &[EventBrief]) -> Result<Vec<(String, String)>> {
    let Some(EventBrief { game, .. }) = events.first() else { return Ok(Vec::new()) };
    let numbered = |(event, number): (&EventBrief, usize)| {
        event.place.clone().map(|place| Interval { name: format!("{number}. {}", place.name), ..place })
    };
    let rows: Vec<_> = events.iter().zip(1..).filter_map(numbered).collect();
    let plot = match game.is_ranked_by_score() {
        true => interval_plot::draw("Progress", "mean score", None, &rows)?,
        false => interval_plot::draw("Progress", "level on the ladder", Some([1.0, LEVELS as f64]), &rows)?,
    };
    let mut page =
        format!("# {} at {}\n\n## Progress\n\n", count(events.len() as u64, "event"), escape(game.title()));
    if plot.is_some() {
        page += "![Progress](progress.svg)\n\nEach row has the number of its event. If two intervals overlap a lot, play a match \
            between those versions to tell which is stronger.\n\n";
    }
    if rows.len() < events.len() {
        page += "An event is plotted only if it measures one agent: `arena rate`, or in a native game a match against a level, \
            with at least 10 games.\n\n";
    }
    for (event @ EventBrief { id, title, verdict, command, .. }, number) in events.iter().zip(1..) {
        write!(page, "## {number}. {}\n\n{}\n\n", escape(title), escape(verdict))?;
        let lines: Vec<_> =
            std::iter::once(event.heading()).chain(event.agent_lines()).chain(command.clone()).collect();
        write!(
            page,
            "{}\n[Its own report]({id}/report.md) has the tables and plots.\n\n",
            code_block(&lines.join("\n"))
        )?;
    }
    writeln!(page, "Made by Board Arena {}.", env!("CARGO_PKG_VERSION"))?;
    Ok(plot
        .map(|svg| ("progress.svg".to_owned(), svg))
        .into_iter()
        .chain([("report.md".to_owned(), page)])
        .collect())
}
