//! The nearest of every item of a symmetric scorer, with each pair scored once and offered to both.

use std::sync::{
    Mutex, PoisonError,
    atomic::{AtomicU64, AtomicUsize, Ordering},
};

use rayon::prelude::*;

use super::{
    Run,
    sweep::{Extent, Sweep},
};
use crate::{Cutoff, Error, Hit, Scorer, hits::Sieve};

/// Each item's sieve, and a copy of its bound, which turns most scores away without a lock.
struct Sieves {
    sieves: Vec<Mutex<Sieve>>,
    bounds: Vec<AtomicU64>,
    last_ties: Vec<AtomicUsize>,
}

impl Sieves {
    fn update(&self, item: usize, offer: impl FnOnce(&mut Sieve)) {
        let mut sieve = self.sieves[item].lock().unwrap_or_else(PoisonError::into_inner);
        offer(&mut sieve);
        // Whoever sees a bound also sees a tie that is no older, so no hit is turned away.
        self.last_ties[item].store(sieve.last_tie, Ordering::Relaxed);
        self.bounds[item].store(sieve.bound.to_bits(), Ordering::Release);
    }
}

impl Run<'_> {
    pub(super) fn mirrored(
        self,
        scorer: &dyn Scorer,
        cutoff: Cutoff,
    ) -> Result<Vec<Vec<Hit>>, Error> {
        let (items, sense) = (0..scorer.shape().rows(), scorer.sense());
        let all = Sieves {
            sieves: items.clone().map(|_| Sieve::new(sense, cutoff, 0..0).into()).collect(),
            bounds: items.clone().map(|_| f64::INFINITY.to_bits().into()).collect(),
            last_ties: items.clone().map(|_| usize::MAX.into()).collect(),
        };
        let offer = |row: usize, first: usize, scores: &[f64]| {
            let (scores, sign) =
                (&scores[..scores.len().min(row.saturating_sub(first))], sense.rank(1.0));
            all.update(row, |sieve| sieve.offer_from(first, scores));
            for ((item, &score), bound) in (first..).zip(scores).zip(&all.bounds[first..]) {
                let (rank, bound) = (sign * score, f64::from_bits(bound.load(Ordering::Acquire)));
                if rank <= bound
                    && (rank < bound || row < all.last_ties[item].load(Ordering::Relaxed))
                {
                    all.update(item, |sieve| sieve.offer_one(Hit { column: row, score }));
                }
            }
        };
        let sweep = Sweep::new(self, scorer, items, Extent::LowerTriangle, usize::MAX)?;
        // In order, since later rows lose ties.
        sweep.strips.iter().par_bridge().try_for_each(|strip| sweep.visit(strip, offer))?;
        let sieves = all.sieves.into_par_iter();
        Ok(sieves
            .map(|sieve| sieve.into_inner().unwrap_or_else(PoisonError::into_inner).finish())
            .collect())
    }
}
