//! Ids as keys, and the rule that joins them between files.

mod spelling;

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;
use spelling::{Gap, Spelling};
pub use spelling::{accession, parent_accession};

/// The error for an id that occurs twice where ids must be unique.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entries {} and {} have the same id, {id:?}", first + 1, second + 1)]
pub struct DuplicateId {
    /// The id.
    pub id: String,
    /// Its first position, from 0.
    pub first: usize,
    /// Its second position, from 0.
    pub second: usize,
}

/// An index of unique ids, which finds each under the other spellings of its accession too.
///
/// This is the one rule by which the ids of two files are matched, or *joined*.
///
/// An id finds the indexed id that is spelt most like it, and none if two are equally like it:
///
/// 1. The same text.
/// 2. The same accession in another wrapping: `sp|P69905|HBA_HUMAN`, `gi|7|sp|P69905|`,
///    `UniProtKB:P69905`, `UniRef90_P69905`, `AF-P69905-F1-model_v4.cif`, or the entry name
///    `HBA_HUMAN`. PDB chains likewise: `1abc_A`, `1ABCA`, `1abc.pdb_A`.
/// 3. The accession with or without its version (`NP_000537.3`) or its database (`SGD:S000001`).
/// 4. Another version, or the protein in place of its isoform (`P69905-2`) or chain, or the reverse.
///
/// Two different isoforms, chains or databases never join.
///
/// ```
/// let ids = protmetric_io::Ids::new(["sp|P69905|HBA_HUMAN", "P68871"])?;
/// assert_eq!(ids.find("UniProtKB:P69905"), Some(0));
/// assert_eq!(ids.find("HBA_HUMAN"), Some(0));
/// assert_eq!(ids.find("sp|P68871-2|HBB_HUMAN"), Some(1));
/// assert_eq!(ids.find("P02144"), None);
/// # Ok::<(), protmetric_io::DuplicateId>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ids {
    exact: HashMap<Arc<str>, usize>,
    /// By stem and by alias. It is built on first use, as most ids join by their text.
    others: OnceLock<HashMap<Box<str>, Vec<Arc<str>>>>,
}

impl Ids {
    /// Indexes ids by their position.
    ///
    /// # Errors
    ///
    /// If an id occurs twice.
    pub fn new(ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, DuplicateId> {
        let mut index = Self::default();
        for (second, id) in ids.into_iter().enumerate() {
            if let Some(first) = index.exact.insert(id.as_ref().into(), second) {
                return Err(DuplicateId { id: id.as_ref().into(), first, second });
            }
        }
        Ok(index)
    }

    /// The position of the indexed id that matches `id`.
    pub fn find(&self, id: &str) -> Option<usize> {
        self.closest(id, Gap::Record)
    }

    /// As [`find`](Self::find), without its fourth step. Use it to pick listed records from a
    /// file, where an isoform must not be picked along with its protein.
    pub fn find_same(&self, id: &str) -> Option<usize> {
        self.closest(id, Gap::Detail)
    }

    fn closest(&self, id: &str, widest: Gap) -> Option<usize> {
        let exact = |id: &str| self.exact.get(id).copied();
        if let Some(position) = exact(id).or_else(|| exact(accession(id))) {
            return Some(position);
        }
        let spelling = Spelling::of(id);
        let rivals = self.others().get(&*spelling.stem).into_iter().flatten();
        let gaps = rivals.filter_map(|rival| Some((spelling.gap(&Spelling::of(rival))?, rival)));
        let mut gaps: Vec<_> = gaps.filter(|(gap, _)| *gap <= widest).collect();
        gaps.sort_unstable();
        match (&gaps[..], spelling.alias.and_then(|alias| exact(&alias))) {
            ([(Gap::Record, _), ..] | [], Some(position)) => Some(position),
            ([(first, _), (second, _), ..], _) if first == second => None,
            (gaps, _) => exact(gaps.first()?.1),
        }
    }

    fn others(&self) -> &HashMap<Box<str>, Vec<Arc<str>>> {
        self.others.get_or_init(|| {
            let mut others = HashMap::<_, Vec<_>>::default();
            for id in self.exact.keys() {
                let Spelling { stem, alias, .. } = Spelling::of(id);
                for key in [alias.filter(|alias| *alias != stem), Some(stem)].into_iter().flatten()
                {
                    others.entry(key.into()).or_default().push(id.clone());
                }
            }
            others
        })
    }
}

impl PartialEq for Ids {
    fn eq(&self, other: &Self) -> bool {
        self.exact == other.exact
    }
}

impl Eq for Ids {}

/// Displays the first five ids of a list and how many more there are, for messages.
///
/// ```
/// let ids: Vec<_> = (1..=12).map(|n| format!("p{n}")).collect();
/// let shown = protmetric_io::Sample(&ids).to_string();
/// assert_eq!(shown, "p1, p2, p3, p4, p5 and 7 more");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Sample<'a, S>(pub &'a [S]);

impl<S: AsRef<str>> fmt::Display for Sample<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.0.iter().take(5).map(S::as_ref).collect();
        f.write_str(&shown.join(", "))?;
        match self.0.len() - shown.len() {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
