//! Counts scores by where they fall among the positives' scores.
//!
//! A ROC curve bends only at a positive, so the negatives, which are most of the data, are never
//! sorted or copied. Each distinct positive score has three slots, best score first: the negatives
//! just ahead of it, the negatives tied with it, and its positives. A last slot holds the negatives
//! behind all positives.

use std::hint::select_unpredictable;

use protmetric_pairwise::Sense;
use rayon::prelude::*;

pub(crate) const SLOTS: usize = 3;
/// So many searches advance in step, so that they wait for memory together.
const BATCH: usize = 64;

/// An integer that is smaller for a better score, and equal for an equal one.
#[inline]
pub(crate) fn key(sense: Sense, score: f64) -> u64 {
    let bits = sense.rank(score).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The distinct keys of the positives, ascending, and then one that no score has.
pub(crate) struct Thresholds(Vec<u64>);

impl Thresholds {
    /// Also gives the slots, with the positives counted.
    pub fn new(mut positives: Vec<u64>) -> (Self, Vec<u64>) {
        positives.par_sort_unstable();
        let mut counts = Vec::with_capacity(SLOTS * positives.len() + 1);
        counts.extend(positives.chunk_by(u64::eq).flat_map(|tied| [0, 0, tied.len() as u64]));
        counts.push(0);
        positives.dedup();
        positives.push(u64::MAX);
        (Self(positives), counts)
    }

    /// Shows `visit` the slot of each key, taken as a negative's, in order.
    pub fn locate(&self, keys: &[u64], mut visit: impl FnMut(usize)) {
        let thresholds = &self.0[..];
        for keys in keys.chunks(BATCH) {
            let (mut found, mut span) = ([0; BATCH], thresholds.len());
            while span > 1 {
                let half = span / 2;
                for (at, &key) in found.iter_mut().zip(keys) {
                    *at = select_unpredictable(thresholds[*at + half - 1] < key, *at + half, *at);
                }
                span -= half;
            }
            for (&at, &key) in found.iter().zip(keys) {
                visit(SLOTS * at + usize::from(thresholds[at] == key));
            }
        }
    }
}

/// The slots of `size` scores in `parts` lists. `part(i, class, keys)` appends the keys of one class.
pub(crate) fn tally(
    size: usize,
    parts: usize,
    part: impl Fn(usize, bool, &mut Vec<u64>) + Sync,
) -> Vec<u64> {
    let mut positives = Vec::new();
    (0..parts).for_each(|index| part(index, true, &mut positives));
    let (thresholds, first) = Thresholds::new(positives);

    // Each worker has slots of its own, which together must not outgrow the data.
    let workers = (size / first.len().max(1 << 14)).clamp(1, rayon::current_num_threads());
    let mut slots: Vec<_> = (1..workers).map(|_| vec![0; first.len()]).collect();
    slots.push(first);
    let count = |(worker, mut counts): (usize, Vec<u64>)| {
        let mut keys = Vec::new();
        for index in (worker..parts).step_by(workers) {
            keys.clear();
            part(index, false, &mut keys);
            thresholds.locate(&keys, |slot| counts[slot] += 1);
        }
        counts
    };
    let add = |mut sum: Vec<u64>, counts: Vec<u64>| {
        sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        sum
    };
    slots.into_par_iter().enumerate().map(count).reduce_with(add).unwrap_or_default()
}

/// Appends the keys that are wanted, without a branch that could not be predicted.
#[inline]
pub(crate) fn append_wanted(keys: &mut Vec<u64>, all: impl ExactSizeIterator<Item = (bool, u64)>) {
    let mut end = keys.len();
    keys.resize(end + all.len(), 0);
    for (wanted, key) in all {
        keys[end] = key;
        end += usize::from(wanted);
    }
    keys.truncate(end);
}
