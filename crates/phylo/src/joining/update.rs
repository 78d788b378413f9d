//! The distances from a new cluster, for one thread's share of the others.

use protmetric_pairwise::prefetch;

use super::clusters::{cell, larger};

/// Each read down a column misses the cache, so it is asked for so many rows before its turn.
const AHEAD: usize = 24;

/// Slot `b` joins the earlier slot `a`.
#[derive(Clone, Copy)]
pub(super) struct Join<'a> {
    pub a: usize,
    pub b: usize,
    pub between: f64,
    pub row_b: &'a [f64],
    /// 1 / (m − 2), before the join and after it.
    pub scales: [f64; 2],
}

/// What a share's slots have of each table.
pub(super) struct Part<'a> {
    pub live: &'a [usize],
    pub first_slot: usize,
    pub sums: &'a mut [f64],
    pub newest: &'a mut [f64],
    pub row_a: &'a mut [f64],
    /// The whole rows between the two slots, and those after both, each with the slot of the first.
    pub rows: [(usize, &'a mut [f64]); 2],
}

/// The most that a join has changed.
#[derive(Clone, Copy)]
pub(super) struct Change {
    /// The largest size of a new distance.
    pub magnitude: f64,
    /// The largest rise of any other cluster's R / (m − 2).
    pub rise: f64,
}

impl Change {
    pub const NONE: Self = Self { magnitude: 0.0, rise: f64::NEG_INFINITY };

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let magnitude = larger(self.magnitude, other.magnitude);
        Self { magnitude, rise: larger(self.rise, other.rise) }
    }
}

impl Join<'_> {
    /// Replaces the distances from `a` by those from the new cluster, and mends the row sums.
    pub fn update(&self, part: Part<'_>) -> Change {
        let Part { live, first_slot, sums, newest, row_a, rows: [between, after] } = part;
        let (Self { a, b, row_b, .. }, mut change) = (*self, Change::NONE);
        let mut merge = |place: usize, from_a: &mut f64, from_b: f64| {
            let (both, sum) = (*from_a + from_b, &mut sums[live[place] - first_slot]);
            let (distance, old) = ((both - self.between) / 2.0, *sum);
            (*from_a, newest[place], *sum) = (distance, distance, old - (both - distance));
            let rise = *sum * self.scales[1] - old * self.scales[0];
            change = change.and(Change { magnitude: distance.abs(), rise });
        };
        let from = |slot: usize| live.partition_point(|&other| other < slot);
        let start = |slot: usize, first: usize| cell(slot, 0) - cell(first, 0);
        let ahead = |place: usize| live[(place + AHEAD).min(live.len() - 1)];

        for (place, &other) in live[..from(a)].iter().enumerate() {
            merge(place, &mut row_a[other - first_slot], row_b[other]);
        }
        let (first, rows) = between;
        for place in from(a + 1)..from(b) {
            prefetch(rows, start(ahead(place), first) + a);
            merge(place, &mut rows[start(live[place], first) + a], row_b[live[place]]);
        }
        let (first, rows) = after;
        for (place, &other) in live.iter().enumerate().skip(from(b)) {
            prefetch(rows, start(ahead(place), first) + a);
            prefetch(rows, start(ahead(place), first) + b);
            let row = start(other, first);
            let from_b = rows[row + b];
            merge(place, &mut rows[row + a], from_b);
        }
        change
    }
}
