//! Analyses in words and tables.

use std::fmt::Write;

use anyhow::Result;
use arena_games::Seat;

use super::losses::{AgentLosses, Faults, Losses, Phase, WorstMove};
use super::markdown::{code_block, escape};
use super::{Table, count, fixed};
use crate::analysis::{Mark, Review, ReviewedMove};
use crate::formats::csv::{row, text};
use crate::record::Record;

pub const VALUES_LEGEND: &str =
    "Values are for the player who moved. Win, draw and loss are proven, and a percentage is an estimate.";

pub const LOSSES_LEGEND: &str = "If a move turns a win into a loss, the expected score lost is 1. A blunder is proven to change the outcome. Likely blunders and mistakes are estimates. Do not rank agents by these figures: a stronger agent can look worse, because it is more often in positions where it has something to lose.";

const COUNTS: [&str; 5] =
    ["moves", "expected score lost per game", "blunders", "likely blunders", "mistakes"];

/// A game's moves, each with its value and any better one.
pub fn moves_table(record: &Record, review: &Review) -> Table {
    let mut table = Table::new(["#", "player", "move", "value", "best", "its value", ""]);
    for ReviewedMove { number, seat, played, best, before, after, mark, .. } in &review.moves {
        let note = if *number <= record.opening_plies { Some("opening".to_owned()) } else { None };
        table.push([
            number.to_string(),
            record.players[*seat].clone(),
            played.clone(),
            after.to_string(),
            best.clone(),
            if best == played { String::new() } else { before.to_string() },
            mark.map(|mark| mark.to_string()).or(note).unwrap_or_default(),
        ]);
    }
    table
}

/// A line for each player of a game, with the numbers of its marked moves.
pub fn marks_by_player(record: &Record, review: &Review) -> [String; 2] {
    Seat::BOTH.map(|seat| {
        let kinds = [Mark::Blunder, Mark::LikelyBlunder, Mark::Mistake].into_iter().filter_map(|mark| {
            let marked = review.moves.iter().filter(|own| own.seat == seat && own.mark == Some(mark));
            let numbers: Vec<_> = marked.map(|own| own.number.to_string()).collect();
            let counted = count(numbers.len() as u64, &mark.to_string());
            (!numbers.is_empty()).then(|| format!("{counted} ({})", numbers.join(", ")))
        });
        let kinds = kinds.collect::<Vec<_>>().join(", ");
        let side = record.game.sides()[seat];
        format!(
            "{} ({side}): {}",
            record.players[seat],
            if kinds.is_empty() { "no mistakes found" } else { &kinds }
        )
    })
}

impl Losses {
    /// A row for each agent.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["agent", "games"].into_iter().chain(COUNTS).chain(["weakest phase"]));
        for agent in self.agents() {
            let cells =
                [agent.name.clone(), agent.games.to_string()].into_iter().chain(agent.cells(&agent.total));
            table.push(cells.chain([agent.worst_phase.unwrap_or_default().to_owned()]));
        }
        table
    }

    /// A section of a report. `command` is the one that analyses the event.
    pub(super) fn section(&self, command: &str, is_detailed: impl Fn(&str) -> bool) -> Result<String> {
        let (mut page, command) = ("## Analysis\n\n".to_owned(), code_block(command));
        if self.games == 0 {
            return Ok(String::new());
        } else if self.analyzed == 0 {
            write!(
                page,
                "To see where the games were lost, run this and write the report again:\n\n{command}\n"
            )?;
            return Ok(page);
        }
        if self.analyzed < self.games {
            let Self { analyzed, games, .. } = self;
            write!(
                page,
                "Only {analyzed} of the {games} games are analysed. This command analyses the rest:\n\n{command}\n"
            )?;
        }
        let table = self.table().markdown();
        write!(page, "{table}\n{LOSSES_LEGEND} [losses.csv](losses.csv) has these figures by phase.\n\n")?;
        for agent in self.agents().filter(|agent| is_detailed(&agent.name)) {
            write!(page, "### {}\n\n{}", escape(&agent.name), agent.markdown()?)?;
        }
        Ok(page)
    }

    /// `losses.csv`, where any game is analysed.
    pub(super) fn file(&self) -> Result<Option<(String, String)>> {
        let header = "\u{feff}name,games,phase,first_move,moves,loss,blunders,likely_blunders,mistakes\n";
        let mut sheet = header.as_bytes().to_vec();
        for agent in self.agents() {
            for Phase { phase, first_move, faults } in &agent.phases {
                let Faults { moves, loss, blunders, likely_blunders, mistakes } = faults;
                let cells: [&dyn ToString; 9] = [
                    &text(&agent.name),
                    &agent.games,
                    phase,
                    first_move,
                    moves,
                    loss,
                    blunders,
                    likely_blunders,
                    mistakes,
                ];
                sheet.extend(row(cells.into_iter().map(|cell| cell.to_string()))?);
            }
        }
        Ok((self.analyzed > 0).then_some(("losses.csv".to_owned(), String::from_utf8(sheet)?)))
    }
}

impl AgentLosses {
    pub fn verdict(&self) -> String {
        match self.worst_phase {
            Some(phase) => format!("{} loses the most expected score in the {phase}.", self.name),
            None => format!("The analysis found no move in which {} lost expected score.", self.name),
        }
    }

    pub fn phases_table(&self) -> Table {
        let mut table = Table::new(["phase", "from move"].into_iter().chain(COUNTS));
        for Phase { phase, first_move, faults } in &self.phases {
            table.push([(*phase).to_owned(), first_move.to_string()].into_iter().chain(self.cells(faults)));
        }
        table
    }

    /// All that there is to say of it, for a report.
    pub(super) fn markdown(&self) -> Result<String> {
        let mut page = format!("{}\n\n{}\n", escape(&self.verdict()), self.phases_table().markdown());
        if !self.worst.is_empty() {
            write!(page, "Its worst positions follow. {VALUES_LEGEND}\n\n")?;
        }
        for worst in &self.worst {
            let command = worst.command.as_deref().map(code_block).unwrap_or_default();
            write!(page, "{}\n\n{command}\n", escape(&worst.sentence()))?;
        }
        Ok(page)
    }

    /// Those that [`COUNTS`] names.
    fn cells(&self, faults: &Faults) -> [String; 5] {
        let counts = [faults.moves, faults.blunders, faults.likely_blunders, faults.mistakes];
        let [moves, blunders, likely_blunders, mistakes] = counts.map(|count| count.to_string());
        [moves, fixed(faults.loss / self.games as f64, 2), blunders, likely_blunders, mistakes]
    }
}

impl WorstMove {
    pub fn sentence(&self) -> String {
        let ReviewedMove { number, played, best, before, after, .. } = &self.reviewed;
        format!(
            "Game {}, move {number}: it played {played}, whose value is {after}. The value of {best} is {before}.",
            self.game_id
        )
    }
}
