use std::fmt::Debug;

use protmetric_alphabet::Sequence;
use sprs::CsVec;

use crate::{Counts, Error, SequenceSpace, Space, Words};

/// Turns a sequence into a sparse vector of counts, such as its k-mers.
///
/// Implement [`space`](Self::space) and [`count`](Self::count), and your own features work with
/// every measure.
///
/// ```
/// use protmetric_alphabet::Sequence;
/// use protmetric_kword::{Error, Space, Vectoriser, tally};
///
/// /// Counts the gaps between neighbouring cysteines.
/// #[derive(Debug)]
/// struct CysteineGaps;
///
/// impl Vectoriser for CysteineGaps {
///     fn space(&self) -> Space {
///         Space::custom("cysteine gaps", 32)
///     }
///     fn count(&self, sequence: &Sequence) -> Result<sprs::CsVec<u32>, Error> {
///         let gaps = sequence.as_str().trim_matches(|c| c != 'C').split_terminator('C').skip(1);
///         tally(gaps.map(|gap| gap.len().min(31)).collect(), 32)
///     }
/// }
///
/// let counts = CysteineGaps.vectorise(&"YKCPECGKSFCSQC".parse()?)?;
/// assert_eq!(counts.vector().iter().collect::<Vec<_>>(), [(2, &2), (4, &1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Vectoriser: Debug + Send + Sync {
    /// The feature space of its vectors.
    fn space(&self) -> Space;

    /// The counts of a sequence, with the dimension of [`space`](Self::space).
    ///
    /// # Errors
    ///
    /// If the vector would be too large.
    fn count(&self, sequence: &Sequence) -> Result<CsVec<u32>, Error>;

    /// The [counts](Self::count) of a sequence, labelled with their space.
    ///
    /// # Errors
    ///
    /// If counting fails, or gives another dimension than the space has.
    fn vectorise(&self, sequence: &Sequence) -> Result<Counts, Error> {
        Counts::new(self.space(), self.count(sequence)?)
    }

    /// Whether a sequence has anything to count. If not, it cannot be compared.
    fn has_words(&self, sequence: &Sequence) -> bool {
        // A failure is no lack of words: it is left for counting to report.
        !self.count(sequence).is_ok_and(|vector| vector.data().iter().all(|&count| count == 0))
    }

    /// An estimated upper bound on a sequence's distinct k-mers, used to refuse a job that would
    /// not fit in memory.
    fn most_words(&self, sequence: &Sequence) -> usize {
        sequence.len()
    }

    /// The most residues that one counted word spans, if words count the same wherever they stand.
    fn reach(&self) -> Option<usize> {
        self.space().words().map(|(_, pattern)| pattern.span())
    }

    /// Itself, if it counts plain or spaced words, which is so quick that they need not be kept.
    #[doc(hidden)]
    fn as_words(&self) -> Option<&Words> {
        None
    }

    /// Itself, if it is a sequence space, which some measures need not expand on both sides.
    #[doc(hidden)]
    fn as_sequence_space(&self) -> Option<&SequenceSpace> {
        None
    }
}
