//! Where a protein's domains lie, from the probability that one starts or ends at each residue.

use std::ops::Range;

use super::{
    Scanner,
    forward::{Flanks, Row},
    posterior::power_of_two,
};

/// A region has a residue that is this likely to be in a domain.
const CORE: f64 = 0.25;
/// It reaches as far as residues are this likely.
const EDGE: f64 = 0.1;
/// It may hold several if one is this likely to end before another starts.
const SEVERAL: f64 = 0.2;

/// The expected numbers of domains that start, and that end, among the first so many residues.
struct Totals {
    starts: Vec<f64>,
    ends: Vec<f64>,
}

/// A stretch that holds one domain.
pub(super) struct Envelope {
    pub residues: Range<usize>,
    /// If its region may hold others too: the probability that each residue is in any domain.
    pub crowding: Option<Vec<f64>>,
}

impl Scanner<'_> {
    /// A protein's envelopes, in order.
    pub(super) fn envelopes(&self, letters: &[u8], forward: &[Row]) -> Vec<Envelope> {
        let mut backward = vec![Row::FIRST];
        let flanks = Flanks::any_domains(letters.len());
        self.backward().forward(self.level, letters.iter().rev(), flanks, &mut backward);
        let totals = Totals::new(forward, &backward);

        let mut envelopes = Vec::new();
        for region in totals.regions() {
            if !region.clone().any(|cut| totals.on_both_sides(&region, cut) >= SEVERAL) {
                envelopes.push(Envelope { residues: region, crowding: None });
                continue;
            }
            let mut pieces = totals.pieces(region);
            pieces.dedup_by(|right, left| {
                let are_one = self.are_one(letters, left, right);
                left.end = if are_one { right.end } else { left.end };
                are_one
            });
            envelopes.extend(pieces.into_iter().map(|residues| {
                let crowding = Some(residues.clone().map(|at| totals.covered(at)).collect());
                Envelope { residues, crowding }
            }));
        }
        envelopes
    }

    /// Whether one alignment through two pieces gains by both, and is within 7 bits of one for each.
    fn are_one(&self, letters: &[u8], left: &Range<usize>, right: &Range<usize>) -> bool {
        let flanks = Flanks::one_domain(letters.len());
        let bits = |range: Range<usize>| {
            self.forward.forward(self.level, &letters[range], flanks, &mut ()).bits(flanks)
        };
        let [whole, left, right] = [left.start..right.end, left.clone(), right.clone()].map(bits);
        let apart = left + right - f64::from(flanks.leave).log2();
        whole > apart - 7.0 && whole > left.max(right) + 0.5
    }
}

impl Totals {
    fn new(forward: &[Row], backward: &[Row]) -> Self {
        let total = forward[forward.len() - 1];
        let running = |odds: fn(&Row, &Row) -> f64| {
            let rows = forward.iter().zip(backward.iter().rev());
            let each =
                rows.map(|(f, b)| odds(f, b) * power_of_two(f.scale + b.scale - total.scale));
            let sums = each.scan(0.0, |sum, odds| {
                *sum += odds / f64::from(total.after);
                Some(*sum)
            });
            sums.collect::<Vec<_>>()
        };
        let mut starts = running(|f, b| f64::from(f.outside) * f64::from(b.ending));
        starts.insert(0, 0.0);
        Self { starts, ends: running(|f, b| f64::from(f.ending) * f64::from(b.outside)) }
    }

    /// The probability that one domain holds the residues on both sides of a boundary.
    fn spanned(&self, boundary: usize) -> f64 {
        self.starts[boundary] - self.ends[boundary]
    }

    /// The probability that a residue is in a domain.
    fn covered(&self, residue: usize) -> f64 {
        (self.starts[residue + 1] - self.ends[residue]).clamp(0.0, 1.0)
    }

    /// The lesser of the domains that end before a cut, and of those that start after it.
    fn on_both_sides(&self, range: &Range<usize>, cut: usize) -> f64 {
        (self.ends[cut] - self.ends[range.start]).min(self.starts[range.end] - self.starts[cut])
    }

    fn regions(&self) -> Vec<Range<usize>> {
        let (mut regions, mut start, mut has_core) = (Vec::new(), 0, false);
        for end in 1..self.ends.len() {
            has_core |= self.covered(end - 1) >= CORE;
            if self.spanned(end) < EDGE {
                regions.extend(has_core.then_some(start..end));
                (start, has_core) = (end, false);
            }
        }
        regions
    }

    /// Cuts a region wherever a domain may end and another start.
    fn pieces(&self, region: Range<usize>) -> Vec<Range<usize>> {
        let (mut pieces, mut waiting) = (Vec::new(), vec![region]);
        while let Some(Range { start, end }) = waiting.pop() {
            let cuts = (start + 1..end).filter_map(|cut| {
                let both = self.on_both_sides(&(start..end), cut);
                let clear = both.min(1.0) * (1.0 - self.spanned(cut));
                (both >= CORE && clear > 0.02).then_some((cut, clear))
            });
            match cuts.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((cut, _)) => waiting.extend([cut..end, start..cut]),
                None => pieces.push(start..end),
            }
        }
        pieces
    }
}
