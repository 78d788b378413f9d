use rayon::prelude::*;

use super::{
    Error, Resampling, check,
    resampling::{Draw, Table},
};
use crate::{
    Compare, Run, Sequence,
    align::MultipleAlignment,
    homology::Divergence,
    pairwise::{Properties, References},
    phylo::{AlignedDistances, MaximumLikelihood, NeighborJoining, Tree},
};

/// How many alternative alignments the likelihood is averaged over.
const ALIGNMENTS: usize = 4;
/// Past so many sequences they cost more memory than they are worth, and one is made.
const MOST_FOR_ALTERNATIVES: usize = 1000;

/// Builds the maximum-likelihood tree of a protein family, from unaligned sequences.
///
/// It aligns them along a guide tree of shared k-mers, and then three times more: each along
/// the guide of a bootstrap replicate, and two from the C terminus. The tree has the best
/// [mean likelihood](MaximumLikelihood::build_averaged) over the four, so it depends little on
/// regions that can be aligned in several ways. A fragment is placed by the region that it has.
///
/// ```
/// use protmetric::{Run, Sequence, trees::{LikelihoodBuilder, Resampling}};
///
/// let names = ["alpha", "beta", "mouse alpha", "piece of beta"];
/// let sequences = [
///     Sequence::new("MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHF")?,
///     Sequence::new("MVHLTPEEKSAVTALWGKVNVDEVGGEALGRLLVVYPWTQRFFESF")?,
///     Sequence::new("MVLSGEDKSNIKAAWGKIGGHGAEYGAEALERMFASFPTTKTYFPHF")?,
///     Sequence::new("SAVTALWGKVNVDEVGGEALGRLL")?,
/// ];
/// let builder = LikelihoodBuilder::new(&sequences, &names, Run::new())?;
/// let tree = builder.tree()?.with_support(&builder.replicates(Resampling::default())?)?;
/// let expected = "((alpha,'mouse alpha'),(beta,'piece of beta'));".parse()?;
/// assert_eq!(tree.robinson_foulds(&expected)?.distance(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LikelihoodBuilder<'a> {
    /// The rows of each. The order of columns plays no part, so some stay reversed.
    alignments: Vec<Vec<Vec<u8>>>,
    names: &'a [&'a str],
    run: Run<'a>,
}

impl<'a> LikelihoodBuilder<'a> {
    /// Aligns sequences, which have these names. The run's progress starts again with each matrix.
    ///
    /// # Errors
    ///
    /// If there are no sequences; a name is missing, empty or repeated; memory is short; or the
    /// run is cancelled.
    pub fn new<S: AsRef<Sequence>>(
        sequences: &[S],
        names: &'a [&'a str],
        run: Run<'a>,
    ) -> Result<Self, Error> {
        check(sequences.len(), names)?;
        let forward: Vec<_> = sequences.iter().map(S::as_ref).collect();
        let first = align(&forward, run)?.into_rows();

        let table = Table::new::<Sequence>(&first, 1, &Properties::distance())?;
        let alternative = |number: usize| {
            let mut draw = table.draw(0, number);
            draw.order.sort_unstable();
            let guide = AlignedDistances::new(&drawn(&first, &draw), run)?;
            let turn = |sequence: &&Sequence| {
                let mut residues = sequence.as_bytes().to_vec();
                if number % 2 == 1 {
                    residues.reverse();
                }
                Sequence::new(residues).expect("residues stay residues")
            };
            let sequences: Vec<_> = forward.iter().map(turn).collect();
            Ok(MultipleAlignment::new(&sequences, &guide, run)?.into_rows())
        };
        let count = if names.len() <= MOST_FOR_ALTERNATIVES { ALIGNMENTS } else { 1 };
        let others: Result<Vec<_>, Error> = (1..count).into_par_iter().map(alternative).collect();
        Ok(Self { alignments: [first].into_iter().chain(others?).collect(), names, run })
    }

    /// The unrooted tree, with lengths in substitutions per site.
    ///
    /// # Errors
    ///
    /// If memory is short, or the run is cancelled.
    pub fn tree(&self) -> Result<Tree, Error> {
        let alignments: Vec<_> = self.alignments.iter().map(Vec::as_slice).collect();
        Ok(MaximumLikelihood::new().with_run(self.run).build_averaged(&alignments, self.names)?)
    }

    /// The distances of the sequences in the first alignment.
    ///
    /// # Errors
    ///
    /// As for [`tree`](Self::tree).
    pub fn distances(&self) -> Result<AlignedDistances, Error> {
        Ok(AlignedDistances::new(&self.alignments[0], self.run)?)
    }

    /// The tree of each bootstrap replicate, for [`Tree::with_support`] or
    /// [`Tree::majority_consensus`].
    ///
    /// The replicates take turns among the alignments, and are joined by their
    /// [distances](AlignedDistances). A split is thus well supported only if it depends neither on
    /// a few columns, nor on one alignment, nor on the likelihood's model.
    ///
    /// # Errors
    ///
    /// If the block is empty, or as for [`tree`](Self::tree).
    pub fn replicates(&self, resampling: Resampling) -> Result<Vec<Tree>, Error> {
        resampling.check(self.names.len())?;
        let tables = self
            .alignments
            .iter()
            .map(|rows| Table::new::<Sequence>(rows, resampling.block, &Properties::distance()));
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        resampling.trees(&tables, self.names, |table, draw, names| {
            let distances = AlignedDistances::new(&drawn(&self.alignments[table], draw), self.run)?;
            let tree = distances.tree(NeighborJoining::new().with_run(self.run), names)?;
            // A branch of far less than one substitution is an artefact of the logarithm.
            Ok(tree.collapsed(0.25 / tables[table].typical as f64))
        })
    }
}

/// Aligns sequences along a guide tree of their shared k-mers.
pub(super) fn align(sequences: &[&Sequence], run: Run<'_>) -> Result<MultipleAlignment, Error> {
    let kmers = Divergence::default().without_alignment();
    // A sequence without a k-mer is like none, and so is the rarest k-mer.
    let rare = Sequence::new("WCWC").expect("they are residues");
    let usable =
        sequences.iter().map(|&sequence| if kmers.is_usable(sequence) { sequence } else { &rare });
    let guide = References::from_refs(&kmers, &Vec::from_iter(usable))?.all_pairs()?;
    Ok(MultipleAlignment::new(sequences, &guide, run)?)
}

/// The rows of one replicate.
fn drawn(rows: &[Vec<u8>], draw: &Draw) -> Vec<Vec<u8>> {
    draw.order.iter().map(|&row| draw.of(row, &rows[row], 0.0).concat()).collect()
}
