//! The flags and notes of `classify` and `remote_homology`.

mod benchmark;
mod training;

use protmetric::{Method, fasta::Record, kernel::Blend, svm::ClassWeights};

pub use self::{
    benchmark::read_benchmark,
    training::{TrainingFiles, TrainingSet},
};
use crate::keep_usable;

/// What a margin error costs in each class.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Weights {
    /// The same for every sequence
    Equal,
    /// The same for both classes in all
    Balanced,
}

impl From<Weights> for ClassWeights {
    fn from(weights: Weights) -> Self {
        match weights {
            Weights::Equal => Self::Equal,
            Weights::Balanced => Self::Balanced,
        }
    }
}

/// Leaves out, and names, the records that a kernel cannot score.
pub fn keep_scorable(kernel: &Blend, records: Vec<Record>) -> Vec<Record> {
    keep_usable(&Method::new(kernel.to_string(), kernel.clone()), records)
}
