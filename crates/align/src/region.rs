use std::ops::Range;

use fearless_simd::Level;
use protmetric_alphabet::Sequence;

use crate::{Aligner, Error, Item, Mode, dp, scoring::Scoring};

/// Where a best local alignment lies, from [`Aligner::locate`]. Residues count from 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// Its Smith-Waterman score.
    pub score: f64,
    /// Its residues in the query.
    pub query: Range<usize>,
    /// Its residues in the reference.
    pub reference: Range<usize>,
}

impl Aligner {
    /// The ends of the best local alignment, or `None` if nothing scores above 0.
    ///
    /// Of equals it takes the one that ends first in the reference, then in the query, and of
    /// those the shortest. It costs up to four scores, and no table is kept.
    ///
    /// ```
    /// let aligner: protmetric_align::Aligner = "sw.b62".parse()?;
    /// let region = aligner.locate(&"PPWCHEW".parse()?, &"GWCHDWGG".parse()?)?.unwrap();
    /// assert_eq!((region.score, region.query, region.reference), (41.0, 2..7, 1..6));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the mode is not [`Mode::Local`], or as for [`score`](Self::score).
    pub fn locate(&self, query: &Sequence, reference: &Sequence) -> Result<Option<Region>, Error> {
        if self.mode() != Mode::Local {
            return Err(Error::NotLocal);
        }
        let query = self.scoring.encode(query, Item::Query(0))?;
        Ok(locate(&self.scoring, &query, &self.scoring.encode(reference, Item::Reference(0))?))
    }
}

fn locate(scoring: &Scoring, query: &[u8], reference: &[u8]) -> Option<Region> {
    let (level, recurrence) = (Level::new(), &scoring.recurrence);
    let ends = |a: &[u8], b: &[u8]| {
        let best = dp::best(level, recurrence, a, b);
        (best.value, dp::best(level, recurrence, &b[..best.end], a).end, best.end)
    };
    let (value, query_end, reference_end) = ends(query, reference);
    // Before those ends no other best alignment ends, so read backwards all of them start there.
    let backwards = |codes: &[u8]| codes.iter().rev().copied().collect::<Vec<_>>();
    let (_, query_length, reference_length) =
        ends(&backwards(&query[..query_end]), &backwards(&reference[..reference_end]));
    (value > 0).then(|| Region {
        score: scoring.finish(value, query, reference),
        query: query_end - query_length..query_end,
        reference: reference_end - reference_length..reference_end,
    })
}
