//! Maximum likelihood. `search` rearranges a `topology` one `quartet` at a time, and `regraft` moves
//! subtrees further, with the arithmetic of `partial` on the alignment's `patterns` and their `rates`.

mod partial;
mod patterns;
mod quartet;
mod rates;
mod regraft;
mod search;
#[cfg(test)]
mod tests;
mod topology;

use fearless_simd::Level;
use protmetric_pairwise::{Run, check_memory};

use self::{partial::Block, patterns::Patterns, search::Search, topology::Topology};
use super::{AlignedDistances, columns};
use crate::{Error, NeighborJoining, Tree};

/// Later rounds seldom find a move.
const REGRAFTING_ROUNDS: usize = 3;

/// Builds the maximum-likelihood tree of aligned proteins, with lengths in substitutions per site.
///
/// It starts from [neighbor joining](AlignedDistances::tree), and makes nearest-neighbor
/// interchanges (NNI) and subtree prunings and regraftings (SPR) that raise the likelihood, so it
/// finds a local optimum. The model is LG (Le and Gascuel 2008), with a rate for each site. Gaps
/// and letters that are no standard amino acid are missing data. The tree is unrooted and binary,
/// and no branch is negative.
///
/// For n rows and w columns, joining takes time n²·w and the search about n·w.
///
/// ```
/// use protmetric_phylo::MaximumLikelihood;
///
/// let rows = ["MVLSPADKTNVKAAW", "MVHLTPEEKSAVTAW", "MVLSGEDKSNIKAAW", "---LTPEEKSAV---"];
/// let tree = MaximumLikelihood::new().build(&rows, &["a", "b", "c", "piece of b"])?;
/// assert_eq!(tree.robinson_foulds(&"((a,c),(b,'piece of b'));".parse()?)?.distance(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MaximumLikelihood<'a> {
    run: Run<'a>,
}

impl<'a> MaximumLikelihood<'a> {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reports the progress of the first tree's distances to this run, which can also cancel it.
    #[must_use]
    pub fn with_run(self, run: Run<'a>) -> Self {
        Self { run }
    }

    /// The tree of an alignment's rows, which have these names.
    ///
    /// # Errors
    ///
    /// As for [`NeighborJoining::build`], or if the rows differ in length.
    pub fn build(
        self,
        rows: &[impl AsRef<[u8]>],
        names: &[impl AsRef<str>],
    ) -> Result<Tree, Error> {
        self.build_averaged(&[rows], names)
    }

    /// The tree with the best mean log-likelihood over several alignments of the same sequences.
    /// Where an aligner is in doubt, its errors then partly cancel.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    pub fn build_averaged<R: AsRef<[u8]>>(
        self,
        alignments: &[&[R]],
        names: &[impl AsRef<str>],
    ) -> Result<Tree, Error> {
        let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
        let mut all = Vec::new();
        for rows in alignments {
            if rows.len() != names.len() {
                let shape = protmetric_pairwise::Shape::Symmetric(rows.len());
                return Err(Error::WrongShape { names: names.len(), shape });
            }
            all.extend(columns(rows)?);
        }
        let first = alignments.first().ok_or(Error::NoLeaves)?;
        let joining = NeighborJoining::new().with_run(self.run);
        let start = AlignedDistances::new(first, self.run)?.tree(joining, &names)?;
        if names.len() < 4 {
            return Ok(start);
        }
        refine(
            Level::new(),
            Patterns::new(all, names.len(), alignments.len()),
            &start,
            &names,
            self.run,
        )
    }
}

fn refine(
    level: Level,
    mut patterns: Patterns,
    start: &Tree,
    names: &[&str],
    run: Run<'_>,
) -> Result<Tree, Error> {
    // A partial for each inner node, and one for the rest of the tree.
    let bytes = 2 * names.len() as u128 * (patterns.blocks() * size_of::<Block>()) as u128;
    check_memory(bytes).map_err(|memory| Error::TooLarge { leaves: names.len(), memory })?;

    // Distances understate long branches, which would pass for fast sites.
    let mut tree = Topology::new(start, names);
    Search::new(&mut tree, &patterns, &patterns.at_one_rate(level, 1.0)).fit_lengths();

    let rates = rates::of_patterns(level, &patterns, &tree);
    let sites = patterns.sort_by_rate(level, &rates);
    let mut due = vec![true; tree.lengths.len()];
    for _ in 0..REGRAFTING_ROUNDS {
        run.check_cancelled()?;
        let mut search = Search::new(&mut tree, &patterns, &sites);
        search.climb(due);
        due = regraft::regraft(search);
        if !due.contains(&true) {
            break;
        }
    }
    let mut search = Search::new(&mut tree, &patterns, &sites);
    search.climb(due);
    search.fit_lengths();
    Ok(tree.to_tree(names))
}
