//! NumPy's npy format: any bytes are read or refused, and what is read is finite.
#![no_main]

use protmetric::io::vectors;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for vector in vectors::read(bytes).unwrap_or_default() {
        assert!(vector.iter().all(|value| value.is_finite()));
    }
});
