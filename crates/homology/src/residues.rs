//! Sequences as codes, with low-complexity tracts cut short.

use std::sync::LazyLock;

use protmetric_alphabet::Sequence;

/// The standard amino acids, in the order of their codes.
pub(crate) const LETTERS: &[u8; 20] = b"ARNDCQEGHILKMFPSTWYV";
/// The code of any other letter, and of a masked one.
pub(crate) const UNKNOWN: u8 = 20;

/// A residue is masked if the window that ends with it has so many pairs of equal letters, where
/// about 7 are expected, and has its letter twice before. Saved `soft` models depend on both numbers.
const WINDOW: usize = 16;
const EQUAL_PAIRS: u32 = 20;

/// A code for each residue.
pub(crate) fn encode(residues: &[u8]) -> impl Iterator<Item = u8> {
    static CODES: LazyLock<[u8; 256]> = LazyLock::new(|| {
        let code = |byte| LETTERS.iter().position(|&letter| usize::from(letter) == byte);
        std::array::from_fn(|byte| code(byte).map_or(UNKNOWN, |code| code as u8))
    });
    let codes = &*CODES;
    residues.iter().map(move |&letter| codes[usize::from(letter)])
}

/// The codes, with all but the start of each low-complexity tract made unknown.
///
/// Unrelated proteins share such tracts, and their matches would outscore a true relative's.
/// Keeping the start leaves something to compare in a sequence that is nothing else.
pub(crate) fn masked(residues: &[u8]) -> Vec<u8> {
    let codes: Vec<u8> = encode(residues).collect();
    let (mut counts, mut pairs) = ([0; LETTERS.len()], 0);
    let mask = |(position, &code): (usize, &u8)| {
        let leaving = position.checked_sub(WINDOW).map_or(UNKNOWN, |first| codes[first]);
        if let Some(count) = counts.get_mut(usize::from(leaving)) {
            *count -= 1;
            pairs -= *count;
        }
        let Some(count) = counts.get_mut(usize::from(code)) else { return UNKNOWN };
        pairs += *count;
        *count += 1;
        if pairs >= EQUAL_PAIRS && *count > 2 { UNKNOWN } else { code }
    };
    codes.iter().enumerate().map(mask).collect()
}

/// Whether there is a standard amino acid. The first is never masked.
pub(crate) fn has_known(sequence: &Sequence) -> bool {
    encode(sequence.as_bytes()).any(|code| code != UNKNOWN)
}

/// A matrix's scores in the order of the codes.
#[cfg(test)]
pub(crate) fn scores(matrix: protmetric_alphabet::StandardMatrix) -> [[f64; 20]; 20] {
    let score = |a, b| matrix.matrix().score(a, b).expect("it has every standard letter");
    LETTERS.map(|a| LETTERS.map(|b| score(a, b)))
}
