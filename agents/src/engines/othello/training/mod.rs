//! Learns the evaluation's weights from nothing, by turns of self-play and fitting. The same plan gives the same
//! bytes on every machine.

mod fit;
mod self_play;

use std::collections::VecDeque;

use rand::SeedableRng;

use self::fit::Model;
use self::self_play::{Sample, SelfPlay};
use super::evaluation::Evaluation;
use crate::Rng;
use crate::engines::cpu::with_best_cpu;

/// Games older than this many rounds were played too badly to learn from.
const ROUNDS_REMEMBERED: usize = 24;

/// Trains Othello's evaluation, and writes its weights.
#[derive(clap::Parser)]
pub struct OthelloTraining {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 30)]
    rounds: u32,
    /// Games in each round
    #[arg(long, default_value_t = 20_000)]
    games: u32,
    /// The file to write after each round
    pub out: std::path::PathBuf,
}

impl OthelloTraining {
    /// Each round gives the weights so far, and by how many discs (root mean square) those before them missed the
    /// round's new positions.
    pub fn rounds(&self) -> impl Iterator<Item = (Vec<u8>, f32)> {
        let mut rng = Rng::seed_from_u64(self.seed);
        let mut model = Model::new();
        let mut remembered: VecDeque<Vec<Sample>> = VecDeque::new();
        (0..self.rounds).map(move |round| {
            // Deep searches are wasted on a young evaluation.
            let (depth, solved_from) = if round < 6 { (2, 10) } else { (4, 12) };
            let weights = model.weights();
            let evaluation = Evaluation::new(&weights);
            let samples =
                with_best_cpu!(cpu => SelfPlay { cpu, evaluation, depth, solved_from }.samples(self.games, &mut rng));
            let error = model.error(&samples);
            if remembered.len() == ROUNDS_REMEMBERED {
                remembered.pop_front();
            }
            remembered.push_back(samples);
            model.fit(remembered.iter().flatten(), &mut rng);
            (model.weights().to_vec(), error)
        })
    }
}
