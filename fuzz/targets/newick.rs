//! Newick: what is read is written and read back, and keeps its leaves when it is rooted.
#![no_main]

use protmetric::phylo::{Tree, newick};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for tree in newick::read_all(bytes).unwrap_or_default() {
        assert_eq!(tree.to_string().parse::<Tree>().unwrap(), tree);
        assert_eq!(tree.unrooted().leaves().count(), tree.leaves().count());
        if let Ok(rooted) = tree.rooted_at_midpoint() {
            assert_eq!(rooted.leaves().count(), tree.leaves().count());
        }
    }
});
