use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::Error;

/// The training and test sets for one held-out family. Each example is a sequence's position, and
/// whether it is positive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Family {
    /// The name of the family that is held out.
    pub name: String,
    /// What to learn from.
    pub train: Vec<(usize, bool)>,
    /// What to rank.
    pub test: Vec<(usize, bool)>,
}

impl Family {
    /// The positions of the positives to learn from.
    pub fn training_positives(&self) -> impl Iterator<Item = usize> + Clone {
        self.train.iter().filter(|example| example.1).map(|example| example.0)
    }

    /// The same with at most `count` training positives, for a learning curve. Under one seed,
    /// those of a smaller count are among those of a larger.
    #[must_use]
    pub fn with_positives(&self, count: usize, seed: u64) -> Self {
        let (mut train, negatives): (Vec<_>, Vec<_>) = self.train.iter().partition(|e| e.1);
        train.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        train.truncate(count);
        train.extend(negatives);
        Self { name: self.name.clone(), train, test: self.test.clone() }
    }

    /// Checks it against the number of sequences.
    ///
    /// # Errors
    ///
    /// If it lacks a kind of example, or lists a sequence that there is not.
    pub fn check(&self, sequences: usize) -> Result<(), Error> {
        let family = self.name.clone();
        if let Some(&(position, _)) = self.train.iter().chain(&self.test).find(|e| e.0 >= sequences)
        {
            return Err(Error::OutOfRange { family, position, sequences });
        }
        let needs = [
            (&self.train, true, "positive to train on"),
            (&self.train, false, "negative to train on"),
            (&self.test, true, "positive to test"),
            (&self.test, false, "negative to test"),
        ];
        match needs.iter().find(|(examples, label, _)| examples.iter().all(|e| e.1 != *label)) {
            Some(&(.., what)) => Err(Error::Lacks { family, what }),
            None => Ok(()),
        }
    }
}
