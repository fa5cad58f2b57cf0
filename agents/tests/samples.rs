//! The sample binaries, and the client under them, against a scripted server.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use arena_agents::games::{AnyGame, Game, GameKind, Illegal, Move, Options};
use arena_agents::{Choice, Generalist, Info, Join, Turn};
use clap::Parser;
use serde_json::{Value, json};
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

const RANDOM: &str = env!("CARGO_BIN_EXE_random-agent");
const MANUAL: &str = env!("CARGO_BIN_EXE_manual-agent");
const MINIMAX: &str = env!("CARGO_BIN_EXE_minimax-agent");
const MCTS: &str = env!("CARGO_BIN_EXE_mcts-agent");

/// A running agent, and the server's end of its connection.
struct Table {
    agent: Child,
    listener: TcpListener,
    socket: WebSocket<TcpStream>,
}

impl Table {
    fn launch(program: &str, args: &[&str], typed: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = Command::new(program);
        command.args(args).env("SERVER_URI", format!("ws://{}", listener.local_addr().unwrap()));
        let mut agent =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        agent.stdin.take().unwrap().write_all(typed.as_bytes()).unwrap();
        let socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        Self { agent, listener, socket }
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap()
    }

    /// Sends the fields of this game's position, with others added.
    fn send(&mut self, game: &AnyGame, more: Value) {
        self.queue(game, more);
        self.socket.flush().unwrap();
    }

    fn queue(&mut self, game: &AnyGame, more: Value) {
        let mut message = json!({"game": game.kind(), "options": game.options(), "first_player": 1});
        for fields in [json!(game.snapshot()), more] {
            message.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        }
        self.socket.write(message.to_string().into()).unwrap();
    }

    /// Seats the agent as the mover, and asks it for a move.
    fn ask(&mut self, game: &AnyGame, time_left_ms: Option<u64>) {
        let setup = json!({"type": "setup", "player_id": game.turn(), "room": "r", "action_fields": [],
            "name": "ada", "resume_key": "key"});
        self.send(game, setup);
        self.send(
            game,
            json!({"type": "state", "turn_id": 7, "moves": game.moves_text(), "time_left_ms": time_left_ms}),
        );
    }

    fn finish(&mut self, game: &AnyGame, id: &str) {
        let result = json!({"type": "game_over", "message": "Draw", "winner": null, "reason": "finished",
            "scores": {"1": 0, "2": 0}, "game_id": id});
        self.send(game, result);
    }

    /// Expects the agent to say goodbye, and returns its exit status and all that it printed.
    fn see_off(mut self) -> (Option<i32>, String) {
        let Message::Close(Some(frame)) = self.socket.read().unwrap() else { panic!("no close frame") };
        assert_eq!(frame.code, CloseCode::Normal);
        drop(self.socket);
        let output = self.agent.wait_with_output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }
}

fn played(game: &str, moves: &str) -> AnyGame {
    let mut game = AnyGame::new(game.parse().unwrap(), &Options::new()).unwrap();
    game.play_text(moves).unwrap();
    game
}

fn move_in(game: &AnyGame, answer: &Value) -> Move {
    let fields = game.kind().about().action_fields.iter().map(|name| answer[name].as_u64().unwrap() as u8);
    Move::from_fields(&fields.collect::<Vec<_>>()).unwrap()
}

#[test]
fn the_samples_play_every_game_within_their_clock() {
    // Neither search would end if it ignored the clock.
    for (program, flags) in [(RANDOM, &[][..]), (MINIMAX, &["--depth=64"]), (MCTS, &["--playouts=10000000"])]
    {
        let mut table = Table::launch(program, &[flags, &["--games=1", "--name=ada"]].concat(), "");
        assert_eq!(table.receive(), json!({"client": "agent", "name": "ada", "games": 1, "protocol": 1}));
        for kind in GameKind::ALL {
            let game = played(kind.name(), "");
            table.ask(&game, Some(50));
            let answer = table.receive();
            assert_eq!((game.check(move_in(&game, &answer)), &answer["turn_id"]), (Ok(()), &json!(7)));
        }
        table.finish(&played("othello", ""), "a");
        assert_eq!(table.see_off().0, Some(0));
    }
}

#[test]
fn minimax_agent_wins_at_once_and_blocks_when_lost() {
    let mut table = Table::launch(MINIMAX, &["--depth=6", "--games=1"], "");
    table.receive();
    for (game, best, eval) in
        [(played("c4", "414141"), "4", 100.0), (played("ttt", "a1 a3 c3"), "b2", -100.0)]
    {
        table.ask(&game, None);
        let answer = table.receive();
        assert_eq!(
            (game.notation(move_in(&game, &answer)).as_str(), &answer["info"]["eval"]),
            (best, &json!(eval))
        );
    }
    table.finish(&played("ttt", ""), "a");
    assert_eq!(table.see_off().0, Some(0));
}

