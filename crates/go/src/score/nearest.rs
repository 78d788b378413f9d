//! The table of each term's cost to each target entity, which is that of its best match there.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use protmetric_diffusion::lanes::{LANES, Lanes, for_each_with_scratch, min, transpose, zip};
use protmetric_pairwise::Pages;

use super::{
    TermCosts,
    side::TermSets,
    sources::{Sources, by_confidence, extreme, is_summed_by_paths, sum},
};
use crate::{Combine, Error, Measure, Model, Namespace, Terms, lists::Lists};

/// The fewest terms in a slab of a large table.
const SLAB: usize = 128;

pub(super) struct Nearest {
    /// Slabs of terms, each written by one thread. A slab has its terms' rows for one group of
    /// [`LANES`] targets after another, so a group is read from few pages. Where sums go by
    /// [paths](super::paths), a term's costs include those before it on its path.
    table: Pages<Lanes>,
    /// For each row of the term costs that is held.
    addresses: Vec<Address>,
}

/// Where a term's row for the first group is, and how far it is to that for the next.
#[derive(Clone, Copy, Default)]
struct Address {
    start: usize,
    step: usize,
}

/// Where a strip's costs go.
struct Destination<'a> {
    /// The slab, from the strip's first wanted term on, and its number of terms.
    slab: (&'a mut [Lanes], usize),
    wanted: &'a [bool; LANES],
    /// Whether each term follows the one before on a path, and so gets their sum.
    follows: &'a [bool; LANES],
    /// For each group, that sum as it passes from strip to strip.
    running: &'a mut [Lanes],
}

impl Nearest {
    /// Holds the rows of `costs` that `sources` use. It takes over the memory of an `old` table.
    pub fn new(
        model: &Model,
        (measure, space): (Measure, usize),
        costs: &TermCosts,
        (sources, targets): (&Sources, &TermSets),
        old: Option<Self>,
    ) -> Result<Self, Error> {
        let space = &model.graph().namespaces()[space];
        let strips = costs.nodes.len().div_ceil(LANES);
        let mut wanted = vec![false; strips * LANES];
        sources.rows.items().iter().for_each(|&row| wanted[row as usize] = true);
        let count = |strips: Range<usize>| {
            wanted[strips.start * LANES..strips.end * LANES].iter().filter(|&&is| is).count()
        };

        let (terms, groups) = (count(0..strips), targets.direct.len().div_ceil(LANES));
        let size = terms as u128 * groups as u128;
        let old = old.map(|old| old.table).filter(|old| old.len() as u128 >= size);
        let mut table = old.map_or_else(|| Pages::zeros(size), Ok)?;

        let mut follows = vec![false; wanted.len()];
        for (at, nodes) in
            costs.nodes.windows(2).enumerate().filter(|_| is_summed_by_paths(measure))
        {
            follows[at + 1] = space.paths.next[nodes[0] as usize] == Some(nodes[1]);
        }
        let (mut addresses, mut slabs) = (vec![Address::default(); wanted.len()], Vec::new());
        let (mut rest, mut first, mut start) = (&mut table[..], 0, 0);
        // No path leaves a slab.
        for end in (1..=strips).filter(|&end| follows.get(end * LANES) != Some(&true)) {
            let step = count(first..end);
            if step >= SLAB.min(terms / 32).max(1) || end == strips {
                let rows = (first * LANES..end * LANES).filter(|&row| wanted[row]);
                rows.zip(start..).for_each(|(row, start)| addresses[row] = Address { start, step });
                slabs.extend(
                    rest.split_off_mut(..step * groups).map(|slab| (first..end, step, slab)),
                );
                (first, start) = (end, start + step * groups);
            }
        }
        let reduction = Reduction::new(space, costs, targets, measure.combine);
        let scratch = costs.nodes.len() + groups + costs.scratch();
        for_each_with_scratch(slabs.into_iter(), scratch, |(strips, step, slab), scratch| {
            let (columns, scratch) = scratch.split_at_mut(costs.nodes.len());
            let (running, scratch) = scratch.split_at_mut(groups);
            for strip in strips.clone() {
                let (wanted, follows) =
                    (&wanted.as_chunks().0[strip], &follows.as_chunks::<LANES>().0[strip..]);
                if wanted.contains(&true) || follows.get(1).is_some_and(|next| next[0]) {
                    costs.strip(space, strip, columns, scratch);
                    let slab = (&mut slab[count(strips.start..strip)..], step);
                    let out = Destination { slab, wanted, follows: &follows[0], running };
                    dispatch!(model.level, simd => reduction.apply(simd, columns, out));
                }
            }
        })?;
        Ok(Self { table, addresses })
    }

    /// The costs from the term of a row of the term costs to a group of targets.
    #[inline(always)]
    pub fn get(&self, row: u32, group: usize) -> &Lanes {
        let Address { start, step } = self.addresses[row as usize];
        &self.table[start + group * step]
    }

