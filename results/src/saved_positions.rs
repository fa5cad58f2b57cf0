//! Positions in which an agent went wrong, saved as a test for its later versions. docs/analysis.md has the format.

use std::collections::HashMap;
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use arena_games::{Options, Seat};
use serde::{Deserialize, Serialize};

use crate::analysis::{EFFORTS, MISTAKE, Position, Review, Value};
use crate::formats::Lines;
use crate::record::Record;

const MAX_LINE_BYTES: usize = 1 << 20;
const MOST_POSITIONS: usize = 10_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(expecting = "a JSON object with a game and a position")]
pub struct SavedPosition {
    pub game: String,
    #[serde(default, skip_serializing_if = "Options::is_empty")]
    pub options: Options,
    /// The moves that lead to it.
    pub position: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best: Option<String>,
    /// Of the best move, to the mover.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    value: Option<Value>,
    /// A search of one position may not see what is wrong with them, since the analysis knew how the game went on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    wrong: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    effort: Option<f64>,
    /// A user's own notes, which are kept when the file is written again.
    #[serde(flatten)]
    notes: serde_json::Map<String, serde_json::Value>,
}

/// What a move in a saved position is worth.
pub struct Judgement {
    pub is_right: bool,
    pub best: String,
}

impl SavedPosition {
    /// `appraise` searches with an effort, in the position after a move or else in this one.
    pub fn judge(
        &self,
        mover: Seat,
        played: &str,
        appraise: impl Fn(Option<&str>, f64) -> Result<Position>,
    ) -> Result<Judgement> {
        let appraise = |mv| appraise(mv, self.effort.unwrap_or(1.0));
        let best = match &self.best {
            Some(best) => best.clone(),
            None => appraise(None)?.best.context("the game is over")?,
        };
        let is_played = |mv: &String| mv.eq_ignore_ascii_case(played);
        if is_played(&best) || self.wrong.iter().any(is_played) {
            return Ok(Judgement { is_right: is_played(&best), best });
        }
        // Two estimates can be compared only if they come from the same kind of search.
        let to_match = match self.value.filter(|value| value.exact) {
            Some(proven) => proven,
            None => appraise(Some(&best)).context("its `best` cannot be played")?.value.to(mover),
        };
        let loss = (to_match.result - appraise(Some(played))?.value.to(mover).result) / 2.0;
        Ok(Judgement { is_right: loss < MISTAKE, best })
    }
}

/// Positions of one game, each once, in the order in which they were added.
#[derive(Default)]
pub struct SavedPositions {
    list: Vec<SavedPosition>,
    /// In the list, by their moves.
    places: HashMap<String, usize>,
}

impl SavedPositions {
    pub fn read(file: impl Read) -> Result<Self> {
        let mut saved = Self::default();
        for (number, line) in Lines::new(file, None, MAX_LINE_BYTES) {
            let added = line.and_then(|line| match line.is_empty() {
                true => Ok(()),
                false => saved.add(parse(&line)?),
            });
            added.with_context(|| format!("line {number}"))?;
        }
        Ok(saved)
    }

    pub fn list(&self) -> &[SavedPosition] {
        &self.list
    }

    pub fn text(&self) -> Result<String> {
        self.list.iter().map(|saved| Ok(serde_json::to_string(saved)? + "\n")).collect()
    }

    /// Adds each position of a game in which this player made a marked move, or forfeited.
    pub fn add_faults(&mut self, record: &Record, review: &Review, player: &str) -> Result<()> {
        let after = |plies: usize| SavedPosition {
            game: record.game.to_string(),
            options: record.options.clone(),
            position: record.moves.split_whitespace().take(plies).collect::<Vec<_>>().join(" "),
            effort: Some(review.depth.effort),
            ..SavedPosition::default()
        };
        let is_own = |seat: Seat| record.players[seat] == player;
        let marked = review.moves.iter().filter(|own| is_own(own.seat) && own.mark.is_some());
        let marked = marked.map(|own| SavedPosition {
            best: Some(own.best.clone()),
            value: Some(own.before),
            wrong: vec![own.played.clone()],
            ..after(own.number - 1)
        });
        // After its own move, it was most likely not its turn.
        let forfeited =
            record.forfeiters().any(is_own) && record.movers.last().is_none_or(|mover| !is_own(mover.seat));
        let mut faults = marked
            .chain(forfeited.then(|| after(record.plies())))
            .filter(|fault| record.can_go_on_after(&fault.position));
        faults.try_for_each(|fault| self.add(fault))
    }

    fn add(&mut self, new: SavedPosition) -> Result<()> {
        if let Some(first) = self.list.first() {
            ensure!(
                (&first.game, &first.options) == (&new.game, &new.options),
                "the positions must all have the game and options of the first; use another file for {}",
                new.game
            );
        }
        let place = *self.places.entry(new.position.clone()).or_insert(self.list.len());
        let Some(known) = self.list.get_mut(place) else {
            ensure!(place < MOST_POSITIONS, "a file may have at most {MOST_POSITIONS} positions");
            self.list.push(new);
            return Ok(());
        };
        if known.best.is_none() {
            (known.best, known.value) = (new.best, new.value);
        }
        for wrong in new.wrong {
            if !known.wrong.contains(&wrong) {
                known.wrong.push(wrong);
            }
        }
        Ok(())
    }
}

fn parse(line: &[u8]) -> Result<SavedPosition> {
    let saved: SavedPosition = serde_json::from_slice(line).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column ", " in column ");
        anyhow!("it is not a position as `analyze --save-positions` writes it: {cause}")
    })?;
    ensure!(
        saved.effort.is_none_or(|effort| EFFORTS.contains(&effort)),
        "the effort must be from {} to {}",
        EFFORTS.start(),
        EFFORTS.end()
    );
    Ok(saved)
}