#[test]
fn manual_agent_asks_again_after_a_typo_and_leaves_at_the_end_of_input() {
    let (game, mut table) =
        (played("othello", ""), Table::launch(MANUAL, &[], "zz\n\na1\n200 200\n F5\r\n5 4\n"));
    table.receive();
    for _ in 0..2 {
        table.ask(&game, None);
        assert_eq!(move_in(&game, &table.receive()), Move::at(5, 4));
    }
    table.ask(&game, None);
    let (status, output) = table.see_off();
    assert_eq!(status, Some(0));
    for expected in ["  4 . . + O X . . .", "\"zz\"", Illegal::NO_FLIP.0, Illegal::OFF_BOARD.0] {
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn a_dropped_agent_resumes_and_counts_a_result_once() {
    let (game, mut table) = (played("othello", ""), Table::launch(RANDOM, &["--games=2"], ""));
    table.receive();
    table.finish(&game, "a");
    table.ask(&game, None);
    table.receive();
    table.socket.get_ref().shutdown(std::net::Shutdown::Both).unwrap();

    table.socket = tungstenite::accept(table.listener.accept().unwrap().0).unwrap();
    let hello = table.receive();
    assert_eq!((&hello["resume_key"], &hello["games"]), (&json!("key"), &json!(1)));
    table.finish(&game, "a");
    table.finish(&game, "b");
    let (status, output) = table.see_off();
    assert_eq!((status, output.matches("Drew game").count()), (Some(0), 2), "{output}");
}

#[test]
fn a_refusal_is_shown_and_fails_the_program() {
    let mut table = Table::launch(RANDOM, &[], "");
    table.receive();
    table.send(
        &played("othello", ""),
        json!({"type": "error", "code": "room_full", "message": "room r is full"}),
    );
    let (status, output) = table.see_off();
    assert_eq!((status, output.as_str()), (Some(1), "error: room r is full\n"));
}

#[test]
fn a_turn_that_is_already_lost_is_not_answered() {
    let (game, mut table) = (played("othello", ""), Table::launch(RANDOM, &["--games=2"], ""));
    table.receive();
    table.ask(&game, None);
    table.receive();
    // Both arrive together, as they do for an agent that has been thinking. The reason is a later server's.
    let state = json!({"type": "state", "turn_id": 8, "moves": ""});
    let result = json!({"type": "game_over", "message": "", "winner": 2, "reason": "adjudicated",
        "scores": {"1": 0, "2": 1}, "game_id": "a"});
    table.queue(&game, state);
    table.send(&game, result);
    table.ask(&game, None);
    assert_eq!(table.receive()["turn_id"], 7);
    table.finish(&game, "b");
    assert_eq!(table.see_off().0, Some(0));
}

#[test]
fn a_report_that_is_too_large_gives_way_to_a_note() {
    let sent = |note: String| json!(Info { note: Some(note), ..Info::default() }.to_json());
    assert_eq!(sent("fine".to_owned()), json!({"note": "fine"}));
    assert!(sent("x".repeat(20_000))["note"].as_str().unwrap().contains("16384"));
    assert_eq!(Info::default().to_json(), None);
}

#[test]
fn an_agent_that_panics_leaves_with_the_cause() {
    struct Faulty;

    impl Generalist for Faulty {
        fn choose<G: Game>(&mut self, _: &Turn<G>) -> Choice {
            panic!("{} is out of range", "é".repeat(100))
        }
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let join = Join::parse_from(["faulty", "--url", &format!("ws://{}", listener.local_addr().unwrap())]);
    let agent = std::thread::spawn(move || arena_agents::run_any(Faulty, &join));
    let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
    socket.read().unwrap();
    let mut message = json!(played("ttt", "").snapshot());
    let more = json!({"game": "tic-tac-toe", "options": {}, "first_player": 1, "player_id": 1, "room": "r",
        "action_fields": [], "name": "ada", "turn_id": 7, "moves": ""});
    message.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    for kind in ["setup", "state"] {
        message["type"] = kind.into();
        socket.send(message.to_string().into()).unwrap();
    }
    let Message::Close(Some(frame)) = socket.read().unwrap() else { panic!("no close frame") };
    assert_eq!((frame.code, frame.reason.as_str()), (CloseCode::Normal, "é".repeat(61).as_str()));
    drop(socket);
    assert!(agent.join().is_err());
}
