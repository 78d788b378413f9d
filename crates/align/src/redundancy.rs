use std::{cmp::Reverse, sync::Arc};

use protmetric_alphabet::Sequence;
use protmetric_pairwise::{Matrix, Run, Selection};

use crate::{Aligner, Alignments, Error, Item};

/// Sequences that meet the representatives together. The result does not depend on it.
const BATCH: usize = 128;

/// Each sequence's representative in a non-redundant set, from [`Aligner::reduce_redundancy`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Representatives(Vec<usize>);

impl Representatives {
    /// For each sequence, the input position of its representative. A kept one has its own.
    pub fn as_slice(&self) -> &[usize] {
        &self.0
    }

    /// The representatives, as the kept part of the input.
    pub fn selection(&self) -> Selection {
        self.0.iter().enumerate().map(|(position, &stand_in)| position == stand_in).collect()
    }
}

impl Aligner {
    /// Picks a non-redundant set: no two of its sequences reach `identity`, and each other sequence
    /// reaches it with one of them.
    ///
    /// The rule is that of CD-HIT (Li and Godzik 2006): from the longest sequence to the shortest,
    /// ties in input order, each joins the first representative that it reaches, or becomes one.
    /// Identity is [exact](crate::Mode::Identity), under this aligner's matrix and gaps, whatever
    /// its mode. It counts aligned pairs only, so a fragment joins the protein it came from.
    ///
    /// Every sequence is aligned with every earlier representative. `run` can cancel the work; its
    /// progress starts again with each batch.
    ///
    /// ```
    /// use protmetric_align::Aligner;
    /// use protmetric_alphabet::Sequence;
    /// use protmetric_pairwise::Run;
    ///
    /// let proteins = ["MKVLAWGHEE", "PPCDNNYRT", "MKVLSWGHEEQ"].map(|text| Sequence::new(text).unwrap());
    /// let aligner: Aligner = "identity.b62".parse()?;
    /// let representatives = aligner.reduce_redundancy(&proteins, 0.9, Run::new())?;
    /// assert_eq!(representatives.as_slice(), [2, 1, 2]);
    /// assert_eq!(representatives.selection().kept(), [1, 2]);
    /// # Ok::<(), protmetric_align::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `identity` is not from 0 to 1, the run is cancelled, or as for [`score`](Self::score).
    pub fn reduce_redundancy(
        &self,
        sequences: impl IntoIterator<Item: AsRef<Sequence>>,
        identity: f64,
        run: Run<'_>,
    ) -> Result<Representatives, Error> {
        if !(0.0..=1.0).contains(&identity) {
            return Err(Error::Threshold(identity));
        }
        let aligner = Self { scoring: Arc::new(self.scoring.for_identity()) };
        let codes = aligner.encode(sequences, Item::Sequence)?;
        let pick = |items: &[usize]| items.iter().map(|&item| codes[item].clone()).collect();
        let reaches = |&distance: &f64| distance <= 1.0 - identity;

        let mut stand_ins: Vec<_> = (0..codes.len()).collect();
        let mut order = stand_ins.clone();
        order.sort_by_key(|&item| Reverse(codes[item].len()));
        let mut kept = Vec::new();
        for batch in order.chunks(BATCH) {
            let to_kept: Matrix =
                run.matrix(&Alignments::among(&aligner, pick(&kept)).against(pick(batch)))?;
            let mut unplaced = Vec::new();
            for (row, &item) in batch.iter().enumerate() {
                match to_kept.stored_row(row).iter().position(reaches) {
                    Some(column) => stand_ins[item] = kept[column],
                    None => unplaced.push(item),
                }
            }

            let among: Matrix = run.matrix(&Alignments::among(&aligner, pick(&unplaced)))?;
            for (row, &item) in unplaced.iter().enumerate() {
                let mut earlier = unplaced[..row].iter().zip(among.stored_row(row));
                match earlier
                    .find(|&(&other, distance)| stand_ins[other] == other && reaches(distance))
                {
                    Some((&other, _)) => stand_ins[item] = other,
                    None => kept.push(item),
                }
            }
        }
        Ok(Representatives(stand_ins))
    }
}
