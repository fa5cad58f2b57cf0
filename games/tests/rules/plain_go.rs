//! Go by flood fill and whole earlier boards, to check the incremental liberties and hashes.

use std::collections::BTreeSet;

use arena_games::go::{Go, GoOptions, Ko};
use arena_games::{BySeat, Game, Move, Seat};
use rand::RngExt;

use crate::grid::{self, DIRECTIONS, Grid, Point};
use crate::rng;

fn neighbours(grid: &Grid, (y, x): Point) -> impl Iterator<Item = Point> {
    DIRECTIONS[..4].iter().map(move |(dy, dx)| (y + dy, x + dx)).filter(|point| grid.contains_key(point))
}

/// The connected points that hold the same as this one, and the points that border on them.
fn region(grid: &Grid, from: Point) -> (BTreeSet<Point>, BTreeSet<Point>) {
    let (mut inside, mut border, mut waiting) = (BTreeSet::new(), BTreeSet::new(), vec![from]);
    while let Some(point) = waiting.pop() {
        if grid[&point] != grid[&from] {
            border.insert(point);
        } else if inside.insert(point) {
            waiting.extend(neighbours(grid, point));
        }
    }
    (inside, border)
}

fn liberties(grid: &Grid, stone: Point) -> Vec<Move> {
    region(grid, stone).1.into_iter().filter(|point| grid[point].is_none()).map(grid::move_at).collect()
}

/// `None` for suicide.
fn placed(grid: &Grid, at: Point, seat: Seat) -> Option<Grid> {
    let mut next = grid.clone();
    next.insert(at, Some(seat));
    for near in neighbours(grid, at) {
        if next[&near] == Some(!seat) && liberties(&next, near).is_empty() {
            next.extend(region(&next, near).0.into_iter().map(|stone| (stone, None)));
        }
    }
    (!liberties(&next, at).is_empty()).then_some(next)
}

/// `history` has the board before each move, and the present one last.
fn repeats(history: &[Grid], next: &Grid, ko: Ko) -> bool {
    let mut with_the_same_turn = history.iter().rev().skip(1).step_by(2);
    match ko {
        Ko::Positional => history.contains(next),
        Ko::Situational => with_the_same_turn.any(|earlier| earlier == next),
        Ko::Simple => with_the_same_turn.next() == Some(next),
        other => panic!("say here what {other:?} forbids"),
    }
}

fn area(grid: &Grid, seat: Seat) -> f64 {
    let counts = |&(&point, piece): &(&Point, &Option<Seat>)| {
        let border = || region(grid, point).1.iter().map(|near| grid[near]).collect::<Vec<_>>();
        *piece == Some(seat)
            || piece.is_none() && border().contains(&Some(seat)) && !border().contains(&Some(!seat))
    };
    grid.iter().filter(counts).count() as f64
}

fn check_reading(position: &Go, grid: &Grid) {
    for group in position.groups() {
        let stone = grid::point_of(group.stones[0]);
        assert_eq!(
            group.stones.iter().copied().map(grid::point_of).collect::<BTreeSet<_>>(),
            region(grid, stone).0
        );
        assert_eq!((Some(group.owner), group.liberties), (grid[&stone], liberties(grid, stone)));
    }
    for at in grid::points(grid, None) {
        let Some(next) = placed(grid, at, position.turn()) else { continue };
        let captures = grid::points(&next, None).count() >= grid::points(grid, None).count();
        let size = if captures || liberties(&next, at).len() > 1 { 0 } else { region(&next, at).0.len() };
        assert_eq!(position.self_atari_size(grid::move_at(at)), size);
    }
}

#[test]
fn random_games_agree_with_plain_rules() {
    let mut rng = rng();
    for ko in [Ko::Simple, Ko::Situational, Ko::Positional] {
        let mut repetitions = 0;
        for size in [5; 40].into_iter().chain([6, 9]) {
            let mut options = GoOptions::default();
            (options.size, options.ko) = (size, ko);
            let mut position = Go::new(&options).unwrap();
            let (mut history, mut captures) = (vec![grid::of(&position.board())], BySeat(0, 0));
            while !position.is_over() {
                let (grid, seat) = (history.last().unwrap().clone(), position.turn());
                let mut moves = Vec::new();
                for at in grid::points(&grid, None) {
                    match placed(&grid, at, seat) {
                        Some(next) if repeats(&history, &next, ko) => repetitions += 1,
                        Some(_) => moves.push(grid::move_at(at)),
                        None => {}
                    }
                }
                moves.push(Move::PASS);
                assert_eq!(position.legal_moves().collect::<Vec<_>>(), moves, "{ko:?} at {grid:?}");
                if rng.random_ratio(1, 8) {
                    check_reading(&position, &grid);
                    assert_eq!(position.area(), BySeat(area(&grid, Seat::One), area(&grid, Seat::Two) + 6.5));
                }

                let mv = position.random_move(&mut rng).unwrap();
                position.play(mv).unwrap();
                let next = if mv.is_pass() {
                    grid.clone()
                } else {
                    placed(&grid, grid::point_of(mv), seat).unwrap()
                };
                let [before, after] =
                    [&grid, &next].map(|grid| grid::points(grid, Some(!seat)).count() as u32);
                captures[seat] += before - after;
                assert_eq!((&grid::of(&position.board()), position.captures()), (&next, captures));
                history.push(next);
            }
        }
        assert!(repetitions > 0, "{ko:?}");
    }
}
