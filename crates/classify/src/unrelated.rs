//! Real proteins that stand in for the unrelated ones that a classifier will meet.

use std::sync::LazyLock;

use protmetric_align::Significance;
use protmetric_alphabet::Sequence;
use protmetric_io::fasta;
use protmetric_pairwise::{References, Run};

use crate::{Error, class::Best};

/// A protein that aligns with a member at this E-value or less is a relative of the class.
const RELATED: f64 = 0.01;
/// Only so many of the highest-scoring proteins are aligned. The rest bear on no threshold.
const SUSPECTS: usize = 50;
/// They are aligned with at most so many members.
const MEMBERS: usize = 64;

/// Shuffled or random sequences would not do: they lack the membrane spans, coiled coils and
/// repeats that make most false calls.
pub(crate) static PROTEINS: LazyLock<Vec<Sequence>> = LazyLock::new(|| {
    let records = fasta::read(&include_bytes!("unrelated.fasta")[..]).expect("it is FASTA");
    records.into_iter().map(|record| record.sequence).collect()
});

/// The best windows of scored proteins, less those of the relatives of a class's members.
pub(crate) fn without_relatives(
    mut scored: Vec<(&Sequence, Best)>,
    members: &[&Sequence],
) -> Result<Vec<Best>, Error> {
    scored.sort_by(|a, b| b.1.decision.total_cmp(&a.1.decision));
    let members = Vec::from_iter(members.iter().step_by(members.len().div_ceil(MEMBERS)).copied());
    let suspects = Vec::from_iter(scored.iter().take(SUSPECTS).map(|protein| protein.0));
    let significance = Significance::new(members.iter().map(|member| member.len()).sum());
    let scores = References::new(significance.aligner(), &members)?.against(&suspects)?;
    let mut is_relative = vec![false; scored.len()];
    for (i, hits) in Run::new().nearest(&scores, 1)?.iter().enumerate() {
        if significance.least_evalue(suspects[i].len(), hits[0].score) <= RELATED {
            let found = significance.test(suspects[i], members[hits[0].column])?;
            is_relative[i] = found.is_some_and(|(_, evalue)| evalue <= RELATED);
        }
    }
    Ok(scored.into_iter().zip(is_relative).filter(|pair| !pair.1).map(|pair| pair.0.1).collect())
}
