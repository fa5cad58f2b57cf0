use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_games::go::GoOptions;
use arena_games::{AnyGame, BySeat, Move, MoveError, Seat};
use encoding_rs::{Encoding, UTF_8};
use sgf_parse::SgfProp;
use sgf_parse::go::{Point, Prop};

use super::collection::main_lines;
use super::properties::Properties;
use super::scanner::MainLine;
use super::{GAME, STAMP, opener, result, rules, seat_named};
use crate::formats::foreign::{self, Particulars};
use crate::formats::{Entry, consistency};
use crate::record::Record;

const MAX_FILE_BYTES: usize = 128 << 20;

pub fn read(file: impl Read, encoding: Option<&'static Encoding>) -> Result<impl Iterator<Item = Entry>> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "an SGF file may be at most {} MiB", MAX_FILE_BYTES >> 20);
    let mut encoding = Encoding::for_bom(&bytes).map(|(marked, _)| marked).or(encoding);
    if let Some(wide) = encoding.filter(|encoding| !encoding.is_ascii_compatible()) {
        (bytes, encoding) = (wide.decode(&bytes).0.into_owned().into_bytes(), Some(UTF_8));
    }
    let is_blank = bytes.trim_ascii().is_empty();
    let mut games = main_lines(bytes, encoding).peekable();
    ensure!(is_blank || games.peek().is_some(), "it is not SGF, where each game begins with \"(;\"");
    Ok(games.map(|MainLine { line, properties, mut warnings }| {
        let record = properties.and_then(|properties| Properties(properties).record(&mut warnings));
        Entry { line, record, warnings }
    }))
}

impl Properties {
    fn record(&self, warnings: &mut Vec<String>) -> Result<Record> {
        ensure!(
            ["", "1"].contains(&self.text("GM")),
            "GM[{:.16}] is not Go, which is GM[1]",
            self.text("GM")
        );
        warnings.extend(self.repeats());
        let size = self.size()?;
        let mut options = GoOptions::default();
        options.size = size;
        let empty = begin(&options)?;
        let moves = self.moves(size)?;
        let to_play = moves.first().map(|&(seat, _)| seat).or_else(|| self.named_to_play(warnings));

        (options.komi, options.ko) = (rules::komi(self, warnings), rules::ko(self, warnings));
        self.set_up(&mut options, &empty, to_play, warnings)?;
        let usual_first = opener(&begin(&options)?);
        let first = to_play.unwrap_or(usual_first);
        options.first = (first != usual_first).then_some(first);

        let game = played(begin(&options)?, &moves)?;
        if let Some(before) = moves.windows(2).position(|pair| pair[0].0 == pair[1].0) {
            let (one, other) = (before + 1, before + 2);
            warnings.push(format!(
                "moves {one} and {other} are of the same colour, so a pass is put between them"
            ));
        }
        let verdict = result::read(self, &game, &options, warnings);
        let said = Particulars {
            players: BySeat(self.text("PB"), self.text("PW")),
            date: self.text("DT"),
            occasion: ["EV", "RO", "GN"].map(|name| self.text(name)),
            stamp: self.text(STAMP),
        };
        foreign::record(&game, verdict, &said, warnings)
    }

    fn named_to_play(&self, warnings: &mut Vec<String>) -> Option<Seat> {
        let written = self.text("PL");
        let seat = seat_named(written);
        if seat.is_none() && !written.is_empty() {
            warnings.push(format!("PL[{written:.16}] is neither B nor W, and is left out"));
        }
        seat
    }

    fn size(&self) -> Result<u8> {
        let written = self.text("SZ");
        match Prop::new("SZ".to_owned(), vec![written.to_owned()]) {
            _ if written.is_empty() => Ok(19),
            Prop::SZ((width, height)) if width == height => Ok(width),
            _ => bail!("SZ[{written:.16}] is not the size of a square board"),
        }
    }

    fn moves(&self, size: u8) -> Result<Vec<(Seat, Move)>> {
        let mut moves = Vec::new();
        for (name, values) in &self.0 {
            let number = moves.len() + 1;
            if let Some(seat) = seat_named(name) {
                let written = values.join("][").trim().to_lowercase();
                let mv = match written.as_str() {
                    "" | "tt" | "pass" => Some(Move::PASS),
                    point => point.parse().ok().and_then(|point| on_board(point, size)),
                };
                let astray = || format!("move {number} ({name}[{written:.16}]) is not a point of the board");
                moves.push((seat, mv.with_context(astray)?));
            } else if is_set_up(name) && !moves.is_empty() && !values.concat().is_empty() {
                bail!("{name} changes the board after move {}; set-up stones must come first", moves.len());
            } else if is_misspelled_move(name, &values[0]) {
                bail!("move {number} ({name:.16}[{}]) must begin with just B or W", values[0]);
            }
        }
        Ok(moves)
    }

