use std::{str::FromStr, sync::Arc};

use fearless_simd::Level;
use protmetric_alphabet::{Sequence, SubstitutionMatrix};
use protmetric_pairwise::{BoxedError, Compare, Featurised, Prepared, Properties, Scorer, Sense};

use crate::{
    Beta, Error, Gaps, Item, Name, dp,
    scorer::Encoded,
    scoring::{Scoring, is_known},
    solver::Solver,
};

/// What an [`Aligner`] computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    /// The Smith-Waterman score: that of the best alignment of any two regions, and at least 0.
    Local,
    /// The Needleman-Wunsch score: that of the best alignment from end to end. End gaps count.
    Global,
    /// Clustal's distance: 1 − the identical pairs of the best local alignment, over the length of
    /// the shorter sequence. Of equally good alignments it takes the one with the most. A letter such
    /// as X or B matches nothing, but equal sequences give 0.
    Identity,
    /// The local alignment kernel (Saigo, Vert, Ueda and Akutsu 2004): ln(Σ exp(β·score)) / β over
    /// all local alignments, the empty one included, to six decimals.
    ///
    /// Many fair alignments count as well as one good one, which suits remote relatives. The sum is
    /// a kernel; its logarithm is not always, so its matrix can have negative eigenvalues.
    LocalSum(Beta),
}

impl Mode {
    /// Whether a small or a large value means alike.
    pub fn sense(self) -> Sense {
        if self == Self::Identity { Sense::Distance } else { Sense::Similarity }
    }
}

/// A pairwise aligner: a mode, a substitution matrix and gap costs. It parses from a [`Name`].
///
/// Each letter scores by the matrix's own row. B, Z, J, U, O and `*` score as X where the matrix
/// has none for them.
///
/// ```
/// use protmetric_align::{Aligner, Gaps, Mode};
/// use protmetric_alphabet::SubstitutionMatrix;
///
/// let matrix = SubstitutionMatrix::read(&b"  A C\nA 1.5 -1\nC -1 2"[..])?;
/// let aligner = Aligner::new(Mode::Global, &matrix, Gaps::affine(0.7, 0.1)?)?;
/// assert_eq!(aligner.score(&"ACCAC".parse()?, &"AAC".parse()?)?, 4.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aligner {
    pub(crate) scoring: Arc<Scoring>,
}

impl Aligner {
    /// An aligner with any matrix. Decimals are scaled to integers, so their sums are exact.
    ///
    /// # Errors
    ///
    /// If a score or gap cost has more than nine decimals, or a size of a million or more, or
    /// if [`Beta`] is too large for them.
    pub fn new(mode: Mode, matrix: &SubstitutionMatrix, gaps: Gaps) -> Result<Self, Error> {
        Ok(Self { scoring: Arc::new(Scoring::new(mode, matrix, gaps)?) })
    }

    /// Whether it aligns locally, globally or otherwise.
    pub fn mode(&self) -> Mode {
        self.scoring.mode
    }

    /// The score of one pair.
    ///
    /// # Errors
    ///
    /// If the matrix cannot score a letter, or a sequence is too long for 64-bit scores.
    pub fn score(&self, a: &Sequence, b: &Sequence) -> Result<f64, Error> {
        let a = self.scoring.encode(a, Item::Sequence(0))?;
        let b = self.scoring.encode(b, Item::Sequence(1))?;
        Ok(Solver::new(&self.scoring).pair(&a, &b))
    }

    /// For one query and many references, upper bounds on the scores. They tell which pairs are
    /// worth a traceback.
    ///
    /// Most are the scores themselves. High Smith-Waterman scores take a third of the time this
    /// way, but come out too high if the pair has repeats. It runs on the calling thread.
    ///
    /// # Errors
    ///
    /// As for [`score`](Self::score).
    pub fn upper_bounds(
        &self,
        query: &Sequence,
        references: impl IntoIterator<Item: AsRef<Sequence>>,
    ) -> Result<Vec<f64>, Error> {
        let query = self.scoring.encode(query, Item::Query(0))?;
        let references = self.encode(references, Item::Reference)?;
        let references: Vec<_> = references.iter().map(|codes| &codes[..]).collect();
        if self.mode() == Mode::Local
            && let Some(values) =
                dp::ceilings(Level::new(), &self.scoring.recurrence, &query, &references)
        {
            let finish = |(value, codes)| self.scoring.finish(value, &query, codes);
            return Ok(values.into_iter().zip(references).map(finish).collect());
        }
        let mut scores = vec![0.0; references.len()];
        Solver::new(&self.scoring).block(&[&query], &references, &mut scores);
        Ok(scores)
    }

    /// Prepares these sequences to be aligned all against all.
    ///
    /// # Errors
    ///
    /// As for [`score`](Self::score).
    pub fn all_pairs<I>(&self, sequences: I) -> Result<impl Scorer + use<I>, Error>
    where
        I: IntoIterator<Item: AsRef<Sequence>>,
    {
        Ok(Featurised::from_features(
            Encoded(self.clone()),
            self.encode(sequences, Item::Sequence)?,
        ))
    }

    pub(crate) fn encode(
        &self,
        sequences: impl IntoIterator<Item: AsRef<Sequence>>,
        item: fn(usize) -> Item,
    ) -> Result<Vec<Arc<[u8]>>, Error> {
        let sequences = sequences.into_iter().enumerate();
        sequences.map(|(i, sequence)| self.scoring.encode(sequence.as_ref(), item(i))).collect()
    }
}

impl Compare<Sequence> for Aligner {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        Ok(self.score(x, y)?)
    }

    fn properties(&self) -> Properties {
        match self.mode() {
            Mode::Identity => Properties::distance().within(0.0..=1.0),
            Mode::Global => Properties::similarity(),
            _ => Properties::similarity().within(0.0..=f64::INFINITY),
        }
    }

    /// An empty sequence is not, nor one such as `XXX` that does not score above 0 against itself.
    fn is_usable(&self, sequence: &Sequence) -> bool {
        // Other faults are left for scoring to report.
        let Ok(codes) = self.scoring.encode(sequence, Item::Sequence(0)) else { return true };
        match self.mode() {
            Mode::Identity => codes.iter().any(|&code| is_known(code)),
            _ if self.scoring.diagonal(&codes) > 0 => true,
            _ => Solver::new(&self.scoring).pair(&codes, &codes) > 0.0,
        }
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Ok(Arc::new(Featurised::new(Encoded(self.clone()), references)?))
    }
}

impl From<Name> for Aligner {
    fn from(name: Name) -> Self {
        name.aligner()
    }
}

impl FromStr for Aligner {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        name.parse().map(Name::aligner)
    }
}
