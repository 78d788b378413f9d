//! Sequential minimal optimisation of the dual problem.

mod cache;
mod dual;
mod scan;

use fearless_simd::{Level, dispatch};
use protmetric_pairwise::{Scorer, adapt};

use self::{cache::Cache, dual::Dual, scan::Ends};
use crate::error::{Error, first_not_finite};
use crate::kernel::gather;
use crate::{KernelMatrix, Model, Svm};

/// The most steps between attempts to shrink.
const STINT: usize = 1000;
/// While at least one item in this many is an example, it is quicker to scan an array's rows where
/// they lie, passing over the other items, than to copy the examples out.
const SPARSEST: usize = 3;

/// The examples are in ascending order, and `costs` are those of a negative and of a positive.
pub(crate) fn solve(
    svm: &Svm,
    level: Level,
    kernel: &KernelMatrix,
    examples: &[(usize, bool)],
    costs: [f64; 2],
) -> Result<Model, Error> {
    let (mut items, mut labels): (Vec<_>, Vec<_>) =
        examples.iter().map(|&(item, label)| (item, Some(label))).unzip();
    let among = adapt::subset(kernel, items.clone())?;
    let span = items[0]..items[items.len() - 1] + 1;
    let square = kernel.square_from(span.start).filter(|_| span.len() <= SPARSEST * items.len());
    if square.is_some() {
        (items, labels) = (span.clone().collect(), vec![None; span.len()]);
        examples.iter().for_each(|&(item, label)| labels[item - span.start] = Some(label));
    }
    let diagonal: Vec<_> = items.iter().map(|&item| kernel.score(item, item)).collect();
    if let Some((at, value)) = first_not_finite(&diagonal) {
        return Err(Error::Kernel { row: items[at], column: items[at], value });
    }

    // Each level of shrinking has half the memory of the one above.
    let budget = if svm.shrinking { svm.cache_bytes / 2 } else { svm.cache_bytes };
    let rows = kernel.rows(&items, &among);
    let mut cache = match square {
        Some((values, stride)) => Cache::new(items.len(), 0, rows)?.over(values, stride),
        None => Cache::new(items.len(), budget, rows)?,
    };
    let mut dual = Dual::new(&labels, costs, &diagonal);
    let mut solver = Solver { svm, level, steps: 0 };
    let ends = solver.optimise(&mut dual, &mut cache, svm.tolerance, budget / 2)?;

    let (bias, objective) = (dual.bias(ends), dual.objective(&labels));
    if first_not_finite(&[bias, objective]).or(first_not_finite(&dual.pull)).is_some() {
        return Err(Error::Overflow);
    }
    let (support, coefficients) =
        items.iter().copied().zip(dual.beta).filter(|pair| pair.1 != 0.0).unzip();
    Ok(Model { support, coefficients, bias, objective, steps: solver.steps })
}

struct Solver<'a> {
    svm: &'a Svm,
    level: Level,
    steps: u64,
}

impl Solver<'_> {
    /// Closes the gap to `tolerance`, with `spare` bytes for the next level's cache.
    ///
    /// Shrinking is recursion: once half the examples seem settled, the others become a problem of
    /// their own with short rows. It is solved until the gap is a tenth, and then all are checked.
    fn optimise(
        &mut self,
        dual: &mut Dual,
        cache: &mut Cache,
        tolerance: f64,
        spare: usize,
    ) -> Result<Ends, Error> {
        loop {
            let ends = self.descend(dual, cache, tolerance)?;
            if ends.gap() < tolerance {
                return Ok(ends);
            }
            let active = dual.unsettled(ends);
            if !self.svm.shrinking || active.len() > dual.examples / 2 {
                continue;
            }
            let mut part = dual.part(&active);
            let rows = Box::new(|row: usize, out: &mut [f64]| {
                cache.row(active[row]).map(|whole| gather(whole, &active, out))
            });
            let target = tolerance.max(ends.gap() / 10.0);
            self.optimise(
                &mut part,
                &mut Cache::new(active.len(), spare, rows)?,
                target,
                spare / 2,
            )?;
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
    ) -> Result<Ends, Error> {
        let mut ends = dispatch!(self.level, simd => scan::ends(simd, dual));
        for _ in 0..dual.examples.min(STINT) {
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
        let scorer = from_fn(Shape::Symmetric(203), Sense::Similarity, bell);
        let kernel = KernelMatrix::on_demand(&scorer).unwrap();
        let examples: Vec<_> = (0..203).map(|i| (i, (x(i) > 2.0) != (i % 9 == 0))).collect();
        let fit = |level| solve(&Svm::default(), level, &kernel, &examples, [30.0, 70.0]).unwrap();
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lesser = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let lesser = [None];
        for level in lesser.into_iter().flatten().chain([best, Level::baseline()]) {
            assert_eq!(fit(level), fit(Level::baseline()));
        }
    }
}
