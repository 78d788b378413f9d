use protmetric_alphabet::Sequence;
use protmetric_kword::{Counts, SequenceSpace, Vectoriser, Words};
use protmetric_pairwise::check_memory;
use rayon::prelude::*;

use crate::Error;

/// The bytes that a word of a sequence takes at most, in its vector and in an index.
const BYTES_PER_WORD: u128 = 16;

/// The most words that are kept as vectors, if they can be counted again.
const MOST_HELD: usize = 1 << 24;

/// References or queries, which a [`Measure`](crate::Measure) has counted as it needs them.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a>(Source<'a>);

#[derive(Clone, Copy, Debug)]
enum Source<'a> {
    Sequences(&'a dyn Vectoriser, &'a [&'a Sequence]),
    Counted(&'a [Counts]),
}

impl<'a> Batch<'a> {
    pub(crate) fn of_sequences(vectoriser: &'a dyn Vectoriser, sequences: &'a [&Sequence]) -> Self {
        Self(Source::Sequences(vectoriser, sequences))
    }

    pub(crate) fn of_counts(counts: &'a [Counts]) -> Self {
        Self(Source::Counted(counts))
    }

    /// The counts of each sequence. They are of one space, and none is empty.
    ///
    /// # Errors
    ///
    /// If that cannot be so, counting fails, or the vectors would not fit in memory.
    pub fn counts(self) -> Result<Vec<Counts>, Error> {
        let counts = match self.0 {
            Source::Counted(counts) => counts.par_iter().cloned().collect(),
            Source::Sequences(vectoriser, sequences) => {
                let words = sequences.par_iter().map(|s| vectoriser.most_words(s) as u128);
                check_memory(words.sum::<u128>() * BYTES_PER_WORD)?;
                sequences
                    .par_iter()
                    .map(|s| vectoriser.vectorise(s))
                    .collect::<Result<Vec<_>, _>>()?
            }
        };
        check_comparable(&counts)?;
        Ok(counts)
    }

    /// If these are sparse words, so many that they are better counted again than kept: what
    /// counts them, which cannot fail on these sequences, and the sequences.
    pub(crate) fn too_many_to_hold(self) -> Option<(&'a Words, &'a [&'a Sequence])> {
        let Source::Sequences(vectoriser, sequences) = self.0 else { return None };
        let (words, lengths) = (vectoriser.as_words()?, sequences.iter().map(|s| s.len()));
        let (total, longest) = (lengths.clone().sum::<usize>(), lengths.max()?);
        let is_sparse = total / sequences.len() * 32 < words.space().dimension();
        (total > MOST_HELD && is_sparse && u32::try_from(longest).is_ok())
            .then_some((words, sequences))
    }

    /// If the vectoriser is a sequence space: that space, and the batch before its expansion.
    pub fn unexpanded(self) -> Option<(&'a SequenceSpace, Self)> {
        let Source::Sequences(vectoriser, sequences) = self.0 else { return None };
        vectoriser
            .as_sequence_space()
            .map(|space| (space, Self::of_sequences(space.words(), sequences)))
    }
}

/// Checks that vectors are of one space, and that none is empty.
pub(crate) fn check_comparable<'a>(
    counts: impl IntoIterator<Item = &'a Counts>,
) -> Result<(), Error> {
    let (mut first, mut positions) = (None, Vec::new());
    for (position, counts) in counts.into_iter().enumerate() {
        first.get_or_insert(counts.space()).check_same(counts.space())?;
        if counts.vector().nnz() == 0 {
            positions.push(position);
        }
    }
    if positions.is_empty() { Ok(()) } else { Err(Error::NoWords { positions }) }
}
