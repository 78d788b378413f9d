use std::ops::Range;

use protmetric_pairwise::{Matrix, Run, Scorer, Shape, adapt};
use rayon::prelude::*;

use crate::error::{self, Error};
use crate::tally::{Thresholds, append_wanted, key, tally};
use crate::{Bootstrap, Labels, Replicates, Roc};

/// The scores of all pairs, computed once and then evaluated against any class labels.
///
/// A pair is positive if both items are of one class. In one collection each pair counts once, by
/// the mean of both directions, and no item pairs with itself. With queries and references, the
/// labels list the queries and then the references. The [crate's example](crate) shows it in use.
#[derive(Debug, PartialEq)]
pub struct PairScores {
    matrix: Matrix,
}

/// How often an item's nearest neighbour is of its class.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestNeighbours {
    /// The mean of `correct`.
    pub accuracy: f64,
    /// For each query that was tested, in order, the share of its equally near neighbours that are
    /// of its class. [`Bootstrap::mean`] turns them into an interval.
    pub correct: Vec<f64>,
    /// The queries that were not tested: those without a label, or with no other of their class to
    /// find.
    pub untested: Vec<usize>,
}

impl PairScores {
    /// Scores every pair, and keeps the scores in memory.
    ///
    /// # Errors
    ///
    /// If they would not fit, one is NaN, or the run is cancelled.
    pub fn new(run: Run<'_>, scorer: &dyn Scorer) -> Result<Self, Error> {
        let matrix = match scorer.shape() {
            Shape::Directed(_) => run.matrix(&adapt::symmetrise(scorer)?),
            _ => run.matrix(scorer),
        };
        Ok(Self { matrix: matrix? })
    }

    /// The scores as a matrix.
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// Each pair's score, in an order that depends only on the shape, so that two scorers can be
    /// [correlated](crate::spearman) or [binned](crate::Binned).
    pub fn to_vec(&self) -> Vec<f64> {
        (0..self.rows()).map(|row| self.row(row).1).collect::<Vec<_>>().concat()
    }

    fn rows(&self) -> usize {
        self.matrix.shape().rows()
    }

    /// The positions in the labels of the items that the columns stand for.
    fn columns(&self) -> Range<usize> {
        match self.matrix.shape() {
            Shape::Cross { rows, columns } => rows..rows + columns,
            shape => 0..shape.rows(),
        }
    }

    /// The pairs that belong to a row: the other items, and the scores.
    fn row(&self, row: usize) -> (Range<usize>, &[f64]) {
        let others = if self.matrix.shape().is_symmetric() { 0..row } else { self.columns() };
        (others.clone(), &self.matrix.stored_row(row)[..others.len()])
    }

    fn check(&self, labels: &Labels) -> Result<(), Error> {
        error::length("labels, one for each item", self.columns().end, labels.items())
    }

    /// Appends the keys of a row's positive pairs, or of its negative ones.
    fn keys(&self, labels: &Labels, row: usize, positive: bool, keys: &mut Vec<u64>) {
        let Some(class) = labels.of[row] else { return };
        let ((others, scores), sense) = (self.row(row), self.matrix.sense());
        let wanted = |other: Option<usize>| other.is_some() & ((other == Some(class)) == positive);
        let pairs = labels.of[others].iter().zip(scores);
        append_wanted(keys, pairs.map(|(&other, &score)| (wanted(other), key(sense, score))));
    }

    /// The ROC curve, with pairs within a class as positives and pairs between classes as negatives.
    ///
    /// # Errors
    ///
    /// If the labels are not one for each item, or give only one kind of pair.
    pub fn roc(&self, labels: &Labels) -> Result<Roc, Error> {
        self.check(labels)?;
        let part = |row, positive, keys: &mut _| self.keys(labels, row, positive, keys);
        Roc::from_slots(tally(self.rows(), part))
    }

