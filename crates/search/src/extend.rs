//! Extends seeds with gaps in narrow bands, which tells the pairs worth an exact alignment.

use std::{ops::Range, sync::LazyLock};

use protmetric_align::filter::{
    Level,
    bands::{Band, Profile},
};
use protmetric_alphabet::Sequence;

use crate::{
    residues::{self, SCORES},
    seed::Seed,
    sensitivity::Filters,
};

/// The cost of a gap's first position.
const OPEN: i8 = 12;
/// Seeds share a band if their diagonals are this near.
const NEAR: usize = 12;

/// [`SCORES`] by the five low bits of two letters. No letter has 0, which pads.
static TABLE: LazyLock<[[i8; 32]; 32]> = LazyLock::new(|| {
    let code = |letter: usize| usize::from(residues::code(letter as u8));
    std::array::from_fn(|a| {
        std::array::from_fn(|b| if a * b == 0 { -9 } else { SCORES[code(a)][code(b)] })
    })
});

/// What the bands of a query and a reference promise.
#[derive(Clone, Debug)]
pub(crate) struct Extension {
    pub reference: usize,
    /// The score of the best band, and the sum of all.
    pub best: i32,
    pub sum: i32,
    /// From the first to the last of their seeds, in the query.
    pub seeded: Range<u32>,
}

/// Seeds of one reference on nearby diagonals.
struct Cluster {
    reference: u32,
    /// The first seed's position in the query less that in the reference.
    diagonal: isize,
    in_reference: Range<u32>,
    in_query: Range<u32>,
}

/// The references with a band that scores enough. The seeds must be in order.
pub(crate) fn extend(
    query: &Sequence,
    references: &[Sequence],
    seeds: &[Seed],
    filters: &Filters,
    profile: &mut Profile,
) -> impl Iterator<Item = Extension> + use<> {
    let (reach, least) = (filters.reach, filters.band(query));
    let clusters = clusters(seeds, reach);
    let band = |cluster: &Cluster| {
        let letters = references[cluster.reference as usize].as_bytes();
        let Range { start, end } = cluster.in_reference;
        let span = start as isize - reach as isize..end as isize + reach as isize;
        Band::around(cluster.diagonal, span, query.as_bytes(), letters)
    };
    let bands: Vec<_> = clusters.iter().map(band).collect();
    if !bands.is_empty() {
        profile.set(Level::new(), &TABLE, query.as_bytes());
    }
    let scores = profile.scores(Level::new(), OPEN, &bands);

    let mut extensions: Vec<Extension> = Vec::new();
    for (cluster, score) in clusters.into_iter().zip(scores) {
        let (reference, seeded) = (cluster.reference as usize, cluster.in_query);
        match extensions.last_mut() {
            Some(last) if last.reference == reference => {
                (last.best, last.sum) = (last.best.max(score), last.sum + score);
                last.seeded = last.seeded.start.min(seeded.start)..last.seeded.end.max(seeded.end);
            }
            _ => extensions.push(Extension { reference, best: score, sum: score, seeded }),
        }
    }
    extensions.into_iter().filter(move |extension| extension.best >= least)
}

fn clusters(seeds: &[Seed], reach: usize) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = Vec::new();
    // The clusters that the next seed could still join.
    let mut open: Vec<usize> = Vec::new();
    for &Seed { reference, in_reference: j, in_query: i } in seeds {
        let diagonal = i as isize - j as isize;
        let is_near = |cluster: &Cluster| {
            cluster.reference == reference
                && j as usize <= cluster.in_reference.end as usize + 2 * reach
        };
        let joins = |&&at: &&usize| {
            clusters[at].diagonal.abs_diff(diagonal) <= NEAR && is_near(&clusters[at])
        };
        if let Some(&at) = open.iter().rev().find(joins) {
            let Cluster { in_reference, in_query, .. } = &mut clusters[at];
            in_reference.end = j;
            *in_query = in_query.start.min(i)..in_query.end.max(i);
        } else {
            open.retain(|&at| is_near(&clusters[at]));
            open.push(clusters.len());
            clusters.push(Cluster { reference, diagonal, in_reference: j..j, in_query: i..i });
        }
    }
    clusters
}
