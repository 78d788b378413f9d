//! Substitution matrices: what is read is whole, finite and symmetric, and can be used.
#![no_main]

use protmetric::{Method, Sequence, alphabet::SubstitutionMatrix};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(matrix) = SubstitutionMatrix::read(bytes) else { return };
    for &a in matrix.letters() {
        for &b in matrix.letters() {
            assert!(matrix.score(a, b).unwrap().is_finite());
            assert_eq!(matrix.score(a, b), matrix.score(b, a));
        }
    }
    let (x, y) = (Sequence::new("ACGTTGCA").unwrap(), Sequence::new("GATTACA").unwrap());
    for name in ["sw.b62", "nw.b62", "la.b62", "cos.2.b62.dna", "w.1.dna"] {
        let method = name.parse::<Method>().unwrap().with_matrix(&matrix);
        assert!(!method.and_then(|method| method.between(&x, &y)).is_ok_and(f64::is_nan));
    }
});
