//! Gotoh's recurrence, on a vector of cells that do not depend on each other.

use fearless_simd::prelude::*;

use super::{
    cell::{Cell, Step, Vector, splat},
    profile::Scores,
    recurrence::Recurrence,
};

/// A recurrence's constants in every lane. Values are stored from the bottom of their type up.
pub(super) struct Rules<S: Simd, T: Cell, const LOCAL: bool> {
    /// How 0 is stored.
    origin: i64,
    scores: Scores<T>,
    pub zero: Vector<S, T>,
    /// The row above the table and the column before it, apart from their corner, which is 0.
    pub border: Vector<S, T>,
    /// A gap that opens from the border.
    pub border_gap: Vector<S, T>,
    open: Vector<S, T>,
    extend: Vector<S, T>,
}

impl<S: Simd, T: Cell, const LOCAL: bool> Rules<S, T, LOCAL> {
    #[inline(always)]
    pub fn new(simd: S, recurrence: &Recurrence) -> Self {
        let origin = T::MIN + recurrence.depth();
        let border = origin + recurrence.border();
        Self {
            origin,
            scores: Scores::new(recurrence),
            zero: splat::<S, T>(simd, origin),
            border: splat::<S, T>(simd, border),
            border_gap: splat::<S, T>(simd, border - recurrence.open()),
            open: splat::<S, T>(simd, recurrence.open()),
            extend: splat::<S, T>(simd, recurrence.extend()),
        }
    }

    /// What it takes to lengthen gaps at this cost.
    #[inline(always)]
    pub fn extension(&self, simd: S, cost: i64) -> Extension<S, T, LOCAL> {
        let cost = cost.min(T::MAX.saturating_sub(self.origin));
        Extension {
            floor: splat::<S, T>(simd, self.origin + cost),
            cost: splat::<S, T>(simd, cost),
        }
    }
}

impl<S: Simd, T: Cell, const LOCAL: bool> Step<S> for Rules<S, T, LOCAL> {
    type Vector = Vector<S, T>;
    type Value = i64;
    const LOCAL: bool = LOCAL;

    #[inline(always)]
    fn start(&self) -> [Vector<S, T>; 3] {
        [self.zero, self.border, self.border_gap]
    }

    #[inline(always)]
    fn scores(&self, simd: S, codes: &[u8], put: impl FnMut(usize, Vector<S, T>)) {
        self.scores.against(simd, codes, put);
    }

    #[inline(always)]
    fn step(
        &self,
        diagonal: Vector<S, T>,
        score: Vector<S, T>,
        [across, down, best]: [&mut Vector<S, T>; 3],
    ) -> Vector<S, T> {
        let paired = if LOCAL { (diagonal + score).max(self.zero) } else { diagonal + score };
        // A gap across never opens from one down, so a cell waits less for the one above. Turning
        // the other way costs the same.
        let level = paired.max(*across);
        let (cell, opened) = (level.max(*down), level - self.open);
        *across = opened.max(if LOCAL { *across - self.extend } else { *across });
        *down = opened.max(if LOCAL { *down - self.extend } else { *down });
        if LOCAL {
            *best = cell.max(*best);
        }
        cell
    }

    #[inline(always)]
    fn value(&self, cell: T, lowered: i64) -> i64 {
        cell.into() - self.origin + lowered
    }
}

/// Lengthens gaps by many positions at once, stopping at 0 so that they cannot wrap.
#[derive(Clone, Copy)]
pub(super) struct Extension<S: Simd, T: Cell, const LOCAL: bool> {
    floor: Vector<S, T>,
    cost: Vector<S, T>,
}

impl<S: Simd, T: Cell, const LOCAL: bool> Extension<S, T, LOCAL> {
    #[inline(always)]
    pub fn apply(self, gaps: Vector<S, T>) -> Vector<S, T> {
        if LOCAL { gaps.max(self.floor) - self.cost } else { gaps }
    }
}
