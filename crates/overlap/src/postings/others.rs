//! Shared columns other than those of two ones, handed to the sums in batches.

use fearless_simd::Level;

use crate::{Sum, Value};

const BATCH: usize = 512;

/// What a sum's terms know beside the two values.
#[derive(Clone, Copy)]
pub(crate) struct Sides<'a> {
    /// The total of the row, and that of each reference.
    pub(crate) total: f64,
    pub(crate) totals: &'a [f64],
    /// Whether the references take the place of x.
    pub(crate) reversed: bool,
    pub(crate) level: Level,
}

/// A batch, field by field. The columns of one pair come in order.
pub(crate) struct Others<V> {
    len: usize,
    references: [u32; BATCH],
    own: [V; BATCH],
    theirs: [V; BATCH],
}

impl<V: Value> Others<V> {
    /// Adds `term(own, theirs)` of each to its reference's sum.
    #[inline(always)]
    pub(crate) fn add(&self, sums: &mut [f64], term: impl Fn(V, V) -> f64) {
        self.add_each(
            sums,
            &mut [0.0; BATCH],
            #[inline(always)]
            |own, theirs, _| term(own, theirs),
        );
    }

    /// Adds `term(own, theirs, their total)` of each to its reference's sum.
    #[inline(always)]
    pub(crate) fn add_with(
        &self,
        totals: &[f64],
        sums: &mut [f64],
        term: impl Fn(V, V, f64) -> f64,
    ) {
        let mut terms = [0.0; BATCH];
        let references = &self.references[..self.len];
        terms.iter_mut().zip(references).for_each(|(total, &j)| *total = totals[j as usize]);
        self.add_each(sums, &mut terms, term);
    }

    /// The terms have a loop of their own, which becomes vector code.
    #[inline(always)]
    fn add_each(
        &self,
        sums: &mut [f64],
        terms: &mut [f64; BATCH],
        term: impl Fn(V, V, f64) -> f64,
    ) {
        let terms = &mut terms[..self.len];
        for (i, given) in terms.iter_mut().enumerate() {
            *given = term(self.own[i], self.theirs[i], *given);
        }
        self.references.iter().zip(terms).for_each(|(&j, term)| sums[j as usize] += *term);
    }
}

/// Adds to a row of each sum.
pub(super) struct Adder<'a, 'b, V> {
    sums: &'a [Sum<V>],
    sides: Sides<'a>,
    others: Others<V>,
    out: &'a mut [&'b mut [f64]],
}

impl<'a, 'b, V: Value> Adder<'a, 'b, V> {
    pub(super) fn new(sums: &'a [Sum<V>], sides: Sides<'a>, out: &'a mut [&'b mut [f64]]) -> Self {
        let values = [V::default(); BATCH];
        let others = Others { len: 0, references: [0; BATCH], own: values, theirs: values };
        Self { sums, sides, others, out }
    }

    /// Adds a column in which the row has `own`, and each of some references a value.
    #[inline(always)]
    pub(super) fn extend(&mut self, own: V, entries: impl Iterator<Item = (usize, V)>) {
        let mut len = self.others.len;
        for (j, theirs) in entries {
            if len >= BATCH {
                self.others.len = std::mem::take(&mut len);
                self.flush();
            }
            let others = &mut self.others;
            (others.references[len], others.own[len], others.theirs[len]) = (j as u32, own, theirs);
            len += 1;
        }
        self.others.len = len;
    }

    #[inline(never)]
    pub(super) fn flush(&mut self) {
        for (sum, out) in self.sums.iter().zip(&mut *self.out) {
            sum.scatter().add_others(
                &self.others,
                Sides { reversed: sum.reversed, ..self.sides },
                out,
            );
        }
        self.others.len = 0;
    }
}
