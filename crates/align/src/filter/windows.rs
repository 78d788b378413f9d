//! The best ungapped segment within 32 residues, for every query window against every reference's.
//!
//! Each lane holds a reference's window. Its residues come in 16 classes, so that one byte shuffle
//! scores a residue of a query against all lanes.

use fearless_simd::{Level, dispatch, i8x16, prelude::*};

/// The residues of a window.
pub const WIDTH: usize = 32;
/// The query windows that meet the references together. Their chains of additions overlap in time.
const GROUP: usize = 4;

/// A reference's window. Byte i has the class of residue i, and 16 times that of residue i + 16.
pub type Packed = [u8; WIDTH / 2];

/// The scores of up to 128 kinds of query residue against the 16 classes.
#[derive(Clone, Debug)]
pub struct Rows([i8; 257 * 8]);

impl Rows {
    /// Takes each kind's scores.
    pub fn new(rows: &[[i8; 16]]) -> Self {
        let mut table = [0; _];
        table[..16 * rows.len()].copy_from_slice(rows.as_flattened());
        Self(table)
    }

    /// What stands for a kind in a query's window. Doubled, it is an address with no more work.
    pub const fn code(kind: u8) -> u8 {
        2 * kind
    }

    #[inline(always)]
    fn of(&self, code: u8) -> &[i8] {
        &self.0[8 * usize::from(code)..][..16]
    }
}

/// Calls `found` with the positions of each query window and reference window that have a segment
/// of at least the query's threshold, which must be above 0.
pub fn compare(
    level: Level,
    rows: &Rows,
    queries: &[[u8; WIDTH]],
    thresholds: &[u8],
    references: &[Packed],
    mut found: impl FnMut(usize, usize),
) {
    dispatch!(level, simd => run(simd, rows, queries, thresholds, references, &mut found));
}

#[inline(always)]
fn run<S: Simd>(
    simd: S,
    rows: &Rows,
    queries: &[[u8; WIDTH]],
    thresholds: &[u8],
    references: &[Packed],
    found: &mut impl FnMut(usize, usize),
) {
    let (lanes, zero) = (S::u8s::LEN, S::i8s::splat(simd, i8::MIN));
    for (block, references) in references.chunks(lanes).enumerate() {
        let columns = transpose(simd, references);
        let filled = u64::MAX >> (64 - references.len());
        for first in (0..queries.len()).step_by(GROUP) {
            let group: [_; GROUP] =
                std::array::from_fn(|k| &queries[(first + k).min(queries.len() - 1)]);
            // Cells count up from the bottom of their type, so saturation keeps them from going under 0.
            let (mut cells, mut bests) = ([zero; GROUP], [zero; GROUP]);
            for (place, &classes) in columns.iter().enumerate() {
                for k in 0..GROUP {
                    let row =
                        S::i8s::block_splat(i8x16::from_slice(simd, rows.of(group[k][place])));
                    cells[k] = cells[k].saturating_add(row.swizzle_dyn_within_blocks(classes));
                    bests[k] = bests[k].max(cells[k]);
                }
            }
            let passes: [u64; GROUP] = std::array::from_fn(
                #[inline(always)]
                |k| {
                    let least = thresholds[(first + k).min(queries.len() - 1)];
                    bests[k].simd_ge(i8::MIN.wrapping_add_unsigned(least)).to_bitmask() & filled
                },
            );
            if passes.iter().fold(0, |any, lanes| any | lanes) != 0 {
                for (query, mut passes) in (first..queries.len()).zip(passes) {
                    while passes != 0 {
                        found(query, block * lanes + passes.trailing_zeros() as usize);
                        passes &= passes - 1;
                    }
                }
            }
        }
    }
}

/// For each place in the windows, the class there in each lane.
#[inline(always)]
fn transpose<S: Simd>(simd: S, windows: &[Packed]) -> [S::u8s; WIDTH] {
    let lanes = S::u8s::LEN;
    let mut vectors = [S::u8s::splat(simd, 0); 16];
    let mut padded;
    let mut bytes = windows.as_flattened();
    if windows.len() < lanes {
        padded = [0; 16 * 64];
        padded[..bytes.len()].copy_from_slice(bytes);
        bytes = &padded;
    }
    for (k, vector) in vectors.iter_mut().enumerate() {
        *vector = S::u8s::from_slice(simd, &bytes[k * lanes..][..lanes]);
    }
    // Each round moves the lowest bit of a byte's index to the top.
    for _ in 0..4 {
        let before = vectors;
        for k in 0..8 {
            (vectors[k], vectors[k + 8]) = before[2 * k].deinterleave(before[2 * k + 1]);
        }
    }
    let mut columns = [vectors[0]; WIDTH];
    for (k, &both) in vectors.iter().enumerate() {
        (columns[k], columns[k + 16]) = (both & 15, both >> 4);
    }
    columns
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
        })]

        #[test]
        fn every_level_finds_the_plain_pairs(
            rows in vec(prop::array::uniform16(-9..9_i8), 128),
            kinds in vec((prop::array::uniform32(0..128_u8), 1..60_u8), 0..11),
            references in vec(any::<Packed>(), 0..150),
        ) {
            let mut expected = Vec::new();
            for (i, (query, least)) in kinds.iter().enumerate() {
                for (j, packed) in references.iter().enumerate() {
                    let classes = [0, 4].into_iter().flat_map(|shift| packed.map(|b| b >> shift & 15));
                    let cells = query.iter().zip(classes).scan(0, |cell, (&kind, class)| {
                        *cell = (*cell + i32::from(rows[usize::from(kind)][usize::from(class)])).max(0);
                        Some(*cell)
                    });
                    expected.extend((cells.max() >= Some((*least).into())).then_some((i, j)));
                }
            }
            let (queries, thresholds): (Vec<_>, Vec<_>) =
                kinds.iter().map(|(query, least)| (query.map(Rows::code), least)).unzip();
            for level in protmetric_pairwise::simd_levels() {
                let mut found = Vec::new();
                let push = |i, j| found.push((i, j));
                compare(level, &Rows::new(&rows), &queries, &thresholds, &references, push);
                found.sort_unstable();
                prop_assert_eq!(&found, &expected);
            }
        }
    }
}
