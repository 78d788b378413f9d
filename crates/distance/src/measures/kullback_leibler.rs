use std::{f64::consts::LOG2_E, hint::select_unpredictable, sync::Arc};

use super::at_least_zero;
use crate::{Error, Formula, Measure, Sum, math::log2};

/// `kld`: the Kullback-Leibler divergence with a pseudocount, Σ p log₂(p/q), where p = (x + α) /
/// (Tx + αn) and q likewise. It is asymmetric.
///
/// The paper has α = 0, which gives +∞ whenever X has a word that Y lacks.
///
/// # Errors
///
/// Unless the pseudocount α is 0, or lies between 10⁻⁸ and 10⁸.
pub fn kullback_leibler(alpha: f64) -> Result<Arc<dyn Measure>, Error> {
    match alpha {
        0.0 => Ok(Arc::new(unsmoothed())),
        1e-8..=1e8 => Ok(Arc::new(smoothed(alpha))),
        _ => Err(Error::Pseudocount(alpha)),
    }
}

/// With l(x) = log₂(1 + x/α), which is 0 for an absent word, and Z = T + αn, the divergence is
/// (Σ (x + α) l(x) − α Σ l(y) − Σ x l(y)) / Zx + log₂(Zy/Zx).
fn smoothed(alpha: f64) -> impl Measure {
    let cross = Sum::log_product(move |_, _| 1.0 / alpha, |y, rate| 1.0 + y * rate);
    Formula::new(
        [cross, Sum::product()],
        #[inline(always)]
        move |x, y, [cross, dot]| {
            let (zx, zy) = (x.total + alpha * x.dimension, y.total + alpha * x.dimension);
            // With long words the ratio is so near 1 that what rounding took from it matters.
            let (ratio, excess) = (zy / zx, (y.total - x.total) / zx);
            let lost = select_unpredictable(excess.abs() < 1e-3, excess - (ratio - 1.0), 0.0);
            let divergence = (x.own[0] - y.own[1] - cross) / zx + (log2(ratio) + lost * LOG2_E);
            let same_counts = (dot == x.squares) & (dot == y.squares);
            select_unpredictable(same_counts, 0.0, at_least_zero(divergence))
        },
    )
    .with_own(move |counts| {
        let logs = counts.iter().map(|&x| (f64::from(x), log2(1.0 + f64::from(x) / alpha)));
        logs.fold([0.0; 2], |own, (x, l)| [own[0] + (x + alpha) * l, own[1] + alpha * l])
    })
    .directed()
    .within(0.0..=f64::INFINITY)
}

/// (Σ x log₂ x − Σ x log₂ y) / Tx + log₂(Ty/Tx).
fn unsmoothed() -> impl Measure {
    let cross = Sum::log_product(|_, _| 1.0, |y, _| if y > 0.0 { y } else { 1.0 });
    let sums = [cross, Sum::presence(), Sum::product()];
    Formula::new(
        sums,
        #[inline(always)]
        |x, y, [cross, both, dot]| {
            let divergence = (x.own[0] - cross) * x.per_total + log2(y.total * x.per_total);
            let divergence = if x.is_parallel(y, dot) { 0.0 } else { at_least_zero(divergence) };
            if both < x.own[1] { f64::INFINITY } else { divergence }
        },
    )
    .with_own(|counts| {
        [counts.iter().map(|&x| f64::from(x) * log2(x.into())).sum(), counts.len() as f64]
    })
    .strangers_tie()
    .directed()
    .within(0.0..=f64::INFINITY)
}
