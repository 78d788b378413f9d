//! The route for columns that many references have.
//!
//! A member's bag is its family's common counts B, which panels hold as bits, plus a few extras X.
//! Over m members, the product is m⟨B, B′⟩ + Σ (⟨X, B′⟩ + ⟨B, X′⟩ + ⟨X, X′⟩), and only the last
//! term needs lists.

use std::ops::Range;

use fearless_simd::{Simd, dispatch};
use protmetric_pairwise::cut;
use rayon::prelude::*;

use super::{
    BagSource, Bags, Built, Job,
    layout::{Layout, chance_of_meeting},
    lists::Lists,
    panel::Panel,
    rows::Rows,
};
use crate::{
    Error, Scratch,
    bits::{PER_LINE, count},
    postings::bitmaps::SPARSEST,
};

/// Fewer rows look themselves up in the lists of the references' extras.
const FEWEST_IN_LANES: usize = 48;

type Counts = [u32; PER_LINE];

#[derive(Debug)]
pub(super) struct Dense {
    layout: Layout,
    extras: Lists,
}

impl Dense {
    /// Whether the bits are few enough, and every column has a number. Where some columns are far
    /// commoner than others, as in a reduced alphabet, lists are long, and more bits pay.
    pub(super) fn suits(dimension: usize, members: &[usize], source: &impl BagSource) -> bool {
        const MOST_SKEW: f64 = 4.0;
        let (lengths, columns) = (source.lengths(), dimension as f64);
        let lanes = lengths.len().next_multiple_of(PER_LINE) as f64;
        let affordable = lengths.iter().sum::<usize>() as f64 * SPARSEST as f64 / lanes;
        (1..=u32::MAX as usize).contains(&dimension.saturating_mul(members.iter().sum()))
            && columns <= MOST_SKEW * affordable
            && (columns <= affordable || chance_of_meeting(source) * affordable >= 1.0)
    }

    pub(super) fn new(
        dimension: usize,
        members: &[usize],
        source: &impl BagSource,
    ) -> Result<Built<Self>, Error> {
        let Some(layout) = Layout::new(dimension, members, source) else { return Ok(None) };
        let bags = bags(&layout, source)?;
        let (extras, mut squares) = Lists::new(&bags.listed[0], dimension * layout.bags())?;
        if extras.is_crowded(source.lengths(), layout.bags()) {
            return Ok(None);
        }
        let held = bags.panels.iter().flat_map(|panel| &panel.squares);
        squares.iter_mut().zip(held).for_each(|(square, held)| *square += held);
        Ok(Some((Self { layout, extras }, bags, squares)))
    }

    pub(super) fn queries(&self, source: &impl BagSource) -> Result<Bags, Error> {
        bags(&self.layout, source)
    }

    pub(super) fn add(
        &self,
        job: &Job<'_>,
        references: &[Panel],
        scratch: &mut Scratch,
        out: &mut [f64],
    ) {
        let (width, in_lanes) = (job.references.len(), job.rows.len() >= FEWEST_IN_LANES);
        for (ours, rows, top) in cut(&job.rows, PER_LINE) {
            let ours = &job.bags.panels[ours];
            let counts = scratch.zeros::<Counts>(rows.len());
            for (theirs, columns, left) in cut(&job.references, PER_LINE) {
                let theirs = &references[theirs];
                let (x, y) = ((ours, &rows), (theirs, &columns));
                dispatch!(job.level, simd => self.by_their_bits(simd, x, theirs, counts));
                if in_lanes {
                    dispatch!(job.level, simd => self.by_our_bits(simd, x, y, counts));
                }
                let sums = out[top * width..].chunks_mut(width);
                dispatch!(job.level, _ => for (counts, out) in counts.iter_mut().zip(sums) {
                    for (out, &count) in out[left..].iter_mut().zip(&counts[columns.clone()]) {
                        *out += job.weight * f64::from(count);
                    }
                    counts.fill(0);
                });
            }
        }
        for (row, out) in job.rows(out) {
            self.extras.add(job, job.bags.listed[0].onwards(row), out);
            if !in_lanes {
                let columns = self.held_as_listed(&job.bags.panels[row / PER_LINE], row % PER_LINE);
                self.extras.add(job, (columns.len(), &columns), out);
            }
        }
    }

    /// m⟨B, B′⟩ + Σ ⟨X, B′⟩. All the rows pass one family's lines before the next.
    #[inline(always)]
    fn by_their_bits(
        &self,
        simd: impl Simd,
        (ours, rows): (&Panel, &Range<usize>),
        theirs: &Panel,
        counts: &mut [Counts],
    ) {
        for digit in 0..self.layout.digits {
            let lines = theirs.lines(&self.layout, digit);
            let families = lines.chunks_exact(self.layout.dimension).zip(&self.layout.members);
            for (family, (lines, &size)) in families.enumerate() {
                for (lane, counts) in rows.clone().zip(&mut *counts) {
                    count(simd, lines, ours.held(family, lane), (size as u32) << digit, counts);
                }
            }
            for (lane, counts) in rows.clone().zip(&mut *counts) {
                count(simd, lines, ours.extras.onwards(lane), 1 << digit, counts);
            }
        }
    }

    /// Σ ⟨B, X′⟩, which comes out a column at a time.
    #[inline(always)]
    fn by_our_bits(
        &self,
        simd: impl Simd,
        (ours, rows): (&Panel, &Range<usize>),
        (theirs, columns): (&Panel, &Range<usize>),
        counts: &mut [Counts],
    ) {
        const AT_ONCE: usize = 8;
        for (group, ..) in cut(columns, AT_ONCE) {
            let mut down = [[0; PER_LINE]; AT_ONCE];
            for (column, down) in (group * AT_ONCE..columns.end).zip(&mut down) {
                for digit in 0..self.layout.digits {
                    count(
                        simd,
                        ours.lines(&self.layout, digit),
                        theirs.extras.onwards(column),
                        1 << digit,
                        down,
                    );
                }
            }
            for (lane, counts) in rows.clone().zip(&mut *counts) {
                let counts = &mut counts.as_chunks_mut::<AT_ONCE>().0[group];
                *counts = std::array::from_fn(|i| counts[i].wrapping_add(down[i][lane % PER_LINE]));
            }
        }
    }

    /// A row's B, in the columns of every member.
    fn held_as_listed(&self, panel: &Panel, lane: usize) -> Vec<u32> {
        let Layout { dimension, ref members, .. } = self.layout;
        let families =
            (0..members.len()).flat_map(|family| std::iter::repeat_n(family, members[family]));
        let columns = families.enumerate().flat_map(|(member, family)| {
            let (length, codes) = panel.held(family, lane);
            codes[..length].iter().map(move |code| code + (member * dimension) as u32)
        });
        columns.collect()
    }
}

fn bags(layout: &Layout, source: &impl BagSource) -> Result<Bags, Error> {
    let count = source.lengths().len();
    let firsts = (0..count).into_par_iter().step_by(PER_LINE).with_max_len(1);
    let panels = firsts.map(|first| Panel::new(layout, source, first..count.min(first + PER_LINE)));
    let panels = panels.collect::<Result<Vec<_>, _>>()?;
    let mut listed = Rows::with_room(panels.iter().map(|panel| panel.listed.all().len()).sum())?;
    for rows in panels.iter().map(|panel| &panel.listed) {
        (0..rows.count()).try_for_each(|row| listed.push(rows.row(row)))?;
    }
    Ok(Bags { panels, listed: vec![listed] })
}
