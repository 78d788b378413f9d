//! Every driver, width and SIMD level against the textbook recurrence.

use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};
use protmetric_alphabet::{Sequence, StandardMatrix, SubstitutionMatrix};

use super::*;
use crate::{Beta, Gaps, Item, Mode};

fn plain(mode: Mode, matrix: &SubstitutionMatrix, gaps: Gaps, a: &[u8], b: &[u8]) -> f64 {
    const NONE: i64 = i64::MIN / 2;
    let row = |letter: u8| if b"UOJ".contains(&letter) { b'X' } else { letter };
    let gap = |cell: i64, gap: i64| (cell - gaps.open() as i64).max(gap - gaps.extend() as i64);

    // For each cell: the best path, the best that ends in a gap across, and in a gap down.
    let mut table = vec![vec![(NONE, NONE, NONE); b.len() + 1]; a.len() + 1];
    for (i, j) in (0..=a.len()).flat_map(|i| (0..=b.len()).map(move |j| (i, j))) {
        let across = if j > 0 { gap(table[i][j - 1].0, table[i][j - 1].1) } else { NONE };
        let down = if i > 0 { gap(table[i - 1][j].0, table[i - 1][j].2) } else { NONE };
        let mut best = if mode == Mode::Local || i + j == 0 { 0 } else { NONE };
        if i > 0 && j > 0 {
            let gain = matrix.score(row(a[i - 1]), row(b[j - 1])).unwrap() as i64;
            best = best.max(table[i - 1][j - 1].0 + gain);
        }
        table[i][j] = (best.max(across).max(down), across, down);
    }
    match mode {
        Mode::Local => table.iter().flatten().map(|cell| cell.0).max().unwrap() as f64,
        _ => table[a.len()][b.len()].0 as f64,
    }
}

/// A standard matrix times a factor, which drives its scores into the wider types.
fn scaled(standard: StandardMatrix, factor: f64) -> SubstitutionMatrix {
    let matrix = standard.matrix();
    let mut text: String =
        matrix.letters().iter().map(|&letter| format!(" {}", char::from(letter))).collect();
    for &a in matrix.letters() {
        text += &format!("\n{}", char::from(a));
        text.extend(
            matrix.letters().iter().map(|&b| format!(" {}", factor * matrix.score(a, b).unwrap())),
        );
    }
    SubstitutionMatrix::read(text.as_bytes()).unwrap()
}

fn assert_plain(
    mode: Mode,
    matrix: &SubstitutionMatrix,
    gaps: Gaps,
    texts: &[String],
    rows: usize,
) {
    let scoring = Scoring::new(mode, matrix, gaps).unwrap();
    let sequences: Vec<_> = texts.iter().map(|text| Sequence::new(text).unwrap()).collect();
    let codes: Vec<_> =
        sequences.iter().map(|s| scoring.encode(s, Item::Sequence(0)).unwrap()).collect();
    let codes: Vec<_> = codes.iter().map(|codes| &codes[..]).collect();
    let pairs = || (0..rows).flat_map(|row| (0..codes.len()).map(move |column| (row, column)));
    let letters = |item: usize| sequences[item].as_bytes();
    let expected: Vec<_> =
        pairs().map(|(i, j)| plain(mode, matrix, gaps, letters(i), letters(j))).collect();

    for level in protmetric_pairwise::simd_levels() {
        let mut solver = Solver { level, ..Solver::new(&scoring) };
        let singly: Vec<_> = pairs().map(|(i, j)| solver.pair(codes[i], codes[j])).collect();
        assert_eq!(singly, expected, "one pair at a time, {level:?}");
        for width in [Width::I8, Width::I16, Width::I32, Width::I64] {
            let mut found = vec![f64::NAN; expected.len()];
            solver.first_width = width;
            solver.block(&codes[..rows], &codes, &mut found);
            assert_eq!(found, expected, "{width:?}, {level:?}");
        }
    }
}

/// Unrelated sequences, repetitive ones, and relatives with a stretch replaced.
fn family() -> impl Strategy<Value = Vec<String>> {
    let member = (0..4_u8, 0..110_usize, 0..110_usize, "[A-Z*]{0,40}", "[AWX]{0,50}");
    ("[A-Z]{110}", vec(member, 3..90)).prop_map(|(parent, members)| {
        let text = |(kind, a, b, random, repeats): (u8, usize, usize, String, String)| match kind {
            0 => random,
            1 => repeats,
            _ => format!("{}{random}{}", &parent[..a.min(b)], &parent[a.max(b)..]),
        };
        members.into_iter().map(text).collect()
    })
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]

    #[test]
    fn every_route_gives_the_plain_score(
        mode in prop::sample::select(&[Mode::Local, Mode::Global][..]),
        standard in prop::sample::select(&StandardMatrix::ALL[..]),
        factor in prop::sample::select(&[1.0, 1.0, 1.0, 150.0, 5000.0][..]),
        (extend, more) in prop_oneof![(0..3_u8, 0..14_u8), (0..60_u8, 0..120_u8), (0..9_u8, Just(0))],
        texts in family(),
    ) {
        let gaps = Gaps::affine(factor * f64::from(extend + more), factor * f64::from(extend))?;
        assert_plain(mode, &scaled(standard, factor), gaps, &texts, 2);
    }
}

#[test]
fn scores_on_both_sides_of_each_overflow_are_exact() {
    // Runs of W score 11 a residue, so these factors put a limit among lengths 15 to 24.
    let texts: Vec<_> = (0..80).map(|item| "W".repeat(24 - item % 10)).collect();
    for (mode, factor) in [
        (Mode::Local, 1.0),
        (Mode::Local, 270.0),
        (Mode::Global, 1.0),
        (Mode::Global, 210.0),
        (Mode::Global, 20_000.0),
    ] {
        let (matrix, gaps) = (
            scaled(StandardMatrix::Blosum62, factor),
            Gaps::affine(12.0 * factor, factor).unwrap(),
        );
        (0..10).for_each(|first| assert_plain(mode, &matrix, gaps, &texts[first..], 1));
    }
}

#[test]
fn sums_have_the_bits_of_the_fixed_order_at_every_level() {
    let letter = |item: usize, at: usize| ((item * item + 7) * at * at + item) as u8 % 27;
    let codes: Vec<Vec<_>> =
        (0..23).map(|item| (0..item * 7).map(|at| letter(item, at)).collect()).collect();
    let codes: Vec<_> = codes.iter().map(Vec::as_slice).collect();
    // The least beta leaves every rounding in doubt, and the largest overflows the lanes.
    for beta in [1e-6, 0.01, 0.5, 9.0] {
        let mode = Mode::LocalSum(Beta::new(beta).unwrap());
        let scoring =
            Scoring::new(mode, StandardMatrix::Blosum62.matrix(), Gaps::default()).unwrap();
        let weights = scoring.sum().unwrap().1;
        let score = |a: &[u8], b| (weights.ln_sum(a.min(b), a.max(b)) * (1e6 / beta)).round() / 1e6;
        let expected: Vec<_> =
            codes.iter().flat_map(|a| codes.iter().map(|b| score(a, b))).collect();
        for level in protmetric_pairwise::simd_levels() {
            let mut found = vec![f64::NAN; expected.len()];
            Solver { level, ..Solver::new(&scoring) }.block(&codes, &codes, &mut found);
            assert_eq!(found, expected, "beta {beta}, {level:?}");
        }
    }
}
