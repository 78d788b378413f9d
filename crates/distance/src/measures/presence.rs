use crate::{Formula, Measure, Sum, Summary};

/// `hamming`: h, the number of distinct k-mers in only one of the sequences.
pub fn hamming() -> impl Measure {
    of_presence(|h, _| h).strangers_by(by_distinct).within(0.0..=f64::INFINITY)
}

/// `jaccard`: the Jaccard distance h / (h + b), where h distinct k-mers are in only one sequence
/// and b in both.
pub fn jaccard() -> impl Measure {
    of_presence(|h, b| h / (h + b)).strangers_tie().within(0.0..=1.0)
}

/// `dice`: the Dice distance h / (h + 2b), where h distinct k-mers are in only one sequence and b
/// in both.
pub fn dice() -> impl Measure {
    of_presence(|h, b| h / (h + 2.0 * b)).strangers_tie().within(0.0..=1.0)
}

fn of_presence(value: impl Fn(f64, f64) -> f64 + Send + Sync + 'static) -> Formula {
    Formula::new([Sum::presence()], move |x, y, [both]| value(in_only_one(x, y, both), both))
        .with_own(distinct)
}

/// Where nothing is shared, [`in_only_one`] grows with this.
pub(super) fn by_distinct(y: Summary) -> f64 {
    y.own[0]
}

/// The own terms that [`in_only_one`] reads.
pub(super) fn distinct(counts: &[u32]) -> [f64; 2] {
    [counts.len() as f64, 0.0]
}

#[inline(always)]
pub(super) fn in_only_one(x: Summary, y: Summary, both: f64) -> f64 {
    x.own[0] + y.own[0] - 2.0 * both
}
