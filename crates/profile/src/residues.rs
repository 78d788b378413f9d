//! The amino acids, in the order and with the frequencies that HMMER's format takes for granted.

use std::array::from_fn;

pub(crate) const AMINO_ACIDS: usize = 20;
pub(crate) const LETTERS: &[u8; AMINO_ACIDS] = b"ACDEFGHIKLMNPQRSTVWY";

/// A number for each amino acid.
pub(crate) type Shares = [f32; AMINO_ACIDS];

/// Their shares in Swiss-Prot 50.8. No file holds them, yet its scores and statistics rest on them.
pub(crate) const BACKGROUND: Shares = [
    0.0787945, 0.01516, 0.0535222, 0.0668298, 0.0397062, 0.0695071, 0.0229198, 0.0590092,
    0.0594422, 0.0963728, 0.0237718, 0.0414386, 0.0482904, 0.0395639, 0.0540978, 0.0683364,
    0.0540687, 0.0673417, 0.0114135, 0.0304133,
];

/// The length of a table that has an entry for every letter.
pub(crate) const SLOTS: usize = 32;

/// A letter's place in such a table. It takes one instruction, so sequences need no encoding.
/// The price is that an inner `*` scores as the ambiguous `J`.
#[inline(always)]
pub(crate) fn slot(letter: u8) -> usize {
    usize::from(letter) % SLOTS
}

/// The position in [`LETTERS`] of a capital that is a standard amino acid.
#[inline]
pub(crate) fn code(letter: u8) -> Option<usize> {
    const CODES: [u8; 256] = {
        let (mut codes, mut code) = ([u8::MAX; 256], 0);
        while code < AMINO_ACIDS {
            codes[LETTERS[code] as usize] = code as u8;
            code += 1;
        }
        codes
    };
    Some(usize::from(CODES[usize::from(letter)])).filter(|&code| code < AMINO_ACIDS)
}

/// The log-odds of each letter against the background, in nats, by [`slot`]. An ambiguous letter
/// gets the mean of those that it stands for.
pub(crate) fn log_odds(shares: &Shares) -> [f32; SLOTS] {
    let known: Shares = from_fn(|a| (shares[a] / BACKGROUND[a]).max(1e-9).ln());
    let mean = |letters: &[u8]| {
        let codes = || letters.iter().filter_map(|&letter| code(letter));
        codes().map(|a| BACKGROUND[a] * known[a]).sum::<f32>()
            / codes().map(|a| BACKGROUND[a]).sum::<f32>()
    };
    let mut scores = [mean(LETTERS); SLOTS];
    LETTERS.iter().zip(known).for_each(|(&letter, score)| scores[slot(letter)] = score);
    for (letter, meant) in
        [(b'B', b"DN"), (b'J', b"IL"), (b'Z', b"EQ"), (b'O', b"KK"), (b'U', b"CC")]
    {
        scores[slot(letter)] = mean(meant);
    }
    scores
}

/// The relative entropy to the background, in bits.
pub(crate) fn information(shares: &Shares) -> f32 {
    let terms = shares.iter().zip(BACKGROUND).filter(|(share, _)| **share > 0.0);
    terms.map(|(share, usual)| share * (share / usual).log2()).sum::<f32>().max(0.0)
}

/// The entropy, in nats.
pub(crate) fn entropy(shares: &Shares) -> f32 {
    shares.iter().filter(|&&share| share > 0.0).map(|share| -share * share.ln()).sum()
}

/// The numbers over their sum.
pub(crate) fn normalised<const N: usize>(numbers: [f32; N]) -> [f32; N] {
    let sum: f32 = numbers.iter().sum();
    numbers.map(|number| number / sum)
}

/// The weighted mean of some shares.
pub(crate) fn mixture<'a>(parts: impl IntoIterator<Item = (f32, &'a Shares)>) -> Shares {
    let add = |sum: Shares, (weight, part): (f32, &Shares)| from_fn(|a| sum[a] + weight * part[a]);
    normalised(parts.into_iter().fold([f32::MIN_POSITIVE; AMINO_ACIDS], add))
}
