//! Lays targets end to end in vector lanes, so that unequal lengths leave few cells idle.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::recurrence::PADDING;

/// The columns that one pass down a query fills. Targets start at multiples of it.
pub(super) const PASS: usize = 4;

pub(crate) struct Packing {
    /// Column after column, a code for each lane.
    pub(super) codes: Vec<u8>,
    /// For each pass, a bit for each lane in which a target starts.
    pub(super) starts: Vec<u64>,
    /// The last residue of each packed target, in the order of their columns.
    pub(super) ends: Vec<End>,
    /// The targets that are better aligned one at a time.
    pub unpacked: Vec<usize>,
}

pub(super) struct End {
    pub column: usize,
    pub lane: usize,
    pub target: usize,
}

impl Packing {
    /// Packs the targets that would not be faster alone.
    pub fn new(targets: &[&[u8]], lanes: usize) -> Self {
        Self::pack(targets, lanes, count_unpacked)
    }

    /// Packs all but the empty targets.
    pub fn all(targets: &[&[u8]], lanes: usize) -> Self {
        Self::pack(targets, lanes, |_, _| 0)
    }

    /// Packs targets longest first, each into the emptiest lane.
    fn pack(targets: &[&[u8]], lanes: usize, count_unpacked: fn(&[usize], usize) -> usize) -> Self {
        let (mut unpacked, mut order): (Vec<_>, Vec<_>) =
            (0..targets.len()).partition(|&target| targets[target].is_empty());
        order.sort_unstable_by_key(|&target| Reverse(targets[target].len()));
        let lengths: Vec<_> = order.iter().map(|&target| targets[target].len()).collect();
        unpacked.extend(order.drain(..count_unpacked(&lengths, lanes)));

        let mut emptiest: BinaryHeap<_> = (0..lanes).map(|lane| Reverse((0, lane))).collect();
        let mut ends = Vec::with_capacity(order.len());
        for target in order {
            let Some(mut top) = emptiest.peek_mut() else { break };
            let Reverse((filled, lane)) = &mut *top;
            ends.push(End { column: *filled + targets[target].len() - 1, lane: *lane, target });
            *filled += targets[target].len().next_multiple_of(PASS);
        }
        ends.sort_unstable_by_key(|end| end.column);

        let passes = ends.last().map_or(0, |end| end.column / PASS + 1);
        let (mut codes, mut starts) = (vec![PADDING; passes * PASS * lanes], vec![0; passes]);
        for &End { column, lane, target } in &ends {
            let first = column + 1 - targets[target].len();
            starts[first / PASS] |= 1 << lane;
            let columns = codes[first * lanes..].chunks_exact_mut(lanes);
            columns.zip(targets[target]).for_each(|(column, &code)| column[lane] = code);
        }
        Self { codes, starts, ends, unpacked }
    }
}

/// How many of the longest targets to leave out: packed, they would keep the other lanes waiting.
fn count_unpacked(descending: &[usize], lanes: usize) -> usize {
    // The measured cost of a residue aligned alone, in packed columns.
    let alone = 1.2 / lanes.min(32) as f64 + 0.04;
    let total: usize = descending.iter().sum();
    let (mut left_out, mut best) = (0, (f64::INFINITY, 0));
    for (count, &longest) in descending.iter().chain(&[0]).enumerate() {
        let cost = alone * left_out as f64 + longest.max((total - left_out) / lanes) as f64;
        if cost < best.0 {
            best = (cost, count);
        }
        left_out += longest;
    }
    best.1
}
