//! From a `state` message, or as little of one as tells the position, to a game.

use std::collections::HashSet;

use arena_games::{AnyGame, Board, Detail, Details, GameKind, Move, Options, Seat};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub type Message = Map<String, Value>;

/// Between seats and a message's ids, which are exchanged where player 2 has seat 1.
#[derive(Clone, Copy)]
pub struct Ids {
    pub exchanged: bool,
}

impl Ids {
    pub const OF_SEATS: Self = Self { exchanged: false };

    /// A seat's id, or an id's seat.
    pub fn player(self, player: Seat) -> Seat {
        if self.exchanged { !player } else { player }
    }

    pub fn board(self, mut board: Board) -> Board {
        if self.exchanged {
            board.exchange();
        }
        board
    }
}

/// Replays `moves` where the message has them, since only they tell all in Go. Else it sets the board up.
pub fn read(message: &Message) -> Result<(AnyGame, Ids), String> {
    let board: Option<Board> = field(message, "board")?;
    let turn: Option<Seat> = field(message, "current_turn")?;
    let mut start = start(message, board.as_ref())?;
    let first_player = field(message, "first_player")?;

    let (game, ids) = if let Some(moves) = field::<String>(message, "moves")? {
        start.replay_text(&moves, |_| {}).map_err(|error| error.to_string())?;
        with_ids(first_player, |ids| {
            if board.as_ref().is_some_and(|board| *board != ids.board(start.board())) {
                Err("the board is not the one that the moves lead to; leave out whichever is wrong"
                    .to_owned())
            } else if turn.is_some_and(|turn| turn != ids.player(start.turn())) {
                Err("current_turn is not the one that the moves lead to; leave out whichever is wrong"
                    .to_owned())
            } else {
                Ok(start.clone())
            }
        })?
    } else if let (Some(board), Some(turn)) = (board, turn) {
        with_ids(first_player, |ids| {
            let details = details(message, &start, ids);
            start
                .set_up(&ids.board(board.clone()), ids.player(turn), &details)
                .map_err(|error| error.to_string())
        })?
    } else {
        return Err("a state needs board and current_turn, or else moves".to_owned());
    };

    // An empty list says only that the mover cannot move, or that no game is running.
    let listed = field::<HashSet<Move>>(message, "valid_actions")?.unwrap_or_default();
    if !listed.is_empty() && listed != game.valid_actions().into_iter().collect() {
        return Err(
            "valid_actions are not this position's: is current_turn wrong, or does a ko need the moves?"
                .into(),
        );
    }
    Ok((game, ids))
}

pub fn field<T: DeserializeOwned>(message: &Message, name: &str) -> Result<Option<T>, String> {
    let given = message.get(name).filter(|value| !value.is_null());
    given.map(T::deserialize).transpose().map_err(|cause| format!("{name} cannot be read: {cause}"))
}

/// An SI2 state does not say who moved first. Where that matters, the pieces allow only one answer.
fn with_ids(
    first_player: Option<Seat>,
    build: impl Fn(Ids) -> Result<AnyGame, String>,
) -> Result<(AnyGame, Ids), String> {
    let attempt = |first| {
        let ids = Ids { exchanged: first == Seat::Two };
        build(ids).map(|game| (game, ids))
    };
    match first_player {
        Some(first) => attempt(first),
        None => attempt(Seat::One).or_else(|cause| attempt(Seat::Two).map_err(|_| cause)),
    }
}

fn start(message: &Message, board: Option<&Board>) -> Result<AnyGame, String> {
    let kind = field::<GameKind>(message, "game")?.or_else(|| recognise(message, board?));
    let kind = kind.ok_or("the state does not show which game it belongs to: add \"game\"")?;
    let mut options: Options = field(message, "options")?.unwrap_or_default();
    for name in kind.option_names() {
        let shown = if name == "size" {
            board.map(|board| board.width().into())
        } else {
            message.get(&name).cloned()
        };
        if let Some(value) = shown {
            options.entry(name).or_insert(value);
        }
    }
    AnyGame::new(kind, &options).map_err(|error| error.to_string())
}

/// An SI2 state names no game. It is the first whose board has this size and whose own fields, if any, are here.
fn recognise(message: &Message, board: &Board) -> Option<GameKind> {
    let size = |board: &Board| (board.width(), board.rows().len());
    let starts = GameKind::ALL.iter().filter_map(|&kind| AnyGame::new(kind, &Options::new()).ok());
    let mut alike = starts.filter(|start| size(&start.board()) == size(board));
    let has_its_fields =
        |own: Details| own.is_empty() || own.keys().any(|name| message.contains_key(&**name));
    alike.find(|start| has_its_fields(start.snapshot().details)).map(|start| start.kind())
}

/// The game's own fields, by seats. Its start shows which of them belong to a player.
fn details(message: &Message, start: &AnyGame, ids: Ids) -> Details {
    let mut snapshot = start.snapshot();
    let given = std::mem::take(&mut snapshot.details).into_iter().filter_map(|(name, model)| {
        let detail = match model {
            Detail::Board(_) => Detail::Board(field(message, &name).ok()??),
            Detail::Counts(_) => Detail::Counts(field(message, &name).ok()??),
            _ => Detail::Neutral(message.get(&*name)?.clone()),
        };
        Some((name, detail))
    });
    snapshot.details = given.collect();
    if ids.exchanged {
        snapshot.exchange();
    }
    snapshot.details
}
