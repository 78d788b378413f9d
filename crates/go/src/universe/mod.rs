//! The graph of entities that are near in function.

mod export;
mod links;
mod map;
mod themes;

use std::{cmp::Reverse, collections::BTreeMap};

pub use links::{Link, Threshold};
pub use map::{Cluster, Map};
use protmetric_pairwise::{Clusters, Run, Scorer, Sense};

use crate::Error;

/// A similarity network: entities, linked where their score passes a threshold, and clustered. On
/// domains it is the "functional domain universe" of Lerman and Shakhnovich.
///
/// Entities are numbered as the scorer's rows.
///
/// ```
/// use protmetric_go::{Threshold, Universe};
/// use protmetric_pairwise::{Run, Sense, Shape, from_fn};
///
/// let place = [0.0_f64, 0.1, 0.2, 1.1, 2.0, 2.1, 2.2];
/// let scorer = from_fn(Shape::Symmetric(7), Sense::Distance, |i, j| (place[i] - place[j]).abs());
/// let universe = Universe::new(Run::new(), &scorer, Threshold::Within(0.95))?;
/// assert_eq!(universe.components(), [0; 7]);
/// assert_ne!(universe.clusters()[0], universe.clusters()[6]);
/// assert_eq!(universe.bridges()[0].entity, 3);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Universe {
    sense: Sense,
    threshold: Option<f64>,
    links: Vec<Link>,
    clusters: Vec<usize>,
}

/// An entity with links into several clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bridge {
    /// The entity.
    pub entity: usize,
    /// Each cluster that it reaches and its number of links there, the most first.
    pub clusters: Vec<(usize, usize)>,
    /// The participation coefficient: the chance that two of its links, drawn with replacement,
    /// lead to different clusters.
    pub participation: f64,
}

/// A candidate for convergent evolution: a linked pair that is unrelated by another score.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Convergence {
    /// The pair and its functional score.
    pub link: Link,
    /// Its other score.
    pub other: f64,
}

impl Universe {
    /// Links the pairs within a threshold, and finds the clusters. An infinite score never links.
    ///
    /// # Errors
    ///
    /// If the scorer is not symmetric, the threshold is out of range, or the run fails.
    pub fn new(run: Run<'_>, scorer: &dyn Scorer, threshold: Threshold) -> Result<Self, Error> {
        if !scorer.shape().is_symmetric() {
            return Err(Error::NotSymmetric(scorer.shape()));
        }
        let (threshold, links) = links::find(run, scorer, threshold)?;
        let clusters = by_size(&Clusters::communities(
            scorer.shape().rows(),
            links.iter().map(|link| (link.x, link.y)),
        ));
        Ok(Self { sense: scorer.sense(), threshold, links, clusters })
    }

    /// The number of entities, linked or not.
    pub fn entities(&self) -> usize {
        self.clusters.len()
    }

    /// The score at which links were cut off. Neighbours give none, nor does a quantile if no pair has
    /// a finite score.
    pub fn threshold(&self) -> Option<f64> {
        self.threshold
    }

    /// Every link once, in order of its entities.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The links that are among the `count` nearest of either end, which are few enough to draw.
    pub fn backbone(&self, count: usize) -> Vec<Link> {
        let mut links = self.links.clone();
        links.sort_by(|a, b| self.sense.order(a.score, b.score));
        let mut seen = vec![0; self.entities()];
        links.retain(|link| {
            [link.x, link.y].into_iter().for_each(|end| seen[end] += 1);
            seen[link.x].min(seen[link.y]) <= count
        });
        links
    }

    /// Each entity's cluster, numbered from the largest down. One with no link is a cluster alone.
    ///
    /// Clusters are connected groups with more links inside than their degrees lead one to expect,
    /// found by a deterministic Louvain method. Unlike components, they can have links between them.
    pub fn clusters(&self) -> &[usize] {
        &self.clusters
    }

    /// Each entity's connected component, numbered from the largest down.
    pub fn components(&self) -> Vec<usize> {
        by_size(&Clusters::components(
            self.entities(),
            self.links.iter().map(|link| (link.x, link.y)),
        ))
    }

    /// The entities that link clusters, by falling participation coefficient. They are candidates for
    /// steps on an evolutionary path from one function to another.
    pub fn bridges(&self) -> Vec<Bridge> {
        let mut reach = vec![BTreeMap::<usize, usize>::new(); self.entities()];
        for (from, to) in self.links.iter().flat_map(|link| [(link.x, link.y), (link.y, link.x)]) {
            *reach[from].entry(self.clusters[to]).or_default() += 1;
        }
        let bridge = |(entity, reach): (usize, BTreeMap<usize, usize>)| {
            let mut clusters = Vec::from_iter(reach);
            clusters.sort_by_key(|&(_, links)| Reverse(links));
            let links = || clusters.iter().map(|&(_, links)| links as f64);
            let same =
                links().map(|links| links * links).sum::<f64>() / links().sum::<f64>().powi(2);
            Bridge { entity, participation: 1.0 - same, clusters }
        };
        let several = reach.into_iter().enumerate().filter(|(_, reach)| reach.len() > 1);
        let mut bridges: Vec<Bridge> = several.map(bridge).collect();
        bridges.sort_by(|a, b| b.participation.total_cmp(&a.participation));
        bridges
    }

    /// Candidates for convergent evolution: the links that are less alike than `related` under another
    /// scorer of the same entities, such as an aligner. The nearest in function come first.
    ///
    /// # Errors
    ///
    /// If the other scorer has another number of entities, `related` is NaN, or the run fails.
    pub fn convergent(
        &self,
        run: Run<'_>,
        other: &dyn Scorer,
        related: f64,
    ) -> Result<Vec<Convergence>, Error> {
        self.expect("rows in the other scorer", other.shape().rows())?;
        if related.is_nan() {
            return Err(protmetric_pairwise::Error::Threshold.into());
        }
        let pairs: Vec<_> = self.links.iter().map(|link| (link.x, link.y)).collect();
        let scored = self.links.iter().zip(run.pairs(other, &pairs)?);
        let unrelated = scored.filter(|&(_, score)| other.sense().order(score, related).is_gt());
        let mut found: Vec<_> =
            unrelated.map(|(&link, other)| Convergence { link, other }).collect();
        found.sort_by(|a, b| self.sense.order(a.link.score, b.link.score));
        Ok(found)
    }

    fn expect(&self, what: &'static str, found: usize) -> Result<(), Error> {
        let expected = self.entities();
        if found == expected { Ok(()) } else { Err(Error::Count { what, expected, found }) }
    }
}

/// Renumbers groups from the largest down. Of equals, the one with the lower number stays ahead.
fn by_size(groups: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0_usize; groups.len()];
    groups.iter().for_each(|&group| sizes[group] += 1);
    let mut order: Vec<usize> = (0..groups.len()).collect();
    order.sort_by_key(|&group| Reverse(sizes[group]));
    let mut numbers = sizes;
    order.iter().enumerate().for_each(|(number, &group)| numbers[group] = number);
    groups.iter().map(|&group| numbers[group]).collect()
}
