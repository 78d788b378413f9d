//! Upper bounds on local scores of any size, at the speed of bytes.
//!
//! When a lane's best cell nears the top of a byte, all its cells are lowered, and those that would
//! go under 0 stay at 0. That lets an alignment start afresh well below the best so far, which can
//! only raise the score, and seldom does unless the pair has repeats.

use fearless_simd::prelude::*;

use super::{
    cell::{Step, Vector, splat},
    gotoh::Rules,
    packing::PASS,
    recurrence::Recurrence,
};

/// Cells are lowered until the best is this far under the limit, so that it is not needed every pass.
const RELIEF: i64 = 64;

/// The most that a cell may hold before a pass, or `None` if that leaves too little of a byte.
pub(super) fn limit(recurrence: &Recurrence) -> Option<i64> {
    let limit = i64::from(u8::MAX) - recurrence.depth() - PASS as i64 * recurrence.gain();
    (recurrence.is_local() && limit >= 2 * RELIEF).then_some(limit)
}

pub(super) struct Ceilings<S: Simd> {
    rules: Rules<S, i8, true>,
    limit: Vector<S, i8>,
    relieved: Vector<S, i8>,
}

impl<S: Simd> Ceilings<S> {
    #[inline(always)]
    pub fn new(simd: S, recurrence: &Recurrence, limit: i64) -> Self {
        let rules = Rules::<S, i8, true>::new(simd, recurrence);
        let [limit, relieved] =
            [limit, limit - RELIEF].map(|value| rules.zero + splat::<S, i8>(simd, value));
        Self { rules, limit, relieved }
    }
}

impl<S: Simd> Step<S> for Ceilings<S> {
    type Vector = Vector<S, i8>;
    type Value = i64;
    const LOCAL: bool = true;

    #[inline(always)]
    fn start(&self) -> [Self::Vector; 3] {
        self.rules.start()
    }

    #[inline(always)]
    fn scores(&self, simd: S, codes: &[u8], put: impl FnMut(usize, Self::Vector)) {
        self.rules.scores(simd, codes, put);
    }

    #[inline(always)]
    fn step(
        &self,
        diagonal: Self::Vector,
        score: Self::Vector,
        state: [&mut Self::Vector; 3],
    ) -> Self::Vector {
        self.rules.step(diagonal, score, state)
    }

    #[inline(always)]
    fn lower(
        &self,
        best: &mut Self::Vector,
        edge: &mut [(Self::Vector, Self::Vector)],
        lowered: &mut [i64; 64],
    ) {
        if best.simd_gt(self.limit).any_true() {
            let (excess, zero) = (best.max(self.relieved) - self.relieved, self.rules.zero);
            for (cell, across) in edge {
                *cell = cell.saturating_sub(excess).max(zero);
                *across = across.saturating_sub(excess).max(zero);
            }
            *best -= excess;
            lowered
                .iter_mut()
                .zip(excess.as_slice())
                .for_each(|(sum, &own)| *sum += i64::from(own));
        }
    }

    #[inline(always)]
    fn value(&self, cell: i8, lowered: i64) -> i64 {
        self.rules.value(cell, lowered)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use crate::{Aligner, dp};

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 4, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
        })]

        #[test]
        fn no_ceiling_is_under_its_score_and_that_of_one_piece_is_exact(
            query in vec(0..27_u8, 300),
            cuts in vec(vec((0..150_usize, 0..150_usize), 1..3), 150),
        ) {
            let pieces = |cuts: &Vec<_>| cuts.iter().flat_map(|&(at, n)| &query[at..at + n]).copied().collect();
            let targets: Vec<Vec<u8>> = cuts.iter().map(pieces).collect();
            let targets: Vec<_> = targets.iter().map(Vec::as_slice).collect();
            let aligner: Aligner = "sw.b62".parse().unwrap();
            let recurrence = &aligner.scoring.recurrence;
            for level in protmetric_pairwise::simd_levels() {
                let ceilings = dp::ceilings(level, recurrence, &query, &targets).unwrap();
                for ((ceiling, target), cuts) in ceilings.into_iter().zip(&targets).zip(&cuts) {
                    let score = dp::pair(level, recurrence, &query, target);
                    prop_assert!(ceiling == score || (ceiling > score && cuts.len() > 1));
                }
            }
        }
    }
}
