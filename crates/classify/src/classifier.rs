use std::ops::Range;

use protmetric_alphabet::Sequence;

use crate::{Class, Error, Item, NamedKernel};

/// A trained model: for each class, an SVM against everything else, and its threshold.
#[derive(Clone, Debug)]
pub struct Classifier<T: Item = Sequence> {
    pub(crate) kernel: NamedKernel<T>,
    pub(crate) false_positive_rate: f64,
    /// At least one is learned.
    pub(crate) classes: Vec<Class<T>>,
}

/// How well a sequence or vector matches one [`Class`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction<'a> {
    /// The class's name.
    pub class: &'a str,
    /// The decision value, corrected for the many windows of a long sequence.
    pub score: f64,
    /// Whether the score is above the class's threshold.
    pub is_member: bool,
    /// The chance that an unrelated item does as well under any of the model's classes.
    pub p_value: f64,
    /// The chance of membership, if members were as common as in training.
    pub probability: f64,
    /// The residues that scored best, counted from 0. It is empty for a vector.
    pub window: Range<usize>,
    /// The SVM's decision value for that window.
    pub decision: f64,
}

impl<'a> Prediction<'a> {
    /// The class, if the item is called a member of it.
    pub fn called(&self) -> Option<&'a str> {
        self.is_member.then_some(self.class)
    }
}

impl<T: Item> Classifier<T> {
    /// The kernel that it was trained with.
    pub fn kernel(&self) -> &NamedKernel<T> {
        &self.kernel
    }

    /// The [rate](crate::Training::false_positive_rate) that the thresholds were set for. In a model
    /// of release 0.1.0 it is each class's own.
    pub fn false_positive_rate(&self) -> f64 {
        self.false_positive_rate
    }

    /// How many of so many unrelated items are expected to be called, by all classes together.
    pub fn expected_false_calls(&self, items: usize) -> f64 {
        let share = |class: &Class<T>| class.calibration.unrelated.share(class.threshold());
        items as f64 * self.classes.iter().map(share).sum::<f64>().min(1.0)
    }

    /// The classes, in order of name.
    pub fn classes(&self) -> &[Class<T>] {
        &self.classes
    }

    /// An item's best class, even if it scores below every threshold: [`Prediction::called`] tells
    /// whether it is a member. `None` if the kernel cannot score the item, as when it is too short.
    ///
    /// # Errors
    ///
    /// If the kernel fails on the item, as on a vector of another dimension.
    pub fn predict(&self, item: &T) -> Result<Option<Prediction<'_>>, Error> {
        Ok(self.predict_all(&[item])?.pop().flatten())
    }

    /// [Predicts](Self::predict) a batch, on the threads of the current rayon pool.
    ///
    /// # Errors
    ///
    /// If the kernel fails on an item.
    pub fn predict_all<S: AsRef<T>>(
        &self,
        all: &[S],
    ) -> Result<Vec<Option<Prediction<'_>>>, Error> {
        let items = Vec::from_iter(all.iter().map(S::as_ref));
        let merit = |found: &Option<Prediction<'_>>| {
            found.as_ref().map(|found| (found.is_member, found.probability, found.score))
        };
        let mut bests = vec![None; items.len()];
        for class in self.classes.iter().filter(|class| class.is_learned()) {
            for (best, next) in bests.iter_mut().zip(class.predict_all(&items)?) {
                // The most probable class need not be the one that chance explains least.
                let p_value = best.iter().chain(&next).map(|x| x.p_value).fold(1.0, f64::min);
                if merit(&next) > merit(best) {
                    *best = next;
                }
                if let Some(best) = best {
                    best.p_value = p_value;
                }
            }
        }
        Ok(bests)
    }
}
