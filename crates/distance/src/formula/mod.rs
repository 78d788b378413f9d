//! Measures that are a few terms of each sequence plus sums over their shared words.

mod evaluate;
mod scorer;
mod source;
mod summary;
mod tabled;
mod worker;

use std::{fmt, ops::RangeInclusive, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_kword::{Counts, Vectoriser, Words};
use protmetric_overlap::{Index, Moments, Pair, SpreadIndex, Squares, Sum};
use protmetric_pairwise::{BoxedError, Prepared, Properties, Scorer, Sense};
use rayon::prelude::*;

use self::scorer::Vectorise;
pub(crate) use scorer::{Rule, Vectors};
pub use summary::Summary;

use crate::{
    Error, Measure,
    counting::{check_comparable, count_all},
};

/// The most words that are kept as vectors, if they can be counted again.
const MOST_HELD: usize = 1 << 24;

type Own = Arc<dyn Fn(&[u32]) -> [f64; 2] + Send + Sync>;

/// The quick way to write a [`Measure`]: as a function `value(x, y, sums)` of the two sequences'
/// [`Summary`]s and of `N` [`Sum`]s over their shared k-mers.
///
/// The sums come from an index, and `value` is compiled to SIMD code.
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
pub struct Formula {
    rule: Rule<u32>,
    own: Option<Own>,
    /// Whether its one sum is the dot product, which needs no sequence space expanded.
    is_linear: bool,
}

impl Formula {
    /// A symmetric distance from its sums and its function of them.
    pub fn new<const N: usize>(
        sums: [Sum; N],
        value: impl Fn(Summary, Summary, [f64; N]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { rule: Rule::new(sums, value), own: None, is_linear: false }
    }

    /// A symmetric distance whose only sum is the dot product. In sequence space this is many times
    /// faster than [`new`](Self::new).
    pub fn of_dot_product(
        value: impl Fn(Summary, Summary, [f64; 1]) -> f64 + Send + Sync + 'static,
    ) -> Self {
        Self { is_linear: true, ..Self::new([Sum::product()], value) }
    }

    /// Declares it a similarity: a larger value means more alike.
    #[must_use]
    pub fn similarity(mut self) -> Self {
        self.rule.properties.sense = Sense::Similarity;
        self
    }

    /// Declares it asymmetric.
    #[must_use]
    pub fn directed(mut self) -> Self {
        self.rule.properties.is_symmetric = false;
        self
    }

    /// Declares the range of its values.
    #[must_use]
    pub fn within(mut self, range: RangeInclusive<f64>) -> Self {
        self.rule.properties.range = range;
        self
    }

    /// Declares that a query scores the same against all its *strangers*: the references that share
    /// no k-mer with it. A search with long k-mers can then skip nearly all of them.
    #[must_use]
    pub fn strangers_tie(self) -> Self {
        self.strangers_by(|_| 0.0)
    }

    /// Declares that a query's score against a reference that shares no k-mer with it depends only
    /// on `rank` of that reference, and never improves as the rank grows. It speeds searches as
    /// [`strangers_tie`](Self::strangers_tie) does.
    #[must_use]
    pub fn strangers_by(mut self, rank: fn(Summary) -> f64) -> Self {
        self.rule.stranger_rank = Some(rank);
        self
    }

    /// Adds two statistics of your own to each sequence's summary, as [`Summary::own`]. They are
    /// computed once, from its non-zero counts.
    #[must_use]
    pub fn with_own(self, own: impl Fn(&[u32]) -> [f64; 2] + Send + Sync + 'static) -> Self {
        Self { own: Some(Arc::new(own)), is_linear: false, ..self }
    }

    /// The scores of all pairs of some vectors, from sums that other formulas may share.
    pub(crate) fn all_pairs(
        &self,
        vectors: &[(&Counts, Moments)],
        squares: &mut Squares,
    ) -> Result<Box<dyn Scorer>, Error> {
        let summaries = vectors.par_iter().map(|&(counts, moments)| self.summary(counts, moments));
        self.rule.tabled(summaries.collect(), squares)
    }

    fn summary(&self, counts: &Counts, moments: Moments) -> Summary {
        let own = self.own.as_ref().map_or([0.0; 2], |own| own(counts.vector().data()));
        Summary::new(moments, own, counts.space().dimension())
    }
}

impl Measure for Formula {
    fn between(&self, x: &Counts, y: &Counts) -> Result<f64, Error> {
        check_comparable([x, y])?;
        let pair = Pair::new(x.vector(), y.vector())?;
        let (x, y) = (self.summary(x, pair.moments()[0]), self.summary(y, pair.moments()[1]));
        Ok(self.rule.value.pair(x, y, &|sum| pair.sum(&self.rule.sums[sum])))
    }

    fn properties(&self) -> Properties {
        self.rule.properties.clone()
    }

    fn as_formula(&self) -> Option<&Formula> {
        Some(self)
    }

    fn index(
        self: Arc<Self>,
        vectoriser: Arc<dyn Vectoriser>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let (rule, own) = (self.rule.clone(), self.own.clone());
        if let Some(space) = vectoriser.as_sequence_space().filter(|_| self.is_linear) {
            let words = space.words().clone();
            let (letters, k) = (words.alphabet().size(), words.pattern().k());
            if SpreadIndex::supports(letters, k) {
                let stars: Vec<_> = (0..letters as u8).map(|code| space.stars().of(code)).collect();
                let vectorise: Vectorise<u32> = Box::new(move |all| vectors(&words, all, None));
                let index = |vectors, _: &_| SpreadIndex::new(vectors, &stars, k);
                return Ok(rule.prepare(vectorise(references)?, vectorise, index)?);
            }
        }
        let words = vectoriser.as_words().cloned();
        let vectorise: Vectorise<u32> =
            Box::new(move |all| vectors(&*vectoriser, all, own.as_ref()));
        let can_recount = rule.sums.iter().all(Sum::is_over_shared);
        Ok(match words.filter(|words| can_recount && are_too_many_to_hold(words, references)) {
            Some(words) => {
                let dimension = words.space().dimension();
                let (index, own) = lean_index(words, references, self.own.as_ref())?;
                rule.on(index, (own, dimension), vectorise)
            }
            None => rule.prepare(vectorise(references)?, vectorise, Index::new)?,
        })
    }
}

/// Whether the vectors are sparse, and so many that they are better counted again than kept.
fn are_too_many_to_hold(words: &Words, sequences: &[&Sequence]) -> bool {
    let total: usize = sequences.iter().map(|sequence| sequence.len()).sum();
    total > MOST_HELD
        && total / sequences.len() * 32 < words.space().dimension()
        && sequences.iter().all(|sequence| u32::try_from(sequence.len()).is_ok())
}

/// An index that counts a sequence's words again whenever it needs them, and the own terms.
fn lean_index(
    words: Words,
    sequences: &[&Sequence],
    own: Option<&Own>,
) -> Result<(Index, Vec<[f64; 2]>), Error> {
    let (count, entries) = (sequences.len(), sequences.iter().map(|s| words.most_words(s)).sum());
    let sequences: Vec<_> = sequences.iter().copied().cloned().collect();
    let vector = move |i: usize| words.count(&sequences[i]).expect("only a vast sequence fails");
    let own = own.map(|own| (0..count).into_par_iter().map(|i| own(vector(i).data())).collect());
    Ok((Index::lean(count, entries, vector)?, own.unwrap_or_default()))
}

fn vectors(
    vectoriser: &dyn Vectoriser,
    sequences: &[&Sequence],
    own: Option<&Own>,
) -> Result<Vectors<u32>, Error> {
    let vectors: Vec<_> =
        count_all(vectoriser, sequences)?.into_iter().map(Counts::into_vector).collect();
    let own = own.map(|own| vectors.par_iter().map(|vector| own(vector.data())).collect());
    Ok(Vectors { vectors, own: own.unwrap_or_default() })
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Formula").field("properties", &self.rule.properties).finish_non_exhaustive()
    }
}
