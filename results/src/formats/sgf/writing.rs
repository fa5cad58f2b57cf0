use anyhow::Result;
use arena_games::go::GoOptions;
use arena_games::{AnyGame, Move, Seat};

use super::{KO, STAMP, colour, opener, result};
use crate::formats::foreign;
use crate::record::Record;

const MOVES_ON_A_LINE: usize = 12;

pub fn write(record: &Record) -> Result<String> {
    let game = record.replay(|_| {})?;
    let mut text = format!("(;{}\n", root(record, &game)?.concat());
    for line in game.moves().chunks(MOVES_ON_A_LINE) {
        text.extend(line.iter().map(|&(seat, mv)| format!(";{}[{}]", colour(seat), point(mv))));
        text.push('\n');
    }
    Ok(text + ")\n")
}

fn root(record: &Record, game: &AnyGame) -> Result<Vec<String>> {
    let options: GoOptions = serde_json::from_value(record.options.clone().into())?;
    let first = opener(game);
    let mut root = vec![
        format!("GM[1]FF[4]CA[UTF-8]AP[Board Arena:{}]", env!("CARGO_PKG_VERSION")),
        format!("SZ[{}]KM[{}]RU[Chinese]\n", options.size, options.komi),
    ];
    let texts = [
        ("PB", Some(record.players[Seat::One].clone())),
        ("PW", Some(record.players[Seat::Two].clone())),
        ("RE", Some(result::write(record, game))),
        ("DT", record.started_at.map(|time| time.strftime("%F").to_string())),
        ("EV", record.event.clone()),
        ("GC", record.detail.clone().filter(|_| record.recorded_result().is_none())),
        (STAMP, Some(foreign::stamp(record))),
        (KO, serde_json::to_value(options.ko)?.as_str().map(str::to_owned)),
        ("HA", (options.handicap > 0).then(|| options.handicap.to_string())),
        ("PL", (first == Seat::Two || options.first.is_some()).then(|| colour(first).to_owned())),
    ];
    root.extend(texts.into_iter().filter_map(|(name, text)| {
        Some(format!("{name}[{}]", text?.replace('\\', "\\\\").replace(']', "\\]")))
    }));
    let handicap = options.handicap_stones().map_err(anyhow::Error::msg)?;
    for (name, placed, listed) in [("AB", handicap, &options.black), ("AW", Vec::new(), &options.white)] {
        let stones = placed.into_iter().chain(listed.iter().filter_map(|text| game.read_move(text)));
        let points: String = stones.map(|stone| format!("[{}]", point(stone))).collect();
        root.extend((!points.is_empty()).then(|| format!("{name}{points}")));
    }
    Ok(root)
}

/// A pass has no coordinates.
fn point(mv: Move) -> String {
    mv.fields().iter().map(|coordinate| char::from(b'a' + coordinate)).collect()
}
