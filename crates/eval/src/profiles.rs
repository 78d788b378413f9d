use fearless_simd::{Level, dispatch};
use protmetric_pairwise::{Block, Filler, Scorer, Sense, Shape};

use crate::error::{self, Error};

/// The mutual information of two presence/absence profiles, in bits.
///
/// ```
/// let (a, b) = ([true, true, false, false], [true, false, true, false]);
/// assert_eq!(protmetric_eval::mutual_information(&a, &a), Ok(1.0));
/// assert_eq!(protmetric_eval::mutual_information(&a, &b), Ok(0.0));
/// ```
///
/// # Errors
///
/// If the profiles are empty or differ in length.
pub fn mutual_information(a: &[bool], b: &[bool]) -> Result<f64, Error> {
    Ok(Profiles::new([a, b])?.score(0, 1))
}

/// Phylogenetic profiles, as a scorer of their [`mutual_information`].
///
/// A pair costs one bit count for every 64 genomes, and no logarithm.
///
/// ```
/// use protmetric_eval::Profiles;
/// use protmetric_pairwise::Run;
///
/// let present = [[1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 0]].map(|row| row.map(|n| n > 0));
/// let nearest = Run::new().nearest(&Profiles::new(present)?, 1)?;
/// assert_eq!(nearest[0][0].column, 2);
/// # Ok::<(), protmetric_eval::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Profiles {
    /// For each 64 genomes, the bits of every profile.
    planes: Vec<Vec<u64>>,
    /// For each profile, the number of genomes that have it.
    present: Vec<usize>,
    /// For each profile, n log₂ n of that number plus that of the rest.
    margins: Vec<f64>,
    /// n log₂ n, for n from 0 to the number of genomes.
    n_log_n: Vec<f64>,
}

impl Profiles {
    /// Packs the profiles, each with an entry for every genome.
    ///
    /// # Errors
    ///
    /// If there is no profile or no genome, or the profiles differ in length.
    pub fn new(profiles: impl IntoIterator<Item = impl AsRef<[bool]>>) -> Result<Self, Error> {
        let mut profiles = profiles.into_iter().peekable();
        let genomes = profiles.peek().map_or(0, |first| first.as_ref().len());
        error::at_least("genomes", 1, genomes)?;
        let (mut planes, mut present) = (vec![Vec::new(); genomes.div_ceil(64)], Vec::new());
        for (profile, entries) in profiles.enumerate() {
            let entries = entries.as_ref();
            if entries.len() != genomes {
                return Err(Error::Ragged { profile, expected: genomes, found: entries.len() });
            }
            for (plane, entries) in planes.iter_mut().zip(entries.chunks(64)) {
                plane.push(entries.iter().fold(0, |bits, &entry| bits << 1 | u64::from(entry)));
            }
            present.push(entries.iter().filter(|&&entry| entry).count());
        }
        let n_log_n: Vec<_> = (0..=genomes).map(|n| n as f64 * (n.max(1) as f64).log2()).collect();
        let margins = present.iter().map(|&n| n_log_n[n] + n_log_n[genomes - n]).collect();
        Ok(Self { planes, present, margins, n_log_n })
    }

    /// The sums are grouped so that both directions have the same bits, and a constant profile
    /// gives exactly 0.
    #[inline(always)]
    fn information(&self, a: usize, b: usize, both: usize) -> f64 {
        let (term, genomes) = (&self.n_log_n, self.n_log_n.len() - 1);
        let (only_a, only_b) = (self.present[a] - both, self.present[b] - both);
        let neither = genomes - both - only_a - only_b;
        let joint = (term[both] + term[neither]) + (term[only_a] + term[only_b]);
        ((joint + term[genomes]) - (self.margins[a] + self.margins[b])).max(0.0) / genomes as f64
    }

    #[inline(always)]
    fn fill(&self, block: &Block, shared: &mut Vec<u64>, out: &mut [f64]) {
        for (row, out) in block.rows.clone().zip(out.chunks_exact_mut(block.columns.len())) {
            shared.clear();
            shared.resize(out.len(), 0);
            for plane in &self.planes {
                let own = plane[row];
                for (both, other) in shared.iter_mut().zip(&plane[block.columns.clone()]) {
                    *both += u64::from((own & other).count_ones());
                }
            }
            for ((score, &both), column) in out.iter_mut().zip(&*shared).zip(block.columns.clone())
            {
                *score = self.information(row, column, both as usize);
            }
        }
    }

    fn filler_at(&self, level: Level) -> Box<dyn Filler + '_> {
        let mut shared = Vec::new();
        Box::new(move |block: &Block, out: &mut [f64]| {
            dispatch!(level, _ => self.fill(block, &mut shared, out));
        })
    }
}

impl Scorer for Profiles {
    fn shape(&self) -> Shape {
        Shape::Symmetric(self.present.len())
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let both =
            self.planes.iter().map(|plane| (plane[row] & plane[column]).count_ones() as usize);
        self.information(row, column, both.sum())
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        self.filler_at(Level::new())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_gives_the_bits_of_single_scores() {
        let profile = |i: usize| (0..150).map(|j| (i * j * j + j) % 7 < i % 8).collect::<Vec<_>>();
        let profiles = Profiles::new((0..45).map(profile)).unwrap();
        let block = Block { rows: 2..9, columns: 1..44 };
        let expected: Vec<_> = block.pairs().map(|(a, b)| profiles.score(b, a)).collect();
        for level in protmetric_pairwise::simd_levels() {
            let mut scores = vec![0.0; block.area()];
            profiles.filler_at(level).fill(&block, &mut scores);
            assert_eq!(scores, expected);
        }
    }
}
