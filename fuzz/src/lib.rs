//! What the differential targets share.

use protmetric::{Run, Scorer, Sequence};

/// Up to 70 sequences over some letters, with a new one after each byte of 250 or more.
pub fn sequences(bytes: &[u8], letters: &[u8]) -> Vec<Sequence> {
    let letter = |&byte: &u8| letters[usize::from(byte) % letters.len()];
    let sequence =
        |part: &[u8]| Sequence::new(part.iter().map(letter).collect::<Vec<_>>()).unwrap();
    bytes
        .split(|&byte| byte >= 250)
        .filter(|part| !part.is_empty())
        .take(70)
        .map(sequence)
        .collect()
}

/// Checks that blocks and single scores both give `expected`.
pub fn assert_scores(scorer: &dyn Scorer, expected: impl Fn(usize, usize) -> f64) {
    let matrix = Run::new().matrix::<f64>(scorer).unwrap().to_array();
    for ((row, column), &found) in matrix.indexed_iter().filter(|((row, column), _)| column <= row)
    {
        assert_eq!(
            [found, scorer.score(row, column)],
            [expected(row, column); 2],
            "{row} {column}"
        );
    }
}
