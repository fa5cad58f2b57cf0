//! Alpha-beta search with iterative deepening: an agent to copy and improve. Start with your own `evaluate`.

use std::process::ExitCode;
use std::time::Duration;

use arena_agents::games::{Game, Move};
use arena_agents::{Choice, Clock, Generalist, Info, Join, Turn, candidate_moves, evaluate, parse_duration};
use clap::Parser;
use rand::seq::SliceRandom;

/// Above any evaluation.
const WIN: i32 = 2_000_000;

/// Plays in a Board Arena by alpha-beta search
#[derive(Parser)]
#[command(name = "minimax-agent", version)]
struct Minimax {
    /// Look this many moves ahead, if the clock allows
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=64))]
    depth: Option<u32>,
    /// Think this long for each move, if the clock allows [default: 200ms, unless --depth is given]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    #[command(flatten)]
    join: Join,
}

impl Generalist for &Minimax {
    fn choose<G: Game>(&mut self, turn: &Turn<G>) -> Choice {
        let time = self.time.unwrap_or(if self.depth.is_some() {
            Duration::MAX
        } else {
            Duration::from_millis(200)
        });
        let mut search = Search { clock: turn.clock.limited_to(time), nodes: 0 };
        let mut moves = candidate_moves(turn.position);
        moves.shuffle(&mut rand::rng()); // so that the first of equal moves is a random one
        let mut choice = Choice::from(moves[0]);

        for depth in 1..=self.depth.unwrap_or(64) {
            let value_of =
                |&mv: &Move| Some((mv, -search.value(&turn.position.after(mv), depth - 1, 1, -WIN, WIN)?));
            // A search that ran out of time is thrown away, and the one before it stands.
            let Some(mut values) = moves.iter().map(value_of).collect::<Option<Vec<_>>>() else { break };
            values.sort_by_key(|&(_, value)| -value);
            let shown = |value: i32| (f64::from(value) / 100.0).clamp(-100.0, 100.0);
            let info = Info {
                eval: Some(shown(values[0].1)),
                depth: Some(depth),
                nodes: Some(search.nodes),
                values: values
                    .iter()
                    .map(|&(mv, value)| (turn.position.notation(mv), shown(value)))
                    .collect(),
                ..Info::default()
            };
            choice = Choice::Play(values[0].0, info);
            if values[0].1.abs() > WIN / 2 {
                break; // the result is certain
            }
        }
        choice
    }
}

struct Search {
    clock: Clock,
    nodes: u64,
}

impl Search {
    /// The position's value for its mover, `ply` moves into the search; `None` when time is up.
    fn value<G: Game>(
        &mut self,
        position: &G,
        depth: u32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
    ) -> Option<i32> {
        self.nodes += 1;
        if let Some(outcome) = position.outcome() {
            // Counting the plies makes a quick win and a slow loss the better ones.
            let sign = outcome.winner().map_or(0, |winner| if winner == position.turn() { 1 } else { -1 });
            return Some(sign * (WIN - ply));
        }
        if depth == 0 {
            return Some(evaluate(position));
        }
        if self.clock.is_time_to_move() {
            return None;
        }
        for mv in candidate_moves(position) {
            alpha = alpha.max(-self.value(&position.after(mv), depth - 1, ply + 1, -beta, -alpha)?);
            if alpha >= beta {
                break; // the opponent has better than to come here
            }
        }
        Some(alpha)
    }
}

fn main() -> ExitCode {
    let agent = Minimax::parse();
    arena_agents::run_any(&agent, &agent.join)
}
