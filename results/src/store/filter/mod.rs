mod names;

use anyhow::Result;

use rusqlite::types::Value;
use serde::Deserialize;

use super::Store;
use crate::record::GameName;

/// Which games a query is about. The default is all of them.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub game: Option<GameName>,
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
    pub fn of_event(event: &str) -> Self {
        Self { event: Some(event.to_owned()), ..Self::default() }
    }

    /// A condition for `WHERE`, and its named parameters.
    pub(super) fn sql(&self) -> (String, Vec<(&'static str, Value)>) {
        let given = [
            ("game = :game", ":game", self.game.as_ref().map(|game| Value::Text(game.to_string()))),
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
            // A solo game is no draw. An imported game may have no second name either, but then it has a board.
            Some(ResultFilter::Draw) => {
                "winner IS NULL AND reason = 'finished' AND (player2 <> '' OR board <> 'null')"
            }
            Some(ResultFilter::Forfeit) => "reason IN ('timeout', 'illegal_move', 'disconnect', 'crash')",
            Some(ResultFilter::Aborted) => "reason = 'aborted'",
            Some(ResultFilter::Won) => "CASE winner WHEN 1 THEN player1 WHEN 2 THEN player2 END = :player",
            Some(ResultFilter::Lost) => "CASE winner WHEN 1 THEN player2 WHEN 2 THEN player1 END = :player",
        });
        (conditions.join(" AND "), parameters)
    }

    /// A query for the games, the last stored first.
    pub(super) fn newest_first(&self, columns: &str) -> String {
        self.query(columns) + " ORDER BY seq DESC"
    }

    /// A query that needs no sorting to be ordered by `seq`. It walks the index that is likely to be the narrowest, which
    /// SQLite cannot know without statistics. A player's games are two such walks, one for each seat, merged.
    fn query(&self, columns: &str) -> String {
        let condition = self.sql().0;
        let walks: &[(&str, &str)] = match self {
            Self { result: Some(ResultFilter::Forfeit), .. } => &[("games_forfeited", "TRUE")],
            Self { result: Some(ResultFilter::Aborted), .. } => &[("games_aborted", "TRUE")],
            Self { opponent: Some(_), .. } => &[
                ("games_by_players", "player1 = :player AND player2 = :opponent"),
                ("games_by_players", "player1 = :opponent AND player2 = :player AND player1 <> :player"),
            ],
            Self { player: Some(_), .. } => &[
                ("games_by_player1", "player1 = :player"),
                ("games_by_player2", "player2 = :player AND player1 <> :player"),
            ],
            Self { event: Some(_), .. } => &[("games_by_event", "TRUE")],
            Self { result: Some(ResultFilter::Draw), .. } => &[("games_drawn", "TRUE")],
            Self { game: Some(_), .. } => &[("games_by_game", "TRUE")],
            _ => return format!("SELECT {columns} FROM games WHERE {condition}"),
        };
        let select = |(index, seat): &(&str, &str)| {
            format!("SELECT {columns} FROM games INDEXED BY {index} WHERE {seat} AND {condition}")
        };
        walks.iter().map(select).collect::<Vec<_>>().join(" UNION ALL ")
    }
}

impl Store {
    /// The numbers of the games that were stored first, in that order.
    pub fn first_numbers(&self, filter: &Filter, limit: u32) -> Result<Vec<i64>> {
        let mut query =
            self.connection.prepare(&format!("{} ORDER BY seq LIMIT {limit}", filter.query("seq")))?;
        Ok(query.query_map(filter.sql().1.as_slice(), |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// The same games, with the bounds of their event. A walk of a player's games then skips all those outside it.
    pub fn bounded(&self, filter: Filter) -> Result<Filter> {
        let Some(event) = &filter.event else { return Ok(filter) };
        let (first, last) = self.span_of(event)?.map_or((0, 0), |span| span.into_inner());
        let before = filter.before.unwrap_or(i64::MAX).min(last + 1);
        Ok(Filter { after: filter.after.max(Some(first - 1)), before: Some(before), ..filter })
    }
}

#[cfg(test)]
mod tests {
    use super::ResultFilter::*;
    use super::*;

    #[test]
    fn no_page_of_history_is_sorted() {
        let store = Store::empty().unwrap();
        let results = [First, Second, Draw, Forfeit, Aborted, Won, Lost].map(Some).into_iter().chain([None]);
        for (result, choices) in results.flat_map(|result| (0..32).map(move |choices| (result, choices))) {
            let chosen = |bit: u32| (choices >> bit & 1 == 1).then(String::new);
            let filter = Filter {
                game: chosen(0).map(|_| "othello".into()),
                event: chosen(1),
                player: chosen(2),
                opponent: chosen(2).and(chosen(3)),
                before: chosen(4).map(|_| 1),
                result: result.filter(|result| chosen(2).is_some() || ![Won, Lost].contains(result)),
                after: None,
            };
            for query in [filter.newest_first("seq"), filter.query("seq") + " ORDER BY seq"] {
                let mut explain = store.connection.prepare(&format!("EXPLAIN QUERY PLAN {query}")).unwrap();
                let steps =
                    explain.query_map(filter.sql().1.as_slice(), |row| row.get::<_, String>(3)).unwrap();
                let plan = steps.collect::<Result<String, _>>().unwrap();
                assert!(plan.contains("games") && !plan.contains("TEMP B-TREE"), "{filter:?}: {plan}");
            }
        }
    }
}
