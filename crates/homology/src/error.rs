use protmetric_alphabet::Sequence;

/// Why sequences could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// The measure's `is_usable` tells the others apart beforehand.
    #[error("the sequence at index {position} has too few known residues to be compared")]
    Unusable { position: usize },
    #[error(transparent)]
    Alignment(#[from] protmetric_align::Error),
    #[error(transparent)]
    Words(#[from] protmetric_distance::Error),
    #[error(transparent)]
    Pairwise(#[from] protmetric_pairwise::Error),
}

/// The sequences, unless one is not usable.
pub(crate) fn checked<S: AsRef<Sequence>>(
    sequences: &[S],
    is_usable: impl Fn(&Sequence) -> bool,
) -> Result<Vec<&Sequence>, Error> {
    match sequences.iter().position(|sequence| !is_usable(sequence.as_ref())) {
        Some(position) => Err(Error::Unusable { position }),
        None => Ok(sequences.iter().map(S::as_ref).collect()),
    }
}
