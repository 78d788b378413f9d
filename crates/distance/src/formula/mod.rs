//! Measures that are a few terms of each sequence plus sums over their shared words.

mod scorer;
mod source;
mod summary;

use std::{fmt, sync::Arc};

use protmetric_kword::Counts;
use protmetric_overlap::{Index, Pair, SpreadIndex, Sum};
use protmetric_pairwise::Sense;
use rayon::prelude::*;

pub(crate) use scorer::{Rule, Vectors};
pub use summary::Summary;

use crate::{Batch, Error, Measure, Prepared, batch::check_comparable};

type Own = Arc<dyn Fn(&[u32]) -> [f64; 2] + Send + Sync>;

/// A [`Measure`] given as `value(x, y, sums)`: of each sequence's [`Summary`], and of `N` [`Sum`]s
/// over the words that they share. The sums come from an index, and `value` becomes vector code.
///
/// Unless it is made [`directed`](Self::directed), `value` must give the same bits both ways.
///
/// ```
/// use protmetric_alphabet::Alphabet;
/// use protmetric_distance::{Comparison, Formula, Sum};
/// use protmetric_kword::Words;
///
/// let roots = Sum::of_terms(|x, y| (x.count * y.count).sqrt());
/// let squared_hellinger = Formula::new([roots], |x, y, [sum]| 1.0 - sum / (x.total * y.total).sqrt());
/// let comparison = Comparison::new(Words::new(Alphabet::protein(), 1)?, squared_hellinger);
/// assert_eq!(comparison.between(&"AACC".parse()?, &"CCDD".parse()?)?, 0.5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Formula<F, const N: usize> {
    rule: Rule<u32, F, N>,
    own: Option<Own>,
    /// Whether its one sum is the dot product, which needs no sequence space expanded.
    is_linear: bool,
}

impl<F: Fn(Summary, Summary, [f64; N]) -> f64, const N: usize> Formula<F, N> {
    /// A symmetric distance.
    pub fn new(sums: [Sum; N], value: F) -> Self {
        Self {
            rule: Rule { sums, value, sense: Sense::Distance, symmetric: true },
            own: None,
            is_linear: false,
        }
    }

    /// Says that a large value means alike.
    #[must_use]
    pub fn similarity(mut self) -> Self {
        self.rule.sense = Sense::Similarity;
        self
    }

    /// Says that the value depends on the direction.
    #[must_use]
    pub fn directed(mut self) -> Self {
        self.rule.symmetric = false;
        self
    }

    /// Computes [`Summary::own`], once for each sequence, from the counts of its distinct words.
    #[must_use]
    pub fn with_own(self, own: impl Fn(&[u32]) -> [f64; 2] + Send + Sync + 'static) -> Self {
        Self { own: Some(Arc::new(own)), is_linear: false, ..self }
    }
}

impl<F: Fn(Summary, Summary, [f64; 1]) -> f64> Formula<F, 1> {
    /// A symmetric distance of Σ x·y alone. In sequence space it is many times faster than others.
    pub fn of_dot_product(value: F) -> Self {
        Self { is_linear: true, ..Self::new([Sum::product()], value) }
    }
}

impl<F, const N: usize> Measure for Formula<F, N>
where
    F: Fn(Summary, Summary, [f64; N]) -> f64 + Clone + Send + Sync + 'static,
{
    fn between(&self, x: &Counts, y: &Counts) -> Result<f64, Error> {
        check_comparable([x, y])?;
        let pair = Pair::new(x.vector(), y.vector())?;
        let [x, y] = [(x, 0), (y, 1)].map(|(counts, side)| {
            let own = self.own.as_ref().map_or([0.0; 2], |own| own(counts.vector().data()));
            Summary::new(pair.moments()[side], own, counts.space().dimension())
        });
        Ok((self.rule.value)(x, y, self.rule.sums.each_ref().map(|sum| pair.sum(sum))))
    }

    fn sense(&self) -> Sense {
        self.rule.sense
    }

    fn is_symmetric(&self) -> bool {
        self.rule.symmetric
    }

    fn prepare(self: Arc<Self>, references: Batch<'_>) -> Result<Box<dyn Prepared>, Error> {
        let (rule, own) = (self.rule.clone(), self.own.clone());
        if let Some((space, windows)) = references.unexpanded().filter(|_| self.is_linear) {
            let (letters, k) = (space.words().alphabet().size(), space.words().pattern().k());
            if SpreadIndex::supports(letters, k) {
                let stars: Vec<_> = (0..letters as u8).map(|code| space.stars().of(code)).collect();
                let queries =
                    |batch: Batch<'_>| vectors(batch.unexpanded().map_or(batch, |b| b.1), None);
                let index = |vectors, _: &_| SpreadIndex::new(vectors, &stars, k);
                return rule.prepare(vectors(windows, None)?, Box::new(queries), index);
            }
        }
        let references = vectors(references, own.as_ref())?;
        rule.prepare(references, Box::new(move |batch| vectors(batch, own.as_ref())), Index::new)
    }
}

fn vectors(batch: Batch<'_>, own: Option<&Own>) -> Result<Vectors<u32>, Error> {
    let vectors: Vec<_> = batch.counts()?.into_iter().map(Counts::into_vector).collect();
    let own = own.map(|own| vectors.par_iter().map(|vector| own(vector.data())).collect());
    Ok(Vectors { vectors, own: own.unwrap_or_default() })
}

impl<F, const N: usize> fmt::Debug for Formula<F, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rule { sense, symmetric, .. } = &self.rule;
        f.debug_struct("Formula")
            .field("sense", sense)
            .field("symmetric", symmetric)
            .finish_non_exhaustive()
    }
}
