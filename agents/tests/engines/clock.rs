use std::time::Duration;

use arena_agents::games::{AnyGame, GameKind, Options};
use arena_agents::{BuiltIn, Clock};
use arena_protocol::TimeLeft;

use crate::{agent, played, think};

/// Without a clock, this would not end.
const ENDLESS: &str = "minimax:depth=64";

fn clock(time_left_ms: u64, clock_ms: Option<u64>) -> Clock {
    Clock::start(TimeLeft { time_left_ms: Some(time_left_ms), clock_ms, increment_ms: None })
}

#[test]
fn with_no_time_left_every_agent_answers_without_a_search() {
    for &kind in GameKind::ALL {
        let game = AnyGame::new(kind, &Options::new()).unwrap();
        for name in BuiltIn::LEVELS.into_iter().chain([ENDLESS, "mcts:playouts=1000000", "max"]) {
            let (_, info) = think(&mut agent(&game, name, 0), &game, &clock(0, None));
            assert!(info.nodes <= Some(64), "{name} in {kind}: {info:?}");
        }
    }
}

#[test]
fn a_search_ends_when_it_is_time_to_move() {
    let game = played("othello", "");
    for name in [ENDLESS, "mcts:playouts=1000000"] {
        for clock in [clock(40, None), Clock::default().limited_to(Duration::from_millis(20))] {
            let (_, info) = think(&mut agent(&game, name, 0), &game, &clock);
            assert!(clock.is_time_to_move() && info.depth < Some(64), "{name}");
        }
    }
}

#[test]
fn max_stops_at_the_first_of_its_time_its_nodes_and_the_clock() {
    let short = || Clock::default().limited_to(Duration::from_millis(20));
    for game in ["c4", "uttt"].map(|game| played(game, "")) {
        let nodes = |name, clock: &Clock| think(&mut agent(&game, name, 0), &game, clock).1.nodes.unwrap();
        assert!((5000..5500).contains(&nodes("max:time=1h,nodes=5000", &Clock::default())));

        let its_time = short();
        nodes("max:time=20ms,nodes=1000000000000", &Clock::default());
        assert!(its_time.is_time_to_move());

        let clock = short();
        nodes("max:time=1h", &clock);
        assert!(clock.is_time_to_move());
    }
}

#[test]
fn another_thread_can_stop_a_search() {
    let (game, clock) = (played("othello", ""), Clock::default());
    let (_, info) = std::thread::scope(|scope| {
        let search = scope.spawn(|| think(&mut agent(&game, ENDLESS, 0), &game, &clock));
        clock.clone().stop();
        search.join().unwrap()
    });
    assert!(info.depth < Some(64));
}

#[test]
fn it_is_time_to_move_well_before_the_deadline() {
    const HOUR: u64 = 3_600_000;
    assert!(!Clock::default().is_time_to_move() && Clock::default().time_left().is_none());
    assert!(!clock(HOUR, Some(HOUR)).is_time_to_move());
    assert!(!clock(u64::MAX, Some(u64::MAX)).limited_to(Duration::MAX).is_time_to_move());
    assert!(clock(12, None).is_time_to_move());
    assert!(clock(HOUR, Some(0)).is_time_to_move());
    assert!(clock(HOUR, None).limited_to(Duration::ZERO).time_left() > Some(Duration::from_secs(60)));
}
