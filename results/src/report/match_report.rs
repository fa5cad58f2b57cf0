//! The report of a match: `report.md` and its plots.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use arena_protocol::Reason;

use super::figures::{ByMove, Effort, History, margin};
use super::markdown::escape;
use super::plots::{self, Labels};
use super::{Forfeits, Losses, Table, results_table, verdict};
use crate::analysis::Review;
use crate::event::{Openings, Plan};
use crate::record::{GameName, Record};
use crate::stats::Duel;

pub struct MatchReport {
    pub duel: Duel,
    pub game: GameName,
    plan: Plan,
    forfeits: Forfeits,
    losses: Losses,
    history: History,
    margins: BTreeMap<i32, u64>,
    has_score: bool,
    efforts: [Effort; 2],
}

impl MatchReport {
    /// `duel` has no games yet.
    pub fn new(duel: Duel, plan: Plan) -> Self {
        let game = plan.game().clone();
        let (forfeits, losses, history, margins, has_score, efforts) = Default::default();
        Self { duel, game, plan, forfeits, losses, history, margins, has_score, efforts }
    }

    /// Takes the games in the order of the schedule.
    pub fn add(&mut self, record: &Record, review: Option<&Review>) {
        if self.duel.add(record) {
            self.history.add(self.duel.tally.games(), self.duel.counted());
        }
        self.forfeits.add(record);
        self.losses.add(record, review, |name| self.plan.check_arguments(name));
        let seat = self.duel.seat_of_a(record);
        self.efforts[0].add(record, review, seat);
        self.efforts[1].add(record, review, !seat);
        if record.reason == Reason::Finished && (record.score.is_some() || record.board.is_some()) {
            let margin = margin(record, seat);
            *self.margins.entry(margin.abs().ceil().copysign(margin) as i32).or_default() += 1;
            self.has_score = record.score.is_some();
        }
    }

    /// Each file's name and text. `analyze` is the command that analyses the event.
    pub fn files(&self, event: &str, analyze: &str) -> Result<Vec<(String, String)>> {
        let [a, b] = self.duel.sides.each_ref().map(|side| escape(&side.name));
        let mut page = format!("# {a} against {b}\n\n");
        verdict(&self.duel, &self.game)
            .iter()
            .try_for_each(|sentence| write!(page, "{}\n\n", escape(sentence)))?;
        write!(page, "## Results\n\n{}\n", results_table(&self.duel, &self.game).markdown())?;
        write!(
            page,
            "A result is written +wins =draws -losses. Each row of the crosstable is that agent's points and results.\n\n"
        )?;
        write!(page, "{}\n{}\n", self.crosstable().markdown(), self.pairs_table().markdown())?;

        let mut files = Vec::new();
        for (name, heading, caption, svg) in self.plots()? {
            write!(page, "## {heading}\n\n![{heading}]({name}.svg)\n\n{}\n\n", escape(&caption))?;
            files.push((format!("{name}.svg"), svg));
        }
        page += &self.losses.section(analyze, |_| true)?;
        files.extend(self.losses.file()?);
        page += &self.forfeits.section(|name| self.plan.check_arguments(name));
        page += &self.plan.commands_section();
        page += &self.method(event);
        files.push(("report.md".to_owned(), page));
        Ok(files)
    }

    fn crosstable(&self) -> Table {
        let [a, b] = self.duel.sides.each_ref().map(|side| side.name.clone());
        let [of_a, of_b] = [self.duel.tally, self.duel.tally.reversed()]
            .map(|tally| format!("{} ({tally})", tally.points()));
        let mut table = Table::new(["", &a, &b]);
        table.push([a, String::new(), of_a]);
        table.push([b, of_b, String::new()]);
        table
    }

    fn pairs_table(&self) -> Table {
        let mut table = Table::new([
            &format!("{}'s points in a pair", self.duel.sides[0].name),
            "0",
            "½",
            "1",
            "1½",
            "2",
        ]);
        for (title, pairs) in [("pairs played", self.duel.pairs), ("pairs counted", self.duel.counted())] {
            table.push([title.to_owned()].into_iter().chain(pairs.0.map(|count| count.to_string())));
        }
        table
    }

    /// The file's stem, the heading, the caption and the picture of each plot that there is data for.
    fn plots(&self) -> Result<Vec<(&str, &str, String, String)>> {
        let [a, b] = self.duel.sides.each_ref().map(|side| side.name.as_str());
        let mut plots = Vec::new();

        let latest = (self.duel.tally.games(), self.duel.counted());
        let history = self.history.entries.iter().chain([&latest]);
        let history: Vec<_> =
            history.filter_map(|&(games, counted)| Some((games as f64, counted.estimate()?))).collect();
        if !history.is_empty() {
            let svg = plots::score(
                Labels(&format!("Score of {a} against {b}"), "games played", "share of the points (%)"),
                &history,
            )?;
            let caption = format!(
                "The line is {a}'s share of the points so far, and the band is its 95% interval. Equal agents score 50%."
            );
            plots.push(("score", "Score over the games", caption, svg));
        }
        if !self.margins.is_empty() {
            let unit = if self.has_score {
                "lead in the final board score"
            } else {
                "empty squares left at the end, plus one"
            };
            let svg =
                plots::margins(Labels(&format!("Margin of {a} over {b}"), unit, "games"), &self.margins)?;
            let caption = format!(
                "{a}'s wins are to the right of 0, and its losses to the left. Only games that were played to the end count."
            );
            plots.push(("margin", "Margin", caption, svg));
        }
        let by_move = |pick: fn(&Effort) -> &ByMove| {
            [(a, pick(&self.efforts[0]).points()), (b, pick(&self.efforts[1]).points())]
        };
        for (name, heading, unit, caption, series) in [
            (
                "time",
                "Time by move number",
                "mean time (ms)",
                "As the referee measured it, in whole milliseconds.",
                by_move(|effort| &effort.time_ms),
            ),
            (
                "nodes",
                "Nodes by move number",
                "mean nodes",
                "As each agent reported in its info.",
                by_move(|effort| &effort.nodes),
            ),
            (
                "loss",
                "Expected score lost by move number",
                "mean expected score lost (%)",
                "How much expected score each agent's moves lost, according to the analysis.",
                by_move(|effort| &effort.loss),
            ),
        ] {
            if series.iter().any(|(_, points)| !points.is_empty()) {
                plots.push((
                    name,
                    heading,
                    caption.to_owned(),
                    plots::lines(Labels(heading, "move number", unit), &series)?,
                ));
            }
        }
        Ok(plots)
    }

    fn method(&self, event: &str) -> String {
        let openings = match &self.plan {
            Plan::Match(plan) if plan.openings == Openings::Auto => "an opening drawn from the seed",
            Plan::Match(plan) if plan.openings == Openings::None => "the starting position",
            _ => "one opening",
        };
        format!(
            "## Method\n\nThe games were played in pairs, each from {openings}, with the seats swapped. A pair is one sample. \
             The interval contains every strength that a likelihood-ratio test on those samples, with a Bartlett correction for \
             small samples, does not reject at the 5% level. \
             A forfeit counts as a loss.\n\n[games.csv](games.csv) has a row for each game of event {}, and [moves.csv](moves.csv) \
             one for each move. Made by Board Arena {}.\n",
            escape(event),
            env!("CARGO_PKG_VERSION")
        )
    }
}
