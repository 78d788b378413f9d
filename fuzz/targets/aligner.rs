//! Alignment in vector lanes and stripes, against Gotoh's recurrence.
#![no_main]

use protmetric::{Method, alphabet::StandardMatrix};
use protmetric_fuzz::{assert_scores, sequences};

fn gotoh(x: &[u8], y: &[u8], [open, extend]: [f64; 2], is_local: bool) -> f64 {
    let edge = |n: usize| if is_local || n == 0 { 0.0 } else { -open - extend * (n - 1) as f64 };
    let mut above: Vec<_> = (0..=y.len()).map(edge).collect();
    let (mut down, mut best) = (vec![f64::MIN; y.len() + 1], 0_f64);
    for (i, &a) in x.iter().enumerate() {
        let (mut row, mut across) = (vec![edge(i + 1)], f64::MIN);
        for (j, &b) in y.iter().enumerate() {
            across = (across - extend).max(row[j] - open);
            down[j + 1] = (down[j + 1] - extend).max(above[j + 1] - open);
            let paired = above[j] + StandardMatrix::Blosum62.matrix().score(a, b).unwrap();
            row.push(paired.max(across).max(down[j + 1]).max(if is_local {
                0.0
            } else {
                f64::MIN
            }));
            best = best.max(row[j + 1]);
        }
        above = row;
    }
    if is_local { best } else { above[y.len()] }
}

libfuzzer_sys::fuzz_target!(|input: (bool, u8, u8, &[u8])| {
    let (is_local, gaps) = (input.0, [input.1.max(input.2), input.1.min(input.2)].map(f64::from));
    let name = format!("{}.b62.{}.{}", if is_local { "sw" } else { "nw" }, gaps[0], gaps[1]);
    let sequences = sequences(input.3, b"ACDEFGHIKLMNPQRSTVWYWWXBZ");
    let scorer = name.parse::<Method>().unwrap().all_pairs(&sequences).unwrap();
    assert_scores(&scorer, |i, j| {
        gotoh(sequences[i].as_bytes(), sequences[j].as_bytes(), gaps, is_local)
    });
});
