//! E-values of local alignments, allowing for the composition of what was aligned.

use std::{f64::consts, ops::Range};

use protmetric_alphabet::{Sequence, StandardMatrix};
use rand::{SeedableRng, seq::SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::{Aligner, Error, Gaps, Item, Mode, Region, dp::LETTERS, region, solver::Solver};

/// Karlin and Altschul's λ and K for `sw.b62` on ordinary proteins, as BLAST has them.
const LAMBDA: f64 = 0.267;
const K: f64 = 0.041;
/// Their λ without gaps.
const UNGAPPED_LAMBDA: f64 = 0.3176;

/// The fewest residues from which a region's composition is taken.
const WINDOW: usize = 100;
/// Below this share of the ordinary λ, gaps outweigh the formula, and shuffles take its place.
const BIASED: f64 = 0.7;
const SHUFFLES: usize = 64;
/// A region's ends were picked for its score, which by chance alone puts it up to so many standard
/// deviations above its shuffles.
const HEAD_START: f64 = 2.0;

/// Tells how often chance would give an `sw.b62` score, in a search of references of some size.
///
/// The E-value is K·m·n·exp(−λ·score), for a query of m residues and references of n in all. Two
/// regions that are rich in the same letters score highly though unrelated, so λ is lowered in
/// step with the λ of their own compositions, in the spirit of Schäffer and others (2001). Under a
/// strong bias the score is also set against those of seeded shuffles of the region.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Significance {
    aligner: Aligner,
    residues: usize,
}

impl Significance {
    /// For references of so many residues in all.
    pub fn new(residues: usize) -> Self {
        let aligner = Aligner::new(Mode::Local, StandardMatrix::Blosum62.matrix(), Gaps::default());
        Self { aligner: aligner.expect("BLOSUM62 is in small whole numbers"), residues }
    }

    /// The aligner whose scores it judges, `sw.b62`.
    pub fn aligner(&self) -> &Aligner {
        &self.aligner
    }

    /// The E-value of a score between proteins of ordinary composition. [`test`](Self::test) never
    /// gives less, so a score that fails here need not be tested.
    pub fn least_evalue(&self, query_length: usize, score: f64) -> f64 {
        K * query_length as f64 * self.residues as f64 * (-LAMBDA * score).exp()
    }

    /// The best local alignment and its E-value, or `None` if nothing scores above 0.
    ///
    /// # Errors
    ///
    /// As for [`Aligner::score`].
    pub fn test(
        &self,
        query: &Sequence,
        reference: &Sequence,
    ) -> Result<Option<(Region, f64)>, Error> {
        let scoring = &*self.aligner.scoring;
        let query = scoring.encode(query, Item::Query(0))?;
        let reference = scoring.encode(reference, Item::Reference(0))?;
        let Some(region) = region::locate(scoring, &query, &reference) else { return Ok(None) };

        let (a, b) = (window(&query, &region.query), window(&reference, &region.reference));
        let share = self.share_of_lambda(a, b);
        let evalue = if share >= BIASED {
            self.least_evalue(query.len(), share * region.score)
        } else {
            let windows = query.len() as f64 * self.residues as f64 / (a.len() * b.len()) as f64;
            let by_shuffles = windows * self.chance_among_shuffles(a, b, region.score);
            by_shuffles.max(self.least_evalue(query.len(), BIASED * region.score))
        };
        Ok(Some((region, evalue)))
    }

    /// The λ for which exp(λ·score) has a mean of 1 over these letters' pairs, as a share of the
    /// ordinary one, from 0 to 1.
    fn share_of_lambda(&self, a: &[u8], b: &[u8]) -> f64 {
        let [p, q] = [a, b].map(|codes| {
            let mut shares = [0.0; LETTERS];
            codes.iter().for_each(|&code| shares[usize::from(code)] += 1.0 / codes.len() as f64);
            shares
        });
        // BLOSUM62 runs from −4 to 11.
        let mut by_score = [0.0; 16];
        for (scores, p) in self.aligner.scoring.recurrence(0).table().iter().zip(p) {
            scores.iter().zip(q).for_each(|(score, q)| by_score[(score + 4) as usize] += p * q);
        }
        let is_under_root = |share: f64| {
            let base = (share * UNGAPPED_LAMBDA).exp();
            by_score.iter().rfold(0.0, |sum, chance| sum * base + chance) < base.powi(4)
        };
        (1..=16)
            .map(|bit| 0.5_f64.powi(bit))
            .fold(0.0, |share, step| if is_under_root(share + step) { share + step } else { share })
    }

    /// The chance of such a score, under a Gumbel law with the mean and spread of shuffles of `b`.
    fn chance_among_shuffles(&self, a: &[u8], b: &[u8], score: f64) -> f64 {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let mut shuffles = vec![b.to_vec(); SHUFFLES];
        shuffles.iter_mut().for_each(|codes| codes.shuffle(&mut random));
        let (shuffles, mut scores) =
            (Vec::from_iter(shuffles.iter().map(Vec::as_slice)), [0.0; SHUFFLES]);
        Solver::new(&self.aligner.scoring).block(&[a], &shuffles, &mut scores);

        let mean = scores.iter().sum::<f64>() / SHUFFLES as f64;
        let squares: f64 = scores.iter().map(|score| (score - mean).powi(2)).sum();
        let spread = (squares / (SHUFFLES - 1) as f64).sqrt();
        let lambda = (consts::PI / (6_f64.sqrt() * spread)).min(LAMBDA);
        (-lambda * (score - mean - HEAD_START * spread) - consts::EULER_GAMMA).exp().min(1.0)
    }
}

/// A region's residues, with enough of their neighbours to make a [`WINDOW`].
fn window<'a>(codes: &'a [u8], region: &Range<usize>) -> &'a [u8] {
    let length = region.len().max(WINDOW).min(codes.len());
    let start = region.start.saturating_sub((length - region.len()) / 2);
    &codes[start.min(codes.len() - length)..][..length]
}
