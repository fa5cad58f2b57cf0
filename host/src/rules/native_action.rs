//! Reads an action in a native game. It is read field by field, so that an error can name the field.

use arena_games::{AnyGame, GameKind, Illegal, Move};
use arena_protocol::ErrorCode;
use arena_results::record::Cause;

use super::{Action, Fields, Mistake, bad, quoted, whole_number};

/// The move may be illegal.
pub fn read_move(action: &Action, game: GameKind) -> Result<Move, Mistake> {
    let fields = match action {
        Action::Sent(fields) => fields,
        Action::Chosen(mv) => return Ok(*mv),
        Action::Named(_) => return Err(bad("that is a move of a loaded game").into()),
    };
    let Some(name) = fields.get("action") else {
        return Err(bad(format!("\"action\" is missing; a move is {}", shape(game))).into());
    };
    match name.as_str() {
        Some("move") => read_fields(fields, game),
        Some("pass") => Ok(Move::PASS),
        _ => {
            let names = r#""move", "pass", "resign", "ready" or "chat""#;
            Err(bad(format!("\"action\" must be {names}, not {}", quoted(name))).into())
        }
    }
}

pub fn illegal(game: &AnyGame, mv: Move, reason: Illegal) -> Mistake {
    let name = match mv.fields() {
        [] => "passing".to_owned(),
        [column] => format!("column {column}"),
        _ if reason == Illegal::OFF_BOARD => format!("{mv:?}"),
        _ => format!("{} {mv:?}", game.notation(mv)),
    };
    let mirrored = Move::at(mv.y(), mv.x());
    let is_swapped = mv.fields().len() == 2 && game.check(mirrored).is_ok();
    let hint =
        if is_swapped { format!(" ({mirrored:?} is legal: are x and y swapped?)") } else { String::new() };
    let fault = ErrorCode::IllegalMove.because(format!("{name} is illegal: {reason}{hint}"));
    Mistake { fault, cause: is_swapped.then_some(Cause::SwappedCoordinates) }
}

fn read_fields(fields: &Fields, game: GameKind) -> Result<Move, Mistake> {
    let names = game.about().action_fields;
    let mut numbers = [0; Move::MAX_FIELDS];
    for (number, name) in numbers.iter_mut().zip(names) {
        let value = fields.get(name).ok_or_else(|| missing(name, fields, game))?;
        *number = u8::try_from(whole_number(name, value)?)
            .map_err(|_| ErrorCode::IllegalMove.because(format!("{name} = {value} is off the board")))?;
    }
    Ok(Move::from_fields(&numbers[..names.len()]).expect("the conformance suite holds games to MAX_FIELDS"))
}

fn missing(name: &str, fields: &Fields, game: GameKind) -> Mistake {
    let fits = |other: &&GameKind| other.about().action_fields.iter().all(|name| fields.get(name).is_some());
    let others: Vec<_> = GameKind::ALL.iter().filter(fits).map(|other| other.name()).collect();
    let expected = shape(game);
    if others.is_empty() {
        return bad(format!("\"{name}\" is missing; a move is {expected}")).into();
    }
    let fault = bad(format!(
        "that is a move of {}, but this game is {game}, where a move is {expected}; \
         choose the game with --game {}, or name the game in the hello",
        others.join(" or "),
        if others.len() == 1 { others[0] } else { "NAME" },
    ));
    Mistake { fault, cause: Some(Cause::OtherGame) }
}

fn shape(game: GameKind) -> String {
    let fields: String = game.about().action_fields.iter().map(|name| format!(",\"{name}\":N")).collect();
    format!("{{\"action\":\"move\"{fields}}}")
}
