use std::{convert::Infallible, fmt, str::FromStr};

use crate::{Error, Ontology};

/// The namespaces (GO aspects) to use.
///
/// It parses from `all`, or from names with commas between them. The Gene Ontology's may be given
/// as `F`, `P` and `C`, or `MF`, `BP` and `CC`.
///
/// ```
/// use protmetric_go::Aspect;
///
/// assert_eq!(Aspect::from("F"), Aspect::Only(vec!["molecular_function".into()]));
/// assert_eq!(Aspect::from("bp, cc").to_string(), "biological_process,cellular_component");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Aspect {
    /// Every namespace.
    #[default]
    All,
    /// The namespaces with these names.
    Only(Vec<String>),
}

impl Aspect {
    /// For each of an ontology's namespaces, whether it is chosen.
    pub(crate) fn chosen(&self, ontology: &Ontology) -> Result<Vec<bool>, Error> {
        let known = ontology.namespaces();
        let Self::Only(names) = self else { return Ok(vec![true; known.len()]) };
        let among = |all: &[String], name: &str| all.iter().any(|n| n.eq_ignore_ascii_case(name));
        match names.iter().find(|name| !among(known, name)) {
            Some(name) => Err(Error::UnknownNamespace { name: name.clone(), known: known.into() }),
            None => Ok(known.iter().map(|name| among(names, name)).collect()),
        }
    }
}

impl From<&str> for Aspect {
    fn from(text: &str) -> Self {
        let full = |name: &str| match name.trim().to_ascii_lowercase().as_str() {
            "f" | "mf" => "molecular_function".into(),
            "p" | "bp" => "biological_process".into(),
            "c" | "cc" => "cellular_component".into(),
            _ => name.trim().into(),
        };
        match text.trim().eq_ignore_ascii_case("all") {
            true => Self::All,
            false => Self::Only(text.split(',').map(full).collect()),
        }
    }
}

impl FromStr for Aspect {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(text.into())
    }
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Only(names) => f.write_str(&names.join(",")),
        }
    }
}
