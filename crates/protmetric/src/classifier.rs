//! SVM classifiers of protein families: the crate `protmetric-classify`, with measures by name.

pub use protmetric_classify::*;

/// The remote homology benchmark, for any [`Method`](crate::Method).
///
/// ```
/// use protmetric::{Run, Sequence, classifier::benchmark::{Approach, Splits}};
///
/// let table = "id P-loop\na 1\nb 2\nc 3\nd 4\n";
/// let splits = Splits::read(table.as_bytes(), &["a", "b", "c", "d"])?;
/// let sequences = ["MKGPSGSGKST", "DEEHWRNCYQA", "EIGPSGSGKTT", "MNRYFHDCAIW"].map(Sequence::new);
/// let sequences = sequences.into_iter().collect::<Result<Vec<_>, _>>()?;
///
/// let ranker = "spectrum.3".parse::<Approach>()?.prepare(Run::new(), &sequences)?;
/// assert_eq!(ranker.evaluate(&splits.families)?[0].roc50, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod benchmark {
    pub use protmetric_classify::benchmark::*;

    #[cfg(feature = "profile")]
    pub use crate::baselines::{ProfileApproach, find_homologues};

    /// A way to rank test sequences, which parses from any measure's name.
    pub type Approach = protmetric_classify::benchmark::Approach<crate::Method>;
    /// An [`Approach`] with the scores of all pairs.
    pub type Ranker = protmetric_classify::benchmark::Ranker<crate::Method>;
}
