mod name;

use std::ops::RangeInclusive;

use protmetric_diffusion::MetricKind;
use protmetric_pairwise::Sense;

use crate::Error;

/// The similarity or distance between terms on which a [`Measure`] is built.
///
/// A term's information content, IC(t), is −ln of the share of the namespace's entities whose subgraph
/// holds t. Where a denominator is 0, equal inputs give 1 and others 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Base {
    /// `blend`, the default: the mean of a graph kernel and a scaled Resnik similarity. The first is
    /// the cosine of the `laplacian` kernel, which tells near from far even among terms that share
    /// little, times the fourth root of each term's [rarity](Weights::Rarity), counted with one more
    /// entity that lacks it. The second is `resnik` over its largest possible value, ln(entities),
    /// which says how specific their likeness is.
    ///
    /// Entities are compared as under `.direct.rarity.pooled`. Over namespaces it is a power mean
    /// that favours the best, in which each counts by its number of terms in the graph to the power
    /// ⅔. Scores lie between −½ and 1 and, as under `resnik`, a vaguely annotated entity scores
    /// less against itself.
    Blend,
    /// A graph kernel or the shortest path on the [`UnifiedGraph`](crate::UnifiedGraph), as in
    /// `diffusion.7`.
    Graph(MetricKind),
    /// `custom`: the metrics given to [`Model::with_metrics`](crate::Model::with_metrics).
    Custom,
    /// `resnik`: the IC of the most informative common ancestor.
    Resnik,
    /// `lin`: 2·resnik / (ICs + ICt).
    Lin,
    /// `jiang`: 1 / (1 + ICs + ICt − 2·resnik).
    Jiang,
    /// `relevance`: lin · (1 − e^−resnik).
    Relevance,
    /// `wang`: the S-values of two terms' common ancestors, over those of all their ancestors. An
    /// S-value is the best product along a path, of 0.8 for `is_a` and 0.6 for any other relation.
    Wang,
    /// `simgic`: the Jaccard index of two subgraphs, weighted by IC.
    SimGic,
    /// `simui`: the Jaccard index of two subgraphs.
    SimUi,
}

impl Base {
    /// Whether it depends only on the ontology's structure, and so can score terms that nothing is
    /// annotated to.
    pub fn is_structural(self) -> bool {
        matches!(self, Self::Wang | Self::SimUi)
    }
}

/// Which of an entity's terms are matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terms {
    /// `subgraph`: its terms with all their ancestors. The default of the graph's measures.
    Subgraph,
    /// `direct`: only the terms that it is annotated to. The default of the classic measures.
    Direct,
}

/// The weight of each term in a best-match average. If none of an entity's terms has any weight,
/// they count equally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Weights {
    /// All the same, which is the default.
    Equal,
    /// `ic`: its IC.
    Information,
    /// `rarity`: the share of entities that lack it, which discounts only the commonest terms.
    Rarity,
}

/// How the scores between two entities' terms are combined into one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// The mean of the two directed means of best matches: the best-match average, and the default.
    Mean,
    /// `pooled`: one mean over the best matches of both directions, so that the entity with more
    /// terms counts for more.
    Pooled,
    /// `mhd`: the worse of the two directed means, which is the modified Hausdorff distance.
    ModifiedHausdorff,
    /// `hausdorff`: the worst of all best matches.
    Hausdorff,
    /// `max` for a similarity and `min` for a distance: the best pair of terms.
    Best,
    /// `avg`: the mean over all pairs of terms. An entity is then not at distance 0 from itself.
    Average,
}

