//! The referee under made-up time, which is written in milliseconds since the game began.

mod slow_rules;

use arena_games::{AnyGame, GameKind, Move, Options};
use arena_protocol::ErrorCode;
use arena_results::record::Cause;
use arena_results::time_control::GameClock;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::request::{Answer, Request};
use super::*;
use crate::rules::{Action, native};

const BLACK: Seat = Seat::One;
const WHITE: Seat = Seat::Two;

fn ms(milliseconds: u64) -> Duration {
    Duration::from_millis(milliseconds)
}

/// The same for both seats. The clock is what remains and the increment.
fn limits(move_time: Option<u64>, clock: Option<(u64, u64)>, pace: u64) -> Limits {
    let clock =
        clock.map(|(remaining, increment)| GameClock { remaining: ms(remaining), increment: ms(increment) });
    let time = TimeControl { move_time: move_time.map(ms), clock };
    Limits { time: BySeat(time, time), pace: BySeat(ms(pace), ms(pace)), strikes: 3 }
}

fn unlimited() -> Limits {
    limits(None, None, 0)
}

fn opening(game: &str, options: serde_json::Value, moves: &str) -> Arc<dyn Step> {
    let mut game = AnyGame::new(game.parse().unwrap(), options.as_object().unwrap()).unwrap();
    game.play_text(moves).unwrap();
    native(game)
}

struct Trial {
    referee: Referee,
    start: Instant,
}

impl Trial {
    fn new(opening: Arc<dyn Step>, limits: Limits) -> Self {
        let players = arena_protocol::Seated::from_fn(opening.game().seats(), |seat| {
            BySeat("ada", "bo")[seat].to_owned()
        });
        let heading = Heading {
            id: "id".to_owned(),
            event: None,
            players,
            started_at: Timestamp::UNIX_EPOCH,
            seed: Default::default(),
        };
        let start = Instant::now();
        Self { referee: Referee::start(heading, limits, opening, start), start }
    }

    fn othello(limits: Limits) -> Self {
        Self::new(opening("othello", json!({}), ""), limits)
    }

    fn at(&mut self, time: u64, event: Event) -> Ruling {
        self.referee.handle(event, self.start + ms(time))
    }

    fn answer(&mut self, time: u64, seat: Seat, mv: Move, turn_id: Option<u64>) -> Ruling {
        self.at(
            time,
            Event::Answer {
                seat,
                answer: Answer { turn_id, play: Ok((Action::Chosen(mv), None)) },
                sent: b"that",
            },
        )
    }

    fn play(&mut self, time: u64, seat: Seat, notation: &str) -> Ruling {
        self.answer(time, seat, self.game().read_move(notation).unwrap(), None)
    }

    fn send(&mut self, time: u64, seat: Seat, message: &str) -> Ruling {
        let sent = message.as_bytes();
        let Request::Answer(answer) = Request::read(sent) else { panic!("{message} is not an answer") };
        self.at(time, Event::Answer { seat, answer, sent })
    }

    fn resign(&mut self, time: u64, seat: Seat) -> Ruling {
        self.at(time, Event::Forfeit(seat, Forfeit::Resigned))
    }

    fn game(&self) -> &AnyGame {
        self.referee.step().native().unwrap()
    }

    fn moves(&self) -> &str {
        self.game().moves_text()
    }

    fn wakes_at(&self) -> Option<u64> {
        self.referee.wake_at().map(|due| (due - self.start).as_millis() as u64)
    }

    /// For this move, and for the game.
    fn time_left(&self, time: u64, seat: Seat) -> (Option<u64>, Option<u64>) {
        let left = self.referee.time_left(seat, self.start + ms(time));
        (left.time_left_ms, left.clock_ms)
    }

    fn result(&self) -> Option<(Option<Seat>, Reason)> {
        self.referee.verdict().map(|verdict| (verdict.winner, verdict.reason))
    }

    fn times(&self) -> Vec<u32> {
        self.referee.unfinished_record().times_ms
    }
}

fn refusal(ruling: Ruling) -> Option<ErrorCode> {
    if let Ruling::Refusal(fault) = ruling { Some(fault.code) } else { None }
}

#[test]
fn an_answer_is_in_time_until_the_deadline_itself() {
    let mut trial = Trial::othello(limits(Some(100), None, 0));
    assert_eq!(trial.wakes_at(), Some(100));
    assert_eq!(trial.play(99, BLACK, "f5"), Ruling::NewTurn);
    assert_eq!(trial.at(198, Event::Tick), Ruling::Nothing);
    assert_eq!(trial.at(199, Event::Tick), Ruling::Over(None));
    assert_eq!(trial.result(), Some((Some(BLACK), Reason::Timeout)));
    assert_eq!(trial.wakes_at(), None);
}

