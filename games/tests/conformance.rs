//! What the referee, the engines and the viewer count on, checked on seeded random games of every registered
//! game. A new game needs no edit here.

use std::collections::{HashMap, HashSet};

use arena_games::{
    AnyGame, Board, Cell, Detail, Game, GameKind, Illegal, Move, Options, Passing, Seat, Snapshot, Visitor,
};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

/// Each start is played until it has given this many positions.
const POSITIONS: usize = 3000;
const LONGEST_GAME: usize = 2000;

/// Every game with its defaults, and some whose options reach rules that the defaults seldom do.
fn starts() -> Vec<AnyGame> {
    let more = [
        ("go", json!({"size": 5, "ko": "simple", "komi": 0})),
        ("go", json!({"size": 5, "ko": "situational", "black": "c3 b2", "white": ["d4"], "first": 2})),
        ("go", json!({"size": 11, "handicap": 5})),
    ];
    let more = more.map(|(name, options)| (name.parse().unwrap(), serde_json::from_value(options).unwrap()));
    let defaults = GameKind::ALL.iter().map(|&kind| (kind, Options::new()));
    defaults.chain(more).map(|(kind, options)| AnyGame::new(kind, &options).unwrap()).collect()
}

struct RandomMove<'a>(&'a AnyGame, &'a mut Xoshiro256PlusPlus);

impl Visitor for RandomMove<'_> {
    type Output = Option<Move>;

    fn visit<G: Game>(self) -> Option<Move> {
        self.0.position::<G>().unwrap().random_move(self.1)
    }
}

/// Random games, each as the list of its stages from the start to the end.
fn random_games() -> Vec<Vec<AnyGame>> {
    let mut games = Vec::new();
    for start in starts() {
        let (mut rng, mut positions) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        while positions < POSITIONS {
            let (mut game, mut stages) = (start.clone(), vec![start.clone()]);
            while let Some(mv) = game.kind().visit(RandomMove(&game, &mut rng)) {
                game.play(mv).unwrap_or_else(|why| panic!("{game}: the random {mv:?} is illegal: {why}"));
                stages.push(game.clone());
                assert!(stages.len() < LONGEST_GAME, "{game} does not end");
            }
            positions += stages.len();
            games.push(stages);
        }
    }
    games
}

/// Defines a test that calls a generic function at every so many stages of the random games. It also calls it
/// where a forced pass is due, which an [`AnyGame`] steps over.
macro_rules! at_positions {
    (every $step:literal, fn $name:ident<G>($position:ident, $game:ident) $body:block) => {
        #[test]
        fn $name() {
            fn check<G: Game>($position: &G, $game: &AnyGame) $body

            struct Check<'a>(&'a AnyGame);

            impl Visitor for Check<'_> {
                type Output = ();

                fn visit<G: Game>(self) {
                    let position = self.0.position::<G>().unwrap();
                    check(position, self.0);
                    let next = position.legal_moves().map(|mv| position.after(mv));
                    next.filter(|next| next.legal_moves().next() == Some(Move::PASS))
                        .for_each(|next| check(&next, self.0));
                }
            }

            for game in random_games().iter().flatten().step_by($step) {
                game.kind().visit(Check(game));
            }
        }
    };
}

fn cell(board: &Board, [x, y]: [u8; 2]) -> Cell {
    board.rows().nth(y.into()).unwrap()[usize::from(x)]
}

at_positions!(every 1, fn moves_are_ordered_and_run_out_exactly_at_the_end<G>(position, game) {
    let moves: Vec<Move> = position.legal_moves().collect();
    assert_eq!(moves.is_empty(), position.outcome().is_some(), "{game}");
    let order = |mv: &Move| (mv.is_pass(), mv.y(), mv.x(), mv.fields().get(2).copied());
    assert!(moves.is_sorted_by(|a, b| order(a) < order(b)), "{game}: {moves:?}");
    let board = position.board();
    let is_within = |mv: &Move| usize::from(mv.x()) < board.width() && usize::from(mv.y()) < board.rows().len();
    assert!(moves.iter().all(is_within), "{game}: {moves:?}");
    let passes = moves.contains(&Move::PASS);
    match G::ABOUT.passing {
        Passing::Never => assert!(!passes, "{game}"),
        Passing::WhenForced => assert!(!passes || moves.len() == 1, "{game}"),
        Passing::Freely => assert!(passes || moves.is_empty(), "{game}"),
        other => panic!("say here what {other:?} allows"),
    }
});

