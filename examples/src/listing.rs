use protmetric::{
    go::Measure,
    pairwise::{Properties, Sense},
};

use crate::Listing;

/// A name of each kind, and what it scores.
const KINDS: [(&str, &str); 14] = [
    ("blend", "The mean of a graph kernel and a scaled resnik; near 0 for unrelated genes"),
    ("resnik", "The information content of the best common ancestor, in nats; at most ln(genes)"),
    ("lin", "resnik, over the mean information content of the two terms"),
    ("jiang", "1 / (1 + Jiang and Conrath's distance)"),
    ("relevance", "lin, less for common ancestors that many genes have"),
    ("wang", "The share of two terms' ancestors that is common, the nearer ones counting more"),
    ("simgic", "The Jaccard index of two genes' terms and ancestors, by information content"),
    ("simui", "The same, with equal weights"),
    ("diffusion.7", "Distance after 7 steps of a random walk on the ontology"),
    ("lazy.7", "The same, for a walk that may stay where it is"),
    ("heat.1", "Distance under the heat kernel, at time 1"),
    ("laplacian", "Distance under the pseudo-inverse of the graph's Laplacian"),
    ("lle", "Distance under the kernel of locally linear embedding"),
    ("geodesic", "The length of the shortest path"),
];

/// Every kind of measure on annotations.
pub fn list_functional_measures() -> Listing {
    let entry = |(name, summary): (&'static str, _)| {
        let measure: Measure = name.parse().expect("these are all names of measures");
        let kind = match measure.sense() {
            Sense::Distance => Properties::distance(),
            Sense::Similarity => Properties::similarity(),
        };
        (name, summary, kind.within(measure.range()))
    };
    KINDS.map(entry).into()
}
