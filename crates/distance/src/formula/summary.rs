use protmetric_overlap::Moments;

/// Statistics of one sequence's k-mer counts x, for a [`Formula`](super::Formula) to use.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// T = Σ x.
    pub total: f64,
    /// Σ x².
    pub squares: f64,
    /// 1 / T.
    pub per_total: f64,
    /// 1 / √(Σ x²).
    pub per_norm: f64,
    /// What [`Formula::with_own`](super::Formula::with_own) gave, or zeros.
    pub own: [f64; 2],
    /// The number of possible k-mers.
    pub dimension: f64,
}

impl Summary {
    pub(crate) fn new(
        Moments { total, squares }: Moments,
        own: [f64; 2],
        dimension: usize,
    ) -> Self {
        let (per_total, per_norm) = (1.0 / total, 1.0 / squares.sqrt());
        Self { total, squares, per_total, per_norm, own, dimension: dimension as f64 }
    }

    /// What tells it from another summary of the same collection.
    pub(super) fn bits(self) -> [u64; 4] {
        [self.total, self.squares, self.own[0], self.own[1]].map(f64::to_bits)
    }

    /// Whether two sequences with this dot product have the same k-mer frequencies, to within
    /// rounding: the Cauchy-Schwarz bound is reached.
    #[inline(always)]
    pub fn is_parallel(self, other: Self, dot: f64) -> bool {
        dot * dot >= self.squares * other.squares
    }

    /// Whether the frequencies of two sequences with this dot product are exactly equal.
    #[inline(always)]
    pub fn has_same_frequencies(self, other: Self, dot: f64) -> bool {
        self.is_parallel(other, dot)
            && (dot as u128).pow(2) == self.squares as u128 * other.squares as u128
    }
}

/// Summaries stored field by field, so that a loop over them is vector code which loads only the
/// fields that its formula reads.
#[derive(Default)]
pub(crate) struct Summaries {
    fields: [Vec<f64>; 6],
    dimension: f64,
}

impl Summaries {
    pub(super) fn len(&self) -> usize {
        self.fields[0].len()
    }

    pub(super) fn get(&self, position: usize) -> Summary {
        self.slice(position, 1)(0)
    }

    /// Reads the summaries of a range by their place in it.
    #[inline(always)]
    pub(super) fn slice(&self, start: usize, len: usize) -> impl Fn(usize) -> Summary {
        let ([a, b, c, d, e, f], dimension) = (&self.fields, self.dimension);
        let (a, b, c) = (&a[start..][..len], &b[start..][..len], &c[start..][..len]);
        let (d, e, f) = (&d[start..][..len], &e[start..][..len], &f[start..][..len]);
        #[inline(always)]
        move |i| from_fields([a[i], b[i], c[i], d[i], e[i], f[i]], dimension)
    }

    /// Copies listed summaries into `fields`, and reads them by their place in the list.
    #[inline(always)]
    pub(super) fn gather<const N: usize>(
        &self,
        positions: &[u32],
        fields: [&mut [f64; N]; 6],
    ) -> impl Fn(usize) -> Summary {
        /// With no check that can fail, a field that the formula ignores is never fetched.
        #[inline(always)]
        fn copy(from: &[f64], positions: &[u32], to: &mut [f64]) {
            for (value, &position) in to.iter_mut().zip(positions) {
                *value = from.get(position as usize).map_or(0.0, |&value| value);
            }
        }
        let ([a, b, c, d, e, f], dimension) = (fields, self.dimension);
        copy(&self.fields[0], positions, a);
        copy(&self.fields[1], positions, b);
        copy(&self.fields[2], positions, c);
        copy(&self.fields[3], positions, d);
        copy(&self.fields[4], positions, e);
        copy(&self.fields[5], positions, f);
        #[inline(always)]
        move |i| from_fields([a[i], b[i], c[i], d[i], e[i], f[i]], dimension)
    }
}

#[inline(always)]
fn from_fields(
    [total, squares, per_total, per_norm, own @ ..]: [f64; 6],
    dimension: f64,
) -> Summary {
    Summary { total, squares, per_total, per_norm, own, dimension }
}

impl FromIterator<Summary> for Summaries {
    fn from_iter<I: IntoIterator<Item = Summary>>(summaries: I) -> Self {
        let mut all = Self::default();
        for Summary { total, squares, per_total, per_norm, own, dimension } in summaries {
            let values = [total, squares, per_total, per_norm, own[0], own[1]];
            all.fields.iter_mut().zip(values).for_each(|(field, value)| field.push(value));
            all.dimension = dimension;
        }
        all
    }
}
