//! How a tuning has gone: in sentences, as a table, as JSON, and as `report.md`.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::duel::forfeited;
use super::markdown::{code_block, escape};
use super::plots::{self, Labels};
use super::{Conclusion, Forfeits, Table, count};
use crate::event::{Plan, TuningPlan};
use crate::formats::csv::row;
use crate::record::{Record, figure};
use crate::stats::{Spsa, Stronger};

const MOST_POINTS: usize = 500;

const METHOD: &str = "The method is SPSA. In each pair of games, one agent had every value moved a little from the estimate, each up or \
    down at random, and the other had it moved the opposite way. The estimate then took a step towards the winner. A tuned value is \
    the mean of its estimates in the second half of the games.";

pub struct TuningReport {
    pub plan: TuningPlan,
    pub spsa: Spsa,
    /// By pair: the first agent's lead in a game that waits for the other of its pair.
    halves: HashMap<u32, f64>,
    pub forfeits: Forfeits,
}

impl TuningReport {
    pub(super) fn new(plan: &TuningPlan) -> Self {
        let spsa = Spsa::new(plan.parameters.clone(), plan.conditions.seed);
        Self { plan: plan.clone(), spsa, halves: HashMap::new(), forfeits: Forfeits::default() }
    }

    pub fn add(&mut self, record: &Record) {
        let Some(pair) = record.pair.and_then(|pair| pair.checked_sub(self.plan.test_pairs)) else { return };
        let [first, second] = self.plan.names().map(|name| {
            let seat = record.players.seat_where(|player| *player == name);
            seat.map_or(0.0, |seat| record.score_of(seat).unwrap_or_else(|| record.half_points(seat).into()))
        });
        match self.halves.remove(&pair) {
            Some(other) => self.spsa.add(pair as usize, other + (first - second)),
            None => _ = self.halves.insert(pair, first - second),
        }
        self.forfeits.add_as(record, |seat| {
            let [plus, minus] = self.spsa.trial(pair as usize)?;
            let values = if record.players[seat] == self.plan.names()[0] { plus } else { minus };
            Some(self.plan.agent_with(String::new(), &values).check_arguments(&self.plan.conditions))
        });
    }

    /// Such as `depth=3 weight=0.25`.
    pub(super) fn so_far(&self) -> String {
        let values = self.plan.parameters.iter().zip(self.spsa.tuned());
        values.map(|(parameter, value)| format!("{}={value}", parameter.name)).collect::<Vec<_>>().join(" ")
    }

    pub fn table(&self) -> Table {
        let mut table = Table::new(["parameter", "from", "to", "start", "tuned"]);
        for (own, tuned) in self.plan.parameters.iter().zip(self.spsa.tuned()) {
            table.push(
                [own.name.clone()].into_iter().chain([own.low, own.high, own.start, tuned].map(figure)),
            );
        }
        table
    }

    /// The values, and then what qualifies them.
    pub fn sentences(&self) -> Vec<String> {
        let (games, title) = (count(2 * self.spsa.pairs() as u64, "game"), self.plan.conditions.game.title());
        let at_ends = self.plan.parameters.iter().zip(self.spsa.tuned()).filter(|(own, tuned)| {
            self.spsa.pairs() > 0 && (tuned - own.low).min(own.high - tuned) < 0.05 * (own.high - own.low)
        });
        let at_ends = at_ends.map(|(own, _)| {
            format!("{} is near an end of its range, so a wider range may be better.", own.name)
        });
        let forfeits = self.plan.names().map(|name| forfeited(&name, &self.forfeits.by_reason(&name)));
        let values = format!("After {games} of {title}, the tuned values are {}.", self.so_far());
        std::iter::once(values).chain(at_ends).chain(forfeits.into_iter().flatten()).collect()
    }