#[test]
fn any_answer_at_150_ms_under_a_100_ms_limit_is_a_timeout_though_no_tick_came() {
    for notation in ["f5", "a1"] {
        let mut trial = Trial::othello(Limits { strikes: 1, ..limits(Some(100), None, 0) });
        assert_eq!(trial.play(150, BLACK, notation), Ruling::Over(None));
        assert_eq!((trial.result(), trial.moves()), (Some((Some(WHITE), Reason::Timeout)), ""));
    }
}

#[test]
fn the_deadline_comes_before_the_increment() {
    let mut trial = Trial::othello(limits(None, Some((100, 1000)), 0));
    trial.play(500, BLACK, "f5");
    assert_eq!(trial.result(), Some((Some(WHITE), Reason::Timeout)));
    assert_eq!(trial.time_left(500, BLACK), (Some(0), Some(0)));
}

#[test]
fn the_deadline_comes_before_the_opponents_resignation() {
    let mut trial = Trial::othello(limits(Some(100), None, 0));
    trial.resign(101, WHITE);
    assert_eq!(trial.result(), Some((Some(WHITE), Reason::Timeout)));
}

#[test]
fn only_the_movers_clock_runs_and_each_move_earns_the_increment() {
    let mut trial = Trial::othello(limits(None, Some((1000, 50)), 0));
    assert_eq!([BLACK, WHITE].map(|seat| trial.time_left(300, seat).1), [Some(700), Some(1000)]);
    trial.play(300, BLACK, "f5");
    trial.play(320, WHITE, "d6");
    assert_eq!([BLACK, WHITE].map(|seat| trial.time_left(320, seat).1), [Some(750), Some(1030)]);
    assert_eq!((trial.wakes_at(), trial.times()), (Some(1070), vec![300, 20]));
}

#[test]
fn the_nearer_of_two_deadlines_holds() {
    let mut trial = Trial::othello(limits(Some(600), Some((1000, 0)), 0));
    assert_eq!(trial.time_left(0, BLACK), (Some(600), Some(1000)));
    trial.play(500, BLACK, "f5");
    trial.play(500, WHITE, "d6");
    assert_eq!((trial.time_left(500, BLACK), trial.wakes_at()), ((Some(500), Some(500)), Some(1000)));
}

#[test]
fn each_seat_has_its_own_limit() {
    let limited = limits(Some(100), None, 0).time.1;
    let mut trial = Trial::othello(Limits { time: BySeat(TimeControl::default(), limited), ..unlimited() });
    assert_eq!(trial.play(5000, BLACK, "f5"), Ruling::NewTurn);
    assert_eq!(trial.wakes_at(), Some(5100));
}

#[test]
fn the_pace_holds_a_quick_answer_on_no_clock() {
    let mut trial = Trial::othello(limits(Some(100), Some((1000, 0)), 300));
    assert_eq!(trial.play(40, BLACK, "f5"), Ruling::Nothing);
    assert_eq!(refusal(trial.play(200, BLACK, "d3")), Some(ErrorCode::NotYourTurn));
    assert_eq!(refusal(trial.play(200, WHITE, "d6")), Some(ErrorCode::NotYourTurn));
    assert_eq!(
        (trial.at(299, Event::Tick), trial.moves(), trial.wakes_at()),
        (Ruling::Nothing, "", Some(300))
    );

    // The timer is late, which costs the next player nothing.
    assert_eq!(
        (trial.at(450, Event::Tick), trial.moves(), trial.wakes_at()),
        (Ruling::NewTurn, "f5", Some(550))
    );
    assert_eq!((trial.time_left(450, BLACK).1, trial.times()), (Some(960), vec![40]));
}

#[test]
fn the_pace_adds_nothing_to_a_slow_answer() {
    assert_eq!(Trial::othello(limits(None, None, 300)).play(300, BLACK, "f5"), Ruling::NewTurn);
}

