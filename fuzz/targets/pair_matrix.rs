//! Pair matrices in TSV or PHYLIP: what is read is written and read back, and can be joined.
#![no_main]

use protmetric::{
    io::matrix::{self, Format, Writer},
    pairwise::Sense,
    phylo::NeighborJoining,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(read) = matrix::read(bytes, Sense::Distance) else { return };
    let mut written = Vec::new();
    Writer::new(Format::Tsv, &read.row_ids, &read.column_ids)
        .write(&read.matrix, &mut written)
        .unwrap();
    let again = matrix::read(&written[..], Sense::Distance).unwrap();
    assert_eq!(again.matrix.to_array(), read.matrix.to_array());
    if let Ok(tree) = NeighborJoining::new().build(&read.matrix, &read.row_ids) {
        assert!(tree.nodes().iter().filter_map(|node| node.length).all(f64::is_finite));
    }
});
