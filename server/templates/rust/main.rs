//! An agent for any game. The arena writes one JSON message on each line of its input, and reads its moves from its
//! output. So print everything else with `eprintln!`.

mod json;

use std::hash::{BuildHasher, RandomState};

use json::Json;

/// Says how good an action looks. This is the first thing to improve.
///
/// An action is a column, `[x, y]`, or a name such as `"a2-a3"`. The cell `rows[y].items()[x]` is 0 if it is empty,
/// and `state.get("current_turn")` for your pieces.
fn value(state: Json, action: Json, centre: f64) -> f64 {
    let luck = RandomState::new().hash_one(0) as f64 / u64::MAX as f64;
    let numbers: Vec<_> = [action].into_iter().chain(action.items()).filter_map(Json::number).collect();
    if numbers.is_empty() {
        return luck;
    }
    let rows = state.get("board").items();
    let middle = [rows[0].items().len(), rows.len()].map(|length| (length - 1) as f64 / 2.0);
    let distance: f64 = numbers.iter().zip(middle).map(|(number, middle)| (number - middle).abs()).sum();
    luck - centre * distance
}

/// The message that plays the best action.
fn answer(state: Json, centre: f64) -> String {
    // A game that is not native takes an action's name. If `valid_actions` has something else, the names are here.
    let names = state.get("arena").get("actions").items();
    let actions = if names.is_empty() { state.get("valid_actions").items() } else { names };
    let values = actions.into_iter().map(|action| (value(state, action, centre), action));
    let (eval, best) = values.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is always a valid action");
    let fields = match best.items()[..] {
        [x, y] => format!(r#""x":{},"y":{}"#, x.0, y.0),
        _ if best.number().is_some() => format!(r#""column":{}"#, best.0),
        _ => format!(r#""move":{}"#, best.0),
    };
    format!(r#"{{"action":"move",{fields},"turn_id":{},"info":{{"eval":{eval}}}}}"#, state.get("turn_id").0)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let centre = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => 1.0,
        [flag, number] if flag == "--centre" => number.parse()?,
        _ => return Err("the only flag is --centre NUMBER".into()),
    };
    let mut me = String::new();
    for line in std::io::stdin().lines() {
        let line = line?;
        let message = Json(&line);
        match message.get("type").0 {
            r#""setup""# => me = message.get("player_id").0.to_owned(),
            r#""state""# if message.get("current_turn").0 == me => println!("{}", answer(message, centre)),
            _ => {}
        }
    }
    Ok(())
}
