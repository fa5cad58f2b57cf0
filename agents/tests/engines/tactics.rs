//! What makes an engine feel right to a person.

use std::collections::HashSet;

use arena_agents::Clock;
use arena_agents::games::connect_four::ConnectFour;
use arena_agents::games::{AnyGame, Game, GameKind, Move, Outcome, Seat};

use crate::{SEARCHERS, after, agent, choice, choice_text, play_out, played, small, think, winner};

/// The positions just before the ends of random games, so many plies back.
fn endings(kind: GameKind, plies: usize) -> impl Iterator<Item = AnyGame> {
    let ends = (0..200).map(move |seed| play_out(&small(kind), ["random"; 2], seed));
    ends.map(move |end| end.rewound(end.moves().len().saturating_sub(plies)))
        .filter(|game| game.outcome().is_none())
}

fn moves(game: &AnyGame) -> Vec<Move> {
    let pass = game.check(Move::PASS).is_ok().then_some(Move::PASS);
    game.snapshot().valid_actions.into_iter().chain(pass).collect()
}

fn wins_in_one(game: &AnyGame, mv: Move) -> bool {
    winner(&after(game, mv)) == Some(game.turn())
}

#[test]
fn every_searcher_takes_a_win_in_one() {
    for &kind in GameKind::ALL {
        let winnable =
            endings(kind, 1).filter(|game| moves(game).into_iter().any(|mv| wins_in_one(game, mv)));
        let games: Vec<_> = winnable.take(20).collect();
        assert!(!games.is_empty(), "{kind}");
        for (seed, game) in (0..).zip(&games) {
            for name in SEARCHERS.into_iter().chain(["greedy"]) {
                assert!(wins_in_one(game, choice(game, name, seed)), "{name} in {game}");
            }
        }
    }
}

#[test]
fn every_searcher_blocks_a_win_in_one() {
    let loses = |game: &AnyGame, mv| {
        let next = after(game, mv);
        next.turn() != game.turn() && moves(&next).into_iter().any(|reply| wins_in_one(&next, reply))
    };
    for name in ["connect-four", "tic-tac-toe", "ultimate-tic-tac-toe"] {
        let savable = endings(name.parse().unwrap(), 2).filter(|game| {
            let losing = moves(game).into_iter().filter(|&mv| loses(game, mv)).count();
            (1..moves(game).len()).contains(&losing)
        });
        let games: Vec<_> = savable.take(5).collect();
        assert_eq!(games.len(), 5);
        for (seed, game) in (0..).zip(&games) {
            for name in SEARCHERS {
                assert!(!loses(game, choice(game, name, seed)), "{name} in {game}");
            }
        }
    }
}

#[test]
fn a_lost_engine_still_blocks() {
    // X..
    // ...
    // O.X
    let one_threat = played("ttt", "a1 a3 c3");
    let two_threats = played("c4", "33445");
    for name in SEARCHERS {
        for seed in 0..3 {
            assert_eq!(choice_text(&one_threat, name, seed), "b2", "{name}");
            assert!(["2", "6"].contains(&choice_text(&two_threats, name, seed).as_str()), "{name}");
        }
    }
}

/// In how many plies the mover's opponent can force a win after this move, if in `most` or fewer.
fn plies_survived(position: &ConnectFour, mv: Move, most: u32) -> Option<u32> {
    fn wins_within(position: &ConnectFour, plies: u32) -> bool {
        position.legal_moves().map(|mv| position.after(mv)).any(|next| match next.outcome() {
            Some(outcome) => outcome != Outcome::Draw,
            None => plies > 1 && next.legal_moves().all(|reply| wins_within(&next.after(reply), plies - 2)),
        })
    }

    (1..=most).step_by(2).find(|&plies| wins_within(&position.after(mv), plies))
}

#[test]
fn a_lost_engine_holds_out_longest() {
    let mut checked = 0;
    for seed in 0..100 {
        let end = play_out(&played("c4", ""), ["minimax:depth=1,eval=none", "minimax:depth=3"], seed);
        let game = end.rewound(end.moves().len() - 6);
        let survived = |mv| plies_survived(game.position().unwrap(), mv, 5);
        let Some(plies) = moves(&game).into_iter().map(survived).collect::<Option<Vec<_>>>() else {
            continue;
        };
        // Blocking a win in one is not enough here.
        if plies.contains(&3) && plies.contains(&5) {
            checked += 1;
            // `mcts` is left out: it stops at the first win that it proves, which need not be the quickest.
            for name in ["hard", "minimax:depth=6", "max:nodes=100000"] {
                assert_eq!(survived(choice(&game, name, 0)), Some(5), "{name} in {game}");
            }
        }
    }
    assert!(checked > 0);
}

/// Whether any line of play beats this level, with each of several seeds choosing among its equal moves.
fn can_be_beaten(game: &AnyGame, level: &str, seat: Seat) -> bool {
    let moves: HashSet<Move> = match game.outcome() {
        Some(outcome) => return outcome == Outcome::Win(!seat),
        None if game.turn() == seat => (0..8).map(|seed| choice(game, level, seed)).collect(),
        None => moves(game).into_iter().collect(),
    };
    moves.into_iter().any(|mv| can_be_beaten(&after(game, mv), level, seat))
}

#[test]
fn at_tic_tac_toe_hard_never_loses_and_medium_can() {
    for seat in Seat::BOTH {
        assert!(!can_be_beaten(&played("ttt", ""), "hard", seat));
    }
    assert!(can_be_beaten(&played("ttt", ""), "medium", Seat::Two));
}

#[test]
fn a_seed_repeats_a_game_and_another_varies_it() {
    for &kind in GameKind::ALL {
        for name in ["random", "greedy", "easy", "minimax:depth=2", "mcts:playouts=30"] {
            let game = |seed| play_out(&small(kind), [name, "random"], seed);
            assert_eq!(game(0), game(0), "{name}");
            assert!((1..5).any(|seed| game(seed) != game(0)), "{name} in {kind}");
        }
    }
}

#[test]
fn equal_moves_are_chosen_at_random() {
    // By symmetry, Othello's four first moves are equal.
    for name in ["random", "greedy", "easy", "minimax", "mcts:playouts=20", "max:nodes=1"] {
        let firsts: HashSet<_> = (0..40).map(|seed| choice(&played("othello", ""), name, seed)).collect();
        assert_eq!(firsts.len(), 4, "{name}");
    }
}

#[test]
fn greedy_goes_by_the_evaluation_that_it_is_given() {
    let game = played("othello", "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7");
    let seat = game.turn();
    let discs = |mv| after(&game, mv).snapshot().board.count(seat);
    assert_eq!(Some(discs(choice(&game, "greedy:eval=discs", 0))), moves(&game).into_iter().map(discs).max());
}

#[test]
fn info_tells_the_movers_prospects() {
    // Red to move makes an open three; Yellow, a move later, cannot stop both ends.
    for (game, sign) in [(played("c4", "3344"), 1.0), (played("c4", "33445"), -1.0)] {
        for name in ["minimax", "mcts:playouts=5000"] {
            let (mv, info) = think(&mut agent(&game, name, 0), &game, &Clock::default());
            assert!(info.eval.unwrap() * sign >= 1.0, "{name}: {info:?}");
            assert_eq!(info.values.get(&game.notation(mv)).copied(), info.eval, "{name}");
            assert!(info.depth > Some(0) && info.nodes > Some(0), "{name}");
        }
    }
}
