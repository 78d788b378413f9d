//! The `mismatch_tree` example.

use crate::common::{Folder, run};

#[test]
fn it_finds_a_motif_that_no_sequence_has_exactly() {
    let folder = Folder::new();
    let fasta = folder.file("x.fa", ">a\nWWAPNGSGKYY\n>b\nCCGPHGSGKDD\n>c\nEEGPNGSGRFF\n>d\nMK\n");
    let printed = run("mismatch_tree", &[&fasta, "--top", "1"]);
    assert_eq!(printed.rows(), [["kmer", "sequences", "exactly"], ["GPNGSGK", "3", "0"]]);
}
