use std::{fmt, str::FromStr};

use protmetric_diffusion::Method;
use protmetric_pairwise::Sense;

use crate::Error;

/// What a [`Measure`] is built on.
///
/// IC(t) is −ln of the share of the namespace's entities whose subgraph holds t. Where a denominator
/// is 0, equal inputs give 1 and others 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Base {
    /// A kernel or the geodesic on the unified graph, as in `diffusion.7`.
    Graph(Method),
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
    /// `wang`: what common ancestors contribute to both terms, over all that they get. An ancestor
    /// contributes the best product along a path, of 0.8 for `is_a` and 0.6 for any other relation.
    Wang,
    /// `simgic`: the Jaccard index of two subgraphs, weighted by IC.
    SimGic,
    /// `simui`: the Jaccard index of two subgraphs.
    SimUi,
}

/// Which of an entity's terms are matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Terms {
    /// `subgraph`: its terms with all their ancestors. The default of the graph's measures.
    Subgraph,
    /// `direct`: all that it is annotated to. The default of the classic measures.
    Direct,
}

/// How the values between two entities' terms become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// The mean of the two directed means of best matches: the best-match average, and the default.
    Mean,
    /// `mhd`: the worse of the two directed means, which is the modified Hausdorff distance.
    ModifiedHausdorff,
    /// `hausdorff`: the worst of all best matches.
    Hausdorff,
    /// `max` for a similarity and `min` for a distance: the best pair of terms.
    Best,
    /// `avg`: the mean over all pairs of terms. An entity is then not at distance 0 from itself.
    Average,
}

/// A way of comparing terms and entities. The default is the paper's `diffusion.7`.
///
/// A name is a [`Base`] and then any options, each after a dot, in any letter case.
///
/// | Part | Names |
/// |---|---|
/// | Distances | `diffusion.M`, `lazy.M`, `heat.T`, `laplacian`, `lle`, `geodesic` |
/// | Similarities | `resnik`, `lin`, `jiang`, `relevance`, `wang`; `simgic` and `simui`, which take no options |
/// | For kernels | `cosine`, `similarity` |
/// | [`Terms`] | `direct`, `subgraph` |
/// | Weights | `ic` |
/// | [`Combine`] | `mhd`, `hausdorff`, `max` or `min`, `avg` |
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
    /// What it is built on.
    pub base: Base,
    /// `cosine`: the kernel is normalised to a diagonal of 1.
    pub cosine: bool,
    /// `similarity`: terms are compared by the kernel's value, and not by its distance.
    pub similarity: bool,
    /// Which terms are matched.
    pub terms: Terms,
    /// `ic`: a directed mean weighs each term by its IC, unless all have none.
    pub weighted: bool,
    /// How the matches become one score.
    pub combine: Combine,
}

const BASES: [(Base, &str); 8] = [
    (Base::Custom, "custom"),
    (Base::Resnik, "resnik"),
    (Base::Lin, "lin"),
    (Base::Jiang, "jiang"),
    (Base::Relevance, "relevance"),
    (Base::Wang, "wang"),
    (Base::SimGic, "simgic"),
    (Base::SimUi, "simui"),
];

impl Measure {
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

    pub(crate) fn checked(self) -> Result<Self, Error> {
        let has_kernel = self.is_on_graph() && self.base != Base::Graph(Method::Geodesic);
        let problem = if self.is_jaccard() && self != self.base.into() {
            "simgic and simui take no options"
        } else if (self.cosine || self.similarity) && !has_kernel {
            "`cosine` and `similarity` need a kernel"
        } else if self.weighted
            && !matches!(self.combine, Combine::Mean | Combine::ModifiedHausdorff)
        {
            "`ic` weighs only the directed means of best matches"
        } else {
            return Ok(self);
        };
        Err(Error::Measure { name: self.to_string(), problem })
    }

    /// The options that are not defaults, in the order in which they print.
    fn options(self) -> impl Iterator<Item = &'static str> {
        let terms = if self.terms == Terms::Direct { "direct" } else { "subgraph" };
        let combine = match (self.combine, self.sense()) {
            (Combine::Mean, _) => None,
            (Combine::ModifiedHausdorff, _) => Some("mhd"),
            (Combine::Hausdorff, _) => Some("hausdorff"),
            (Combine::Best, Sense::Distance) => Some("min"),
            (Combine::Best, Sense::Similarity) => Some("max"),
            (Combine::Average, _) => Some("avg"),
        };
        let options = [
            self.cosine.then_some("cosine"),
            self.similarity.then_some("similarity"),
            (self.terms != Self::from(self.base).terms).then_some(terms),
            self.weighted.then_some("ic"),
            combine,
        ];
        options.into_iter().flatten()
    }

    /// Whether `word` is an option.
    fn set(&mut self, word: &str) -> bool {
        match word {
            "cosine" => self.cosine = true,
            "similarity" => self.similarity = true,
            "direct" => self.terms = Terms::Direct,
            "subgraph" => self.terms = Terms::Subgraph,
            "ic" => self.weighted = true,
            "mhd" => self.combine = Combine::ModifiedHausdorff,
            "hausdorff" => self.combine = Combine::Hausdorff,
            "max" | "min" => self.combine = Combine::Best,
            "avg" => self.combine = Combine::Average,
            _ => return false,
        }
        true
    }
}

impl From<Base> for Measure {
    fn from(base: Base) -> Self {
        let terms = match base {
            Base::Graph(_) | Base::Custom | Base::SimGic | Base::SimUi => Terms::Subgraph,
            _ => Terms::Direct,
        };
        Self {
            base,
            cosine: false,
            similarity: false,
            terms,
            weighted: false,
            combine: Combine::Mean,
        }
    }
}

impl Default for Measure {
    fn default() -> Self {
        Base::Graph(Method::Diffusion(7)).into()
    }
}

impl FromStr for Measure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let refuse = |problem| Error::Measure { name: name.into(), problem };
        let lower = name.trim().to_ascii_lowercase();
        let (mut base, mut options) = (lower.as_str(), Vec::new());
        while let Some((rest, word)) =
            base.rsplit_once('.').filter(|end| Self::default().set(end.1))
        {
            options.push(word);
            base = rest;
        }
        let base = match (BASES.iter().find(|known| known.1 == base), base.parse()) {
            (Some(known), _) => known.0,
            (_, Ok(method)) => Base::Graph(method),
            (_, Err(error @ protmetric_diffusion::Error::Parameter { .. })) => {
                return Err(error.into());
            }
            _ => {
                return Err(refuse(
                    "choose diffusion.M (as in diffusion.7), lazy.M, heat.T, laplacian, lle, \
                     geodesic, resnik, lin, jiang, relevance, wang, simgic or simui, with any of \
                     .cosine, .similarity, .direct, .subgraph, .ic, .mhd, .hausdorff, .max, .min and .avg",
                ));
            }
        };
        let mut measure = Self::from(base);
        options.iter().for_each(|word| _ = measure.set(word));
        let terms = if measure.terms == Terms::Direct { "direct" } else { "subgraph" };
        if !options.iter().all(|&word| word == terms || measure.options().any(|kept| kept == word))
        {
            return Err(refuse(
                "its options contradict each other (the best pair is `min` for a distance and \
                 `max` for a similarity)",
            ));
        }
        measure.checked()
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.base {
            Base::Graph(method) => method.fmt(f)?,
            base => BASES
                .iter()
                .filter(|known| known.0 == base)
                .try_for_each(|known| f.write_str(known.1))?,
        }
        self.options().try_for_each(|option| write!(f, ".{option}"))
    }
}
