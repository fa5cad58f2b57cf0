//! Plays a seat through an engine that speaks the Go Text Protocol, as many Go and Othello engines do.

mod responses;
mod time;

use arena_games::go::Go;
use arena_games::othello::Othello;
use arena_games::{AnyGame, GameKind, Move, Seat};
use arena_host::connection::{Departure, PipeEnd};
use arena_host::process::{Output, Process, Started};
use arena_host::rules::excerpt;
use arena_protocol::{ErrorCode, MoveExtras, Request, State, TimeLeft};
use serde::Deserialize;
use tokio::io::AsyncWriteExt;
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{mpsc, oneshot};

use self::responses::Response;
pub use self::responses::listen;
use self::time::Limits;
pub use self::time::warning as time_warning;

const GO: GameKind = GameKind::of::<Go>();

/// Those that the protocol is spoken for.
pub const GAMES: [GameKind; 2] = [GO, GameKind::of::<Othello>()];

/// Those of the table's messages that matter to an engine.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Message {
    Setup { player_id: Seat },
    State(Box<State<'static>>),
}

/// Sets an engine's board up before a game begins, and so on no clock.
pub struct Handle(mpsc::Sender<NewGame>);

struct NewGame {
    opening: AnyGame,
    time: TimeLeft,
    done: oneshot::Sender<()>,
}

impl Handle {
    /// An engine that refuses a command, or dies, forfeits once the game has begun.
    pub async fn set_up(&self, opening: AnyGame, time: TimeLeft) {
        let (done, is_done) = oneshot::channel();
        let _ = self.0.send(NewGame { opening, time, done }).await;
        let _ = is_done.await;
    }
}

/// Returns the task that plays the seat. The engine counts as `started` once it has answered a first command.
pub fn bridge(
    process: &mut Process,
    (stdin, stdout): (ChildStdin, ChildStdout),
    pipe: PipeEnd,
    started: Started,
) -> (Handle, impl Future<Output = ()> + use<>) {
    let ((awaited, waiting), (handle, games)) = (mpsc::channel(1), mpsc::channel(1));
    process.read_with(|output| listen(stdout, output, waiting));
    let engine = Engine { stdin, awaited, output: process.output.clone(), plies_told: 0 };
    (Handle(handle), engine.play(pipe, games, started))
}

struct Engine {
    stdin: ChildStdin,
    /// Asks for the next response that the engine prints.
    awaited: mpsc::Sender<oneshot::Sender<Response>>,
    output: Output,
    /// How many of this game's moves the engine knows.
    plies_told: usize,
}

impl Engine {
    async fn play(mut self, mut pipe: PipeEnd, mut games: mpsc::Receiver<NewGame>, started: Started) {
        if self.ask("protocol_version").await.is_err() {
            return;
        }
        let _ = started.send(());
        let (mut id, mut refusal) = (Seat::One, None);
        loop {
            let text = tokio::select! {
                biased;
                text = pipe.from_table.recv() => text,
                Some(NewGame { opening, time, done }) = games.recv() => {
                    refusal = self.set_up(&opening, time).await.err();
                    let _ = done.send(());
                    continue;
                }
            };
            let Some(text) = text else { break };
            match serde_json::from_slice(text.json()) {
                Ok(Message::Setup { player_id }) => id = player_id,
                Ok(Message::State(state)) if state.position.current_turn == id => {
                    let reply = match refusal.take() {
                        Some(refusal) => Err(refusal),
                        None => self.answer(&state).await,
                    };
                    let reply = reply.map(|request| serde_json::json!(request).to_string().into());
                    let _ = pipe.to_table.send(reply).await;
                }
                _ => {}
            }
        }
        let _ = self.ask("quit").await;
    }

