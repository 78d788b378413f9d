//! Aligns queries with a different target in each lane.
//!
//! Each pass takes a few columns of the packed targets, looks up their scores once for all the
//! queries, and runs down each query with those columns in registers.

use fearless_simd::prelude::*;

use super::{
    Packing, Recurrence,
    cell::{Cell, Rules, Vector},
    packing::PASS,
    profile::Scores,
};

#[inline(always)]
pub(super) fn run<S: Simd, T: Cell, const LOCAL: bool>(
    simd: S,
    recurrence: &Recurrence,
    queries: &[&[u8]],
    packing: &Packing,
    out: &mut [i64],
) {
    let lanes = Vector::<S, T>::LEN;
    let rules = Rules::<S, T, LOCAL>::new(simd, recurrence);
    let scores = Scores::<T>::new(recurrence);
    let width = out.len() / queries.len();

    // For each residue of each query, its cell in the last column and the gap that leaves it.
    let edge = |query: &&[u8]| vec![(rules.border, rules.border_gap); query.len()];
    let mut edges: Vec<_> = queries.iter().map(edge).collect();
    let mut bests = vec![rules.zero; queries.len()];
    let mut profile = [[rules.zero; PASS]; 32];
    let mut ends = &packing.ends[..];

    for (pass, codes) in packing.codes.chunks_exact(PASS * lanes).enumerate() {
        for (column, codes) in codes.chunks_exact(lanes).enumerate() {
            scores.against(simd, codes, |letter, scores| profile[letter][column] = scores);
        }
        let fresh = <Vector<S, T> as SimdBase<S>>::Mask::from_bitmask(simd, packing.starts[pass]);
        let ending;
        (ending, ends) =
            ends.split_at(ends.iter().take_while(|end| end.column / PASS == pass).count());

        for (row, (query, edge)) in queries.iter().zip(&mut edges).enumerate() {
            let mut best = fresh.select(rules.zero, bests[row]);
            let mut corner = fresh.select(rules.zero, rules.border);
            let (mut cells, mut down) = ([rules.border; PASS], [rules.border_gap; PASS]);
            for (&letter, edge) in query.iter().zip(edge) {
                let scores = &profile[usize::from(letter) % 32];
                let mut diagonal =
                    std::mem::replace(&mut corner, fresh.select(rules.border, edge.0));
                let mut across = fresh.select(rules.border_gap, edge.1);
                for column in 0..PASS {
                    let cell = rules.step(diagonal, scores[column], &mut across, &mut down[column]);
                    diagonal = std::mem::replace(&mut cells[column], cell);
                    if LOCAL {
                        best = best.max(cell);
                    }
                }
                *edge = (cells[PASS - 1], across);
            }
            bests[row] = best;
            if !ending.is_empty() {
                // A copy, since indexing `cells` by a variable would keep it out of registers.
                let results = std::hint::black_box(if LOCAL { [best; PASS] } else { cells });
                for end in ending {
                    out[row * width + end.target] =
                        rules.value(results[end.column % PASS][end.lane]);
                }
            }
        }
    }
}