#[test]
fn a_held_move_is_played_before_a_forfeit_or_an_abort() {
    let endings = || [Event::Forfeit(BLACK, Forfeit::Left), Event::Abort("stop")];
    let won = Some((Some(BLACK), Reason::Finished));
    let cut_short = [Some((Some(WHITE), Reason::Disconnect)), Some((None, Reason::Aborted))];
    for (notation, results) in [("c1", [won, won]), ("c3", cut_short)] {
        for (ending, result) in endings().into_iter().zip(results) {
            let mut trial = Trial::new(opening("ttt", json!({}), "a1 a2 b1 b2"), limits(None, None, 300));
            trial.play(10, BLACK, notation);
            assert_eq!(trial.at(20, ending), Ruling::Over(None));
            assert_eq!((trial.result(), trial.referee.unanswered()), (result, None));
            assert_eq!(trial.times(), [0, 0, 0, 0, 10]);
        }
    }
}

#[test]
fn the_last_strike_of_a_turn_forfeits() {
    for strikes in [1, 3] {
        let mut trial = Trial::othello(Limits { strikes, ..unlimited() });
        for (seat, notation) in [(BLACK, "f5"), (WHITE, "d6"), (BLACK, "a1")] {
            (1..strikes).for_each(|_| assert!(matches!(trial.play(0, seat, "a1"), Ruling::Strike(_))));
            trial.play(0, seat, notation);
        }
        assert_eq!((trial.result(), trial.moves()), (Some((Some(WHITE), Reason::IllegalMove)), "f5 d6"));
    }
}

#[test]
fn a_strike_keeps_the_turn_and_its_deadline() {
    let mut trial = Trial::othello(limits(None, Some((100, 50)), 0));
    let turn_id = trial.referee.turn.id;
    trial.play(60, BLACK, "a1");
    assert_eq!((trial.wakes_at(), trial.referee.turn.id), (Some(100), turn_id));
    trial.play(90, BLACK, "f5");
    assert_eq!(trial.times(), [90]);
}

#[test]
fn an_answer_out_of_turn_or_to_another_turn_is_no_strike() {
    let other_games = Trial::othello(unlimited()).referee.turn.id;
    let mut trial = Trial::othello(Limits { strikes: 1, ..unlimited() });
    let (f5, own) = (Move::at(5, 4), trial.referee.turn.id);
    assert_eq!(refusal(trial.answer(0, WHITE, f5, Some(own))), Some(ErrorCode::NotYourTurn));
    assert_eq!(refusal(trial.answer(0, BLACK, f5, Some(other_games))), Some(ErrorCode::StaleTurn));
    assert_eq!(trial.answer(0, BLACK, f5, Some(own)), Ruling::NewTurn);
    assert_eq!(refusal(trial.answer(0, BLACK, f5, Some(own))), Some(ErrorCode::StaleTurn));
}

#[test]
fn a_long_silence_is_reported_once_a_turn_and_only_with_no_limit() {
    let mut trial = Trial::othello(unlimited());
    assert_eq!(trial.at(29_999, Event::Tick), Ruling::Nothing);
    assert_eq!(trial.at(30_000, Event::Tick), Ruling::Silence);
    assert_eq!((trial.at(60_000, Event::Tick), trial.wakes_at()), (Ruling::Nothing, None));
    assert_eq!((trial.play(65_000, BLACK, "f5"), trial.wakes_at()), (Ruling::NewTurn, Some(95_000)));
    assert_eq!(Trial::othello(limits(Some(60_000), None, 0)).at(30_000, Event::Tick), Ruling::Nothing);
}

#[test]
fn the_mover_is_unanswered_unless_it_ended_the_game_or_answered_late() {
    let unanswered_after = |ending: fn(&mut Trial) -> Ruling| {
        let mut trial = Trial::othello(Limits { strikes: 1, ..limits(Some(100), None, 0) });
        assert!(matches!(ending(&mut trial), Ruling::Over(_)));
        trial.referee.unanswered()
    };
    assert_eq!(unanswered_after(|trial| trial.at(100, Event::Tick)), Some(BLACK));
    assert_eq!(unanswered_after(|trial| trial.at(0, Event::Abort("stop"))), Some(BLACK));
    assert_eq!(unanswered_after(|trial| trial.resign(0, WHITE)), Some(BLACK));
    assert_eq!(unanswered_after(|trial| trial.play(100, WHITE, "f5")), Some(BLACK));
    assert_eq!(unanswered_after(|trial| trial.resign(0, BLACK)), None);
    assert_eq!(unanswered_after(|trial| trial.resign(100, BLACK)), None);
    assert_eq!(unanswered_after(|trial| trial.play(0, BLACK, "a1")), None);
    assert_eq!(unanswered_after(|trial| trial.play(100, BLACK, "f5")), None);
}

