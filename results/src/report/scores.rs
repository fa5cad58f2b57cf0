//! What the reports of a game that is ranked by score share.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;

use super::markdown::escape;
use super::plots::{self, Labels};
use super::{Forfeits, Table, fixed};
use crate::event::Plan;
use crate::record::figure;
use crate::stats::{Mean, ScoreSheet};

pub const INTERVAL_METHOD: &str = "The interval is Student's, made wider by what a rare outcome could change that these games \
    do not show. A forfeit gets the game's forfeit score.";

/// A mean, and the two ends of its interval, with enough decimals to tell them apart.
pub fn mean_figures([mean, low, high]: [f64; 3]) -> [String; 3] {
    let decimals = (1.0 - (high - low).log10().floor()).clamp(2.0, 15.0) as u8;
    [mean, low, high].map(|value| fixed(value, decimals))
}

/// Such as `12.50 (95% interval 10.00 to 15.00)`.
pub fn with_interval(mean: Mean) -> String {
    let [mean, low, high] = mean_figures(mean.figures());
    format!("{mean} (95% interval {low} to {high})")
}

/// A row for each name that has scores.
pub fn means_table<'a>(heading: &str, rows: impl Iterator<Item = (&'a str, &'a [f64])>) -> Table {
    let mut table = Table::new([heading, "mean score", "95% interval", "games", "lowest", "highest"]);
    for (name, scores) in rows {
        let Some([mean, low, high]) = Mean::of(scores).map(|mean| mean_figures(mean.figures())) else {
            continue;
        };
        let ends = [f64::min, f64::max].map(|pick| figure(scores.iter().copied().fold(scores[0], pick)));
        table.push(
            [name.to_owned(), mean, format!("{low} to {high}"), scores.len().to_string()]
                .into_iter()
                .chain(ends),
        );
    }
    table
}

pub fn worst_table(sheet: &ScoreSheet) -> Table {
    let mut table = Table::new(["game", "score", "moves", "ending"]);
    for game in &sheet.worst {
        table.push([game.id.clone(), figure(game.score), game.plies.to_string(), game.reason.to_string()]);
    }
    table
}

/// What the report of a match or a rating says.
pub struct ScorePage<'a> {
    pub plan: &'a Plan,
    pub sentences: Vec<String>,
    pub table: Table,
    /// The numbers that the plot counts, with its title and axes.
    pub plot: (&'a [f64], Labels<'a>),
    pub sheets: &'a [ScoreSheet],
    pub forfeits: &'a Forfeits,
    pub schedule: &'a str,
}

impl ScorePage<'_> {
    /// Each file's name and text.
    pub fn files(self, event: &str) -> Result<Vec<(String, String)>> {
        let (mut page, mut files) = (format!("# {}\n\n", escape(&self.plan.title())), Vec::new());
        self.sentences.iter().try_for_each(|sentence| write!(page, "{}\n\n", escape(sentence)))?;
        write!(page, "## Results\n\n{}\n", self.table.markdown())?;
        let (values, labels) = self.plot;
        if !values.is_empty() {
            write!(page, "![{}](margin.svg)\n\n", escape(labels.0))?;
            files.push(("margin.svg".to_owned(), plots::margins(labels, &counted(values))?));
        }
        for sheet in self.sheets.iter().filter(|sheet| !sheet.worst.is_empty()) {
            write!(
                page,
                "## The worst games of {}\n\n{}\n",
                escape(&sheet.name),
                worst_table(sheet).markdown()
            )?;
        }
        page += &self.forfeits.section(|name| self.plan.check_arguments(name));
        page += &self.plan.commands_section();
        write!(
            page,
            "## Method\n\n{} {INTERVAL_METHOD}\n\n[games.csv](games.csv) has a row for each game of event {}, and \
             [moves.csv](moves.csv) one for each move. Made by Board Arena {}.\n",
            self.schedule,
            escape(event),
            env!("CARGO_PKG_VERSION")
        )?;
        files.push(("report.md".to_owned(), page));
        Ok(files)
    }
}

/// How often each comes, rounded away from zero.
fn counted(values: &[f64]) -> BTreeMap<i32, u64> {
    let mut counts = BTreeMap::new();
    values.iter().for_each(|value| {
        *counts.entry(value.abs().min(1e9).ceil().copysign(*value) as i32).or_default() += 1
    });
    counts
}
