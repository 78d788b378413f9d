//! The order in which groups of sequences are merged.

use std::cmp::Reverse;

use protmetric_pairwise::{Matrix, Scorer};

const FAR: (f64, Reverse<usize>) = (f64::INFINITY, Reverse(0));

/// The two groups of each merge. Items are the first groups, and each merge makes the next.
///
/// Single linkage gives a fragment to its closest relative. An average would also count the
/// fragments with which it shares no region. Ties go to the longer pair, so that two fragments
/// meet their whole protein before each other.
pub(super) fn single_linkage(scores: &Matrix<f32>, lengths: &[usize]) -> Vec<[usize; 2]> {
    let (items, sense) = (scores.shape().rows(), scores.sense());

    // Prim's minimum spanning tree. Each item outside it keeps its shortest link into it.
    let mut outside: Vec<_> = (1..items).map(|item| (FAR, 0, item)).collect();
    let (mut links, mut newest) = (Vec::with_capacity(items), 0);
    while !outside.is_empty() {
        let mut shortest = (FAR, 0);
        for (position, link) in outside.iter_mut().enumerate() {
            let length = Reverse(lengths[newest] + lengths[link.2]);
            let distance = (sense.rank(scores.score(newest, link.2)), length);
            if distance < link.0 {
                (link.0, link.1) = (distance, newest);
            }
            if link.0 < shortest.0 {
                shortest = (link.0, position);
            }
        }
        let link = outside.remove(shortest.1);
        newest = link.2;
        links.push(link);
    }
    links.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));

    let mut merged_into: Vec<_> = (0..items + links.len()).collect();
    let merge = |((_, a, b), group)| {
        [a, b].map(|mut member: usize| {
            loop {
                let next = std::mem::replace(&mut merged_into[member], group);
                if next == member {
                    return member;
                }
                member = next;
            }
        })
    };
    links.into_iter().zip(items..).map(merge).collect()
}

/// The merges in batches, each of which needs only the groups that earlier batches make.
pub(super) fn waves(merges: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let (mut heights, mut waves) = (vec![0; merges.len() + 1], Vec::<Vec<_>>::new());
    for (merge, &[a, b]) in merges.iter().enumerate() {
        let wave = usize::max(heights[a], heights[b]);
        heights.push(wave + 1);
        waves.resize_with(waves.len().max(wave + 1), Vec::new);
        waves[wave].push(merge);
    }
    waves
}
