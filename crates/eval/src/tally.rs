//! Counts scores by where they fall among the positives' scores.
//!
//! A ROC curve bends only at a positive, so the negatives, which are most of the data, only pass
//! through in batches. Each distinct positive score has three slots, best score first: the negatives
//! just ahead of it, the negatives tied with it, and its positives. A last slot holds the negatives
//! behind all positives.

use protmetric_pairwise::Sense;

pub(crate) const SLOTS: usize = 3;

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
        sort(&mut positives, rayon::current_num_threads());
        let mut counts = Vec::with_capacity(SLOTS * positives.len() + 1);
        counts.extend(positives.chunk_by(u64::eq).flat_map(|tied| [0, 0, tied.len() as u64]));
        counts.push(0);
        positives.dedup();
        positives.push(u64::MAX);
        (Self(positives), counts)
    }

    /// The slot of one score.
    pub fn slot(&self, key: u64, positive: bool) -> usize {
        let at = self.0.partition_point(|&threshold| threshold < key);
        SLOTS * at + usize::from(self.0[at] == key) + usize::from(positive)
    }

    /// Counts negatives by sorting and merging, which is kinder to the cache than searching.
    fn count(&self, negatives: &mut [u64], counts: &mut [u64]) {
        sort(negatives, rayon::current_num_threads());
        let mut rest = &*negatives;
        for (&threshold, slots) in self.0.iter().zip(counts.chunks_mut(SLOTS)) {
            let ahead = rest.iter().take_while(|&&key| key < threshold).count();
            let tied = rest[ahead..].iter().take_while(|&&key| key == threshold).count();
            slots.iter_mut().zip([ahead, tied]).for_each(|(slot, n)| *slot += n as u64);
            rest = &rest[ahead + tied..];
        }
    }
}

/// Rayon's own sort is the slower on each thread, so this only splits the work.
fn sort(keys: &mut [u64], threads: usize) {
    if threads < 2 || keys.len() < 1 << 15 {
        return keys.sort_unstable();
    }
    let (low, _, high) = keys.select_nth_unstable(keys.len() / threads * (threads / 2));
    rayon::join(|| sort(low, threads / 2), || sort(high, threads.div_ceil(2)));
}

/// The slots of scores that come in parts. `part(i, class, keys)` appends the keys of one class.
pub(crate) fn tally(parts: usize, part: impl Fn(usize, bool, &mut Vec<u64>)) -> Vec<u64> {
    let mut keys = Vec::new();
    (0..parts).for_each(|index| part(index, true, &mut keys));
    let (thresholds, mut counts) = Thresholds::new(keys);

    // A batch must be large enough to be worth a pass over the slots.
    let batch = (counts.len() / 2).max(rayon::current_num_threads() << 17);
    let mut keys = Vec::new();
    for index in 0..parts {
        part(index, false, &mut keys);
        if keys.len() >= batch || index + 1 == parts {
            thresholds.count(&mut keys, &mut counts);
            keys.clear();
        }
    }
    counts
}

/// Appends the keys that are wanted, without a branch that could not be predicted.
#[inline]
pub(crate) fn append_wanted(keys: &mut Vec<u64>, all: impl ExactSizeIterator<Item = (bool, u64)>) {
    let mut end = keys.len();
    keys.resize(end + all.len(), 0);
    let room = &mut keys[..];
    for (wanted, key) in all {
        room[end] = key;
        end += usize::from(wanted);
    }
    keys.truncate(end);
}