#[test]
fn a_take_back_undoes_a_move_and_all_since_but_never_the_opening() {
    let mut trial = Trial::new(opening("othello", json!({}), "f5 d6"), unlimited());
    for (time, seat, notation) in [(10, BLACK, "c3"), (30, WHITE, "d3"), (60, BLACK, "c4")] {
        trial.play(time, seat, notation);
    }
    assert_eq!(trial.at(70, Event::TakeBack(Some(BLACK))), Ruling::NewTurn);
    assert_eq!((trial.moves(), trial.times()), ("f5 d6 c3 d3", vec![0, 0, 10, 20]));
    assert_eq!(trial.at(80, Event::TakeBack(Some(BLACK))), Ruling::NewTurn);
    assert_eq!((trial.moves(), trial.times()), ("f5 d6", vec![0, 0]));
    assert_eq!(refusal(trial.at(90, Event::TakeBack(Some(BLACK)))), Some(ErrorCode::NotAllowed));
}

#[test]
fn a_take_back_gains_no_clock_time() {
    let mut trial = Trial::othello(limits(None, Some((10_000, 5000)), 0));
    let clocks = |trial: &Trial, time| {
        Seat::BOTH.map(|seat| trial.referee.time_left(seat, trial.start + ms(time)).clock_ms.unwrap())
    };
    trial.play(1000, BLACK, "f5");
    trial.play(3000, WHITE, "d6");
    trial.at(4000, Event::TakeBack(Some(BLACK)));
    assert_eq!(clocks(&trial, 4000), [9000, 8000], "both increments are lost");

    trial.play(4000, BLACK, "f5");
    trial.play(4000, WHITE, "d6");
    assert_eq!(clocks(&trial, 17_000), [1000, 13_000]);
    trial.at(17_000, Event::TakeBack(None));
    assert_eq!((trial.moves(), clocks(&trial, 17_000)), ("f5", [1000, 8000]), "thinking stays charged");
}

#[test]
fn the_clocks_stop_where_the_game_ends() {
    let left = |trial: &Trial| {
        let TimeLeft { time_left_ms, clock_ms, .. } =
            trial.referee.time_left(BLACK, trial.start + ms(99_000));
        (time_left_ms, clock_ms)
    };
    let timed = || Trial::othello(limits(Some(2000), Some((10_000, 0)), 0));
    let (mut late, mut resigned) = (timed(), timed());
    late.at(2500, Event::Tick);
    resigned.resign(1500, BLACK);
    assert_eq!([left(&late), left(&resigned)], [(Some(0), Some(8000)), (Some(2000), Some(8500))]);
}

#[test]
fn a_take_back_drops_a_held_reply() {
    let mut trial = Trial::othello(Limits { pace: BySeat(ms(0), ms(300)), ..unlimited() });
    trial.play(0, BLACK, "f5");
    trial.play(10, WHITE, "d6");
    trial.at(20, Event::TakeBack(Some(BLACK)));
    assert_eq!((trial.at(300, Event::Tick), trial.moves()), (Ruling::Nothing, ""));
}

#[test]
fn a_take_back_reaches_past_a_forced_pass() {
    let black = "B1 C1 D1 E1 A2 B2 C2 D2 E2 A3 D3 E3 A4 B4 C4 D4 E4 A5 B5 C5 D5";
    let mut trial = Trial::new(opening("go", json!({"size": 5, "black": black}), ""), unlimited());
    trial.play(0, WHITE, "B3");
    trial.play(0, BLACK, "C3");
    assert_eq!(trial.moves(), "B3 C3 pass");
    assert_eq!((trial.at(0, Event::TakeBack(Some(WHITE))), trial.moves()), (Ruling::NewTurn, ""));
}

fn random_event(trial: &mut Trial, time: u64, rng: &mut StdRng) -> Ruling {
    let game = trial.game();
    let (mover, anyone) = (game.turn(), Seat::BOTH[rng.random_range(0..2)]);
    let legal = game.snapshot().valid_actions.choose(rng).copied().unwrap_or(Move::PASS);
    let any_move = [Move::at(rng.random_range(0..10), rng.random_range(0..10)), Move::column(7), Move::PASS];
    let turn_id = trial.referee.turn.id - rng.random_range(0..2);
    match rng.random_range(0..400) {
        0 => trial.resign(time, anyone),
        1 => trial.at(time, Event::Abort("stop")),
        2..10 => trial.at(time, Event::TakeBack(Some(anyone))),
        10..50 => trial.answer(time, anyone, *any_move.choose(rng).unwrap(), None),
        50..90 => trial.answer(time, anyone, legal, Some(turn_id)),
        90..200 => trial.at(time, Event::Tick),
        _ => trial.answer(time, mover, legal, None),
    }
}