/// A semantic similarity or distance, usually parsed from its name. The default is `blend`, and the
/// one of Lerman and Shakhnovich (2007) is `diffusion.7`.
///
/// A name is a [`Base`] and then any options, each after a dot, in any letter case.
///
/// | Part | Names |
/// |---|---|
/// | Distances | `diffusion.M`, `lazy.M`, `heat.T`, `laplacian`, `lle`, `geodesic` |
/// | Similarities | `resnik`, `lin`, `jiang`, `relevance`, `wang`; `blend`, `simgic` and `simui`, which take no options |
/// | For kernels | `cosine`, `similarity` |
/// | [`Terms`] | `direct`, `subgraph` |
/// | [`Weights`] | `ic`, `rarity` |
/// | [`Combine`] | `pooled`, `mhd`, `hausdorff`, `max` or `min`, `avg` |
///
/// ```
/// use protmetric_go::{Base, Combine, Measure};
///
/// let measure: Measure = "Lin.max".parse()?;
/// assert_eq!((measure.base, measure.combine), (Base::Lin, Combine::Best));
/// let name = "heat.0.5.cosine.direct.ic";
/// assert_eq!(name.parse::<Measure>()?.to_string(), name);
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// How two terms are compared.
    pub base: Base,
    /// `cosine`: the kernel is normalised to a diagonal of 1.
    pub cosine: bool,
    /// `similarity`: terms are compared by the kernel's value, and not by its distance.
    pub similarity: bool,
    /// Which terms are matched.
    pub terms: Terms,
    /// How the matched terms are weighted.
    pub weights: Weights,
    /// How the terms' scores are combined.
    pub combine: Combine,
}

impl Measure {
    /// The range of its scores, whatever the annotations.
    pub fn range(self) -> RangeInclusive<f64> {
        match self.base {
            Base::Blend => -0.5..=1.0,
            Base::Resnik => 0.0..=f64::INFINITY,
            _ if !self.is_on_graph() => 0.0..=1.0,
            _ if self.similarity && self.cosine => -1.0..=1.0,
            _ if self.similarity => f64::NEG_INFINITY..=f64::INFINITY,
            _ => 0.0..=if self.cosine { 2.0 } else { f64::INFINITY },
        }
    }

    /// Whether a small or a large score means alike.
    pub fn sense(self) -> Sense {
        if self.is_on_graph() && !self.similarity { Sense::Distance } else { Sense::Similarity }
    }

    pub(crate) fn is_on_graph(self) -> bool {
        matches!(self.base, Base::Graph(_) | Base::Custom)
    }

    pub(crate) fn is_jaccard(self) -> bool {
        matches!(self.base, Base::SimGic | Base::SimUi)
    }

    /// The metric that it needs on each namespace, if that is a built-in one.
    pub(crate) fn metric_kind(self) -> Option<MetricKind> {
        match self.base {
            Base::Graph(kind) => Some(kind),
            Base::Blend => Some(MetricKind::Laplacian),
            _ => None,
        }
    }

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let has_kernel = self.is_on_graph() && self.base != Base::Graph(MetricKind::Geodesic);
        let problem = if (self.is_jaccard() || self.base == Base::Blend) && self != self.base.into()
        {
            "blend, simgic and simui take no options"
        } else if (self.cosine || self.similarity) && !has_kernel {
            "`cosine` and `similarity` need a kernel"
        } else if self.weights != Weights::Equal
            && !matches!(self.combine, Combine::Mean | Combine::Pooled | Combine::ModifiedHausdorff)
        {
            "`ic` and `rarity` weigh only means of best matches"
        } else {
            return Ok(self);
        };
        Err(Error::Measure { name: self.to_string(), problem })
    }
}

impl From<Base> for Measure {
    fn from(base: Base) -> Self {
        let terms = match base {
            Base::Graph(_) | Base::Custom | Base::SimGic | Base::SimUi => Terms::Subgraph,
            _ => Terms::Direct,
        };
        let (weights, combine) = match base {
            Base::Blend => (Weights::Rarity, Combine::Pooled),
            _ => (Weights::Equal, Combine::Mean),
        };
        Self { base, cosine: false, similarity: false, terms, weights, combine }
    }
}

impl Default for Measure {
    fn default() -> Self {
        Base::Blend.into()
    }
}
