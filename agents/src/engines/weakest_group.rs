//! A Go agent that answers at once, as a beginner who has just learnt to capture would.

use std::cmp::Reverse;

use arena_games::go::{Go, Group};
use arena_games::{Game, Move};
use rand::seq::SliceRandom;

use super::tactics;
use crate::{Agent, Choice, Info, Rng, Turn};

pub(crate) struct WeakestGroup(pub Rng);

impl Agent<Go> for WeakestGroup {
    fn choose(&mut self, turn: &Turn<Go>) -> Choice {
        let position = turn.position;
        let moves = tactics::shuffled_candidates(position, &mut self.0);
        let is_safe = |mv: &Move| mv.is_pass() || position.self_atari_size(*mv) == 0;
        let play_beside =
            |group: &Group| moves.iter().copied().filter(|mv| group.liberties.contains(mv)).find(is_safe);
        let is_own = |group: &Group| group.owner == position.turn();

        // The fewest liberties first; of those the largest, and then one's own.
        let mut groups: Vec<_> =
            position.groups().filter(|group| !is_own(group) || group.liberties.len() == 1).collect();
        groups.shuffle(&mut self.0);
        groups.sort_by_key(|group| (group.liberties.len(), Reverse(group.stones.len()), !is_own(group)));
        let plan = groups.iter().find_map(|group| {
            let stone = position.notation(group.stones[0]);
            if is_own(group) {
                Some((rescue(position, group, &moves)?, format!("saves the group at {stone}")))
            } else {
                Some((play_beside(group)?, format!("attacks the group at {stone}")))
            }
        });
        match plan {
            Some((mv, note)) => Choice::Play(mv, Info { note: Some(note), ..Info::default() }),
            None => moves.iter().copied().find(is_safe).unwrap_or(moves[0]).into(),
        }
    }
}

/// A move that takes this group out of atari, by running or by capturing.
fn rescue(position: &Go, group: &Group, moves: &[Move]) -> Option<Move> {
    let last_liberties: Vec<_> = group
        .stones
        .iter()
        .flat_map(|&stone| position.ataris_near(stone))
        .map(|(_, liberty)| liberty)
        .collect();
    let escapes =
        |&mv: &Move| position.after(mv).ataris_near(group.stones[0]).all(|(owner, _)| owner != group.owner);
    moves.iter().copied().filter(|mv| last_liberties.contains(mv)).find(escapes)
}
