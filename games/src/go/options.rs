use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;

use crate::{Move, Score, Seat};

/// Which repetitions are forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ko {
    /// Any earlier board.
    #[default]
    Positional,
    /// Any earlier board with the same player to move.
    Situational,
    /// The board before the opponent's last move.
    Simple,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct GoOptions {
    pub size: u8,
    pub komi: Score,
    pub ko: Ko,
    /// Black stones on the star points: 0, or 2 to 9.
    #[serde(skip_serializing_if = "is_zero")]
    pub handicap: u8,
    /// Set-up stones, in text notation.
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "points")]
    pub black: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "points")]
    pub white: Vec<String>,
    /// Who moves first. By default White does where only Black has stones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first: Option<Seat>,
}

impl Default for GoOptions {
    fn default() -> Self {
        Self {
            size: 9,
            komi: Score(6.5),
            ko: Ko::default(),
            handicap: 0,
            black: Vec::new(),
            white: Vec::new(),
            first: None,
        }
    }
}

impl GoOptions {
    pub(super) fn check(&self) -> Result<(), String> {
        let points = f64::from(self.size).powi(2);
        if !(5..=19).contains(&self.size) {
            Err(format!("size must be from 5 to 19, not {}", self.size))
        } else if !(-points..=points).contains(&self.komi.0) {
            Err(format!("komi must be from -{points} to {points} on this board, not {}", json!(self.komi)))
        } else {
            Ok(())
        }
    }

    pub(super) fn first_to_move(&self) -> Seat {
        let only_black_has_stones = (self.handicap > 0 || !self.black.is_empty()) && self.white.is_empty();
        self.first.unwrap_or(if only_black_has_stones { Seat::Two } else { Seat::One })
    }

    /// The handicap stones, where GNU Go's `fixed_handicap` puts them.
    #[doc(hidden)]
    pub fn handicap_stones(&self) -> Result<Vec<Move>, String> {
        let Self { size, handicap, .. } = *self;
        let most = match size {
            ..7 => 0,
            7 => 4,
            _ if size % 2 == 0 => 4,
            _ => 9,
        };
        match handicap {
            0 => return Ok(Vec::new()),
            _ if most == 0 => return Err("a handicap needs a size of 7 or more".to_owned()),
            _ if handicap == 1 || handicap > most => {
                return Err(format!("handicap must be 0, or from 2 to {most} on this board, not {handicap}"));
            }
            _ => {}
        }
        let near = if size >= 12 { 3 } else { 2 };
        let (middle, far) = (size / 2, size - 1 - near);
        let around = [
            (near, far),
            (far, near),
            (near, near),
            (far, far),
            (near, middle),
            (far, middle),
            (middle, far),
            (middle, near),
        ];
        let centre = (handicap >= 5 && handicap % 2 == 1).then_some((middle, middle));
        let stones =
            around.into_iter().take(usize::from(handicap) - usize::from(centre.is_some())).chain(centre);
        Ok(stones.map(|(x, y)| Move::at(x, y)).collect())
    }
}

fn is_zero(number: &u8) -> bool {
    *number == 0
}

/// Reads a list of points, or one string of them as a URL or a command line gives it. They are sorted, so
/// that the same stones make the same options.
fn points<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected points, such as [\"D4\",\"Q16\"] or \"D4 Q16\"")]
    enum Points {
        List(Vec<String>),
        Text(String),
    }

    let text = match Points::deserialize(deserializer)? {
        Points::List(points) => points.join(" "),
        Points::Text(text) => text,
    };
    let mut points: Vec<_> = text
        .split(|c: char| c.is_whitespace() || c == ',')
        .filter(|point| !point.is_empty())
        .map(str::to_uppercase)
        .collect();
    points.sort();
    Ok(points)
}
