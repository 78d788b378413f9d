use std::sync::Arc;

use foldhash::HashMap;
use protmetric_alphabet::Sequence;
use protmetric_kword::{self as kword, Counts, SequenceSpace, Space, Vectoriser};
use protmetric_overlap::{Index, Moments, Squares};
use protmetric_pairwise::{BoxedError, Scorer, check_memory};
use sprs::CsVec;

use crate::{Error, Measure, Sum, counting::count_all};

/// One collection's k-mer counts, for comparing all its pairs under many measures. They share the
/// counting, the index, and each sum that they have in common. The scores are those that each
/// measure gives alone.
///
/// ```
/// use std::sync::Arc;
/// use protmetric_alphabet::{Alphabet, Sequence};
/// use protmetric_distance::{Counted, measures};
/// use protmetric_kword::Words;
///
/// let (x, y) = (Sequence::new("MKVL")?, Sequence::new("MKVA")?);
/// let both = [&x, &y];
/// let mut counted = Counted::new(Arc::new(Words::new(Alphabet::protein(), 2)?), &both)?;
/// assert_eq!(counted.all_pairs(Arc::new(measures::hamming()))?.score(0, 1), 2.0);
/// assert_eq!(counted.all_pairs(Arc::new(measures::jaccard()))?.score(0, 1), 0.5);
/// # Ok::<(), protmetric_pairwise::BoxedError>(())
/// ```
#[derive(Debug)]
pub struct Counted<'a> {
    sequences: &'a [&'a Sequence],
    cached: Arc<Cached>,
    moments: Vec<Moments>,
    squares: Squares,
}

impl<'a> Counted<'a> {
    /// Counts and indexes sequences.
    ///
    /// # Errors
    ///
    /// If some have no countable word, or their counts and sums would not fit in memory.
    pub fn new(
        vectoriser: Arc<dyn Vectoriser>,
        sequences: &'a [&'a Sequence],
    ) -> Result<Self, Error> {
        /// In the cache, the index by both routes, and a measure's own copy.
        const BYTES_PER_WORD: u128 = 64;
        /// For the sums of all our measures.
        const BYTES_PER_PAIR: u128 = 128;
        let words: u128 = sequences.iter().map(|x| vectoriser.most_words(x) as u128).sum();
        check_memory(words * BYTES_PER_WORD + (sequences.len() as u128).pow(2) * BYTES_PER_PAIR)?;

        let counts = count_all(&*vectoriser, sequences)?;
        let vectors = counts.iter().map(|counts| counts.vector().clone()).collect();
        let index = Index::new(vectors, &[Sum::product()])?;
        let counts = sequences.iter().copied().cloned().zip(counts).collect();
        let (cached, moments) =
            (Arc::new(Cached { vectoriser, counts }), index.moments().collect());
        Ok(Self { sequences, cached, moments, squares: Squares::new(index) })
    }

    /// The scores of each sequence against each.
    ///
    /// # Errors
    ///
    /// If the sequences do not suit the measure, or memory is short.
    pub fn all_pairs(&mut self, measure: Arc<dyn Measure>) -> Result<Box<dyn Scorer>, BoxedError> {
        let Some(formula) = measure.as_formula() else {
            return measure.index(self.cached.clone(), self.sequences)?.scorer(None);
        };
        let counts = self.sequences.iter().map(|&sequence| &self.cached.counts[sequence]);
        let vectors: Vec<_> = counts.zip(self.moments.iter().copied()).collect();
        Ok(formula.all_pairs(&vectors, &mut self.squares)?)
    }
}

/// A vectoriser that has counted some sequences beforehand.
#[derive(Debug)]
struct Cached {
    vectoriser: Arc<dyn Vectoriser>,
    counts: HashMap<Sequence, Counts>,
}

impl Vectoriser for Cached {
    fn space(&self) -> Space {
        self.vectoriser.space()
    }

    fn count(&self, x: &Sequence) -> Result<CsVec<u32>, kword::Error> {
        let known = self.counts.get(x).map(|counts| counts.vector().clone());
        known.map_or_else(|| self.vectoriser.count(x), Ok)
    }

    fn has_words(&self, x: &Sequence) -> bool {
        self.vectoriser.has_words(x)
    }

    fn as_sequence_space(&self) -> Option<&SequenceSpace> {
        self.vectoriser.as_sequence_space()
    }
}
