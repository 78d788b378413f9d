//! Model files: what is read predicts, and is written and read back.
#![no_main]

use protmetric::{Sequence, classifier::Classifier};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Classifier::read(bytes) else { return };
    let mut written = Vec::new();
    model.write(&mut written).unwrap();
    let (again, query) =
        (Classifier::read(&written[..]).unwrap(), Sequence::new("GAGGVGKSALTIQ").unwrap());
    assert_eq!(again.predict(&query).unwrap(), model.predict(&query).unwrap());
});
