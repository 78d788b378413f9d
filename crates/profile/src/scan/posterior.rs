//! The probability that each residue is emitted by each match state, and what follows from it.

use fearless_simd::{Simd, f32x16, prelude::*};
use protmetric_pairwise::{OutOfMemory, check_memory};

use super::{
    Scanner,
    forward::{Flanks, LANES, Lanes, Row, Watcher},
};
use crate::{
    chain::{self, Link},
    residues::{SLOTS, slot},
};

/// A residue is never aligned to a state that is less likely than this.
const PLAUSIBLE: f32 = 0.05;
/// Smaller tables are not worth asking the system about.
const LARGE: usize = 1 << 26;

pub(crate) struct Posterior<'a> {
    letters: &'a [u8],
    /// Residue after residue, striped.
    cells: Vec<Lanes>,
    vectors: usize,
    /// The log-odds of all paths.
    pub(super) bits: f64,
}

/// Keeps the Forward algorithm's match states.
struct Keep {
    cells: Vec<Lanes>,
    scales: Vec<i32>,
}

impl Watcher for Keep {
    #[inline(always)]
    fn cells<S: Simd>(&mut self, _: f32x16<S>, emitted: f32x16<S>) {
        self.cells.push(Lanes(emitted.to_array()));
    }

    #[inline(always)]
    fn row(&mut self, row: Row) {
        self.scales.push(row.scale);
    }
}

/// Multiplies them by the Backward algorithm's, from the last to the first.
struct Weigh<'a> {
    cells: std::slice::IterMut<'a, Lanes>,
    scales: Vec<i32>,
    total: (f32, i32),
    factor: f32,
}

impl Watcher for Weigh<'_> {
    #[inline(always)]
    fn cells<S: Simd>(&mut self, entering: f32x16<S>, _: f32x16<S>) {
        if let Some(cell) = self.cells.next_back() {
            cell.0 = (cell.load(entering.simd) * self.factor * entering.reverse()).to_array();
        }
    }

    #[inline(always)]
    fn row(&mut self, row: Row) {
        let scale = self.scales.pop().unwrap_or(0) + row.scale - self.total.1;
        self.factor = (power_of_two(scale) / f64::from(self.total.0)).min(1e30) as f32;
    }
}

#[inline(always)]
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent.clamp(-1000, 1000) + 1023) as u64) << 52)
}

impl Scanner<'_> {
    pub(super) fn posterior<'a>(
        &self,
        letters: &'a [u8],
        flanks: Flanks,
    ) -> Result<Posterior<'a>, OutOfMemory> {
        let vectors = self.forward.vectors();
        let count = letters.len() * vectors;
        if count * size_of::<Lanes>() > LARGE {
            check_memory((count * size_of::<Lanes>()) as u128)?;
        }
        let mut kept = Keep { cells: Vec::with_capacity(count), scales: vec![0] };
        let last = self.forward.forward(self.level, letters, flanks, &mut kept);
        let Keep { mut cells, mut scales } = kept;
        scales.pop();
        // Both directions have paid for entering the domain in which they meet.
        let total = ((last.after * flanks.enter).max(f32::MIN_POSITIVE), last.scale);
        let mut weigh = Weigh { cells: cells.iter_mut(), scales, total, factor: 0.0 };
        weigh.row(Row::FIRST);
        self.backward().forward(self.level, letters.iter().rev(), flanks, &mut weigh);
        Ok(Posterior { letters, cells, vectors, bits: last.bits(flanks) })
    }
}

impl Posterior<'_> {
    fn rows(&self) -> impl Iterator<Item = &[Lanes]> {
        self.cells.chunks_exact(self.vectors)
    }

    /// How often each match state is expected to emit each letter, by [`slot`].
    pub fn emissions(&self) -> Vec<[f32; SLOTS]> {
        let mut striped = vec![Lanes::default(); SLOTS * self.vectors];
        for (row, &letter) in self.rows().zip(self.letters) {
            add(&mut striped[slot(letter) * self.vectors..], row);
        }
        let state = |k: usize| {
            std::array::from_fn(|slot| {
                striped[slot * self.vectors + k % self.vectors].0[k / self.vectors]
            })
        };
        (0..self.vectors * LANES).map(state).collect()
    }

    /// How often each match state is expected to be taken, striped.
    pub(super) fn usage(&self) -> Vec<Lanes> {
        let mut usage = vec![Lanes::default(); self.vectors];
        self.rows().for_each(|row| add(&mut usage, row));
        usage
    }

    /// Each residue and state that are more likely than `least` to be aligned.
    pub fn links(&self, least: f32) -> Vec<Link> {
        let mut links = Vec::new();
        for (residue, row) in (0..).zip(self.rows()) {
            for (at, cells) in (0..).zip(row) {
                if cells.0.iter().fold(false, |any, &p| any | (p > least)) {
                    let states = (at..).step_by(self.vectors).zip(cells.0).filter(|x| x.1 > least);
                    links.extend(states.map(|(state, p)| ([residue, state], p)));
                }
            }
        }
        links
    }

    /// The aligned residues, each with its state.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        chain::heaviest(self.links(PLAUSIBLE))
    }
}

fn add(sums: &mut [Lanes], row: &[Lanes]) {
    for (sum, cells) in sums.iter_mut().zip(row) {
        sum.0 = std::array::from_fn(|lane| sum.0[lane] + cells.0[lane]);
    }
}
