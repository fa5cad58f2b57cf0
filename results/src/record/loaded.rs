//! What is stored of rules that are not compiled in, and what the names in such a game must be like.

use anyhow::{Result, ensure};
use arena_games::{GameKind, Score};
use arena_protocol::{RankedBy, RulesKind, Seated};
use serde::{Deserialize, Serialize};

use super::checked_name;

/// A longer game is taken for one that does not end.
pub const MAX_LOADED_PLIES: usize = 5000;

/// Whole numbers up to this are exact, and no sum of squares of them overflows.
const MAX_SCORE: f64 = 1e15;

const MAX_ACTION_CHARS: usize = 64;
const MAX_GAME_NAME_CHARS: usize = 64;
const MAX_DIGEST_CHARS: usize = 256;

/// What records and plans keep of a loaded game's rules.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RulesLabel {
    /// Tells them from other rules of the same name.
    pub digest: String,
    pub title: String,
    pub sides: Seated<String>,
    #[serde(flatten)]
    pub kind: RulesKind,
    /// Whether the moves alone do not give a position.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub chance: bool,
}

impl RulesLabel {
    /// `game` is the name, which goes into addresses and file names as it is.
    pub fn check(&self, game: &str) -> Result<()> {
        let is_plain = |text: &str, most: usize| {
            text.len() <= most
                && text.starts_with(|c: char| c.is_ascii_alphanumeric())
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        ensure!(
            is_plain(game, MAX_GAME_NAME_CHARS),
            "the game's name must be 1 to {MAX_GAME_NAME_CHARS} letters from a to z, digits, `-` and `_`, not {:?}. \
             Set one, as in name = \"my-game\"",
            game.chars().take(MAX_GAME_NAME_CHARS + 1).collect::<String>()
        );
        if let Ok(kind) = game.parse::<GameKind>() {
            anyhow::bail!("{game} is a name of the native game {kind}. Choose another, such as my-{game}");
        }
        ensure!(is_plain(&self.digest, MAX_DIGEST_CHARS), "the digest of the rules is not valid");
        let RulesKind { seats, ranked_by, .. } = self.kind;
        ensure!((1..=2).contains(&seats), "seats must be 1 or 2, not {seats}");
        ensure!(seats == 2 || ranked_by == RankedBy::Score, "a solo game must be ranked by score");
        self.check_seats("sides", self.sides.seats().len())?;
        for (field, text) in self.sides.iter().map(|side| ("sides", side)).chain([("title", &self.title)]) {
            let name = checked_name(text).map_err(|cause| anyhow::anyhow!("{field}: {cause}"))?;
            ensure!(!name.is_empty(), "{field}: a name is empty");
        }
        Ok(())
    }

    /// `count` is the length of a list that goes by seat.
    pub fn check_seats(&self, list: &str, count: usize) -> Result<()> {
        let seats = if self.kind.seats == 1 { "the one seat" } else { "each of the two seats" };
        ensure!(count == self.kind.seats, "{list} must have an item for {seats}, but it has {count}");
        Ok(())
    }

    pub fn check_payoffs(&self, list: &str, payoffs: &[Score]) -> Result<()> {
        ensure!(
            self.kind.ranked_by == RankedBy::Wins || payoffs.iter().all(|score| score.0.abs() <= MAX_SCORE),
            "in {list}, each number must be from -{MAX_SCORE:e} to {MAX_SCORE:e}"
        );
        self.check_seats(list, payoffs.len())
    }
}

pub fn check_action_name(name: &str) -> Result<()> {
    ensure!(name != "resign", "an action cannot be called resign, since the protocol uses that name");
    ensure!(
        !name.is_empty()
            && name.chars().nth(MAX_ACTION_CHARS).is_none()
            && !name.contains(|c: char| c.is_whitespace() || c.is_control()),
        "an action's name must have 1 to {MAX_ACTION_CHARS} characters and no spaces, but one is {:?}",
        name.chars().take(MAX_ACTION_CHARS + 1).collect::<String>()
    );
    Ok(())
}
