//! Progressive multiple alignment: `guide` orders the merges, `profile` sums up a group of aligned
//! sequences, and `path` aligns two such groups.

mod guide;
mod path;
mod profile;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use protmetric_alphabet::Sequence;
use protmetric_pairwise::{self as pairwise, Run, Scorer, Shape, check_memory};
use rayon::prelude::*;

use self::profile::Profile;
use crate::Error;

/// A multiple alignment of proteins, built progressively along a guide tree.
///
/// Groups are merged in the order of single linkage, each time by the best alignment of their
/// profiles under BLOSUM62. A gap costs less where other sequences have one, and nothing at a
/// sequence's ends, so a fragment lines up with its own region. It is a heuristic: a merge is
/// never undone. For n sequences and w columns it takes time n² + n·w².
///
/// ```
/// use protmetric_align::{Aligner, MultipleAlignment};
/// use protmetric_alphabet::Sequence;
/// use protmetric_pairwise::Run;
///
/// let texts = ["MKWVTFISLLHCEYRGVF", "MKWVTFIHCEYRGVF", "TFISLLHCE"];
/// let sequences = texts.map(|text| Sequence::new(text).unwrap());
/// let guide = "sw.b62".parse::<Aligner>()?.all_pairs(&sequences)?;
///
/// let alignment = MultipleAlignment::new(&sequences, &guide, Run::new())?;
/// assert_eq!(alignment.rows()[1], b"MKWVTFI---HCEYRGVF");
/// assert_eq!(alignment.rows()[2], b"----TFISLLHCE-----");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MultipleAlignment {
    rows: Vec<Vec<u8>>,
}

impl MultipleAlignment {
    /// What stands in a row where its sequence has no residue.
    pub const GAP: u8 = b'-';

    /// Aligns sequences. `guide` scores them against each other, and the most alike go first.
    ///
    /// # Errors
    ///
    /// If the guide has another shape or gives NaN, memory is short, or the run is cancelled.
    pub fn new<S: AsRef<Sequence> + Sync>(
        sequences: &[S],
        guide: &dyn Scorer,
        run: Run<'_>,
    ) -> Result<Self, Error> {
        let (shape, count) = (Shape::Symmetric(sequences.len()), sequences.len());
        if guide.shape() != shape {
            return Err(pairwise::Error::ShapeMismatch(shape, guide.shape()).into());
        }
        let lengths: Vec<_> = sequences.iter().map(|sequence| sequence.as_ref().len()).collect();
        let merges = guide::single_linkage(&run.matrix(guide)?, &lengths);

        // Groups are numbered as they are made, after the sequences. Each keeps, for its columns,
        // their places among those of the group that it was merged into.
        let groups = count + merges.len();
        let mut profiles: Vec<Option<Box<Profile>>> = vec![None; groups];
        let mut places = vec![Vec::new(); groups];
        let mut width = lengths.first().copied().unwrap_or(0);
        for wave in guide::waves(&merges) {
            let pairs: Vec<_> = (wave.iter())
                .map(|&merge| merges[merge].map(|group| (group, profiles[group].take())))
                .collect();
            let merge = |pair: [(usize, Option<Box<Profile>>); 2]| {
                run.check_cancelled()?;
                let [a, b] = pair.map(|(group, profile)| {
                    profile.map_or_else(|| Profile::of(sequences[group].as_ref()), |boxed| *boxed)
                });
                let path = path::best(Level::new(), &a, &b).map_err(Error::Memory)?;
                Ok((Profile::merged([&a, &b], &path), path.places))
            };
            let merged: Result<Vec<_>, Error> = pairs.into_par_iter().map(merge).collect();
            for (merge, (profile, [of_a, of_b])) in wave.into_iter().zip(merged?) {
                let [a, b] = merges[merge];
                (width, places[a], places[b]) = (profile.columns.len(), of_a, of_b);
                profiles[count + merge] = Some(Box::new(profile));
            }
        }
        check_memory(count as u128 * width as u128).map_err(Error::Memory)?;

        if let Some(root) = places.last_mut() {
            *root = (0..width as u32).collect();
        }
        for (merge, pair) in merges.iter().enumerate().rev() {
            let above = std::mem::take(&mut places[count + merge]);
            for &group in pair {
                places[group].iter_mut().for_each(|place| *place = above[*place as usize]);
            }
        }
        let row = |(sequence, places): (&S, Vec<u32>)| {
            let mut row = vec![Self::GAP; width];
            let residues = places.into_iter().zip(sequence.as_ref().as_bytes());
            residues.for_each(|(place, &letter)| row[place as usize] = letter);
            row
        };
        Ok(Self { rows: sequences.iter().zip(places).map(row).collect() })
    }

    /// Each sequence's letters and [gaps](Self::GAP), in input order.
    pub fn rows(&self) -> &[Vec<u8>] {
        &self.rows
    }

    /// The [rows](Self::rows), to keep.
    pub fn into_rows(self) -> Vec<Vec<u8>> {
        self.rows
    }
}
