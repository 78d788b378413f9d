//! The flags and notes of `classify` and `remote_homology`.

mod benchmark;
mod training;

use protmetric::svm::ClassWeights;

pub use self::{
    benchmark::read_benchmark,
    training::{TrainingFiles, TrainingSet},
};

/// How the SVM weights members against negatives.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Weights {
    /// Every sequence weighs the same
    Equal,
    /// The members together weigh as much as the negatives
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
