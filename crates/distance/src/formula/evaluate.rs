//! A formula's closure over many pairs, as vector code. Nothing else is compiled for each formula.

use fearless_simd::{Level, dispatch};

use super::{Summary, summary::Summaries};

/// One sequence against many.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(super) x: Summary,
    pub(super) columns: &'a Summaries,
    /// The values of each sum but the first, from `start` on.
    pub(super) sums: &'a [Vec<f64>],
    pub(super) start: usize,
    pub(super) level: Level,
}

/// In each method `out` comes with the values of the first sum, and leaves with the formula's.
pub(crate) trait Evaluate: Send + Sync {
    fn pair(&self, x: Summary, y: Summary, sum: &dyn Fn(usize) -> f64) -> f64;
    /// The columns from `first` on, which take the place of x if `backward`.
    fn range(&self, line: Line<'_>, first: usize, backward: bool, out: &mut [f64]);
    fn listed(&self, line: Line<'_>, columns: &[u32], out: &mut [f64]);
}

pub(super) struct Closure<F, const N: usize>(pub(super) F);

impl<F, const N: usize> Evaluate for Closure<F, N>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync,
{
    fn pair(&self, x: Summary, y: Summary, sum: &dyn Fn(usize) -> f64) -> f64 {
        self.0(x, y, std::array::from_fn(sum))
    }

    fn range(&self, line: Line<'_>, first: usize, backward: bool, out: &mut [f64]) {
        dispatch!(line.level, _ => {
            let (x, y) = (line.x, line.columns.slice(first, out.len()));
            if backward {
                apply(out, line.sums, line.start, #[inline(always)] |j, sums| self.0(y(j), x, sums));
            } else {
                apply(out, line.sums, line.start, #[inline(always)] |j, sums| self.0(x, y(j), sums));
            }
        });
    }

    fn listed(&self, line: Line<'_>, columns: &[u32], out: &mut [f64]) {
        /// Summaries are gathered for so many columns at a time.
        const STRIDE: usize = 64;
        let pieces =
            (line.start..).step_by(STRIDE).zip(out.chunks_mut(STRIDE).zip(columns.chunks(STRIDE)));
        dispatch!(line.level, _ => {
            // Six arrays, not one, so that the compiler can drop those that are never read.
            let zeros = [0.0; STRIDE];
            let (mut a, mut b, mut c, mut d, mut e, mut f) = (zeros, zeros, zeros, zeros, zeros, zeros);
            for (start, (out, columns)) in pieces {
                let fields = [&mut a, &mut b, &mut c, &mut d, &mut e, &mut f];
                let (x, y, out) = (line.x, line.columns.gather(columns, fields), &mut out[..columns.len().min(STRIDE)]);
                apply(out, line.sums, start, #[inline(always)] |j, sums| self.0(x, y(j), sums));
            }
        });
    }
}

#[inline(always)]
fn apply<const N: usize>(
    out: &mut [f64],
    all: &[Vec<f64>],
    start: usize,
    value: impl Fn(usize, [f64; N]) -> f64,
) {
    let mut others = [&[][..]; N];
    (1..N).for_each(|sum| others[sum] = &all[sum][start..][..out.len()]);
    for (j, score) in out.iter_mut().enumerate() {
        let mut sums = [*score; N];
        (1..N).for_each(|sum| sums[sum] = others[sum][j]);
        *score = value(j, sums);
    }
}