at_positions!(every 7, fn exactly_the_listed_moves_can_be_played<G>(position, game) {
    let legal: HashSet<Move> = position.legal_moves().collect();
    let board = position.board();
    let side = board.width().max(board.rows().len()) as u8;
    // Just off the board, and where shifts and sums would wrap.
    let numbers: Vec<u8> = (0..=side + 1).chain([32, 64, 128, 255]).collect();
    let mut shapes = vec![Move::PASS];
    for &x in &numbers {
        shapes.push(Move::column(x));
        for &y in &numbers {
            shapes.push(Move::at(x, y));
            shapes.extend(numbers.iter().map(|&z| Move::from_fields(&[x, y, z]).unwrap()));
        }
    }
    let allowed = shapes.into_iter().chain(legal.iter().copied()).filter(|&mv| position.check(mv).is_ok());
    assert_eq!(allowed.collect::<HashSet<_>>(), legal, "{game}");

    let off_board = Move::from_fields(&[255; Move::MAX_FIELDS][..G::ABOUT.action_fields.len()]).unwrap();
    let mut refused = position.clone();
    let reason = refused.play(off_board).unwrap_err();
    assert!(reason == Illegal::OFF_BOARD || legal.is_empty(), "{game}: {reason}");
    assert_eq!((refused.key(), refused.board()), (position.key(), board), "{game}");
});

at_positions!(every 5, fn a_move_hands_the_turn_over_and_lands_a_piece<G>(position, game) {
    for mv in position.legal_moves() {
        let next = position.after(mv);
        assert_eq!(next.turn(), !position.turn(), "{game}: {mv:?}");
        assert_ne!(next.key(), position.key(), "{game}: {mv:?}");
        if mv.is_pass() {
            assert_eq!(next.board(), position.board(), "{game}");
        } else {
            assert_eq!(cell(&next.board(), position.landing(mv)), Cell::Piece(position.turn()), "{game}: {mv:?}");
        }
    }
});

at_positions!(every 5, fn notation_reads_back_in_any_case<G>(position, game) {
    for mv in position.legal_moves() {
        let text = position.notation(mv);
        assert!(!text.contains([' ', ',']), "{game}: {text:?}");
        for text in [text.to_lowercase(), text.to_uppercase()] {
            assert_eq!(game.split_move(&text), Some((mv, "")), "{game}: {text}");
        }
        assert_eq!(serde_json::from_value::<Move>(json!(mv)).unwrap(), mv);
    }
});

at_positions!(every 53, fn random_moves_are_uniform<G>(position, game) {
    const EXPECTED: usize = 60;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(position.key());
    let mut counts: HashMap<Move, f64> = position.legal_moves().map(|mv| (mv, 0.0)).collect();
    assert_eq!(position.random_move(&mut rng).is_none(), counts.is_empty(), "{game}");
    for _ in 0..EXPECTED * counts.len() {
        *counts.get_mut(&position.random_move(&mut rng).unwrap()).expect("it is legal") += 1.0;
    }
    // Pearson's statistic, against a bound that a fair draw passes all but once in a million.
    let chi_squared: f64 = counts.values().map(|count| (count - EXPECTED as f64).powi(2) / EXPECTED as f64).sum();
    let moves = counts.len() as f64;
    assert!(chi_squared < moves + 8.0 * moves.sqrt() + 28.0, "{game}: {counts:?}");
});

at_positions!(every 3, fn a_board_and_a_side_to_move_give_the_position_back<G>(position, game) {
    let (board, turn, details) = (position.board(), position.turn(), position.details());
    let again = match position.with_board(&board, turn, &details) {
        Err(refusal) if refusal.contains("cannot start from a board") => return,
        again => again.unwrap_or_else(|why| panic!("{game}: {why}")),
    };
    assert_eq!((again.board(), again.turn(), again.score()), (board.clone(), turn, position.score()), "{game}");
    assert!(position.legal_moves().all(|mv| again.check(mv).is_ok()), "{game}");
    // Where a player may pass freely, the board does not tell what came before.
    if G::ABOUT.passing != Passing::Freely {
        assert_eq!((again.key(), again.outcome(), again.details()), (position.key(), position.outcome(), details.clone()), "{game}");
        assert!(again.legal_moves().eq(position.legal_moves()), "{game}");
    }

    let set_up = game.set_up(&board, turn, &details).unwrap();
    let must_pass = again.legal_moves().next() == Some(Move::PASS);
    assert_eq!((set_up.snapshot().board, set_up.turn() != turn), (board, must_pass), "{game}");
    assert_eq!((&set_up.rewound(0), set_up.options()), (&set_up, game.options()), "{game}");
});

