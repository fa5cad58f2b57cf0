use arena_games::GameKind;
use rusqlite::types::Value;
use serde::Deserialize;

/// Which games a query is about. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub game: Option<GameKind>,
    pub event: Option<String>,
    pub player: Option<String>,
    /// Whom `player` met.
    pub opponent: Option<String>,
    pub result: Option<ResultFilter>,
    /// Stored before the game that has this number.
    pub before: Option<i64>,
    pub after: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ResultFilter {
    First,
    Second,
    Draw,
    Forfeit,
    Aborted,
    /// By the filter's `player`, as is `Lost`.
    Won,
    Lost,
}

impl Filter {
    /// A condition for `WHERE`, and its named parameters.
    pub(super) fn sql(&self) -> (String, Vec<(&'static str, Value)>) {
        let given = [
            ("game = :game", ":game", self.game.map(|game| Value::Text(game.name().into()))),
            ("event = :event", ":event", self.event.clone().map(Value::Text)),
            ("(player1 = :player OR player2 = :player)", ":player", self.player.clone().map(Value::Text)),
            (
                "(player1 = :player AND player2 = :opponent OR player1 = :opponent AND player2 = :player)",
                ":opponent",
                self.opponent.clone().map(Value::Text),
            ),
            ("seq > :after", ":after", self.after.map(Value::Integer)),
            ("seq < :before", ":before", self.before.map(Value::Integer)),
        ];
        let (mut conditions, parameters): (Vec<_>, Vec<_>) = given
            .into_iter()
            .filter_map(|(condition, name, value)| Some((condition, (name, value?))))
            .unzip();
        conditions.push(match self.result {
            None => "TRUE",
            Some(ResultFilter::First) => "winner = 1",
            Some(ResultFilter::Second) => "winner = 2",
            Some(ResultFilter::Draw) => "winner IS NULL AND reason = 'finished'",
            Some(ResultFilter::Forfeit) => "reason IN ('timeout', 'illegal_move', 'disconnect', 'crash')",
            Some(ResultFilter::Aborted) => "reason = 'aborted'",
            Some(ResultFilter::Won) => "CASE winner WHEN 1 THEN player1 WHEN 2 THEN player2 END = :player",
            Some(ResultFilter::Lost) => "CASE winner WHEN 1 THEN player2 WHEN 2 THEN player1 END = :player",
        });
        (conditions.join(" AND "), parameters)
    }
}
