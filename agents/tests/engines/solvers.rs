//! The exact solvers, and `max` where it can use them.

use std::collections::HashMap;
use std::path::Path;

use arena_agents::games::connect_four::ConnectFour;
use arena_agents::games::tic_tac_toe::TicTacToe;
use arena_agents::games::ultimate::UltimateTicTacToe;
use arena_agents::games::{AnyGame, Board, Details, Game, Outcome, Seat};
use arena_agents::{Clock, Effort, Solution, Solver};

use crate::{after, agent, choice, play_out, played, think};

fn solver(game: &str, threads: usize) -> Solver {
    Solver::new(game.parse().unwrap(), threads.try_into().unwrap()).unwrap()
}

fn solve(solver: &mut Solver, game: &AnyGame) -> Solution {
    solver.solve(game, &Effort::new(&Clock::default())).unwrap()
}

/// Tries every move, and prunes nothing.
struct Plain<G> {
    /// The score of the winner of a finished game.
    win: fn(&G) -> i32,
    known: HashMap<u64, i32>,
}

impl<G: Game> Plain<G> {
    fn score(&mut self, position: &G) -> i32 {
        if let Some(&score) = self.known.get(&position.key()) {
            return score;
        }
        let score = match position.outcome() {
            Some(Outcome::Draw) => 0,
            Some(Outcome::Win(_)) => -(self.win)(position),
            None => position.legal_moves().map(|mv| -self.score(&position.after(mv))).max().unwrap(),
        };
        self.known.insert(position.key(), score);
        score
    }
}

/// Holds the solver and `max` against the plain solver, in each position of some games that is `small_enough`.
fn compare<G: Game>(games: u64, small_enough: fn(&AnyGame) -> bool, win: fn(&G) -> i32) {
    let start = played(G::ABOUT.name, "");
    let (mut solver, mut max) = (solver(G::ABOUT.name, 1), agent(&start, "max:nodes=10000000", 0));
    let mut results = [0; 3];
    for seed in 0..games {
        let mut plain = Plain { win, known: HashMap::new() };
        let mut score_of = |game: &AnyGame| plain.score(game.position().unwrap());
        let end = play_out(&start, ["mcts:playouts=30,random=10"; 2], seed);
        let positions = (0..=end.moves().len()).map(|plies| end.rewound(plies));
        for game in positions.filter(small_enough) {
            let (score, solution) = (score_of(&game), solve(&mut solver, &game));
            assert_eq!(solution.score, score, "{game}");
            assert_eq!(solution.best.is_none(), game.outcome().is_some(), "{game}");
            let Some(best) = solution.best else { continue };
            let (mv, info) = think(&mut max, &game, &Clock::default());
            assert_eq!([best, mv].map(|mv| -score_of(&after(&game, mv))), [score; 2], "{game}");
            assert_eq!((info.eval, info.note.as_deref()), (Some(score.into()), Some("exact")), "{game}");
            results[(score.signum() + 1) as usize] += 1;
        }
    }
    assert!(results.iter().all(|&count| count >= 20), "losses, draws and wins: {results:?}");
}

#[test]
fn connect_four_agrees_with_a_plain_solver() {
    let win = |end: &ConnectFour| 22 - end.pieces(!end.turn()).count_ones() as i32;
    compare(400, |game| game.moves().len() >= 27, win);
}

#[test]
fn tic_tac_toe_agrees_with_a_plain_solver() {
    compare::<TicTacToe>(100, |_| true, |_| 1);
}

#[test]
fn ultimate_agrees_with_a_plain_solver() {
    let few_cells_left = |game: &AnyGame| {
        let position = game.position::<UltimateTicTacToe>().unwrap();
        let (mover, other) = (position.turn(), !position.turn());
        let open = (0..9).filter(|sub| (position.won(mover) | position.won(other)) >> sub & 1 == 0);
        let empty =
            open.map(|sub| 9 - (position.marks(mover, sub) | position.marks(other, sub)).count_ones());
        empty.sum::<u32>() <= 12
    };
    compare::<UltimateTicTacToe>(100, few_cells_left, |_| 1);
}

