//! Keeps a fusion protein from chaining the families of its parts into one cluster.

use std::ops::Range;

use protmetric_pairwise::Run;

use super::{
    greedy,
    matcher::{Link, Matcher},
};
use crate::Error;

/// From this identity on, a member that covers part of its representative is taken for a fragment.
const FRAGMENT: f64 = 0.9;

/// Clusters all proteins, and then again those that only a fusion holds in their cluster.
/// A representative has no link.
pub(super) fn cluster_apart(
    run: Run<'_>,
    matcher: &Matcher<'_>,
) -> Result<Vec<Option<Link>>, Error> {
    let mut links = vec![None; matcher.proteins.len()];
    let mut unplaced: Vec<_> = (0..links.len()).collect();
    while !unplaced.is_empty() {
        greedy::cluster(run, matcher, &unplaced, &mut links)?;
        let members = unplaced.iter().filter_map(|&member| Some((member, links[member].as_ref()?)));
        let mut members: Vec<_> = members.collect();
        members.sort_by_key(|member| member.1.target);
        unplaced = members.chunk_by(|a, b| a.1.target == b.1.target).flat_map(strays).collect();
        unplaced.sort_unstable();
    }
    Ok(links)
}

/// The members of one cluster that miss the place on its representative that most members cover,
/// unless they are all just fragments of it.
fn strays(members: &[(usize, &Link)]) -> Vec<usize> {
    // An alignment may run a little past the end of a domain.
    let core = |&Link { region: Range { start, end }, .. }: &Link| {
        start + (end - start) / 10..end - (end - start) / 10
    };
    let steps = members.iter().map(|member| core(member.1));
    let mut steps: Vec<_> = steps.flat_map(|core| [(core.start, 1), (core.end, -1)]).collect();
    steps.sort_unstable();
    let depths = steps.into_iter().scan(0, |depth, (place, step)| {
        *depth += step;
        Some((*depth, place))
    });
    let (_, busiest) = depths.max().unwrap_or_default();

    let strays = members.iter().filter(|member| !core(member.1).contains(&busiest));
    let is_family = strays.clone().any(|stray| stray.1.identity < FRAGMENT);
    strays.filter(|_| is_family).map(|stray| stray.0).collect()
}
