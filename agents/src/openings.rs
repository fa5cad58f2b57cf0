//! Openings for matches, so that two deterministic agents do not play the same two games for ever.

use std::ops::RangeInclusive;

use arena_games::{AnyGame, Cell, Game, Move, Visitor};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

use crate::{Rng, candidate_moves, evaluate};

/// Openings are just long enough for there to be this many lines of play.
const LINES: f64 = 50_000.0;

/// An opening is valued by a search of about this many lines, or to the end in a game as short as this.
const LINES_SEARCHED: f64 = 1000.0;
const SHORT_GAME: usize = 10;

/// With more moves than this to choose from, most are plainly bad, so the worse half is left out.
const WIDE: usize = 20;

/// A board of this width has so few openings that a long match uses them up.
const TINY_BOARD: usize = 4;

const SAMPLES: usize = 32;

/// After this many draws in a row that will not do, openings of this length count as used up.
const PATIENCE: usize = 200;

const WIN: i32 = i32::MAX;

/// Whether a match's openings come round again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpeningSupply {
    Limited,
    /// There are more than any match uses.
    Plentiful,
}

impl OpeningSupply {
    /// Of the openings that [`openings`] draws.
    pub fn drawn_for(start: &AnyGame) -> Self {
        if start.board().width() <= TINY_BOARD { Self::Limited } else { Self::Plentiful }
    }
}

/// An endless run of openings that are distinct up to symmetry and roughly balanced. They grow longer as the
/// short ones are used up, and repeat only in a game as small as tic-tac-toe. A seed gives the same run on every
/// machine.
pub fn openings(start: &AnyGame, seed: u64) -> impl Iterator<Item = AnyGame> + Send + use<> {
    struct Begin<'a>(&'a AnyGame, u64);

    impl Visitor for Begin<'_> {
        type Output = Box<dyn FnMut() -> Vec<Move> + Send>;

        fn visit<G: Game>(self) -> Self::Output {
            let start = self.0.position::<G>().expect("a game is of its own kind");
            let mut drawer = Drawer::new(start.clone(), Rng::seed_from_u64(self.1));
            Box::new(move || drawer.next())
        }
    }

    let (start, mut draw) = (start.clone(), start.kind().visit(Begin(start, seed)));
    std::iter::repeat_with(move || {
        let mut game = start.clone();
        draw().into_iter().try_for_each(|mv| game.play(mv)).expect("only legal moves are drawn");
        game
    })
}

struct Drawer<G> {
    start: G,
    rng: Rng,
    lengths: RangeInclusive<usize>,
    length: usize,
    depth: u32,
    /// The middle half of the values that openings of this length have.
    balanced: RangeInclusive<i32>,
    seen: Shapes,
}

/// A bit for each short hash, so that memory does not grow with the match. A clash only costs an opening.
struct Shapes(Vec<u64>);

impl Shapes {
    /// 1 MiB, which is good for millions.
    const WORDS: usize = 1 << 17;

    fn new() -> Self {
        Self(vec![0; Self::WORDS])
    }

