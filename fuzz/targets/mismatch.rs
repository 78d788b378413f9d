//! The mismatch kernel by subsets of positions, against the mismatch tree.
#![no_main]

use protmetric::{Method, alphabet::Alphabet, kernel::MismatchTree, kword::Words};
use protmetric_fuzz::{assert_scores, sequences};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (k, m) = (usize::from(input.0 % 6 + 1), usize::from(input.1 % 4));
    let Ok(method) = format!("mismatch.{k}.{m}.dna").parse::<Method>().and_then(Method::raw) else {
        return assert!(m > k);
    };
    let sequences = sequences(input.2, b"ACGTACGTACGTX");
    let sequences = method.usable(&sequences).pick(sequences);
    let tree = MismatchTree::new(&Words::new(Alphabet::dna(), k).unwrap(), m, &sequences).unwrap();
    let gram = tree.gram().unwrap();
    assert_scores(&method.all_pairs(&sequences).unwrap(), |i, j| gram[[i, j]] as f64);
});