#[test]
fn a_spoilt_board_is_refused_or_plays_to_an_end() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for game in random_games().iter().flatten().step_by(29) {
        let Snapshot { board, details, .. } = game.snapshot();
        let mut rows: Vec<Vec<u8>> = serde_json::from_value(json!(board)).unwrap();
        let set_up = |rows: &[Vec<u8>], turn| game.set_up(&rows.to_vec().try_into().unwrap(), turn, &details);
        assert!(set_up(&rows[1..], game.turn()).unwrap_err().to_string().contains("rows of"), "{game}");
        for _ in 0..rng.random_range(1..4) {
            let y = rng.random_range(0..rows.len());
            rows[y][rng.random_range(0..board.width())] = rng.random_range(0..4);
        }
        for mut spoilt in Seat::BOTH.into_iter().filter_map(|turn| set_up(&rows, turn).ok()) {
            assert_eq!(json!(spoilt.snapshot().board), json!(rows), "{game}");
            for _ in 0..LONGEST_GAME {
                let Some(mv) = spoilt.kind().visit(RandomMove(&spoilt, &mut rng)) else { break };
                spoilt.play(mv).unwrap();
            }
            assert!(spoilt.outcome().is_some(), "{game}: {rows:?}");
        }
    }
}

#[test]
fn keys_tell_positions_apart_and_spread_over_a_table() {
    struct Key<'a>(&'a AnyGame);

    impl Visitor for Key<'_> {
        type Output = u64;

        fn visit<G: Game>(self) -> u64 {
            self.0.position::<G>().unwrap().key()
        }
    }

    let mut seen = HashMap::<_, HashMap<_, _>>::new();
    for game in random_games().iter().flatten() {
        let facts = (game.snapshot().board, game.turn(), game.outcome());
        let keys = seen.entry(game.rewound(0).to_string()).or_default();
        assert_eq!(*keys.entry(game.kind().visit(Key(game))).or_insert(facts.clone()), facts, "{game}");
    }
    for (start, keys) in seen {
        let slots: HashSet<u8> = keys.keys().map(|&key| key as u8).collect();
        assert!(slots.len() >= keys.len().min(256) / 2, "{start}: the low bits of its keys vary too little");
    }
}

#[test]
fn snapshots_tell_what_may_be_played_and_what_just_was() {
    let common = ["board", "current_turn", "valid_actions", "last_move", "skipped", "score"];
    let of_messages = "type game options moves turn_id first_player time_left_ms clock_ms increment_ms \
        message winner reason scores game_id room open status opening_plies players thinking_ms last_time_ms \
        last_info result chat disc_counts match_scores p1_connected p2_connected game_over";
    for stages in random_games() {
        assert_eq!(stages[0].snapshot().last_move, None);
        for [before, game] in stages.windows(2).map(|pair| [&pair[0], &pair[1]]) {
            let (snapshot, over) = (game.snapshot(), game.outcome().is_some());
            assert_eq!(snapshot.current_turn, game.turn());
            assert_eq!(snapshot.valid_actions.is_empty(), over, "{game}");
            assert!(
                snapshot.valid_actions.iter().all(|&mv| !mv.is_pass() && game.check(mv).is_ok()),
                "{game}"
            );
            assert_eq!(
                snapshot.skipped,
                (!over && game.turn() == before.turn()).then(|| !game.turn()),
                "{game}"
            );

            let (mover, mv) = game.moves()[before.moves().len()];
            assert_eq!(mover, before.turn());
            let copy = before.after(mv).unwrap();
            assert_eq!((copy.moves_text(), &copy.snapshot()), (game.moves_text(), &snapshot));
            let landed = snapshot.last_move.map(|at| cell(&snapshot.board, at));
            assert_eq!(landed, (!mv.is_pass()).then_some(Cell::Piece(mover)), "{game}");

            for name in snapshot.details.keys() {
                assert!(
                    !common.into_iter().chain(of_messages.split_whitespace()).any(|taken| taken == name),
                    "{game}: {name} is taken"
                );
            }
            let sent = json!(snapshot);
            assert_eq!(json!(serde_json::from_value::<Snapshot>(sent.clone()).unwrap()), sent, "{game}");
            assert_eq!(game.diagram(true).lines().count(), 1 + snapshot.board.rows().len(), "{game}");
        }
    }
}

