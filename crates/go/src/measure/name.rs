//! Measures from their names, and back.

use std::{fmt, str::FromStr};

use protmetric_pairwise::Sense;

use super::{Base, Combine, Measure, Terms, Weights};
use crate::Error;

const BASES: [(Base, &str); 9] = [
    (Base::Blend, "blend"),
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
    /// The options that are not defaults, in the order in which they print.
    fn options(self) -> impl Iterator<Item = &'static str> {
        let terms = if self.terms == Terms::Direct { "direct" } else { "subgraph" };
        let weights = match self.weights {
            Weights::Equal => None,
            Weights::Information => Some("ic"),
            Weights::Rarity => Some("rarity"),
        };
        let combine = match (self.combine, self.sense()) {
            (Combine::Mean, _) => None,
            (Combine::Pooled, _) => Some("pooled"),
            (Combine::ModifiedHausdorff, _) => Some("mhd"),
            (Combine::Hausdorff, _) => Some("hausdorff"),
            (Combine::Best, Sense::Distance) => Some("min"),
            (Combine::Best, Sense::Similarity) => Some("max"),
            (Combine::Average, _) => Some("avg"),
        };
        let usual = Self::from(self.base);
        let options = [
            self.cosine.then_some("cosine"),
            self.similarity.then_some("similarity"),
            (self.terms != usual.terms).then_some(terms),
            weights.filter(|_| self.weights != usual.weights),
            combine.filter(|_| self.combine != usual.combine),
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
            "ic" => self.weights = Weights::Information,
            "rarity" => self.weights = Weights::Rarity,
            "pooled" => self.combine = Combine::Pooled,
            "mhd" => self.combine = Combine::ModifiedHausdorff,
            "hausdorff" => self.combine = Combine::Hausdorff,
            "max" | "min" => self.combine = Combine::Best,
            "avg" => self.combine = Combine::Average,
            _ => return false,
        }
        true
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
            (_, Ok(kind)) => Base::Graph(kind),
            (_, Err(error @ protmetric_diffusion::Error::Parameter { .. })) => {
                return Err(error.into());
            }
            _ => {
                return Err(refuse(
                    "choose blend, diffusion.M (as in diffusion.7), lazy.M, heat.T, laplacian, lle, \
                     geodesic, resnik, lin, jiang, relevance, wang, simgic or simui, with any of \
                     .cosine, .similarity, .direct, .subgraph, .ic, .rarity, .pooled, .mhd, \
                     .hausdorff, .max, .min and .avg",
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
            Base::Graph(kind) => kind.fmt(f)?,
            base => BASES
                .iter()
                .filter(|known| known.0 == base)
                .try_for_each(|known| f.write_str(known.1))?,
        }
        self.options().try_for_each(|option| write!(f, ".{option}"))
    }
}
