use std::{ops::Range, sync::Arc};

use protmetric_alphabet::Sequence;
use rayon::prelude::*;

use crate::{
    Class, Classifiable, Error, NamedKernel,
    machine::{Best, Row},
};

/// Where classes have only estimates, so many of the likeliest are scored exactly.
const FINALISTS: usize = 3;
/// The pairs of an item and a class whose scores are held at a time.
const BATCH: usize = 1 << 18;

/// A trained model: for each class, an SVM against everything else, and its threshold.
#[derive(Clone, Debug)]
pub struct Classifier<T: Classifiable = Sequence> {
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

impl<T: Classifiable> Classifier<T> {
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
        let machines =
            Vec::from_iter(self.classes.chunk_by(|a, b| Arc::ptr_eq(&a.machine, &b.machine)));
        let mut found = Vec::with_capacity(all.len());
        for batch in all.chunks(BATCH.div_ceil(self.classes.len())) {
            let items = Vec::from_iter(batch.iter().map(S::as_ref));
            // One machine after another, so that its tables stay in the cache.
            let mut rows = vec![Vec::new(); items.len()];
            for classes in &machines {
                let scanned =
                    T::scan(&classes[0].machine, &items, &|_, at| classes[at].is_learned())?;
                rows.iter_mut().zip(scanned).for_each(|(rows, row)| rows.push(row));
            }
            let verdicts = items.par_iter().zip(rows).map(|(x, rows)| verdict(&machines, x, rows));
            found.extend(verdicts.collect::<Result<Vec<_>, _>>()?);
        }
        Ok(found)
    }
}

/// An item's best class, from each machine's classes and its row of scores.
fn verdict<'a, T: Classifiable>(
    machines: &[&'a [Class<T>]],
    item: &T,
    mut rows: Vec<Row>,
) -> Result<Option<Prediction<'a>>, Error> {
    let promise =
        |class: &Class<T>, best: &Best| class.calibration.log_odds(class.calibration.score(best));
    let scored = machines.iter().zip(&rows).flat_map(|(classes, row)| classes.iter().zip(row));
    let estimates = scored
        .filter_map(|(class, best)| Some((class, best.as_ref().filter(|x| x.rival.is_some())?)));
    let mut promises = Vec::from_iter(estimates.map(|(class, best)| promise(class, best)));
    let cut = match promises.len() > FINALISTS {
        true => *promises.select_nth_unstable_by(FINALISTS - 1, |a, b| b.total_cmp(a)).1,
        false => f64::NEG_INFINITY,
    };

    let merit = |found: &Prediction<'_>| (found.is_member, found.probability, found.score);
    let (mut likeliest, mut p_value) = (None::<Prediction<'_>>, 1.0_f64);
    for (classes, row) in machines.iter().zip(&mut rows) {
        T::refine(&classes[0].machine, item, row, &|at, best| {
            promise(&classes[at], best) >= cut || classes[at].calibration.may_pass(best)
        })?;
        for (class, best) in classes.iter().zip(row) {
            let Some(best) = best.take().filter(|best| best.rival.is_none()) else { continue };
            let next = class.prediction(best);
            // The most probable class need not be the one that chance explains least.
            p_value = p_value.min(next.p_value);
            if likeliest.as_ref().is_none_or(|best| merit(&next) > merit(best)) {
                likeliest = Some(next);
            }
        }
    }
    Ok(likeliest.map(|found| Prediction { p_value, ..found }))
}