    /// Returns whether it was new.
    fn insert(&mut self, shape: u32) -> bool {
        // The low bits of an FNV hash are its weakest, and the high ones lean low in the least of several.
        let mixed = shape.wrapping_mul(0x9e37_79b9) as usize >> 9;
        let (word, bit) = (&mut self.0[mixed / 64], 1 << (mixed % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}

impl<G: Game> Drawer<G> {
    fn new(start: G, mut rng: Rng) -> Self {
        let mut widths = Vec::new();
        for _ in 0..8 {
            let (mut position, mut game) = (start.clone(), Vec::new());
            while let Some(mv) = position.random_move(&mut rng) {
                game.push(position.legal_moves().count() as f64);
                position.play_unchecked(mv);
            }
            widths = std::cmp::max_by_key(widths, game, Vec::len);
        }
        // How many plies, from the one at `skip`, it takes to pass this many lines.
        let plies_for = |lines: f64, skip: usize| {
            let counts = widths
                .iter()
                .skip(skip)
                .scan(1.0, |count, width| Some(std::mem::replace(count, *count * width)));
            counts.take_while(|&count| count < lines).count()
        };
        let shortest = plies_for(LINES, 0).next_multiple_of(2).min(widths.len() / 4);
        let depth = if widths.len() <= SHORT_GAME {
            SHORT_GAME
        } else {
            plies_for(LINES_SEARCHED, shortest).max(2) - 1
        };
        let lengths = shortest..=widths.len() / 2;
        let mut drawer = Self {
            start,
            rng,
            lengths,
            length: 0,
            depth: depth as u32,
            balanced: 0..=0,
            seen: Shapes::new(),
        };
        drawer.set_length(shortest);
        drawer
    }

    fn next(&mut self) -> Vec<Move> {
        // Twice over every length, so that one pass follows the forgetting of what was seen.
        for _ in 0..2 * self.lengths.clone().count() {
            for _ in 0..PATIENCE {
                if let Some((moves, position)) = self.draw()
                    && self.seen.insert(shape(&position))
                    && self.balanced.contains(&value(&position, self.depth, -WIN, WIN))
                {
                    return moves;
                }
            }
            if self.lengths.contains(&(self.length + 1)) {
                self.set_length(self.length + 1);
            } else {
                self.seen = Shapes::new();
                self.set_length(*self.lengths.start());
            }
        }
        Vec::new()
    }

    fn set_length(&mut self, length: usize) {
        self.length = length;
        let samples: Vec<_> = (0..SAMPLES).filter_map(|_| self.draw()).collect();
        let values = samples.iter().map(|(_, position)| value(position, self.depth, -WIN, WIN));
        let mut undecided: Vec<_> = values.filter(|value| value.abs() != WIN).collect();
        undecided.sort_unstable();
        let quartile = |nth: usize| undecided.get(undecided.len() * nth / 4).copied().unwrap_or(0);
        self.balanced = quartile(1)..=quartile(3);
    }

    /// `None` where the game ends or somebody must pass.
    fn draw(&mut self) -> Option<(Vec<Move>, G)> {
        let (mut moves, mut position) = (Vec::new(), self.start.clone());
        for _ in 0..self.length {
            let mv = *plausible_moves(&position).choose(&mut self.rng).filter(|mv| !mv.is_pass())?;
            position.play_unchecked(mv);
            moves.push(mv);
        }
        let goes_on = position.legal_moves().any(|mv| !mv.is_pass());
        goes_on.then_some((moves, position))
    }
}

fn plausible_moves<G: Game>(position: &G) -> Vec<Move> {
    let moves = candidate_moves(position);
    if moves.len() <= WIDE {
        return moves;
    }
    let mut valued: Vec<_> =
        moves.into_iter().map(|mv| (value(&position.after(mv), 0, -WIN, WIN), mv)).collect();
    valued.sort_by_key(|&(for_opponent, _)| for_opponent);
    let median = valued[valued.len() / 2].0;
    valued.into_iter().take_while(|&(for_opponent, _)| for_opponent <= median).map(|(_, mv)| mv).collect()
}

fn value<G: Game>(position: &G, depth: u32, mut alpha: i32, beta: i32) -> i32 {
    match position.outcome() {
        Some(end) => end.winner().map_or(0, |winner| if winner == position.turn() { WIN } else { -WIN }),
        None if depth == 0 => evaluate(position),
        None => {
            for mv in position.legal_moves() {
                alpha = alpha.max(-value(&position.after(mv), depth - 1, -beta, -alpha));
                if alpha >= beta {
                    break;
                }
            }
            alpha
        }
    }
}

/// A hash that a position shares with its mirror images and, on a square board, its rotations. It takes in where
/// the mover may play, which in some games the pieces do not tell.
fn shape<G: Game>(position: &G) -> u32 {
    let board = position.board();
    let (width, height) = (board.width(), board.rows().len());
    let number = |cell: &Cell| match *cell {
        Cell::Piece(seat) => u8::from(seat),
        _ => 0,
    };
    let mut cells: Vec<u8> = board.rows().flatten().map(number).collect();
    for [x, y] in position.legal_moves().filter(|mv| !mv.is_pass()).map(|mv| position.landing(mv)) {
        cells[usize::from(y) * width + usize::from(x)] = 3;
    }
    let hash_as_seen = |symmetry: u8| {
        let points = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        // FNV-1a, which is the same everywhere.
        points.fold(0x811c_9dc5, |hash: u32, (x, y)| {
            let x = if symmetry & 1 == 0 { x } else { width - 1 - x };
            let y = if symmetry & 2 == 0 { y } else { height - 1 - y };
            let index = if symmetry & 4 == 0 { y * width + x } else { x * width + y };
            (hash ^ u32::from(cells[index])).wrapping_mul(0x0100_0193)
        })
    };
    (0..if width == height { 8 } else { 2 }).map(hash_as_seen).min().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use arena_games::othello::Othello;
    use arena_games::tic_tac_toe::TicTacToe;
    use arena_games::{GameKind, Options};

    use super::*;

    fn start(kind: GameKind) -> AnyGame {
        AnyGame::new(kind, &Options::new()).unwrap()
    }

    #[test]
    fn every_game_gets_distinct_playable_openings_that_follow_from_the_seed() {
        for &kind in GameKind::ALL {
            let run = |seed| openings(&start(kind), seed).take(20).collect::<Vec<_>>();
            let games = run(1);
            assert!(games.iter().all(|game| game.outcome().is_none() && !game.moves().is_empty()), "{kind}");
            assert_eq!(games.iter().map(AnyGame::moves_text).collect::<HashSet<_>>().len(), 20, "{kind}");
            assert_eq!(games, run(1));
            assert_ne!(games, run(2));
        }
    }

    #[test]
    fn mirror_images_have_one_shape() {
        let shape_after = |moves| {
            let mut game = start(GameKind::of::<Othello>());
            game.play_text(moves).unwrap();
            shape(game.position::<Othello>().unwrap())
        };
        assert_eq!(["c4 c3", "d3 c3", "e6 f6"].map(shape_after), [shape_after("f5 f6"); 3]);
        assert_ne!(shape_after("f5 d6"), shape_after("f5 f6"));
    }

    #[test]
    fn tic_tac_toe_openings_are_all_drawn_and_come_round_again() {
        for game in openings(&start(GameKind::of::<TicTacToe>()), 3).take(300) {
            assert!(!game.moves().is_empty());
            assert_eq!(value(game.position::<TicTacToe>().unwrap(), 9, -WIN, WIN), 0, "{game}");
        }
    }
}
