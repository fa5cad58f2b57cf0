//! An agent's mean score: in sentences, as tables, as JSON, and as `report.md`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::duel::forfeited;
use super::plots::Labels;
use super::scores::{ScorePage, means_table, with_interval, worst_table};
use super::{Forfeits, Table, count};
use crate::event::Plan;
use crate::record::Record;
use crate::stats::{Mean, ScoreSheet};

pub struct ScoreRating {
    plan: Plan,
    pub(super) sheet: ScoreSheet,
    /// Its scores against each opponent. A solo game has none.
    opponents: BTreeMap<String, Vec<f64>>,
    forfeits: Forfeits,
}

impl ScoreRating {
    pub(super) fn new(name: &str, plan: &Plan) -> Self {
        let (opponents, forfeits) = Default::default();
        Self { plan: plan.clone(), sheet: ScoreSheet::new(name.to_owned()), opponents, forfeits }
    }

    pub fn add(&mut self, record: &Record) {
        let Some(score) = self.sheet.add(record) else { return };
        for opponent in record.players.iter().filter(|&name| *name != self.sheet.name) {
            self.opponents.entry(opponent.clone()).or_default().push(score);
        }
        self.forfeits.add(record);
    }

    pub(super) fn so_far(&self) -> String {
        let mean = self.sheet.mean().map(|mean| format!(" scores {}", with_interval(mean)));
        format!("{}{}", self.sheet.name, mean.unwrap_or_default())
    }

    pub fn table(&self) -> Table {
        if self.plan.game().is_solo() {
            means_table("agent", std::iter::once((self.sheet.name.as_str(), &self.sheet.scores[..])))
        } else {
            means_table("against", self.opponents.iter().map(|(name, scores)| (name.as_str(), &scores[..])))
        }
    }

    pub fn worst_games(&self) -> Table {
        worst_table(&self.sheet)
    }

    /// The verdict, and then what qualifies it.
    pub fn sentences(&self) -> Vec<String> {
        let ScoreSheet { name, scores, forfeits, .. } = &self.sheet;
        let games = format!("{} of {}", count(scores.len() as u64, "game"), self.plan.game().title());
        let opponents: Vec<_> = self.opponents.keys().map(String::as_str).collect();
        let against =
            if opponents.is_empty() { String::new() } else { format!(" against {}", opponents.join(", ")) };
        let verdict = match self.sheet.mean() {
            Some(mean) => {
                format!("In {games}{against}, the mean score of {name} is {}.", with_interval(mean))
            }
            None => format!("{name} has finished no game yet."),
        };
        std::iter::once(verdict).chain(forfeited(name, forfeits)).collect()
    }

    /// What `rate --json` prints.
    pub fn summary(&self, event: &str) -> Value {
        let with_mean = |mut fields: Value, scores: &[f64]| {
            let figures = Mean::of(scores).map_or([None; 3], |mean| mean.figures().map(Some));
            ["mean", "mean_low", "mean_high"]
                .iter()
                .zip(figures)
                .for_each(|(&key, figure)| fields[key] = json!(figure));
            fields["games"] = scores.len().into();
            fields
        };
        let opponents =
            self.opponents.iter().map(|(name, scores)| with_mean(json!({ "name": name }), scores));
        let seed = self.plan.conditions().map(|conditions| conditions.seed);
        let ScoreSheet { name, scores, worst, forfeits, .. } = &self.sheet;
        let fields = json!({
            "event": event, "game": self.plan.game(), "ranked_by": "score", "agent": name, "seed": seed,
            "opponents": opponents.collect::<Vec<_>>(), "worst": worst, "forfeits": forfeits,
        });
        with_mean(fields, scores)
    }

    /// Each file's name and text.
    pub fn files(&self, event: &str) -> Result<Vec<(String, String)>> {
        let schedule = match self.plan.game().is_solo() {
            true => "Each game had its own seed, and is one sample.",
            false => "The agent met its opponents in turn, once from each seat. Each game is one sample.",
        };
        let Self { plan, sheet, forfeits, .. } = self;
        let (title, sheets) = (format!("Scores of {}", sheet.name), std::slice::from_ref(sheet));
        let plot = (&sheet.scores[..], Labels(&title, "score", "games"));
        ScorePage { plan, sentences: self.sentences(), table: self.table(), plot, sheets, forfeits, schedule }
            .files(event)
    }
}
