use protmetric_align::{Alignment, BACKGROUND, Region, Significance};

use crate::residues;

/// A local alignment of a query with a reference, which BLAST calls an HSP.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Match {
    /// The reference's position among all the references.
    pub reference: usize,
    /// The exact Smith-Waterman alignment. A further match of one pair is that of the part of the
    /// query that the better ones leave free.
    pub alignment: Alignment,
    /// The alignment's score and ends.
    pub region: Region,
    /// The bit score, [corrected](Significance::corrected) for biased composition and repeats.
    pub bits: f64,
    /// How many matches as good chance would give this query among these references.
    pub evalue: f64,
    /// The share of the query that is aligned.
    pub query_coverage: f64,
    /// The share of the reference that is aligned.
    pub reference_coverage: f64,
    /// The corrected score.
    pub(crate) corrected: i32,
    /// What the reference was chosen by. See [`Candidate::bound`](crate::rank::Candidate).
    pub(crate) priority: i32,
}

impl Match {
    pub(crate) fn new(reference: usize, alignment: Alignment, significance: &Significance) -> Self {
        let (region, [query, other]) = (alignment.region(), alignment.sequences());
        // No bias explains that two whole sequences are the same.
        let corrected =
            if query == other { region.score } else { significance.corrected(&alignment) };
        let mut found = Self {
            reference,
            bits: significance.bits(corrected),
            evalue: f64::INFINITY,
            query_coverage: region.query.len() as f64 / query.len() as f64,
            reference_coverage: region.reference.len() as f64 / other.len() as f64,
            corrected: corrected as i32,
            priority: 0,
            alignment,
            region,
        };
        found.judge(significance);
        found
    }

    /// Whether the query and the reference are the same sequence.
    pub fn is_identical(&self) -> bool {
        let [query, reference] = self.alignment.sequences();
        query == reference
    }

    /// What references are listed by, the highest first.
    pub(crate) fn place(&self) -> i32 {
        if self.is_identical() { i32::MAX } else { self.corrected }
    }

    /// Sets the E-value. That of an identical peptide is the chance of its letters at any position.
    pub(crate) fn judge(&mut self, significance: &Significance) {
        let query = &self.alignment.sequences()[0];
        self.evalue = significance.least_evalue(query.len(), self.corrected.into());
        if self.is_identical() && self.evalue > 0.0 {
            let share =
                |&letter: &u8| BACKGROUND.get(usize::from(residues::code(letter))).map(|b| b.1);
            let chance: f64 = query.as_bytes().iter().filter_map(share).product();
            self.evalue = self.evalue.min(chance * significance.residues() as f64);
        }
    }
}
