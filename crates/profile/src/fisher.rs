use std::array::from_fn;

use protmetric_alphabet::Sequence;
use protmetric_dense::Vector;
use rayon::prelude::*;

use crate::{
    Error, Profile,
    residues::{SLOTS, Shares, code, slot},
    scan::Scanner,
};

/// Amino acids that replace each other.
const CLASSES: [&[u8]; 9] = [b"AST", b"C", b"DN", b"EQ", b"FWY", b"G", b"HKR", b"ILMV", b"P"];

impl Profile {
    /// Each sequence's Fisher scores (Jaakkola, Diekhans and Haussler 2000): how its log-likelihood
    /// would change with the profile's parameters. A kernel on these vectors makes an SVM-Fisher.
    ///
    /// Each match state has nine, one for the weight of each class of amino acids: AST, C, DN, EQ,
    /// FWY, G, HKR, ILMV and P. If the state emits the class with probability p, and is expected to
    /// emit n of the sequence's residues of which c are in the class, the score is (c − n·p) / √p.
    ///
    /// # Errors
    ///
    /// If a sequence's table does not fit in memory.
    pub fn fisher_scores(
        &self,
        sequences: &[impl AsRef<Sequence> + Sync],
    ) -> Result<Vec<Vector>, Error> {
        let by_class = |of: &dyn Fn(u8) -> f32| {
            CLASSES.map(|class| class.iter().map(|&letter| of(letter)).sum::<f32>())
        };
        let share =
            |all: &Shares| by_class(&|letter| code(letter).map_or(0.0, |a| all[a]).max(1e-6));
        let shares: Vec<_> = self.nodes.iter().map(|node| share(&node.emissions)).collect();
        let state = |(emitted, shares): (&[f32; SLOTS], &[f32; 9])| -> [f32; 9] {
            let counts = by_class(&|letter| emitted[slot(letter)]);
            let total: f32 = counts.iter().sum();
            from_fn(|class| (counts[class] - total * shares[class]) / shares[class].sqrt())
        };
        let scanner = Scanner::new(self);
        let vector = |letters| {
            let emissions = scanner.decode(letters)?.emissions();
            Ok(Vector::new(emissions.iter().zip(&shares).flat_map(state))?)
        };
        sequences.par_iter().map(|sequence| vector(sequence.as_ref().as_bytes())).collect()
    }
}
