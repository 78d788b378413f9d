use std::{fmt, str::FromStr};

use crate::Error;

/// The relations of GAF 2.2, with the ids under which GPAD 2.0 gives them.
const RELATIONS: [(&str, &str); 13] = [
    ("enables", "RO:0002327"),
    ("contributes_to", "RO:0002326"),
    ("involved_in", "RO:0002331"),
    ("acts_upstream_of", "RO:0002263"),
    ("acts_upstream_of_positive_effect", "RO:0004034"),
    ("acts_upstream_of_negative_effect", "RO:0004035"),
    ("acts_upstream_of_or_within", "RO:0002264"),
    ("acts_upstream_of_or_within_positive_effect", "RO:0004032"),
    ("acts_upstream_of_or_within_negative_effect", "RO:0004033"),
    ("located_in", "RO:0001025"),
    ("part_of", "BFO:0000050"),
    ("is_active_in", "RO:0002432"),
    ("colocalizes_with", "RO:0002325"),
];

/// How a gene product relates to its term, such as `enables` or `contributes_to`. It parses from
/// that name or from the relation's id.
///
/// ```
/// use protmetric_go::Qualifier;
///
/// assert_eq!("RO:0002326".parse::<Qualifier>()?.to_string(), "contributes_to");
/// # Ok::<(), protmetric_go::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Qualifier(&'static (&'static str, &'static str));

impl Qualifier {
    /// Whether a cell such as `NOT|contributes_to` holds it.
    pub(super) fn is_in(self, cell: &str) -> bool {
        let is_named = |word: &str| {
            let letters =
                word.bytes().map(|b| if b == b' ' { b'_' } else { b.to_ascii_lowercase() });
            letters.eq(self.0.0.bytes()) || word.eq_ignore_ascii_case(self.0.1)
        };
        cell.split(['|', ',']).map(|word| word.trim().trim_start_matches("NOT ")).any(is_named)
    }

    pub(super) fn find(cell: &str) -> Option<Self> {
        RELATIONS.iter().map(Self).find(|known| known.is_in(cell))
    }
}

impl FromStr for Qualifier {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = RELATIONS.map(|relation| relation.0).into();
        let found = Self::find(text).filter(|_| !text.contains(['|', ',']));
        found.ok_or_else(|| Error::UnknownQualifier { name: text.into(), known })
    }
}

impl fmt::Display for Qualifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.0)
    }
}
