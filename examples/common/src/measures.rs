//! The measures that `--measure` names, and their list.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    fmt,
    str::FromStr,
    sync::{Mutex, PoisonError},
};

use anyhow::Result;
use protmetric_dense::{self as dense, Vector};
use protmetric_embed::Esm;
use protmetric_method::{Method, catalogue};
use protmetric_pairwise::{Compare, Properties};

use crate::program::watched;

/// A measure on sequences or on vectors, as `--measure` names it.
#[derive(Clone, Debug)]
pub enum AnyMeasure {
    /// One on sequences.
    Sequences(Method),
    /// The name of one on vectors, since `radial` takes its width from them.
    Vectors(String),
}

impl AnyMeasure {
    /// The measure, if it is one on sequences.
    pub fn method(&self) -> Option<&Method> {
        let Self::Sequences(method) = self else { return None };
        Some(method)
    }

    /// What its scores mean.
    pub fn properties(&self) -> Properties {
        self.method().map_or_else(|| self.dense().properties(), Compare::properties)
    }

    pub(crate) fn dense(&self) -> dense::Measure {
        dense::Measure::named::<Vector>(&self.to_string(), &[]).unwrap_or_default()
    }
}

impl FromStr for AnyMeasure {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        match dense::Measure::named::<Vector>(name, &[]) {
            Err(dense::Error::UnknownName(_)) => Ok(Self::Sequences(method(name)?)),
            named => Ok(named.map(|_| Self::Vectors(name.trim().to_lowercase()))?),
        }
    }
}

impl fmt::Display for AnyMeasure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sequences(method) => method.fmt(f),
            Self::Vectors(name) => name.fmt(f),
        }
    }
}

/// Loads a language model, with the progress bar on its download and on all that it embeds.
pub fn language_model(name: &str) -> Result<Esm> {
    Ok(Esm::watched(name, watched())?)
}

/// Parses a measure on sequences, and lets any language model in it move the progress bar.
pub fn method(name: &str) -> Result<Method> {
    // The command line may be parsed twice, and a model is slow to load.
    static PARSED: Mutex<BTreeMap<String, Method>> = Mutex::new(BTreeMap::new());
    Ok(match PARSED.lock().unwrap_or_else(PoisonError::into_inner).entry(name.into()) {
        Entry::Occupied(parsed) => parsed.get().clone(),
        Entry::Vacant(place) => place.insert(Method::watched(name, watched())?).clone(),
    })
}

/// The name, summary and properties of each measure that `--list-measures` prints.
pub type Listing = Vec<(&'static str, &'static str, Properties)>;

/// Every kind of [`AnyMeasure`].
pub fn list_measures() -> Listing {
    let on_vectors = [
        ("cosine", "With --vectors: the cosine of their angle"),
        ("euclidean", "With --vectors: their distance"),
        ("dot", "With --vectors: their dot product"),
        ("radial", "With --vectors: the Gaussian kernel"),
    ];
    let on_vectors =
        on_vectors.map(|(name, line)| (name, line, AnyMeasure::Vectors(name.into()).properties()));
    catalogue().into_iter().map(|x| (x.name, x.summary, x.properties)).chain(on_vectors).collect()
}
