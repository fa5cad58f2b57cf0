use arena_games::connect_four::ConnectFour;
use arena_games::go::{Go, GoOptions};
use arena_games::othello::Othello;
use arena_games::tic_tac_toe::TicTacToe;
use arena_games::ultimate::UltimateTicTacToe;
use arena_games::{Game, perft};

const QUICK: u64 = 40_000_000;

fn check_counts(wanted: fn(u64) -> bool) {
    fn check(start: impl Game, counts: &[u64], wanted: fn(u64) -> bool) {
        for (depth, &count) in (1..).zip(counts).filter(|&(_, &count)| wanted(count)) {
            assert_eq!(
                perft(&start, depth),
                count,
                "{} at depth {depth}",
                std::any::type_name_of_val(&start)
            );
        }
    }

    let othello = [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284, 212258800, 1939886636];
    let connect_four = [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572, 268031646];
    check(Othello::default(), &othello, wanted);
    check(ConnectFour::default(), &connect_four, wanted);
    check(TicTacToe::default(), &[9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872], wanted);
    check(UltimateTicTacToe::default(), &[81, 720, 6336, 55080, 473256, 4020960, 33782544], wanted);
    check(Go::new(&GoOptions::default()).unwrap(), &[82, 6643, 531522], wanted);
}

#[test]
fn the_published_counts_hold() {
    check_counts(|count| count <= QUICK);
}

#[test]
#[ignore = "counts two billion positions"]
fn the_deepest_published_counts_hold() {
    check_counts(|count| count > QUICK);
}
