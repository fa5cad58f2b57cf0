//! An event's moves and standings as CSV.

use anyhow::Result;

use super::EventSummary;
use super::figures::info_number;
use crate::analysis::{Review, ReviewedMove};
use crate::event::TournamentPlan;
use crate::formats::csv::{optional, row, text};
use crate::record::{Record, figure};
use crate::stats::{Standing, rounded};

const NUMBERS: [&str; 3] = ["eval", "depth", "nodes"];
const ANALYSIS: [&str; 9] = [
    "best",
    "result_before",
    "result_after",
    "score_before",
    "score_after",
    "exact_before",
    "exact_after",
    "loss",
    "mark",
];

/// It makes a spreadsheet read accents rightly.
pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) type Column = (&'static str, fn(&Standing) -> String);

const TALLY_COLUMNS: &[Column] = &[
    ("wins", |standing| optional(standing.tally.map(|tally| tally.wins))),
    ("draws", |standing| optional(standing.tally.map(|tally| tally.draws))),
    ("losses", |standing| optional(standing.tally.map(|tally| tally.losses))),
];

const ELO_COLUMNS: &[Column] = &[
    ("points", |standing| optional(standing.points)),
    ("score_percent", |standing| rounded(standing.percent(), 2).to_string()),
    ("elo", measure::<0>),
    ("elo_low", measure::<1>),
    ("elo_high", measure::<2>),
];

const MEAN_COLUMNS: &[Column] =
    &[("mean", measure::<0>), ("mean_low", measure::<1>), ("mean_high", measure::<2>)];

fn measure<const FIGURE: usize>(standing: &Standing) -> String {
    figure(standing.measure.figures()[FIGURE])
}

/// The figures that a standing has in this tournament.
pub(super) fn figure_columns(plan: &TournamentPlan) -> Vec<Column> {
    let tally = if plan.game.is_solo() { &[] } else { TALLY_COLUMNS };
    let measure = if plan.game.is_ranked_by_score() { MEAN_COLUMNS } else { ELO_COLUMNS };
    [tally, measure, &[("forfeits", |standing| standing.forfeits.to_string())]].concat()
}

/// A row for every entry, ranked or not.
pub(super) fn standings(summary: &EventSummary, plan: &TournamentPlan) -> Result<String> {
    let columns = figure_columns(plan);
    let names = ["rank", "name", "games"].into_iter().chain(columns.iter().map(|&(name, _)| name));
    let mut sheet = [BYTE_ORDER_MARK.into(), row(names.chain(["panel", "problem"]))?].concat();
    let ranked = summary.standings.iter().map(|standing| (&standing.name, standing.panel, Some(standing)));
    let unranked =
        plan.entries.iter().filter(|entry| summary.standings.iter().all(|other| other.name != entry.name));
    for (name, panel, standing) in ranked.chain(unranked.map(|entry| (&entry.name, entry.panel, None))) {
        let (rank, games) = (standing.map(|own| own.rank), standing.map_or(0, |own| own.games));
        let figures = columns.iter().map(|&(_, cell)| standing.map(cell).unwrap_or_default());
        let problem = summary.left_out.iter().find(|out| out.name == *name).map(|out| text(&out.in_brief));
        let cells = [optional(rank), text(name), games.to_string()].into_iter().chain(figures);
        sheet.extend(row(cells.chain([panel.to_string(), optional(problem)]))?);
    }
    Ok(String::from_utf8(sheet)?)
}

pub(super) fn crosstable(summary: &EventSummary) -> Result<String> {
    let name = |index: usize| text(&summary.standings[index].name);
    let mut sheet = BYTE_ORDER_MARK.as_bytes().to_vec();
    sheet.extend(row(std::iter::once("name".to_owned()).chain(summary.columns().map(name)))?);
    for index in 0..summary.standings.len() {
        let cells = summary.columns().map(|column| summary.cell(index, column));
        sheet.extend(row(std::iter::once(name(index)).chain(cells))?);
    }
    Ok(String::from_utf8(sheet)?)
}

pub fn moves_header() -> Result<Vec<u8>> {
    row(["game_id", "move_number", "seat", "player", "move", "time_ms"]
        .into_iter()
        .chain(NUMBERS)
        .chain(ANALYSIS)
        .chain(["cpu_ms"]))
}

/// A row for each move that a player chose.
pub fn moves_rows(record: &Record, review: Option<&Review>) -> Result<Vec<u8>> {
    let moves: Vec<_> = record.moves.split_whitespace().collect();
    let mut rows = Vec::new();
    for (ply, seat) in record.chosen_moves() {
        let (number, time) = ((ply + 1).to_string(), optional(record.times_ms.get(ply)));
        let cells = [
            text(&record.id),
            number,
            seat.to_string(),
            text(&record.players[seat]),
            optional(moves.get(ply).copied().map(text)),
            time,
        ];
        let numbers = NUMBERS.map(|key| optional(info_number(record, ply, key)));
        let analysis =
            review.and_then(|review| review.moves.get(ply)).map(analysis_cells).unwrap_or_default();
        let cpu = optional(record.cpu_ms.get(ply).copied().flatten());
        rows.extend(row(cells.into_iter().chain(numbers).chain(analysis).chain([cpu]))?);
    }
    Ok(rows)
}

fn analysis_cells(
    ReviewedMove { best, before, after, loss, mark, .. }: &ReviewedMove,
) -> [String; ANALYSIS.len()] {
    [
        text(best),
        before.result.to_string(),
        after.result.to_string(),
        optional(before.score),
        optional(after.score),
        before.exact.to_string(),
        after.exact.to_string(),
        optional(*loss),
        optional(*mark),
    ]
}
