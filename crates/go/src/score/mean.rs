//! How the costs of several namespaces become one.
//!
//! A namespace that either entity lacks costs what an unrelated pair costs there, and no annotated
//! pair costs more. So taking a namespace from an entity never brings it nearer to another.

use protmetric_diffusion::lanes::min;

use super::{sets::SetCosts, side::TermSets};
use crate::{Base, Error, Model, Namespace};

/// The number of entities whose pairs show what "unrelated" costs, where the measure has no fixed scale.
const SAMPLE: usize = 32;

/// A weighted mean over namespaces.
#[derive(Clone, Debug)]
pub(crate) struct Mean {
    /// One for each namespace of the graph. One in which nothing is annotated has weight 0.
    pub shares: Vec<Share>,
    /// Whether it is `blend`'s power mean of order 4, in which the best namespace counts most.
    quartic: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Share {
    pub weight: f64,
    /// The cost of unrelated entities, and the most that any pair costs.
    pub unrelated: f64,
}

impl Mean {
    /// `None` if entities are compared in one namespace only.
    pub fn fit(model: &Model) -> Result<Option<Self>, Error> {
        let (graph, quartic) = (model.graph(), model.measure().base == Base::Blend);
        let spaces = graph.namespaces();
        if (0..spaces.len()).filter(|&space| graph.compares_in(space)).count() < 2 {
            return Ok(None);
        }
        // A namespace with more terms draws finer distinctions. Resnik's scale already grows with them.
        let power = match model.measure().base {
            Base::Blend => 2,
            Base::Resnik => 0,
            _ => 1,
        };
        let largest = spaces.iter().map(|space| space.terms().len()).fold(1, usize::max);
        let share = |(at, space): (usize, &Namespace)| {
            if !graph.compares_in(at) {
                return Ok(Share { weight: 0.0, unrelated: 0.0 });
            }
            let weight = (space.terms().len() as f64 / largest as f64).cbrt().powi(power);
            Ok(Share { weight, unrelated: unrelated(model, at)? })
        };
        let shares = spaces.iter().enumerate().map(share).collect::<Result<_, Error>>()?;
        Ok(Some(Self { shares, quartic }))
    }

    /// What a namespace adds to the sum, given the pair's cost there or else infinity.
    #[inline(always)]
    pub fn summand(&self, share: Share, cost: f64) -> f64 {
        let cost = min(cost, share.unrelated);
        // `blend` is at least −½.
        let square = (0.5 - cost) * (0.5 - cost);
        share.weight * if self.quartic { square * square } else { cost }
    }

    /// The cost of a pair, from its summands and their total weight.
    #[inline(always)]
    pub fn finish(&self, sum: f64, weight: f64) -> f64 {
        if self.quartic { 0.5 - (sum / weight).sqrt().sqrt() } else { sum / weight }
    }
}

/// What unrelated entities cost in a namespace. The constants are low scores of random pairs, chosen
/// on yeast: with 0, a missing annotation would count as stronger evidence than it is.
fn unrelated(model: &Model, space: usize) -> Result<f64, Error> {
    Ok(match model.measure().base {
        Base::SimGic | Base::SimUi => 0.0,
        Base::Blend => -0.08,
        Base::Relevance | Base::Jiang => -0.1,
        Base::Lin => -0.15,
        Base::Resnik => -0.5,
        Base::Wang | Base::Graph(_) | Base::Custom => return worst_fifth(model, space),
    })
}

/// The cost that a fifth of the pairs reach, in a sample that does not depend on the file's order.
fn worst_fifth(model: &Model, space: usize) -> Result<f64, Error> {
    let graph = model.graph();
    let mut sets = graph.distinct_sets(space);
    // With the root, even a namespace in which all are annotated alike has a scale.
    sets.insert(0, vec![0]);
    if sets.len() == 1 {
        // Nothing is annotated, so single terms stand in for entities.
        sets.extend((1..graph.namespaces()[space].terms().len() as u32).map(|node| vec![node]));
    }
    let step = sets.len().div_ceil(SAMPLE);
    let sample = sets.into_iter().step_by(step).map(|set| set.into_iter().map(|node| (node, 1.0)));
    let sample =
        TermSets::new(&graph.namespaces()[space], &sample.collect(), model.measure().terms);
    let (part, count) = (SetCosts::square(model, space, &sample)?, sample.direct.len());
    let pairs = (0..count).flat_map(|x| (0..x).map(move |y| (x, y)));
    let mut costs: Vec<f64> = pairs.map(|(x, y)| part.cost(x, y)).collect();
    costs.sort_by(|a, b| b.total_cmp(a));
    Ok(costs[costs.len() / 5])
}
