//! The positions on which `check` tries an agent. They are found by seeded random play, so any game has them.

use std::sync::Arc;

use anyhow::{Context, Result};
use arena_agents::{BuiltIn, Choice, Clock};
use arena_games::{AnyGame, Move, Passing, Seat, Snapshot};
use arena_host::rules::loaded::Position;
use arena_host::rules::{Step, native};

/// Enough for the rarest of them to turn up in Othello, and quick even in Go.
const MOVES_SEARCHED: usize = 5000;

/// The same for a loaded game, whose rules are far slower.
const LOADED_MOVES_SEARCHED: usize = 300;

pub struct Probe {
    /// Follows "it plays" in a report.
    pub title: &'static str,
    pub position: Arc<dyn Step>,
    pub seat: Seat,
    /// The agent passes once it has made this many moves, or the game has ended.
    pub moves: usize,
}

type Awkward = (&'static str, fn(&AnyGame, &Snapshot) -> Option<Seat>);

/// Each gives the agent's seat, in a position of its kind.
const AWKWARD: [Awkward; 5] = [
    ("in the middle of a game", |game, position| {
        let is_lopsided = |mv: &Move| mv.fields().len() != 2 || game.check(Move::at(mv.y(), mv.x())).is_err();
        (game.moves().len() >= 4 && position.valid_actions.iter().all(is_lopsided)).then(|| game.turn())
    }),
    ("two moves in a row, when the opponent's turn is skipped", |game, position| {
        position.skipped.map(|_| game.turn())
    }),
    ("again after its own turn is skipped", |game, position| {
        let gives_it_a_turn = |&mv: &Move| {
            let mut next = game.clone();
            next.play(mv).is_ok() && next.outcome().is_none() && next.turn() != game.turn()
        };
        position.skipped.filter(|_| position.valid_actions.iter().all(gives_it_a_turn))
    }),
    ("a single legal move", |game, position| (position.valid_actions.len() == 1).then(|| game.turn())),
    ("the last empty square", |game, position| {
        let pieces = Seat::BOTH.map(|seat| position.board.count(seat) as usize).iter().sum::<usize>();
        (pieces + 1 == position.board.width() * position.board.rows().len()).then(|| game.turn())
    }),
];

impl Probe {
    pub fn of(position: Arc<dyn Step>) -> Self {
        Self { title: "the given position", seat: position.mover(), position, moves: 1 }
    }

    /// Those that the game has.
    pub fn all(start: &Arc<dyn Step>) -> Result<Vec<Self>> {
        let first = start.mover();
        let (second_title, second) = match start.game().is_solo() {
            true => ("a second game", first),
            false => ("a second game, from the other seat", !first),
        };
        let mut probes = vec![
            Self { title: "the first move", position: start.clone(), seat: first, moves: 2 },
            Self { title: second_title, position: start.clone(), seat: second, moves: 2 },
        ];
        probes.extend(start.native().into_iter().flat_map(Self::awkward));
        probes.extend(start.loaded().map(Self::in_loaded_game).transpose()?.into_iter().flatten());
        Ok(probes)
    }

    fn in_loaded_game(start: &Position) -> Result<Vec<Self>> {
        let positions = start.random_positions(LOADED_MOVES_SEARCHED).context("the rules failed")?;
        let moves_again = positions.windows(2).find(|pair| {
            pair[1].plies() == pair[0].plies() + 1
                && pair[0].mover() == pair[1].mover()
                && pair[0].actions.len() == 1
        });
        let after_own_move =
            positions.windows(2).find(|pair| pair[1].plies() > 0 && pair[0].mover() == pair[1].mover());
        let found = [
            ("in the middle of a game", positions.iter().find(|position| position.plies() == 4), 1),
            (
                "two moves in a row",
                moves_again.map(|pair| &pair[0]).or(after_own_move.map(|pair| &pair[1])),
                2,
            ),
            ("a single legal move", positions.iter().find(|position| position.actions.len() == 1), 1),
        ];
        let probe = |(title, position, moves): (_, Option<&Position>, _)| {
            Some(Self { title, moves, ..Self::of(Arc::new(position?.clone())) })
        };
        Ok(found.into_iter().filter_map(probe).collect())
    }

    fn awkward(start: &AnyGame) -> Vec<Self> {
        let mut found = AWKWARD.map(|_| None);
        for game in random_play(start).take(MOVES_SEARCHED) {
            let position = game.snapshot();
            for (slot, (title, seat_in)) in found.iter_mut().zip(AWKWARD).filter(|(slot, _)| slot.is_none()) {
                *slot = seat_in(&game, &position).map(|seat| Self {
                    title,
                    position: native(game.clone()),
                    seat,
                    moves: 1,
                });
            }
        }
        let mut probes: Vec<_> = found.into_iter().flatten().collect();
        if start.kind().about().passing == Passing::Freely {
            let after_pass =
                random_play(start).nth(2).and_then(|mut game| game.play(Move::PASS).ok().map(|()| game));
            probes.extend(
                after_pass.map(|game| Self { title: "after the opponent passes", ..Self::of(native(game)) }),
            );
        }
        probes
    }
}

/// The unfinished positions of one random game after another.
fn random_play(start: &AnyGame) -> impl Iterator<Item = AnyGame> {
    let mut random = BuiltIn::new(start.kind(), "random", 1).ok();
    std::iter::successors(Some(start.clone()), move |game| {
        let Choice::Play(mv, _) = random.as_mut()?.choose(game, &Clock::default())? else { return None };
        let mut next = game.clone();
        next.play(mv).ok()?;
        Some(if next.outcome().is_some() { start.clone() } else { next })
    })
}
