//! Real proteins that stand in for the unrelated ones that a classifier will meet.

use std::sync::LazyLock;

use protmetric_align::Significance;
use protmetric_alphabet::Sequence;
use protmetric_io::fasta;
use protmetric_pairwise::{References, Run};

use crate::{Error, machine::Best};

/// A protein that aligns with a member at this E-value or less is a relative of the class. It is
/// lenient, as the E-values are cautious, and each relative left in costs the class its members.
const RELATED: f64 = 0.1;
/// Only so many of the highest-scoring proteins are aligned. The rest bear on no threshold.
const SUSPECTS: usize = 50;
/// They are aligned with members of about so many residues in all.
const RESIDUES: usize = 20_000;

/// Shuffled or random sequences would not do: they lack the membrane spans, coiled coils and
/// repeats that make most false calls.
pub(crate) static PROTEINS: LazyLock<Vec<Sequence>> = LazyLock::new(|| {
    let records = fasta::read(&include_bytes!("unrelated.fasta")[..]).expect("it is FASTA");
    records.into_iter().map(|record| record.sequence).collect()
});

/// The best windows of those of the proteins that are no relatives of a class.
pub(super) fn without_relatives(
    mut scored: Vec<(&Sequence, Best)>,
    members: &[&Sequence],
) -> Result<Vec<Best>, Error> {
    scored.sort_by(|a, b| b.1.decision.total_cmp(&a.1.decision));
    let residues: usize = members.iter().map(|member| member.len()).sum();
    let members =
        Vec::from_iter(members.iter().step_by(residues.div_ceil(RESIDUES).max(1)).copied());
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
