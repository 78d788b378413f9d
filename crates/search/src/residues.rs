//! The residues as the filters see them. Whatever matrix confirms a hit, the filters use BLOSUM62.

use std::sync::LazyLock;

use protmetric_align::BACKGROUND;
use protmetric_alphabet::StandardMatrix;

/// The standard amino acids. Any other letter has the code [`UNKNOWN`].
pub(crate) const AMINO_ACIDS: usize = 20;
pub(crate) const UNKNOWN: u8 = 20;

/// The classes in which references are seeded. Class 15 is for unknown letters and for padding.
const CLASSES: [&str; 15] =
    ["A", "C", "D", "EQ", "FY", "G", "H", "IV", "KR", "LM", "N", "P", "S", "T", "W"];
pub(crate) const NO_CLASS: u8 = 15;

/// BLOSUM62's λ without gaps: a score times λ is a log-odds ratio.
pub(crate) const LAMBDA: f64 = 0.3176;

/// A letter's code: its position in [`BACKGROUND`], or [`UNKNOWN`].
#[inline]
pub(crate) fn code(letter: u8) -> u8 {
    const CODES: [u8; 32] = {
        let (mut codes, mut code) = ([UNKNOWN; 32], 0);
        while code < AMINO_ACIDS {
            codes[BACKGROUND[code].0 as usize % 32] = code as u8;
            code += 1;
        }
        codes
    };
    CODES[usize::from(letter % 32)]
}

/// A letter's class.
#[inline]
pub(crate) fn class(letter: u8) -> u8 {
    const OF_LETTERS: [u8; 32] = {
        let (mut classes, mut at) = ([NO_CLASS; 32], 0);
        while at < 2 * CLASSES.len() {
            let letters = CLASSES[at / 2].as_bytes();
            classes[letters[at % 2 % letters.len()] as usize % 32] = (at / 2) as u8;
            at += 1;
        }
        classes
    };
    OF_LETTERS[usize::from(letter % 32)]
}

/// The score of each two codes; −1 with an unknown one.
pub(crate) static SCORES: LazyLock<[[i8; AMINO_ACIDS + 1]; AMINO_ACIDS + 1]> =
    LazyLock::new(|| {
        let score = |a: usize, b: usize| {
            StandardMatrix::Blosum62.matrix().score(BACKGROUND.get(a)?.0, BACKGROUND.get(b)?.0)
        };
        std::array::from_fn(|a| std::array::from_fn(|b| score(a, b).unwrap_or(-1.0) as i8))
    });

/// The share of a class in ordinary proteins.
pub(crate) fn share(of: usize) -> f64 {
    BACKGROUND.iter().filter(|each| usize::from(class(each.0)) == of).map(|each| each.1).sum()
}

/// The log-odds score of an amino acid against a class, on BLOSUM62's scale.
pub(crate) fn class_score(code: usize, of: usize) -> f64 {
    let members = BACKGROUND.iter().zip(SCORES[code]).filter(|m| usize::from(class(m.0.0)) == of);
    let odds: f64 = members.map(|(each, score)| each.1 * (LAMBDA * f64::from(score)).exp()).sum();
    (odds / share(of)).ln() / LAMBDA
}