    /// The set-up stones, by their `[x, y]`.
    fn stones(&self, size: u8) -> Result<BTreeMap<[u8; 2], Seat>> {
        let mut stones = BTreeMap::new();
        for (name, values) in self.0.iter().filter(|(name, _)| is_set_up(name)) {
            for value in values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()) {
                let astray = || anyhow!("{name}[{value:.16}] is not a point of the board");
                let Prop::AB(points) = Prop::new("AB".to_owned(), vec![value.to_lowercase()]) else {
                    return Err(astray());
                };
                for point in points {
                    on_board(point, size).ok_or_else(astray)?;
                    match seat_named(&name[1..]) {
                        Some(seat) => stones.insert([point.x, point.y], seat),
                        None => stones.remove(&[point.x, point.y]),
                    };
                }
            }
        }
        Ok(stones)
    }

    /// Black stones where `HA` would put them become the `handicap`, and any others are listed.
    fn set_up(
        &self,
        options: &mut GoOptions,
        empty: &AnyGame,
        to_play: Option<Seat>,
        warnings: &mut Vec<String>,
    ) -> Result<()> {
        let mut stones = self.stones(options.size)?;
        let written = self.text("HA");
        let handicap = written.parse().unwrap_or_else(|_| {
            if !written.is_empty() {
                warnings.push(format!("HA[{written:.16}] is not a number of stones, and is left out"));
            }
            0
        });
        let black = stones.values().filter(|&&seat| seat == Seat::One).count();
        let mut with_handicap = options.clone();
        with_handicap.handicap = handicap;
        let usual = with_handicap.handicap_stones().unwrap_or_default();
        let usual: Vec<_> = usual.into_iter().map(|stone| [stone.x(), stone.y()]).collect();
        if !usual.is_empty() && stones.is_empty() && to_play == Some(Seat::Two) {
            warnings.push(format!("HA[{handicap}] comes with no stones, so they are put on the star points"));
            options.handicap = handicap;
        } else if !usual.is_empty() && usual.iter().all(|point| stones.get(point) == Some(&Seat::One)) {
            stones.retain(|point, _| !usual.contains(point));
            options.handicap = handicap;
        }
        // Our own export lists any other set-up stones beside those of the handicap.
        let is_explained = options.handicap > 0 && (black == 0 || !self.text(STAMP).is_empty());
        if handicap > 1 && black != usize::from(handicap) && !is_explained {
            warnings
                .push(format!("HA[{handicap}] does not fit the {black} black set-up stones, which are kept"));
        }
        for ([x, y], seat) in stones {
            let list = if seat == Seat::One { &mut options.black } else { &mut options.white };
            list.push(empty.notation(Move::at(x, y)));
        }
        Ok(())
    }
}

fn is_set_up(name: &str) -> bool {
    ["AB", "AW", "AE"].contains(&name)
}

/// Such as `12B[dd]`, `BLACK[dd]` or a bare `[dd]`, which would pass for properties that we do not read.
fn is_misspelled_move(name: &str, value: &str) -> bool {
    ["", "B", "W", "BLACK", "WHITE"].contains(&name.trim_matches(|c: char| c.is_ascii_digit()))
        && value.parse::<Point>().is_ok()
}

fn on_board(Point { x, y }: Point, size: u8) -> Option<Move> {
    (x < size && y < size).then(|| Move::at(x, y))
}

fn begin(options: &GoOptions) -> Result<AnyGame> {
    Ok(AnyGame::new(GAME, &serde_json::from_value(serde_json::to_value(options)?)?)?)
}

/// Plays the moves, with a pass between any two of one colour. Errors number them as the file does.
fn played(start: AnyGame, moves: &[(Seat, Move)]) -> Result<AnyGame> {
    let (mut plies, mut numbers) = (Vec::new(), Vec::new());
    for (index, &(seat, mv)) in moves.iter().enumerate() {
        if index > 0 && moves[index - 1].0 == seat {
            plies.push(Move::PASS);
        }
        plies.push(mv);
        numbers.resize(plies.len(), index + 1);
    }
    let text: Vec<_> = plies.iter().map(|&mv| start.notation(mv)).collect();
    let game = consistency::played(start, &text.join(" ")).map_err(|mut error| {
        if let Some(MoveError::Illegal { number, .. }) = error.downcast_mut() {
            *number = numbers.get(*number - 1).copied().unwrap_or(moves.len());
        }
        error
    })?;
    // The rules pass for a player who has no legal point, and so would give that player's move to the other.
    if let Some(ply) = plies.iter().zip(game.moves()).position(|(written, (_, played))| written != played) {
        bail!("move {} ({}) is illegal: its player can only pass", numbers[ply], text[ply]);
    }
    Ok(game)
}