    async fn set_up(&mut self, opening: &AnyGame, time: TimeLeft) -> Result<(), Departure> {
        self.order(&format!("boardsize {}", opening.board().width())).await?;
        self.order("clear_board").await?;
        if opening.kind() == GO {
            self.order(&format!("komi {}", opening.options()["komi"])).await?;
            self.place_stones(&opening.rewound(0)).await?;
        }
        self.plies_told = 0;
        self.tell_moves(opening).await?;
        // The protocol lets an engine not know the commands about time.
        if let Some(limits) = Limits::new(time, opening)
            && self.ask(&format!("time_settings {}", limits.settings())).await?.is_err()
        {
            self.output.keep(b"[it refused `time_settings`, so it does not know its time limits]\n").await;
        }
        Ok(())
    }

    /// Places the stones that a game of Go starts with. As moves, they would look as if White had passed between them.
    async fn place_stones(&mut self, start: &AnyGame) -> Result<(), Departure> {
        let stones =
            start.board().pieces().map(|([x, y], seat)| (seat, start.notation(Move::at(x, y)))).collect();
        let (owners, points): (Vec<_>, Vec<_>) = stones;
        let is_handicap = points.len() >= 2 && !owners.contains(&Seat::Two) && start.turn() == Seat::Two;
        if is_handicap
            && self.ask("known_command set_free_handicap").await?.is_ok_and(|known| known == "true")
        {
            return self.order(&format!("set_free_handicap {}", points.join(" "))).await.map(drop);
        }
        for (seat, point) in owners.into_iter().zip(points) {
            self.order(&format!("play {} {point}", colour(seat))).await?;
        }
        Ok(())
    }

    /// An Othello engine passes by itself, and a game's moves leave those passes out too.
    async fn tell_moves(&mut self, game: &AnyGame) -> Result<(), Departure> {
        for &(seat, mv) in game.moves().iter().skip(self.plies_told) {
            self.order(&format!("play {} {}", colour(seat), game.notation(mv))).await?;
        }
        self.plies_told = game.moves().len();
        Ok(())
    }

    async fn answer(&mut self, state: &State<'_>) -> Result<Request, Departure> {
        let mut game = AnyGame::new(state.game, &state.options).map_err(failure)?;
        game.play_text(state.moves.as_deref().unwrap_or_default()).map_err(failure)?;
        self.tell_moves(&game).await?;
        let mover = colour(game.turn());
        if let Some(limits) = Limits::new(state.time, &game) {
            let _unsupported = self.ask(&format!("time_left {mover} {}", limits.left())).await?;
        }
        let answer = self.order(&format!("genmove {mover}")).await?;
        self.plies_told += 1;
        match game.read_move(&answer) {
            Some(mv) => Ok(Request::play(state.game, mv, MoveExtras::default())),
            None if answer.eq_ignore_ascii_case("resign") => Ok(Request::Resign { turn_id: None }),
            None => Err(failure(format!(
                "it answered `genmove` with {:?}, which is not a move",
                excerpt(answer.as_bytes())
            ))),
        }
    }

    /// A command that must succeed.
    async fn order(&mut self, command: &str) -> Result<String, Departure> {
        self.ask(command).await?.map_err(|complaint| {
            failure(format!("it answered `{command}` with \"? {}\"", excerpt(complaint.as_bytes())))
        })
    }

    async fn ask(&mut self, command: &str) -> Result<Response, Departure> {
        const CLOSED: Departure = Departure::Dropped("it closed its output");
        let (awaited, response) = oneshot::channel();
        self.awaited.send(awaited).await.map_err(|_| CLOSED)?;
        self.stdin.write_all(format!("{command}\n").as_bytes()).await.map_err(|_| CLOSED)?;
        response.await.map_err(|_| CLOSED)
    }
}

fn colour(seat: Seat) -> &'static str {
    if seat == Seat::One { "black" } else { "white" }
}

fn failure(cause: impl std::fmt::Display) -> Departure {
    Departure::EngineFailed(ErrorCode::BadMessage.because(cause))
}
