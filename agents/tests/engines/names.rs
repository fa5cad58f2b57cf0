use std::time::Duration;

use arena_agents::games::GameKind;
use arena_agents::{BuiltIn, Clock};

use crate::{agent, choice_text, play_out, played, small, think};

#[test]
fn every_game_has_the_levels_and_its_listed_algorithms() {
    for &kind in GameKind::ALL {
        let algorithms = BuiltIn::algorithms(kind);
        assert_eq!(algorithms[..5], ["random", "greedy", "minimax", "mcts", "max"]);
        assert_eq!(algorithms.contains(&"weakest-group"), kind.name() == "go");
        for name in algorithms.into_iter().chain(BuiltIn::LEVELS).chain(BuiltIn::LADDER) {
            let (game, clock) = (small(kind), Clock::default().limited_to(Duration::from_millis(5)));
            assert!(game.check(think(&mut agent(&game, name, 0), &game, &clock).0).is_ok());
        }
    }
}

#[test]
fn settings_bound_the_search_however_they_are_typed() {
    let game = played("othello", "f5");
    let info = |name| think(&mut agent(&game, name, 0), &game, &Clock::default()).1;
    assert_eq!(info("minimax").depth, Some(4));
    assert_eq!(info(" MiniMax : Depth = 3 , eval=DISCS,"), info("minimax:depth=3,eval=discs"));
    assert_eq!(info("minimax:depth=3").depth, Some(3));
    assert_eq!(info("minimax:depth=64,nodes=500").nodes, Some(501));
    assert_eq!(info("minimax:nodes=1").depth, Some(0));
    assert_eq!(info("mcts").nodes, Some(1000));
    assert_eq!(info("mcts:playouts=1").nodes, Some(1));
    let values = ["minimax:eval=discs", "minimax:eval=mobility", "minimax:eval=positional"]
        .map(|name| info(name).values);
    assert!(values[0] != values[1] && values[1] != values[2] && values[2] == info("minimax").values);
}

#[test]
fn any_agent_plays_the_given_share_of_its_moves_at_random() {
    // Six random moves in seven miss the win.
    let game = played("c4", "414141");
    let misses = |name: &str| (0..700).filter(|&seed| choice_text(&game, name, seed) != "4").count();
    for name in ["greedy", "minimax", "mcts", "max", "level8"] {
        assert_eq!(misses(name), 0, "{name}");
        assert!((110..190).contains(&misses(&format!("{name}:random=25"))), "{name}");
        assert!((560..640).contains(&misses(&format!("{name}:random=100"))), "{name}");
    }
}

#[test]
fn a_wrong_name_is_told_why() {
    let cases: [(_, &[&str]); _] = [
        (
            "minmax",
            &[
                "othello",
                "minmax",
                "easy, medium, hard, level1,",
                "level8, random, greedy, minimax, mcts, max",
            ],
        ),
        ("weakest-group", &["othello", "weakest-group", "easy"]),
        ("", &["othello", "\"\"", "easy"]),
        ("minimax:3", &["\"3\"", "NAME=VALUE"]),
        ("minimax:depth=0", &["depth", "64", "\"0\""]),
        ("minimax:depth=65", &["depth", "64", "\"65\""]),
        ("minimax:depth=2.5", &["depth", "64", "\"2.5\""]),
        ("minimax:dept=2", &["\"dept\"", "depth, nodes, eval"]),
        ("minimax:eval=threats", &["threats", "positional, mobility, discs, none"]),
        ("mcts:playouts=-1", &["playouts", "1000000", "-1"]),
        ("hard:depth=3", &["hard", "depth", "random"]),
        ("max:depth=3", &["depth", "time, nodes, random"]),
        ("max:time=soon", &["time", "soon"]),
        ("max:nodes=0", &["nodes", "1000000000000", "\"0\""]),
        ("level9", &["othello", "level9", "level8"]),
        ("level2:random=101", &["random", "100", "101"]),
    ];
    for (name, expected) in cases {
        let error = BuiltIn::new("othello".parse().unwrap(), name, 0).err().expect(name).to_string();
        assert!(expected.iter().all(|part| error.contains(part)), "{name}: {error}");
    }
}

#[test]
fn there_is_no_move_in_a_finished_game_or_in_another() {
    let start = played("ttt", "");
    for game in [play_out(&start, ["random"; 2], 0), played("othello", "")] {
        assert_eq!(agent(&start, "hard", 0).choose(&game, &Clock::default()), None);
    }
}
