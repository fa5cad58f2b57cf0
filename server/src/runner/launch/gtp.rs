//! Plays a seat through an engine that speaks the Go Text Protocol, as many Go and Othello engines do.

use arena_games::go::Go;
use arena_games::othello::Othello;
use arena_games::{AnyGame, Cell, GameKind, Move, Seat};
use arena_protocol::{Answer, ErrorCode, Message, Request, State, TimeLeft};
use futures_util::StreamExt;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio_util::codec::{AnyDelimiterCodec, FramedRead};

use crate::referee::request::excerpt;
use crate::table::{CloseCode, Departure, PipeEnd};

const GO: GameKind = GameKind::of::<Go>();

/// Those that the protocol is spoken for.
pub const GAMES: [GameKind; 2] = [GO, GameKind::of::<Othello>()];

/// The engine counts as `started` once it has answered a first command.
pub async fn bridge(
    stdin: impl AsyncWrite + Unpin,
    stdout: impl AsyncRead + Unpin,
    mut pipe: PipeEnd,
    started: super::Started,
) {
    let mut engine = Engine { stdin, lines: super::stdio::lines(stdout), plies_told: None };
    if engine.ask("protocol_version").await.is_err() {
        return;
    }
    let _ = started.send(Ok(()));
    let mut id = Seat::One;
    while let Some(text) = pipe.from_table.recv().await {
        match serde_json::from_slice(text.json()) {
            Ok(Message::Setup(setup)) => (id, engine.plies_told) = (setup.player_id, None),
            Ok(Message::State(state)) if state.position.current_turn == id => {
                let reply = engine.answer(&state).await;
                let _ = pipe
                    .to_table
                    .send(reply.map(|request| serde_json::json!(request).to_string().into()))
                    .await;
            }
            _ => {}
        }
    }
    let _ = engine.ask("quit").await;
}

struct Engine<W, R> {
    stdin: W,
    lines: FramedRead<R, AnyDelimiterCodec>,
    /// How many of this game's moves the engine knows; `None` until its board is set up.
    plies_told: Option<usize>,
}

impl<W: AsyncWrite + Unpin, R: AsyncRead + Unpin> Engine<W, R> {
    async fn answer(&mut self, state: &State<'_>) -> Result<Request, Departure> {
        let mut game = AnyGame::new(state.game, &state.options).map_err(failure)?;
        if self.plies_told.is_none() {
            self.set_up(&game, state.time).await?;
        }
        // An Othello engine passes by itself, and the notation leaves those passes out too.
        game.play_text(&state.moves).map_err(failure)?;
        for &(seat, mv) in &game.moves()[self.plies_told.unwrap_or(0)..] {
            self.order(&format!("play {} {}", colour(seat), game.notation(mv))).await?;
        }
        self.plies_told = Some(game.moves().len() + 1);

        let mover = colour(game.turn());
        if let Some(clock_ms) = state.time.clock_ms {
            let _unsupported = self.ask(&format!("time_left {mover} {} 0", clock_ms / 1000)).await?;
        }
        let answer = self.order(&format!("genmove {mover}")).await?;
        match game.read_move(&answer) {
            Some(mv) => Ok(Request::play(state.game, mv, Answer::default())),
            None if answer.eq_ignore_ascii_case("resign") => Ok(Request::Resign { turn_id: None }),
            None => Err(failure(format!(
                "it answered `genmove` with {:?}, which is no move",
                excerpt(answer.as_bytes())
            ))),
        }
    }

    async fn set_up(&mut self, start: &AnyGame, time: TimeLeft) -> Result<(), Departure> {
        let board = start.snapshot().board;
        self.order(&format!("boardsize {}", board.width())).await?;
        self.order("clear_board").await?;
        if start.kind() == GO {
            self.order(&format!("komi {}", start.options()["komi"])).await?;
            // An engine takes the board to be empty, so handicap stones are played.
            for (y, row) in board.rows().enumerate() {
                for (x, cell) in row.iter().enumerate() {
                    if let Cell::Piece(seat) = *cell {
                        self.order(&format!(
                            "play {} {}",
                            colour(seat),
                            start.notation(Move::at(x as u8, y as u8))
                        ))
                        .await?;
                    }
                }
            }
        }
        // The protocol counts whole seconds, has no increment, and lets an engine not know these commands.
        let settings = match (time.clock_ms, time.time_left_ms) {
            (Some(clock_ms @ 1000..), _) => format!("{} 0 0", clock_ms / 1000),
            (None, Some(move_ms @ 1000..)) => format!("0 {} 1", move_ms / 1000),
            _ => return Ok(()),
        };
        self.ask(&format!("time_settings {settings}")).await.map(drop)
    }

    /// A command that must succeed.
    async fn order(&mut self, command: &str) -> Result<String, Departure> {
        self.ask(command).await?.map_err(|complaint| {
            failure(format!("it answered `{command}` with \"? {}\"", excerpt(complaint.as_bytes())))
        })
    }

    /// The first line of the engine's answer or complaint. Lines that begin neither, such as banners, are skipped.
    async fn ask(&mut self, command: &str) -> Result<Result<String, String>, Departure> {
        const CLOSED: Departure = Departure::Dropped("it closed its output");
        self.stdin.write_all(format!("{command}\n").as_bytes()).await.map_err(|_| CLOSED)?;
        loop {
            let line = self.lines.next().await.ok_or(CLOSED)?.map_err(|_| Departure::too_large())?;
            let text = |rest| String::from_utf8_lossy(rest).trim().to_owned();
            match &line[..] {
                [b'=', rest @ ..] => return Ok(Ok(text(rest))),
                [b'?', rest @ ..] => return Ok(Err(text(rest))),
                _ => {}
            }
        }
    }
}

fn colour(seat: Seat) -> &'static str {
    if seat == Seat::One { "black" } else { "white" }
}

fn failure(cause: impl std::fmt::Display) -> Departure {
    Departure::Broke(CloseCode::Policy, ErrorCode::BadMessage.because(cause))
}