#[test]
fn random_events_give_one_result_and_a_record_of_legal_moves() {
    let mut reasons = std::collections::BTreeSet::new();
    for seed in 0..500 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let kind = *GameKind::ALL.choose(rng).unwrap();
        let limit = rng.random_bool(0.3).then_some(80);
        let limits = limits(limit, rng.random_bool(0.3).then_some((500, 5)), rng.random_range(0..3) * 15);
        let limits = Limits { strikes: rng.random_range(1..=3), ..limits };
        let mut trial = Trial::new(native(AnyGame::new(kind, &Options::new()).unwrap()), limits);

        let mut time = 0;
        while !matches!(random_event(&mut trial, time, rng), Ruling::Over(_)) {
            assert_eq!(trial.result(), None, "seed {seed}: a result went untold");
            assert!(trial.wakes_at().is_some(), "seed {seed}: the game could hang unreported");
            time += rng.random_range(0..20);
        }
        let record = trial.referee.record().unwrap();
        for later in time..time + 20 {
            let ruling = random_event(&mut trial, later * 2, rng);
            assert!(
                matches!(ruling, Ruling::Nothing | Ruling::Refusal(_)),
                "seed {seed}: {ruling:?} after the end"
            );
        }
        assert_eq!(json!(trial.referee.record()), json!(record), "seed {seed}");

        let mut replayed = AnyGame::new(kind, &record.options).unwrap();
        replayed.play_text(&record.moves).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let finished = (record.reason == Reason::Finished).then_some(record.winner);
        assert_eq!(replayed.outcome().map(|outcome| outcome.winner()), finished, "seed {seed}");
        assert_eq!([record.times_ms.len(), record.info.len()], [record.plies(); 2], "seed {seed}");
        assert!(
            record.times_ms.iter().all(|&spent| limit.is_none_or(|limit| u64::from(spent) < limit)),
            "seed {seed}"
        );
        reasons.insert(record.reason.to_string());
    }
    assert_eq!(Vec::from_iter(reasons), ["aborted", "finished", "illegal_move", "resign", "timeout"]);
}

/// If the message is an answer: whether it is well formed, and the moves of a game of Othello that begins with it.
fn first_move_of(sent: &[u8]) -> Option<(Result<(), ErrorCode>, String)> {
    let Request::Answer(answer) = Request::read(sent) else { return None };
    let mut trial = Trial::othello(unlimited());
    let form = match trial.at(0, Event::Answer { seat: BLACK, answer, sent }) {
        Ruling::Strike(fault) if fault.code != ErrorCode::IllegalMove => Err(fault.code),
        _ => Ok(()),
    };
    Some((form, trial.moves().to_owned()))
}

#[test]
fn a_forfeit_for_a_bad_answer_has_its_cause() {
    let cases = [
        (r#"{"action":"move","x":0,"y":0}"#, None),
        (r#"{"action":"move","x":3,"y":5}"#, Some(Cause::SwappedCoordinates)),
        (r#"{"action":"move","column":3}"#, Some(Cause::OtherGame)),
        (r#"{"action":"--game not JSON"}"#, None),
        ("thinking...", Some(Cause::NotJson)),
    ];
    for (sent, cause) in cases {
        let mut trial =
            Trial::new(opening("othello", json!({}), "f5 d6 c5"), Limits { strikes: 1, ..unlimited() });
        trial.send(0, WHITE, sent);
        let record = trial.referee.record().unwrap();
        assert_eq!((record.reason, record.cause), (Reason::IllegalMove, cause), "{sent}");
    }
}

#[test]
fn every_action_of_the_protocol_is_understood() {
    let schema = arena_protocol::schema();
    for kind in schema["$defs"]["Request"]["oneOf"].as_array().unwrap() {
        let message = json!({"action": kind["properties"]["action"]["const"], "x": 0, "y": 0, "text": "hi"});
        assert_eq!(
            first_move_of(message.to_string().as_bytes()).map_or(Ok(()), |(form, _)| form),
            Ok(()),
            "{message}"
        );
    }
}

#[test]
fn a_field_may_be_escaped_or_repeated() {
    let message = br#"{"\u0061ction":"move","x":1,"x":5,"y":4,"info":null}"#;
    assert_eq!(first_move_of(message), Some((Ok(()), "f5".to_owned())));
}
