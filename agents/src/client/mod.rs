//! Connects an agent to an arena, and keeps it connected.

mod answer;
mod connection;
mod join;

use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::ExitCode;

use arena_games::{Game, GameKind, Seat};
use arena_protocol::{ErrorCode, GameOver, Hello, Reason, Request, Setup};

use self::answer::State;
use self::connection::{Connection, End, Fields, Message};
pub use self::join::Join;
use crate::{Agent, Generalist};

/// Plays until `--games` are played or the server closes, and returns the program's exit status.
///
/// It waits for a server that is not up yet, resumes after a dropped connection, and prints each result.
/// Ctrl-C gives the seat up and ends the program.
pub fn run<G: Game>(mut agent: impl Agent<G>, join: &Join) -> ExitCode {
    let kind = GameKind::of::<G>();
    if let Some(other) = join.game.filter(|&game| game != kind) {
        eprintln!("error: this agent plays {kind}, not {other}");
        return ExitCode::from(2);
    }
    let join = Join { game: Some(kind), ..join.clone() };
    Session::new(&join, |state| answer::of_agent(&mut agent, state)).run()
}

/// As [`run`], for an agent that plays any game.
pub fn run_any(mut agent: impl Generalist, join: &Join) -> ExitCode {
    Session::new(join, |state| answer::of_generalist(&mut agent, state)).run()
}

/// What lasts from one connection to the next.
struct Session<'a, F> {
    url: &'a str,
    hello: Hello,
    think: F,
    setup: Option<Setup<String>>,
    /// The state that is to be answered.
    turn: Option<State>,
    last_game_id: String,
}

impl<'a, F: FnMut(State) -> Result<Request, End>> Session<'a, F> {
    fn new(join: &'a Join, think: F) -> Self {
        Self {
            url: &join.url,
            hello: join.hello(),
            think,
            setup: None,
            turn: None,
            last_game_id: String::new(),
        }
    }

    fn run(mut self) -> ExitCode {
        loop {
            let Err(end) = Connection::open(self.url).and_then(|connection| self.converse(connection));
            match end {
                End::Dropped => eprintln!("The connection was lost; connecting again"),
                End::Closed(reason) => {
                    eprintln!("Leaving: {reason}");
                    return ExitCode::SUCCESS;
                }
                End::Failed(cause) => {
                    eprintln!("error: {cause}");
                    return ExitCode::FAILURE;
                }
            }
        }
    }

    fn converse(&mut self, mut connection: Connection) -> Result<std::convert::Infallible, End> {
        connection.send(&self.hello);
        let mut seated = false;
        self.turn = None;
        loop {
            // Reading all that has come before thinking spares a slow agent the turns that it has already lost.
            let Some(message) = connection.receive(self.turn.is_none())? else {
                if let Some(state) = self.turn.take() {
                    let answer =
                        catch_unwind(AssertUnwindSafe(|| (self.think)(state))).unwrap_or_else(|panic| {
                            let text = panic.downcast_ref::<String>().map(String::as_str);
                            connection.close_because(
                                text.or(panic.downcast_ref().copied()).unwrap_or("it panicked"),
                            );
                            resume_unwind(panic)
                        });
                    let answer = answer.inspect_err(|_| connection.close())?;
                    connection.send(&answer);
                }
                continue;
            };
            seated |= matches!(message, Message::Setup(_));
            let handled = match message {
                Message::Error(fault) if !seated => match self.hello.resume_key.take() {
                    // The seat is gone, so the next connection joins as a new player.
                    Some(_) if fault.code == ErrorCode::Unauthorized => Err(End::Dropped),
                    _ => Err(End::Failed(fault.message)),
                },
                message => self.handle(message, &mut connection),
            };
            handled.inspect_err(|_| connection.close())?;
        }
    }

    fn handle(&mut self, message: Message, connection: &mut Connection) -> Result<(), End> {
        match message {
            Message::Setup(setup) => self.sit(setup),
            Message::State(state) => {
                let mover = state.position.get("current_turn").and_then(|id| id.as_u64());
                self.turn = (mover == self.id().map(|id| u8::from(id).into())).then_some(state)
            }
            Message::GameOver(result) => {
                self.turn = None;
                self.count(result)?;
                if self.hello.human.is_some() {
                    connection.send(&Request::Ready);
                }
            }
            Message::Error(fault) => eprintln!("The referee says: {}", fault.message),
            Message::OpponentLeft { name, held_ms: None } => eprintln!("{name} has left"),
            Message::OpponentLeft { name, .. } => eprintln!("{name} lost the connection, and may come back"),
            Message::OpponentBack { name } => eprintln!("{name} is back"),
            Message::Chat { name, text } => eprintln!("{name}: {}", text.escape_debug()),
            _ => {}
        }
        Ok(())
    }

    fn id(&self) -> Option<Seat> {
        self.setup.as_ref().map(|setup| setup.player_id)
    }

    fn sit(&mut self, setup: Setup<String>) {
        if self.setup.as_ref().is_none_or(|old| (&old.room, &old.opponent) != (&setup.room, &setup.opponent))
        {
            let company = match &setup.opponent {
                Some(name) => format!("against {name}"),
                None if is_solo(&setup) => "alone".to_owned(),
                None => "waiting for an opponent".to_owned(),
            };
            eprintln!("{} plays {} in room {}, {company}", setup.name, setup.game, setup.room);
        }
        self.hello.resume_key.clone_from(&setup.resume_key);
        self.setup = Some(setup);
    }

    fn count(&mut self, result: GameOver<Fields>) -> Result<(), End> {
        // A resumed client is told the last result again.
        if result.game_id == self.last_game_id {
            return Ok(());
        }
        let verdict = match result.winner {
            None if result.reason == Reason::Aborted => "No result",
            None if self.setup.as_ref().is_some_and(is_solo) => "Played",
            None => "Drew",
            winner if winner == self.id() => "Won",
            Some(_) => "Lost",
        };
        println!("{verdict} game {}: {}", result.game_id, result.message);
        self.last_game_id = result.game_id;
        if let Some(games) = &mut self.hello.games {
            *games =
                NonZeroU32::new(games.get() - 1).ok_or(End::Closed("all games have been played".into()))?;
        }
        Ok(())
    }
}

fn is_solo(setup: &Setup<String>) -> bool {
    setup.arena.is_some_and(|kind| kind.seats == 1)
}