#[test]
fn exchanging_the_players_reaches_every_field() {
    fn renumbered(value: &Value) -> Value {
        match value {
            Value::Array(items) => items.iter().map(renumbered).collect(),
            _ if *value == 1 => json!(2),
            _ if *value == 2 => json!(1),
            _ => value.clone(),
        }
    }

    for game in random_games().iter().flatten().step_by(3) {
        let snapshot = game.snapshot();
        let mut expected = json!(snapshot);
        for (name, value) in expected.as_object_mut().unwrap() {
            *value = match (name.as_str(), snapshot.details.get(name.as_str())) {
                ("board" | "current_turn" | "skipped", _) | (_, Some(Detail::Board(_))) => renumbered(value),
                ("score", _) | (_, Some(Detail::Counts(_))) => json!([value[1], value[0]]),
                ("valid_actions" | "last_move", _) => continue,
                (_, Some(Detail::Neutral(_))) => {
                    // A list of points reads as a board two cells wide.
                    let board = serde_json::from_value::<Board>(value.clone());
                    assert!(!board.is_ok_and(|board| board.width() > 2), "{game}: {name} is a Detail::Board");
                    continue;
                }
                _ => panic!("say here what the exchange does to {name}"),
            };
        }
        let mut exchanged = snapshot.clone();
        exchanged.exchange();
        assert_eq!(json!(exchanged), expected, "{game}");
        exchanged.exchange();
        assert_eq!(exchanged, snapshot, "{game}");
    }
}

#[test]
fn a_game_replays_from_its_text_and_rewinds_to_every_stage() {
    for stages in random_games() {
        let (start, end) = (&stages[0], stages.last().unwrap());
        let text = end.moves_text();
        for text in [text.to_owned(), text.replace(' ', "").to_uppercase(), text.replace(' ', ",\r\n")] {
            let mut played = start.clone();
            played.play_text(&text).unwrap();
            assert_eq!((&played, played.snapshot()), (end, end.snapshot()));
        }
        let mut seen = vec![start.clone()];
        start.clone().replay_text(text, |game| seen.push(game.clone())).unwrap();
        assert_eq!(seen, stages);
        for stage in stages.iter().step_by(5) {
            let rewound = end.rewound(stage.moves().len());
            assert_eq!((&rewound, rewound.snapshot()), (stage, stage.snapshot()));
        }
        assert_eq!(&end.rewound(usize::MAX), end);
        assert_eq!(end.check(Move::PASS), Err(Illegal::GAME_OVER));
    }
}

#[test]
fn text_that_is_no_move_is_refused_and_changes_nothing() {
    let long = "9".repeat(100_000);
    for start in starts() {
        for text in ["?", "é", "aé", "a", "a0", "a-1", "z99", "a256", "0", "\0", "🙂1", long.as_str()] {
            let mut game = start.clone();
            let error = game.play_text(text).expect_err(text).to_string();
            assert!(error.starts_with("move ") && error.len() < 200, "{start}: {error}");
            assert!(game == start || text.len() > 3, "{start}: {text}");
        }
    }
}

#[test]
fn options_in_their_normal_form_give_the_same_game() {
    for start in starts() {
        let again = AnyGame::new(start.kind(), start.options()).unwrap();
        assert_eq!((&again, again.snapshot()), (&start, start.snapshot()));
        assert_eq!(start.outcome(), None);
    }
}

#[test]
fn a_bad_option_is_refused_by_name() {
    for &kind in GameKind::ALL {
        for name in kind.option_names().into_iter().chain(["no-such-option".into()]) {
            let error =
                AnyGame::new(kind, &Options::from_iter([(name.clone(), json!({"a": []}))])).unwrap_err();
            assert!(error.to_string().contains(&name), "{kind}: {error}");
            // Whether these are right is the game's to say, but none may panic.
            for value in [json!(0), json!(1), json!(255), json!(-1), json!(1e300), json!(""), json!(null)] {
                let _ = AnyGame::new(kind, &Options::from_iter([(name.clone(), value)]));
            }
        }
    }
}

#[test]
fn every_name_finds_its_own_game() {
    for &kind in GameKind::ALL {
        let about = kind.about();
        assert!(about.name.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-')), "{kind} names a file");
        for name in about.aliases.iter().chain([&about.name]) {
            assert_eq!(name.to_uppercase().replace('-', "_").parse::<GameKind>().unwrap(), kind);
        }
        assert_eq!(GameKind::ALL.iter().filter(|&&other| other == kind).count(), 1);
        assert_ne!(about.sides[Seat::One], about.sides[Seat::Two]);
        assert!((1..=Move::MAX_FIELDS).contains(&about.action_fields.len()));
        assert!("no such game".parse::<GameKind>().unwrap_err().to_string().contains(about.name));
    }
}
