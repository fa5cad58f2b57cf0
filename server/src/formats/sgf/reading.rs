use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arena_games::go::{GoOptions, Ko};
use arena_games::{AnyGame, BySeat, Move, MoveError, Score, Seat};
use arena_protocol::{Reason, Verdict};
use encoding_rs::{Encoding, UTF_8};
use sgf_parse::SgfProp;
use sgf_parse::go::{Point, Prop};

use super::collection::{MainLine, Property, main_lines};
use super::writing::final_count;
use super::{GAME, KO, STAMP, opener};
use crate::formats::foreign::{self, Particulars};
use crate::formats::{Entry, consistency};
use crate::record::Record;

const MAX_FILE_BYTES: usize = 128 << 20;

pub fn read(file: impl Read, encoding: Option<&'static Encoding>) -> Result<impl Iterator<Item = Entry>> {
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, "an SGF file may take up to {} MiB", MAX_FILE_BYTES >> 20);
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

struct Properties(Vec<Property>);

impl Properties {
    /// The first value of this name; empty where there is none.
    fn text(&self, wanted: &str) -> &str {
        self.0.iter().find(|(name, _)| name == wanted).map_or("", |(_, values)| values[0].trim())
    }

    fn record(&self, warnings: &mut Vec<String>) -> Result<Record> {
        ensure!(
            ["", "1"].contains(&self.text("GM")),
            "GM[{:.16}] is not Go, which is GM[1]",
            self.text("GM")
        );
        let size = self.size()?;
        let mut options = GoOptions::default();
        options.size = size;
        let empty = begin(&options)?;
        let moves = self.moves(size)?;
        let to_play = moves.first().map(|&(seat, _)| seat).or(seat_named(self.text("PL")));

        (options.komi, options.ko) = (self.komi(warnings), self.ko());
        self.set_up(&mut options, &empty, to_play, warnings)?;
        let usual_first = opener(&begin(&options)?);
        let first = to_play.unwrap_or(usual_first);
        options.first = (first != usual_first).then_some(first);

        let game = played(begin(&options)?, &moves)?;
        let said = Particulars {
            players: BySeat(self.text("PB"), self.text("PW")),
            date: self.text("DT"),
            occasion: ["EV", "RO", "GN"].map(|name| self.text(name)),
            stamp: self.text(STAMP),
        };
        foreign::record(&game, verdict(&game, self.text("RE")), &said)
    }

    fn size(&self) -> Result<u8> {
        let written = self.text("SZ");
        match Prop::new("SZ".to_owned(), vec![written.to_owned()]) {
            _ if written.is_empty() => Ok(19),
            Prop::SZ((width, height)) if width == height => Ok(width),
            _ => bail!("SZ[{written:.16}] is not the size of a square board"),
        }
    }

    fn komi(&self, warnings: &mut Vec<String>) -> Score {
        let written = self.text("KM");
        let number = written.replace(',', ".").parse().ok().filter(|komi: &f64| komi.is_finite());
        let komi = match number {
            None if written.is_empty() => return Score(0.0),
            None => 0.0,
            Some(komi) if !self.text(STAMP).is_empty() => return Score(komi),
            // The Fox server writes hundredths: of a stone, which is two points, under Chinese rules.
            Some(komi @ (275.0 | 325.0 | 375.0)) => komi / 50.0,
            Some(komi @ (450.0 | 550.0 | 650.0 | 750.0)) => komi / 100.0,
            Some(komi) => return Score(komi),
        };
        warnings.push(format!("KM[{written:.16}] is read as a komi of {komi}"));
        Score(komi)
    }

    /// Superko only under rules that every server takes to have it, so that no game is refused for a
    /// repetition that its own referee allowed.
    fn ko(&self) -> Ko {
        let rules = self.text("RU").to_lowercase();
        serde_json::from_value(self.text(KO).into()).unwrap_or(match rules.as_str() {
            _ if rules.starts_with("tromp") => Ko::Positional,
            "aga" | "nz" | "new zealand" => Ko::Situational,
            _ => Ko::Simple,
        })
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
                let astray = || format!("move {number} ({name}[{written:.16}]) is no point of the board");
                moves.push((seat, mv.with_context(astray)?));
            } else if is_set_up(name) && !moves.is_empty() && !values.concat().is_empty() {
                bail!("{name} changes the board after move {}; set-up stones must come first", moves.len());
            }
        }
        Ok(moves)
    }

    /// The set-up stones, by their `[x, y]`.
    fn stones(&self, size: u8) -> Result<BTreeMap<[u8; 2], Seat>> {
        let mut stones = BTreeMap::new();
        for (name, values) in self.0.iter().filter(|(name, _)| is_set_up(name)) {
            for value in values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()) {
                let astray = || anyhow!("{name}[{value:.16}] is no point of the board");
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
        let handicap = self.text("HA").parse().unwrap_or(0);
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

fn seat_named(letter: &str) -> Option<Seat> {
    match letter {
        "B" | "b" => Some(Seat::One),
        "W" | "w" => Some(Seat::Two),
        _ => None,
    }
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

fn verdict(game: &AnyGame, result: &str) -> Verdict {
    let ended = |winner, reason| Verdict { winner, reason, detail: None };
    let lower = result.to_lowercase();
    let won = lower.split_once('+').and_then(|(side, how)| Some((seat_named(side.trim())?, how.trim())));
    match (won, lower.as_str()) {
        (Some((seat, "r" | "res" | "resign")), _) => ended(Some(seat), Reason::Resign),
        (Some((seat, "t" | "time")), _) => ended(Some(seat), Reason::Timeout),
        (Some((seat, "illegal")), _) => ended(Some(seat), Reason::IllegalMove),
        (Some((seat, "f" | "forfeit")), _) => foreign::unknown(Some(seat), Some(result)),
        (Some((seat, _)), _) => foreign::by_count(game, Some(seat), result, &final_count(game)),
        (None, "0" | "draw" | "jigo") => foreign::by_count(game, None, result, &final_count(game)),
        (None, "void") => ended(None, Reason::Aborted),
        // Two passes do not say which stones are dead.
        (None, "" | "?") => foreign::unknown(None, None),
        (None, _) => foreign::unknown(None, Some(result)),
    }
}