    /// Bootstraps a summary of the [`roc`](Self::roc), such as [`Roc::auc`], by resampling the items.
    ///
    /// A pair counts as often as it occurs between copies of its items; copies of one item do not
    /// pair. The pairs are ranked once, and each replicate takes time linear in their number.
    ///
    /// # Errors
    ///
    /// As for [`roc`](Self::roc).
    pub fn bootstrap(
        &self,
        labels: &Labels,
        bootstrap: Bootstrap,
        statistic: impl Fn(&Roc) -> f64 + Sync,
    ) -> Result<Replicates, Error> {
        self.roc(labels)?;
        let mut positives = Vec::new();
        (0..self.rows()).for_each(|row| self.keys(labels, row, true, &mut positives));
        let (thresholds, counts) = Thresholds::new(positives);
        let slots_of = |row| {
            let (others, scores) = self.row(row);
            let slot = |(other, &score): (&Option<_>, _)| {
                let positive = other.is_some() && *other == labels.of[row];
                thresholds.slot(key(self.matrix.sense(), score), positive)
            };
            labels.of[others].iter().zip(scores).map(slot).collect::<Vec<_>>()
        };
        let slots: Vec<_> = (0..self.rows()).into_par_iter().map(slots_of).collect();

        Ok(bootstrap.run(labels.items(), |copies| {
            let labelled = copies.iter().zip(&labels.of);
            let copies: Vec<_> = labelled.map(|(&n, class)| class.map_or(0, |_| n)).collect();
            let mut counts = vec![0; counts.len()];
            for (row, slots) in slots.iter().enumerate().filter(|&(row, _)| copies[row] > 0) {
                for (&slot, &other) in slots.iter().zip(&copies[self.row(row).0]) {
                    counts[slot] += copies[row] * other;
                }
            }
            Roc::from_slots(counts).ok().map(|roc| statistic(&roc))
        }))
    }

    /// Leave-one-out accuracy: each query takes the class of its nearest labelled neighbour.
    ///
    /// # Errors
    ///
    /// If the labels are not one for each item, or no query has another of its class to find.
    pub fn nearest_neighbours(&self, labels: &Labels) -> Result<NearestNeighbours, Error> {
        self.check(labels)?;
        let mut nearest = vec![Nearest::NONE; labels.items()];
        for row in (0..self.rows()).filter(|&row| labels.of[row].is_some()) {
            let (others, scores) = self.row(row);
            for (other, &score) in others.zip(scores).filter(|pair| labels.of[pair.0].is_some()) {
                let key = key(self.matrix.sense(), score);
                for item in [row, other] {
                    nearest[item].offer(key, labels.of[row] == labels.of[other]);
                }
            }
        }
        let (tested, untested): (Vec<_>, _) =
            (0..self.rows()).partition(|&row| nearest[row].has_kin);
        if tested.is_empty() {
            return Err(Error::NoRelatives);
        }
        let correct: Vec<_> =
            tested.iter().map(|&row| nearest[row].kin / nearest[row].tied).collect();
        let accuracy = correct.iter().sum::<f64>() / correct.len() as f64;
        Ok(NearestNeighbours { accuracy, correct, untested })
    }
}

/// An item's nearest neighbours so far.
#[derive(Clone, Copy)]
struct Nearest {
    key: u64,
    tied: f64,
    /// How many of the tied are of its class.
    kin: f64,
    /// Whether any neighbour, however far, is.
    has_kin: bool,
}

impl Nearest {
    const NONE: Self = Self { key: u64::MAX, tied: 0.0, kin: 0.0, has_kin: false };

    fn offer(&mut self, key: u64, is_kin: bool) {
        self.has_kin |= is_kin;
        if key < self.key {
            (self.key, self.tied, self.kin) = (key, 0.0, 0.0);
        }
        if key == self.key {
            self.tied += 1.0;
            self.kin += f64::from(is_kin);
        }
    }
}
