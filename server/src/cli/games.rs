use std::io::{BufWriter, Write};

use anyhow::{Context, Result};
use arena_protocol::Seated;
use arena_results::event::{Counted, Counts};
use arena_results::failure::Code;
use arena_results::record::Record;
use arena_results::report::Table;
use arena_results::store::{Counter, Filter, ResultFilter, Store};
use clap::Args;

use super::args::{StoreArgs, stored_game};
use super::stdout::stdout;

const ROWS_SHOWN: u32 = 50;

/// List the stored games, newest first, or show one
#[derive(Args)]
#[command(after_help = "Example: arena games --lost-by ada")]
pub struct Games {
    /// Show this game move by move
    #[arg(value_name = "GAME_ID", conflicts_with_all = ["game", "event", "player", "lost_by", "limit"])]
    id: Option<String>,
    /// Only games of this kind, such as othello
    #[arg(long)]
    game: Option<String>,
    /// Only the games of this match or tournament, or of `last`
    #[arg(long)]
    event: Option<String>,
    /// Only the games that this agent played
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    player: Option<String>,
    /// Only the games that this agent lost
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with = "player")]
    lost_by: Option<String>,
    /// List at most this many [default: 50, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: StoreArgs,
}

impl Games {
    pub fn run(self) -> Result<()> {
        let store = self.store.open_to_read()?;
        let mut out = BufWriter::new(stdout());
        let result = self.lost_by.is_some().then_some(ResultFilter::Lost);
        let filter = Filter {
            game: stored_game(&store, self.game.as_deref())?,
            event: self.event.map(|event| store.find_event(&event)).transpose()?,
            player: self.lost_by.or(self.player),
            result,
            ..Filter::default()
        };
        match self.id {
            Some(id) => {
                let record = store.game(id.trim())?;
                let record = record.with_context(|| {
                    Code::NotFound.because(format!("there is no game {id:?} in {}", self.store.db.display()))
                })?;
                let counts = Counter::new(&store).counts(&record)?;
                if self.json {
                    writeln!(out, "{}", serde_json::to_string(&Counted { game: record, counts })?)?
                } else {
                    show(&mut out, &record, counts)?
                }
            }
            None if self.json => list_as_json(&mut out, &store, &filter, self.limit)?,
            None => list(&mut out, &store, &filter, self.limit.unwrap_or(ROWS_SHOWN))?,
        }
        Ok(out.flush()?)
    }
}

fn list(out: &mut impl Write, store: &Store, filter: &Filter, limit: u32) -> Result<()> {
    let mut rows = Table::new(["id", "started (UTC)", "game", "seat 1", "seat 2", "moves", "result"]);
    let (mut found, mut counter) = (0, Counter::new(store));
    for game in store.newest_first(filter.clone(), None).take(limit as usize + 1) {
        let (_, record) = game?;
        found += 1;
        if found <= limit {
            let started = started(&record, "%F %T").unwrap_or_default();
            let result = record.result_text() + &mark(counter.counts(&record)?);
            let (game, plies) = (record.game.to_string(), record.plies().to_string());
            let Seated { first, second } = record.players;
            rows.push([record.id, started, game, first, second.unwrap_or_default(), plies, result]);
        }
    }
    if found == 0 {
        note!("No games.");
        return Ok(());
    }
    writeln!(out, "{rows}")?;
    if found > limit {
        out.flush()?;
        note!("There are older games too; --limit lists more.");
    }
    Ok(())
}

fn list_as_json(out: &mut impl Write, store: &Store, filter: &Filter, limit: Option<u32>) -> Result<()> {
    let (mut separator, mut counter) = ("", Counter::new(store));
    write!(out, "[")?;
    let most = limit.map_or(usize::MAX, |limit| limit as usize);
    let listed = store.newest_first(filter.clone(), limit).take(most).try_for_each(|game| {
        let (_, record) = game?;
        let before = std::mem::replace(&mut separator, ",\n ");
        let game = Counted { counts: counter.counts(&record)?, game: record.summary() };
        Ok(write!(out, "{before}{}", serde_json::to_string(&game)?)?)
    });
    // The list is valid JSON even if a damaged game has cut it short.
    let closed = writeln!(out, "]");
    listed.and_then(|()| Ok(closed?))
}

/// The time in this format, or only the day where a file gave no more.
fn started(record: &Record, format: &str) -> Option<String> {
    record
        .date_without_time()
        .map(|day| day.to_string())
        .or_else(|| Some(record.started_at?.strftime(format).to_string()))
}

/// Follows the result of a game that does not count in its event.
fn mark(counts: Option<Counts>) -> String {
    counts
        .and_then(|counts| counts.set_aside)
        .map(|why| format!(" [does not count: {why}]"))
        .unwrap_or_default()
}

fn show(out: &mut impl Write, record: &Record, counts: Option<Counts>) -> Result<()> {
    let options = if record.options.is_empty() {
        String::new()
    } else {
        format!(" {}", serde_json::to_string(&record.options)?)
    };
    let started = started(record, "%F %T UTC").map(|time| format!(", started {time}")).unwrap_or_default();
    writeln!(out, "{}{options}, game {}{started}", record.game.title(), record.id)?;
    for seat in record.seats() {
        writeln!(
            out,
            "{} ({}): {}",
            record.game.sides()[seat],
            arena_games::MARKS[seat],
            record.players[seat]
        )?;
    }
    let detail = record.detail.as_ref().filter(|_| record.recorded_result().is_none());
    let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
    writeln!(out, "Result: {}{detail}{}\n", record.result_text(), mark(counts))?;
    if record.game.is_hidden() {
        for (seat, side) in record.seats().zip(record.game.sides()) {
            writeln!(out, "As {side} sees it:\n{}", record.diagram(false, Some(seat)).unwrap_or_default())?;
        }
    } else if let Some(diagram) = record.diagram(false, None) {
        writeln!(out, "{diagram}")?;
    }

    let mut rows = Table::new(["#", "player", "move", "ms", "info"]);
    for (ply, mv) in record.moves.split_whitespace().enumerate() {
        let player =
            record.movers.get(ply).map(|mover| record.players[mover.seat].clone()).unwrap_or_default();
        let time = record.times_ms.get(ply).map(u32::to_string).unwrap_or_default();
        let time = if ply < record.opening_plies { "opening".to_owned() } else { time };
        let info =
            record.info.get(ply).and_then(Option::as_ref).map(|info| brief(info.get())).unwrap_or_default();
        rows.push([(ply + 1).to_string(), player, mv.to_owned(), time, info]);
    }
    if !rows.is_empty() {
        writeln!(out, "{rows}")?;
    }
    for seat in record.seats() {
        if let Some(output) =
            record.output.as_ref().map(|output| output[seat].trim_end()).filter(|text| !text.is_empty())
        {
            writeln!(out, "\nOutput of {}:\n{output}", record.players[seat])?;
        }
    }
    Ok(())
}

/// What fits on a line of an `info`; `--json` has it whole.
fn brief(info: &str) -> String {
    const WIDTH: usize = 70;
    let fields: serde_json::Map<_, _> = serde_json::from_str(info).unwrap_or_default();
    let pairs: Vec<_> = fields
        .iter()
        .filter(|(key, _)| *key != "values")
        .map(|(key, value)| format!("{key}={value}"))
        .collect();
    pairs.join(" ").chars().filter(|c| !c.is_control()).take(WIDTH).collect()
}
