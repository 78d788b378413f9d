//! FASTA, through gzip and decoding: what is read can be written, and reads back the same.
#![no_main]

use std::io::Cursor;

use protmetric::{fasta, io};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = io::decode(Cursor::new(bytes.to_vec())) else { return };
    let Ok(records) = fasta::read(text) else { return };
    let mut written = Vec::new();
    fasta::write(&mut written, &records).unwrap();
    let again = fasta::read(&written[..]).unwrap();
    assert!(
        again.iter().map(|r| (&r.id, &r.sequence)).eq(records.iter().map(|r| (&r.id, &r.sequence)))
    );
});
