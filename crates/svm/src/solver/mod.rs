//! Sequential minimal optimisation of the dual problem.

mod cache;
mod dual;
mod scan;

use fearless_simd::{Level, dispatch};
use protmetric_pairwise::{Block, Run, Scorer, adapt};

use self::{cache::Cache, dual::Dual};
use crate::error::{Error, first_not_finite};
use crate::{Model, Svm, model};

/// The most steps between attempts to shrink.
const STINT: usize = 1000;
/// A row of this many kernel values is worth sharing between threads.
const LONG_ROW: usize = 8192;

/// `costs` are those of a negative and of a positive.
pub(crate) fn solve(
    svm: &Svm,
    level: Level,
    kernel: &dyn Scorer,
    examples: &[(usize, bool)],
    costs: [f64; 2],
) -> Result<Model, Error> {
    model::similarity(kernel)?;
    if !kernel.shape().is_symmetric() {
        return Err(Error::NotSymmetric(kernel.shape()));
    }
    let (items, labels): (Vec<_>, Vec<_>) = examples.iter().copied().unzip();
    let kernel = adapt::subset(kernel, items.clone())?;
    let diagonal: Vec<_> = (0..items.len()).map(|i| kernel.score(i, i)).collect();
    if let Some((at, value)) = first_not_finite(&diagonal) {
        return Err(Error::Kernel { row: items[at], column: items[at], value });
    }

    let shared =
        items.len() >= LONG_ROW.max(kernel.tile().columns) && rayon::current_num_threads() > 1;
    let mut filler = kernel.filler();
    let mut compute = |row: usize, out: &mut [f64]| {
        let copy = |_, scores: Vec<f64>| {
            out.copy_from_slice(&scores);
            Ok::<_, Error>(())
        };
        // A run fails only on NaN, which the plain route then finds and names.
        if !shared || Run::new().stream(&kernel, row..row + 1, |_, row| row.to_vec(), copy).is_err()
        {
            filler.fill(&Block { rows: row..row + 1, columns: 0..items.len() }, out);
        }
        match first_not_finite(out) {
            Some((at, value)) => Err(Error::Kernel { row: items[row], column: items[at], value }),
            None => Ok(()),
        }
    };
    // Each level of shrinking takes half as much as the one above.
    let bytes = if svm.shrinking { svm.cache_bytes / 2 } else { svm.cache_bytes };
    let mut dual = Dual::new(&labels, costs, &diagonal);
    let mut solver = Solver { svm, level, steps: 0 };
    solver.optimise(
        &mut dual,
        &mut Cache::new(items.len(), bytes, &mut compute)?,
        svm.tolerance,
    )?;

    let (bias, objective) = (dual.bias(), dual.objective(&labels));
    if !(bias.is_finite() && objective.is_finite()) {
        return Err(Error::Overflow);
    }
    let (support, coefficients) =
        items.into_iter().zip(dual.beta).filter(|pair| pair.1 != 0.0).unzip();
    Ok(Model { support, coefficients, bias, objective, steps: solver.steps })
}

struct Solver<'a> {
    svm: &'a Svm,
    level: Level,
    steps: u64,
}

impl Solver<'_> {
    /// Closes the gap to `tolerance`.
    ///
    /// Shrinking is recursion: once half the examples seem settled, the others become a problem of
    /// their own with short rows. It is solved until the gap is a tenth, and then all are checked.
    fn optimise(
        &mut self,
        dual: &mut Dual,
        cache: &mut Cache,
        tolerance: f64,
    ) -> Result<(), Error> {
        loop {
            let ends = self.descend(dual, cache, tolerance)?;
            if ends.gap() < tolerance {
                return Ok(());
            }
            let active = dual.unsettled(ends);
            if !self.svm.shrinking || active.len() > dual.len() / 2 {
                continue;
            }
            let (mut part, bytes) = (dual.part(&active), cache.bytes / 2);
            let mut gather = |row: usize, out: &mut [f64]| {
                let whole = cache.row(active[row])?;
                out.iter_mut().zip(&active).for_each(|(value, &column)| *value = whole[column]);
                Ok(())
            };
            let target = tolerance.max(ends.gap() / 10.0);
            self.optimise(&mut part, &mut Cache::new(active.len(), bytes, &mut gather)?, target)?;
            for (&i, &beta) in active.iter().zip(&part.beta) {
                if beta != dual.beta[i] {
                    let row = cache.row(i)?;
                    dispatch!(self.level, _ => dual.replace(i, beta, row));
                }
            }
        }
    }

    /// Takes one stint of steps, or fewer if they close the gap.
    fn descend(
        &mut self,
        dual: &mut Dual,
        cache: &mut Cache,
        tolerance: f64,
    ) -> Result<scan::Ends, Error> {
        let mut ends = dispatch!(self.level, simd => scan::ends(simd, dual));
        for _ in 0..dual.len().min(STINT) {
            if ends.gap() < tolerance {
                break;
            }
            if self.steps >= self.svm.max_steps {
                return Err(Error::NotConverged {
                    c: self.svm.c,
                    steps: self.steps,
                    gap: ends.gap(),
                });
            }
            self.steps += 1;
            let (i, row) = (ends.riser, cache.row(ends.riser)?);
            let j = dispatch!(self.level, simd => scan::partner(simd, dual, i, row));
            let j = j.ok_or(Error::Overflow)?;
            let rows = cache.pair(i, j)?;
            let step = dual.step(i, j, rows[0][j]);
            ends = dispatch!(self.level, simd => scan::update(simd, dual, step, rows));
        }
        Ok(ends)
    }
}

#[cfg(test)]
mod tests {
    use protmetric_pairwise::{Sense, Shape, from_fn};

    use super::*;

    #[test]
    fn every_level_gives_the_same_model() {
        // Few distinct points, so that lanes tie.
        let x = |i: usize| (i * i % 23) as f64 / 5.0;
        let bell = |i, j| (-(x(i) - x(j)).powi(2)).exp();
        let kernel = from_fn(Shape::Symmetric(203), Sense::Similarity, bell);
        let examples: Vec<_> = (0..203).map(|i| (i, (x(i) > 2.0) != (i % 9 == 0))).collect();
        let fit = |level| solve(&Svm::default(), level, &kernel, &examples, [30.0, 70.0]).unwrap();
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser = [None];
        for level in lesser.into_iter().flatten().chain([best, Level::baseline()]) {
            assert_eq!(fit(level), fit(Level::fallback()));
        }
    }
}
