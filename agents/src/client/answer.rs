//! From a `state` to the agent's answer.

use arena_games::{AnyGame, Game, GameKind};
use arena_protocol::{MoveExtras, Request};

use super::connection::{End, Fields};
use crate::{Agent, Choice, Clock, Generalist, NamedChoice, NamedTurn, Turn, agent};

pub type State = arena_protocol::State<'static, String, Fields>;

pub fn of_agent<G: Game>(agent: &mut impl Agent<G>, state: State) -> Result<Request, End> {
    in_native_game(GameKind::of::<G>(), &state, |game, clock| Some(agent.choose(&Turn::new(game, clock)?)))
}

pub fn of_generalist(agent: &mut impl Generalist, state: State) -> Result<Request, End> {
    if let Ok(kind) = state.game.parse() {
        return in_native_game(kind, &state, |game, clock| agent::ask(agent, game, clock));
    }
    let (clock, turn_id) = (Clock::start(state.time), Some(state.turn_id));
    let position = serde_json::from_value(state.position.into()).map_err(out_of_step)?;
    let moves = state.moves.as_deref().unwrap_or_default();
    match agent.choose_named(&NamedTurn { position: &position, moves, clock: &clock }) {
        Some(NamedChoice::Play(action)) => {
            Ok(Request::play_named(action, MoveExtras { turn_id, info: None }))
        }
        Some(NamedChoice::Resign) => Ok(Request::Resign { turn_id }),
        Some(NamedChoice::Leave) => Err(gives_up()),
        None => Err(End::Failed(format!("this agent plays only the native games, and not {}", state.game))),
    }
}

fn in_native_game(
    kind: GameKind,
    state: &State,
    think: impl FnOnce(&AnyGame, &Clock) -> Option<Choice>,
) -> Result<Request, End> {
    let (clock, turn_id) = (Clock::start(state.time), Some(state.turn_id));
    if state.game != kind.name() {
        return Err(End::Failed(format!("this agent plays {kind}, not {}", state.game)));
    }
    let mut game = AnyGame::new(kind, &state.options).map_err(out_of_step)?;
    game.play_text(state.moves.as_deref().unwrap_or_default()).map_err(out_of_step)?;
    match think(&game, &clock).ok_or_else(|| out_of_step(format!("{game:?} has no move for this agent")))? {
        Choice::Play(mv, info) => Ok(Request::play(kind, mv, MoveExtras { turn_id, info: info.to_json() })),
        Choice::Resign => Ok(Request::Resign { turn_id }),
        Choice::Leave => Err(gives_up()),
    }
}

fn out_of_step(cause: impl std::fmt::Display) -> End {
    End::Failed(format!("cannot follow the server's game: {cause}"))
}

fn gives_up() -> End {
    End::Closed("the agent gives the game up".into())
}