#[test]
fn the_public_connect_four_sets_get_their_scores() {
    let Some(data) = std::env::var_os("ARENA_REFERENCE_DATA") else {
        return eprintln!("skipped: ARENA_REFERENCE_DATA is not set");
    };
    let samples =
        [("L3_R1", 500), ("L2_R1", 500), ("L2_R2", 100), ("L1_R1", 200), ("L1_R2", 4), ("L1_R3", 1)];
    let mut solver = solver("c4", 1);
    for (set, count) in samples {
        let text =
            std::fs::read_to_string(Path::new(&data).join(format!("connect-four/Test_{set}.txt"))).unwrap();
        let mut lines: Vec<_> = text.lines().map(|line| line.split_once(' ').unwrap()).collect();
        // The later a position, the quicker it is solved.
        lines.sort_by_key(|(moves, _)| std::cmp::Reverse(moves.len()));
        for (moves, score) in &lines[..count] {
            assert_eq!(solve(&mut solver, &played("c4", moves)).score.to_string(), *score, "{moves}");
        }
    }
}

#[test]
fn the_ffo_positions_get_their_scores_and_a_best_move() {
    let Some(data) = std::env::var_os("ARENA_REFERENCE_DATA") else {
        return eprintln!("skipped: ARENA_REFERENCE_DATA is not set");
    };
    let text = std::fs::read_to_string(Path::new(&data).join("othello/ffo-1-44.tsv")).unwrap();
    let (start, mut solver) = (played("othello", ""), solver("othello", 2));
    let rows: Vec<Vec<_>> = text.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(rows.len(), 44);
    for row in rows {
        let seat = |mark| [(b'X', Seat::One), (b'O', Seat::Two)].into_iter().find(|pair| pair.0 == mark);
        let board =
            Board::from_fn(8, 8, |x, y| seat(row[1].as_bytes()[usize::from(8 * y + x)]).map(|pair| pair.1));
        let game = start.set_up(&board, seat(row[2].as_bytes()[0]).unwrap().1, &Details::new()).unwrap();
        let solution = solve(&mut solver, &game);
        assert_eq!(solution.score.to_string(), row[4], "position {}", row[0]);
        assert!(row[5].contains(&game.notation(solution.best.unwrap())), "position {}", row[0]);
    }
}

#[test]
fn threads_and_a_mirror_change_no_score() {
    for seed in 0..8 {
        let game = play_out(&played("c4", ""), ["level5"; 2], seed).rewound(11);
        let mirrored: String = game.moves().iter().map(|(_, mv)| (7 - mv.x()).to_string()).collect();
        let (mut alone, shared) = (solver("c4", 1), solve(&mut solver("c4", 3), &game));
        assert_eq!(shared.score, solve(&mut alone, &played("c4", &mirrored)).score, "{game}");
        assert_eq!(shared.score, -solve(&mut alone, &after(&game, shared.best.unwrap())).score, "{game}");
    }
}

#[test]
fn a_long_solve_shows_its_progress_and_can_be_stopped() {
    for (name, threads) in [("c4", 1), ("c4", 2), ("uttt", 1), ("othello", 2)] {
        let (start, clock, mut solver) = (played(name, ""), Clock::default(), solver(name, threads));
        let effort = Effort::new(&clock);
        std::thread::scope(|scope| {
            let search = scope.spawn(|| solver.solve(&start, &effort));
            while effort.nodes() < 100_000 && !search.is_finished() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            clock.stop();
            assert_eq!(search.join().unwrap(), None);
        });
        let end = play_out(&start, ["level3", "random"], 0);
        assert!(solve(&mut solver, &end.rewound(end.moves().len() - 1)).best.is_some(), "{name}");
    }
}

#[test]
fn short_of_a_proof_max_still_plays_well_and_claims_none() {
    for (game, centre) in [("c4", "4"), ("uttt", "e5")] {
        let start = played(game, "");
        let (mv, info) = think(&mut agent(&start, "max:nodes=200000", 0), &start, &Clock::default());
        assert_eq!((start.notation(mv).as_str(), info.note), (centre, None));
        assert!((0.01..0.9).contains(&info.eval.unwrap()), "{game}");
    }
}

#[test]
fn max_varies_its_play_among_equal_moves() {
    let start = played("ttt", "");
    assert!(
        (1..20).any(|seed| choice(&start, "max:nodes=100000", seed) != choice(&start, "max:nodes=100000", 0))
    );
}