    /// Whether the values are better. `test` is their match against the starting ones, if that has been played.
    pub fn verdict(&self, test: Option<&Conclusion>) -> &'static str {
        match test.and_then(Conclusion::stronger) {
            _ if self.spsa.tuned() == self.plan.starts() => {
                "The tuned values are the starting ones, so there is nothing to test."
            }
            None => "The tuned values have not been tested, so they may be no better than the starting ones.",
            Some(Stronger::A) => "The tuned values are better than the starting ones.",
            Some(Stronger::B) => "The tuned values are worse than the starting ones. Keep those.",
            Some(Stronger::Undecided) => {
                "The test does not show that the tuned values are better than the starting ones."
            }
        }
    }

    /// What `tune --json` prints, but for the test's own figures.
    pub fn summary(&self, event: &str, test: Option<&Conclusion>) -> Value {
        let by_name = |values: Vec<f64>| -> Map<_, _> {
            let named = self.plan.parameters.iter().zip(values);
            named
                .map(|(own, value)| {
                    (own.name.clone(), if own.is_whole { json!(value as i64) } else { json!(value) })
                })
                .collect()
        };
        let verdict = test.and_then(Conclusion::stronger).map(|stronger| match stronger {
            Stronger::A => "better",
            Stronger::B => "worse",
            Stronger::Undecided => "undecided",
        });
        json!({
            "event": event, "game": self.plan.conditions.game, "agent": self.plan.agent.name,
            "seed": self.plan.conditions.seed, "games": 2 * self.spsa.pairs(),
            "start": by_name(self.plan.starts()), "tuned": by_name(self.spsa.tuned()),
            "command": self.plan.command_with(&self.spsa.tuned()), "verdict": verdict,
        })
    }

    /// Each file's name and text.
    pub fn files(&self, event: &str, test: Option<&Conclusion>) -> Result<Vec<(String, String)>> {
        let (plan, tuned) = (Plan::Tuning(self.plan.clone().into()), self.spsa.tuned());
        let mut page = format!("# {}\n\n{}\n\n", escape(&plan.title()), self.verdict(test));
        let sentences = self.sentences().into_iter().chain(test.into_iter().flat_map(Conclusion::sentences));
        sentences.into_iter().try_for_each(|sentence| write!(page, "{}\n\n", escape(&sentence)))?;
        write!(
            page,
            "## Values\n\n{}\n{}\n",
            self.table().markdown(),
            code_block(&self.plan.command_with(&tuned))
        )?;
        page += "Each plot shows the estimate of one value. The dashed line is the tuned value. If the estimate still moves one \
            way at the end, play more games. If it only wanders, that value matters little.\n\n";
        let mut files = vec![("estimates.csv".to_owned(), self.estimates()?)];
        for (index, own) in self.plan.parameters.iter().enumerate() {
            let path = self.spsa.path.iter().enumerate().step_by(self.spsa.path.len().div_ceil(MOST_POINTS));
            let path: Vec<_> = path.map(|(pairs, estimate)| (2.0 * pairs as f64, estimate[index])).collect();
            let svg = plots::parameter(
                Labels(&own.name, "games played", "estimate"),
                own.low..own.high,
                &path,
                tuned[index],
            )?;
            write!(page, "![{}](parameter-{}.svg)\n\n", escape(&own.name), own.name)?;
            files.push((format!("parameter-{}.svg", own.name), svg));
        }
        page += &self.forfeits.section(|_| None);
        page += &plan.commands_section();
        write!(
            page,
            "## Method\n\n{METHOD} The test is the match {}, on openings that the tuning did not use.\n\n\
             [estimates.csv](estimates.csv) has the estimates after each pair. [games.csv](games.csv) has a row for each game \
             of event {}, and [moves.csv](moves.csv) one for each move. Made by Board Arena {}.\n",
            escape(&self.plan.test_id(event)),
            escape(event),
            env!("CARGO_PKG_VERSION")
        )?;
        files.push(("report.md".to_owned(), page));
        Ok(files)
    }

    fn estimates(&self) -> Result<String> {
        let mut sheet =
            row(["games"].into_iter().chain(self.plan.parameters.iter().map(|own| own.name.as_str())))?;
        for (pairs, estimate) in self.spsa.path.iter().enumerate() {
            sheet.extend(row([(2 * pairs).to_string()]
                .into_iter()
                .chain(estimate.iter().copied().map(figure)))?);
        }
        Ok(String::from_utf8(sheet)?)
    }
}
