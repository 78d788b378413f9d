//! E-values of local alignments.

mod bias;
mod parameters;

use std::{
    f64::consts::LN_2,
    sync::{Arc, OnceLock},
};

use bias::Bias;
use parameters::Parameters;
use protmetric_alphabet::{Sequence, StandardMatrix};

use crate::{Aligner, Alignment, Error, Gaps, Mode, Region};

/// In nats: a corrected score past which chance is ruled out in any real search.
const CERTAIN: f64 = 30.0;
/// In nats: what every doubtful score loses, for the patterns that no correction sees.
const CAUTION: f64 = 1.0;
/// The length of an ordinary protein, for the edge effect among the references.
const ORDINARY_LENGTH: f64 = 350.0;

/// The statistics of Smith-Waterman scores: E-values and bit scores, for references of some size.
///
/// The E-value of a score S is K·m·n·exp(−λS), for a query of m residues and references of n in all
/// (Karlin and Altschul 1990). As in BLAST, both lengths lose that of a chance alignment of this
/// score, since none can start nearer to an end.
///
/// Unrelated regions score highly if they are rich in the same letters or repeat the same motif. So
/// the score is first [corrected](Self::corrected).
///
/// ```
/// use protmetric_align::Significance;
///
/// let significance = Significance::new(1_000_000);
/// let human = "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF".parse()?;
/// let mouse = "MVLSGEDKSNIKAAWGKIGGHGAEYGAEALERMFASFPTTKTYFPHF".parse()?;
/// assert!(significance.test(&human, &mouse)?.unwrap().1 < 1e-10);
///
/// let repeat = "Q".repeat(60).parse()?;
/// assert!(significance.test(&repeat, &repeat)?.unwrap().1 > 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Significance {
    aligner: Aligner,
    parameters: Parameters,
    bias: Arc<Bias>,
    residues: usize,
}

impl Significance {
    /// For `sw.b62`, and references of so many residues in all.
    pub fn new(residues: usize) -> Self {
        Self::with_matrix(StandardMatrix::Blosum62, residues)
    }

    /// For any standard matrix. Each comes with the gap costs that suit it.
    pub fn with_matrix(matrix: StandardMatrix, residues: usize) -> Self {
        static MADE: [OnceLock<Significance>; 10] = [const { OnceLock::new() }; _];
        let made = MADE[matrix as usize].get_or_init(|| {
            let parameters = Parameters::of(matrix);
            let aligner = Gaps::affine(parameters.open, parameters.extend)
                .and_then(|gaps| Aligner::new(Mode::Local, matrix.matrix(), gaps))
                .expect("the standard matrices and their gap costs are small whole numbers");
            let bias = Arc::new(Bias::new(aligner.scoring.recurrence.table(), parameters));
            Self { aligner, parameters, bias, residues }
        });
        Self { residues, ..made.clone() }
    }

    /// The number of residues that its E-values are for.
    pub fn residues(&self) -> usize {
        self.residues
    }

    /// The aligner whose scores it judges.
    pub fn aligner(&self) -> &Aligner {
        &self.aligner
    }

    /// The score of one of that aligner's alignments, less what bias and repeats explain.
    ///
    /// Each pair loses what its two residues score against their own 40 neighbours, above what they
    /// would in an ordinary protein. The whole loses what it scores above chance when shifted by up
    /// to 15 residues. A score that is then far beyond chance gets its loss back, so that close
    /// relatives rank by their plain scores. The result is a whole number from 0 to the score.
    pub fn corrected(&self, alignment: &Alignment) -> f64 {
        let (score, lambda) = (alignment.score(), self.parameters.lambda);
        let doubtful = self.bias.corrected(alignment) - CAUTION / lambda;
        let refund = (doubtful - CERTAIN / lambda).max(0.0) / 2.0;
        (doubtful + refund).round().clamp(0.0, score)
    }

    /// The bit score of a score: (λS − ln K) / ln 2.
    pub fn bits(&self, score: f64) -> f64 {
        (self.parameters.lambda * score - self.parameters.k.ln()) / LN_2
    }

    /// The E-value of a [corrected](Self::corrected) score. That of a plain score is the least that
    /// its alignment can have, so one that fails here need not be traced.
    pub fn least_evalue(&self, query_length: usize, score: f64) -> f64 {
        let Parameters { lambda, k, slope, intercept, .. } = self.parameters;
        let span = (slope * score.min(CERTAIN / lambda) + intercept).max(0.0);
        // Chance alignments vary in length, so a sequence shorter than their mean still has room.
        let spread = 0.22 * span + 1.0;
        let room = |length: f64| {
            let left = length - span;
            (left.max(0.0) + spread * (-left.abs() / spread).exp().ln_1p()).max(1.0)
        };
        let references = self.residues as f64 * room(ORDINARY_LENGTH) / ORDINARY_LENGTH;
        ((k * room(query_length as f64) * references).ln() - lambda * score).exp()
    }

    /// The least whole score, from 1 up, whose E-value is at most `evalue`.
    pub fn least_score(&self, query_length: usize, evalue: f64) -> f64 {
        let fails = |score: f64| self.least_evalue(query_length, score) > evalue;
        let halves = (0..14).rev().map(|bit| f64::from(1 << bit));
        1.0 + halves.fold(0.0, |score, step| if fails(score + step) { score + step } else { score })
    }

    /// The best local alignment's region and E-value, or `None` if nothing scores above 0.
    ///
    /// # Errors
    ///
    /// As for [`Aligner::score`].
    pub fn test(
        &self,
        query: &Sequence,
        reference: &Sequence,
    ) -> Result<Option<(Region, f64)>, Error> {
        let alignment = self.aligner.align(query, reference)?;
        let evalue = self.least_evalue(query.len(), self.corrected(&alignment));
        Ok((!alignment.is_empty()).then(|| (alignment.region(), evalue)))
    }
}
