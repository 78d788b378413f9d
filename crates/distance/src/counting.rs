//! From sequences to the count vectors that measures compare.

use protmetric_alphabet::Sequence;
use protmetric_kword::{Counts, Vectoriser};
use protmetric_pairwise::{Selection, check_memory};
use rayon::prelude::*;

use crate::Error;

/// The counts of each sequence, none of them empty.
pub(crate) fn count_all(
    vectoriser: &dyn Vectoriser,
    sequences: &[&Sequence],
) -> Result<Vec<Counts>, Error> {
    check_room(vectoriser, sequences)?;
    let counts = sequences.par_iter().map(|sequence| vectoriser.vectorise(sequence));
    let counts = counts.collect::<Result<Vec<_>, _>>()?;
    check_comparable(&counts)?;
    Ok(counts)
}

/// Refuses sequences that do not suit the alphabet, or whose vectors would not fit in memory.
pub(crate) fn check_room(vectoriser: &dyn Vectoriser, all: &[&Sequence]) -> Result<usize, Error> {
    /// At most, in a sequence's vector and in an index.
    const BYTES_PER_WORD: u128 = 16;
    if let Some((alphabet, _)) = vectoriser.space().words() {
        all.iter().try_for_each(|x| alphabet.check(x)).map_err(protmetric_kword::Error::from)?;
    }
    let words = all.par_iter().map(|sequence| vectoriser.most_words(sequence) as u128);
    Ok(check_memory(words.sum::<u128>() * BYTES_PER_WORD)?)
}

/// Checks that vectors are of one space, and that none is empty.
pub(crate) fn check_comparable<'a>(
    counts: impl IntoIterator<Item = &'a Counts>,
) -> Result<(), Error> {
    let mut first = None;
    let has_words = counts.into_iter().map(|counts| {
        first.get_or_insert(counts.space()).check_same(counts.space())?;
        Ok(counts.vector().nnz() > 0)
    });
    Ok(has_words.collect::<Result<Selection, Error>>()?.require_all()?)
}
