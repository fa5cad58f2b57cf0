//! Least squares by stochastic gradient descent, one stage of the game at a time.

use arrayvec::ArrayVec;
use rand::seq::SliceRandom;

use super::self_play::Sample;
use crate::Rng;
use crate::engines::cpu::{Cpu, with_best_cpu};
use crate::engines::othello::evaluation::{DISC, STAGES, Weights, stage};
use crate::engines::othello::moves::Moves;
use crate::engines::othello::patterns::{Patterns, SHAPES, WEIGHTS, as_set, first_weight, images};

/// A pass that learns, and one that settles. A rare feature is stepped too seldom to learn its few samples by heart.
const STEP_SIZES: [f32; 2] = [0.004, 0.0005];

/// A stage also learns from positions this many moves outside it, which doubles its samples.
const OVERLAP: u32 = 2;

pub(super) struct Model {
    /// In discs.
    stages: Vec<Vec<f32>>,
    /// For each feature, the one whose weight it shares: the least of its mirror images.
    shared: Vec<u32>,
}

impl Model {
    pub fn new() -> Self {
        let mut shared: Vec<u32> = (0..WEIGHTS as u32).collect();
        for (nth, shape) in SHAPES.into_iter().enumerate() {
            let first = first_weight(nth) as u32;
            for image in images(shape).filter(|image| as_set(image) == as_set(shape)) {
                let place_value =
                    |square| 3_u32.pow(shape.iter().take_while(|&other| other != square).count() as u32);
                for number in 0..3_u32.pow(shape.len() as u32) {
                    let digits = shape.iter().map(|square| number / place_value(square) % 3);
                    let mirrored: u32 =
                        digits.zip(&image).map(|(digit, square)| digit * place_value(square)).sum();
                    let least = &mut shared[(first + number) as usize];
                    *least = (first + mirrored).min(*least);
                }
            }
        }
        Self { stages: vec![vec![0.0; WEIGHTS]; STAGES], shared }
    }

    pub fn weights(&self) -> Box<Weights> {
        let byte = |weight: f32| (weight * DISC as f32).round() as i8 as u8;
        let each =
            self.stages.iter().flat_map(|stage| self.shared.iter().map(|&at| byte(stage[at as usize])));
        let mut bytes: Vec<u8> = each.collect();
        bytes.resize(size_of::<Weights>(), 0);
        bytes.try_into().expect("it has just been given that size")
    }

    /// The root mean square, in discs.
    pub fn error(&self, samples: &[Sample]) -> f32 {
        let squares = samples.iter().map(|sample| {
            let features = with_best_cpu!(cpu => self.features(cpu, sample));
            f64::from(miss(&self.stages[stage(sample.board.empties())], &features, sample)).powi(2)
        });
        (squares.sum::<f64>() / samples.len() as f64).sqrt() as f32
    }

    pub fn fit<'a>(&mut self, samples: impl Iterator<Item = &'a Sample> + Clone, rng: &mut Rng) {
        for nth in 0..STAGES {
            let is_near = |sample: &&Sample| {
                let empties = sample.board.empties();
                (stage(empties.saturating_sub(OVERLAP))..=stage(empties + OVERLAP)).contains(&nth)
            };
            let mut near: Vec<Sample> = samples.clone().filter(is_near).copied().collect();
            near.shuffle(rng);
            for step_size in STEP_SIZES {
                with_best_cpu!(cpu => cpu.run(#[inline(always)] || self.descend(cpu, nth, &near, step_size)));
            }
        }
    }

    #[inline(always)]
    fn descend(&mut self, cpu: impl Moves, stage: usize, samples: &[Sample], step_size: f32) {
        for sample in samples {
            let features = self.features(cpu, sample);
            let weights = &mut self.stages[stage];
            let step = step_size * miss(weights, &features, sample);
            for &feature in &features {
                weights[feature as usize] += step;
            }
        }
    }

    #[inline(always)]
    fn features(&self, cpu: impl Moves, &Sample { board, .. }: &Sample) -> ArrayVec<u32, 64> {
        let mut features = ArrayVec::new();
        let moves = [cpu.moves(board), cpu.moves(board.passed())];
        Patterns::get().for_each_feature(
            cpu,
            board,
            moves,
            #[inline(always)]
            |feature| features.push(self.shared[feature]),
        );
        features
    }
}

#[inline(always)]
fn miss(weights: &[f32], features: &[u32], sample: &Sample) -> f32 {
    sample.label - features.iter().map(|&feature| weights[feature as usize]).sum::<f32>()
}
