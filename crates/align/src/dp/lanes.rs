//! Aligns queries with a different target in each lane.
//!
//! Each pass takes a few columns of the packed targets, looks up their scores once for all the
//! queries, and runs down each query with those columns in registers.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Step},
    gotoh::Rules,
    packing::{PASS, Packing},
    recurrence::Recurrence,
};

/// The best alignments, in integers.
#[inline(always)]
pub(super) fn run<S: Simd, T: Cell, const LOCAL: bool>(
    simd: S,
    recurrence: &Recurrence,
    queries: &[&[u8]],
    packing: &Packing,
    out: &mut [i64],
) {
    fill(simd, &Rules::<S, T, LOCAL>::new(simd, recurrence), queries, packing, out);
}

#[inline(always)]
pub(super) fn fill<S: Simd, R: Step<S>>(
    simd: S,
    rules: &R,
    queries: &[&[u8]],
    packing: &Packing,
    out: &mut [R::Value],
) {
    let (lanes, width) = (R::Vector::LEN, out.len() / queries.len());
    let [zero, border, border_gap] = rules.start();

    // For each residue of each query, its cell in the last column and the gap that leaves it.
    let edge = |query: &&[u8]| vec![(border, border_gap); query.len()];
    let mut edges: Vec<_> = queries.iter().map(edge).collect();
    let mut bests = vec![zero; queries.len()];
    let mut lowered = vec![[0; 64]; queries.len()];
    let mut profile = [[zero; PASS]; 32];
    let mut ends = &packing.ends[..];

    for (pass, codes) in packing.codes.chunks_exact(PASS * lanes).enumerate() {
        for (column, codes) in codes.chunks_exact(lanes).enumerate() {
            rules.scores(simd, codes, |letter, scores| profile[letter][column] = scores);
        }
        let fresh = <R::Vector as SimdBase<S>>::Mask::from_bitmask(simd, packing.starts[pass]);
        let ending;
        (ending, ends) =
            ends.split_at(ends.iter().take_while(|end| end.column / PASS == pass).count());

        for (row, (query, edge)) in queries.iter().zip(&mut edges).enumerate() {
            let mut best = fresh.select(zero, bests[row]);
            let mut corner = fresh.select(zero, border);
            let (mut cells, mut down) = ([border; PASS], [border_gap; PASS]);
            for (&letter, edge) in query.iter().zip(&mut *edge) {
                let scores = &profile[usize::from(letter) % 32];
                let mut diagonal = std::mem::replace(&mut corner, fresh.select(border, edge.0));
                let mut across = fresh.select(border_gap, edge.1);
                for column in 0..PASS {
                    let state = [&mut across, &mut down[column], &mut best];
                    let cell = rules.step(diagonal, scores[column], state);
                    diagonal = std::mem::replace(&mut cells[column], cell);
                }
                *edge = (cells[PASS - 1], across);
            }
            rules.lower(&mut best, edge, &mut lowered[row]);
            bests[row] = best;
            if !ending.is_empty() {
                // A copy, since indexing `cells` by a variable would keep it out of registers.
                let results = std::hint::black_box(if R::LOCAL { [best; PASS] } else { cells });
                for end in ending {
                    out[row * width + end.target] = rules.value(
                        results[end.column % PASS][end.lane],
                        std::mem::take(&mut lowered[row][end.lane]),
                    );
                }
            }
        }
    }
}
