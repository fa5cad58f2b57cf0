//! The strongest Go engine: Monte Carlo tree search with RAVE, priors and playouts that know some Go.

mod board;
mod patterns;
mod playout;
mod points;
mod priors;
mod reading;
mod survey;
#[cfg(test)]
mod tests;
mod tree;

use arena_games::go::Go;
use arena_games::{AnyGame, Game};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use self::board::Board;
use self::points::PASS;
use self::survey::Survey;
use self::tree::{Explorer, Node};
use super::{Engine, Finding, Value};
use crate::knowledge::Knowledge;
use crate::{Effort, Rng, Turn};

/// An `f32` counts little further than this.
const MOST_PLAYOUTS: f32 = 16_000_000.0;

/// A forced move needs only enough playouts for an evaluation.
const PLAYOUTS_IF_FORCED: f32 = 100.0;

/// What a [`Survey`] does to the priors of idle moves, and to that of a pass once the count is settled.
const IDLE_PRIOR: f32 = -3.0;
const SETTLED_PASS_PRIOR: f32 = 10.0;

/// A settled game goes on only for a move that is this much better than a pass, and is not hopeless.
const WORTH_PLAYING_ON: f32 = 0.1;
const HOPELESS: f32 = -0.6;

/// How many moves are told in `info`.
const MOVES_REPORTED: usize = 12;

pub(crate) struct GoEngine {
    rng: Rng,
    /// The last game that was searched, and its tree.
    last_search: Option<(AnyGame, Node)>,
}

impl GoEngine {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::seed_from_u64(seed), last_search: None }
    }

    /// What the last search learnt of this position, where the game has gone on from there.
    fn inherited_tree(&mut self, game: &AnyGame, board: &Board) -> Option<Node> {
        let (earlier, tree) = self.last_search.take()?;
        let plies = earlier.moves().len();
        let since = game.moves().get(plies..).filter(|_| game.rewound(plies) == earlier)?;
        since.iter().try_fold(tree, |mut node, &(_, mv)| node.take_child(board.point(mv)))
    }

    /// A root whose moves are legal by the real rules, of which the tree below knows only the simple ko.
    fn root(&mut self, turn: &Turn<Go>, board: &Board, survey: Option<&Survey>) -> Node {
        let mut moves = priors::candidates(board, |point| turn.position.check(board.move_at(point)).is_ok());
        if let Some(survey) = survey {
            moves
                .iter_mut()
                .filter(|(point, _)| survey.is_idle(*point))
                .for_each(|(_, prior)| *prior += IDLE_PRIOR);
            if survey.is_settled() {
                moves.retain(|&(point, _)| point != PASS);
                moves.push((PASS, SETTLED_PASS_PRIOR));
            }
        }
        moves.shuffle(&mut self.rng);
        let mut known = self.inherited_tree(turn.game, board).unwrap_or_default();
        let child = |(point, prior)| Node { point, prior, ..known.take_child(point).unwrap_or_default() };
        Node { children: moves.into_iter().map(child).collect(), ..known }
    }
}

impl Engine<Go> for GoEngine {
    fn search(&mut self, turn: &Turn<Go>, effort: &Effort) -> Finding {
        if let Some(&best) = (Knowledge::<Go>::get().winning_moves)(turn.position).first() {
            effort.spend(1);
            let value = Value { result: 1.0, score: None, exact: true };
            return Finding { best, value, depth: 1, values: vec![(best, 1.0)] };
        }
        let board = Board::new(turn.position, turn.game.moves());
        let survey = Survey::take(&board, effort, &mut self.rng);
        let mut root = self.root(turn, &board, survey.as_ref());

        let enough = if root.children.len() == 1 { PLAYOUTS_IF_FORCED } else { MOST_PLAYOUTS };
        let mut explorer = Explorer::new(&root, &mut self.rng);
        loop {
            explorer.explore(&mut root, &board);
            if !effort.spend(1) || root.own.count >= enough || is_decided(&root, effort) {
                break;
            }
        }

        let finding = finding(&mut root, &board, survey.is_some_and(|survey| survey.is_settled()));
        self.last_search = Some((turn.game.clone(), root));
        finding
    }
}

/// Whether no move can catch up with the most tried in the playouts that are left. It looks only now and then.
fn is_decided(root: &Node, effort: &Effort) -> bool {
    effort.nodes().is_multiple_of(64) && {
        let counts = root.children.iter().map(|child| child.own.count as u64);
        let (most, next) =
            counts.fold((0, 0), |(most, next), count| (count.max(most), count.min(most).max(next)));
        most - next > effort.nodes_left()
    }
}

fn finding(root: &mut Node, board: &Board, is_settled: bool) -> Finding {
    let average = -root.own.mean;
    root.children.sort_by(|one, other| {
        other
            .own
            .count
            .total_cmp(&one.own.count)
            .then(other.promise(average).total_cmp(&one.promise(average)))
    });
    let tried = || root.children.iter().filter(|child| child.own.count > 0.0);
    let most_tried = &root.children[0];
    let is_good_enough = |pass: &&Node| most_tried.own.mean < HOPELESS.max(pass.own.mean + WORTH_PLAYING_ON);
    let best =
        tried().find(|child| is_settled && child.point == PASS).filter(is_good_enough).unwrap_or(most_tried);
    Finding {
        best: board.move_at(best.point),
        value: Value { result: best.own.mean.into(), score: None, exact: false },
        depth: root.main_line_length(),
        values: tried()
            .take(MOVES_REPORTED)
            .map(|child| (board.move_at(child.point), child.own.mean.into()))
            .collect(),
    }
}