    /// Finds the terms that `rows` name, and renumbers `rows` among them in `local`.
    pub fn select(&self, rows: &[u32], selected: &mut Selected) {
        let Selected { terms, local, numbers } = selected;
        numbers.clear();
        numbers.resize(self.addresses.len(), 0);
        rows.iter().for_each(|&row| numbers[row as usize] = 1);
        terms.clear();
        for (row, number) in (0..).zip(&mut *numbers).filter(|pair| *pair.1 == 1) {
            *number = terms.len() as u32;
            terms.push(row);
        }
        local.clear();
        local.extend(rows.iter().map(|&row| numbers[row as usize]));
    }

    /// Copies the selected terms' costs to a group of targets. These loads do not wait for each
    /// other as those of a sum would, and the copy stays in the cache.
    #[inline(always)]
    pub fn gather(&self, selected: &Selected, group: usize, out: &mut [Lanes]) {
        let table = &self.table[..];
        for (out, &row) in out.iter_mut().zip(&selected.terms) {
            let Address { start, step } = self.addresses[row as usize];
            *out = table[start + group * step];
        }
    }
}

/// The terms that some sources use.
#[derive(Default)]
pub(super) struct Selected {
    /// Their rows in the term costs, ascending.
    pub terms: Vec<u32>,
    /// The sources' rows, as positions among those.
    pub local: Vec<u32>,
    numbers: Vec<u32>,
}

/// Turns costs to terms into costs to targets.
struct Reduction {
    /// Rows, parents first, that take the best of their parents' rows. The best over a whole
    /// subgraph is then the best over its direct terms, which are a tenth as many.
    heirs: Vec<u32>,
    parents: Lists<u32>,
    members: Lists<u32>,
    /// For a target whose terms differ in confidence, the weight of each member.
    weights: Lists<f64>,
    average: bool,
}

impl Reduction {
    fn new(space: &Namespace, costs: &TermCosts, targets: &TermSets, combine: Combine) -> Self {
        let average = combine == Combine::Average;
        let inherit = targets.kind == Terms::Subgraph && !average;
        let mut is_held = vec![false; space.terms().len()];
        targets.matched.items().iter().for_each(|&node| is_held[node as usize] = inherit);
        let heirs = (0..is_held.len()).filter(|&node| is_held[node]);
        let parents = heirs.clone().map(|node| space.parents[node].iter().map(|&up| costs.row(up)));

        let (members, weights): (Vec<_>, Vec<_>) = (0..targets.direct.len())
            .map(|target| {
                let is_member = |pair: &(u32, f64)| {
                    !inherit || targets.direct[target].binary_search(&pair.0).is_ok()
                };
                let members =
                    targets.weighed(target).filter(is_member).map(|(node, c)| (costs.row(node), c));
                match (targets.confidences[target].is_empty(), average) {
                    (true, _) => (members.map(|pair| pair.0).collect(), Vec::new()),
                    (false, true) => members.unzip(),
                    (false, false) => by_confidence(members.collect()),
                }
            })
            .unzip();
        Self {
            parents: parents.collect(),
            heirs: heirs.map(|node| costs.row(node as u32)).collect(),
            members: members.into_iter().collect(),
            weights: weights.into_iter().collect(),
            average,
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, columns: &mut [Lanes], out: Destination<'_>) {
        let Destination { slab: (slab, step), wanted, follows, running } = out;
        for (&heir, parents) in self.heirs.iter().zip(self.parents.iter()) {
            let mut best = columns[heir as usize];
            for &parent in parents {
                best = zip(best, &columns[parent as usize], min);
            }
            columns[heir as usize] = best;
        }
        let (mut by_target, mut by_term) = ([[0.0; LANES]; LANES], [[0.0; LANES]; LANES]);
        for (group, first) in (0..self.members.len()).step_by(LANES).enumerate() {
            for (target, costs) in (first..self.members.len()).zip(&mut by_target) {
                let (members, weights) = (&self.members[target], &self.weights[target]);
                let row = |row: u32| &columns[row as usize];
                *costs = if self.average {
                    let total = if weights.is_empty() {
                        members.len() as f64
                    } else {
                        weights.iter().sum()
                    };
                    zip(sum(row, members, weights), &[total; LANES], |sum, total| sum / total)
                } else {
                    extreme(row, members, weights, f64::INFINITY, min)
                };
            }
            transpose(simd, &by_target, &mut by_term);
            let (mut last, mut at) = (running[group], group * step);
            for ((own, &follows), &wanted) in by_term.iter().zip(follows).zip(wanted) {
                last = if follows { zip(last, own, |before, own| before + own) } else { *own };
                if wanted {
                    slab[at] = last;
                    at += 1;
                }
            }
            running[group] = last;
        }
    }
}
