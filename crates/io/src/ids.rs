use std::{collections::HashMap, fmt};

/// An id that stands twice where ids must be keys.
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

/// Distinct ids, which can be found under the other spellings of a UniProt id too.
///
/// ```
/// let ids = protmetric_io::Ids::new(["sp|P69905|HBA_HUMAN", "P68871"])?;
/// assert_eq!(ids.find("UniProtKB:P69905"), Some(0));
/// assert_eq!(ids.find("HBA_HUMAN"), Some(0));
/// assert_eq!(ids.find("sp|P68871|HBB_HUMAN"), Some(1));
/// assert_eq!(ids.find("P02144"), None);
/// # Ok::<(), protmetric_io::DuplicateId>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ids<'a> {
    exact: HashMap<&'a str, usize>,
    /// `None` for a spelling that several ids share.
    aliases: HashMap<&'a str, Option<usize>>,
}

impl<'a> Ids<'a> {
    /// Indexes ids by position.
    ///
    /// # Errors
    ///
    /// If an id stands twice.
    pub fn new(ids: impl IntoIterator<Item = &'a str>) -> Result<Self, DuplicateId> {
        let mut index = Self::default();
        for (position, id) in ids.into_iter().enumerate() {
            if let Some(first) = index.exact.insert(id, position) {
                return Err(DuplicateId { id: id.into(), first, second: position });
            }
            for alias in aliases(id) {
                let owner = index.aliases.entry(alias).or_insert(Some(position));
                owner.take_if(|owner| *owner != position);
            }
        }
        Ok(index)
    }

    /// The position of an id: as it is spelt, or else of the only one with its accession or name.
    pub fn find(&self, id: &str) -> Option<usize> {
        let spelt = [id].into_iter().chain(aliases(id)).find_map(|id| self.exact.get(id));
        spelt.copied().or_else(|| *self.aliases.get(accession(id))?)
    }
}

/// The accession in `sp|P12345|NAME`, `tr|P12345|NAME` or `UniProtKB:P12345`; else the id itself.
pub fn accession(id: &str) -> &str {
    aliases(id).next().unwrap_or(id)
}

/// An id's accession, then its entry name if it has one.
fn aliases(id: &str) -> impl Iterator<Item = &str> {
    let prefixes = ["sp|", "tr|", "UniProtKB:", "UniProt:", "uniprotkb:"];
    let uniprot = prefixes.iter().find_map(|prefix| id.strip_prefix(prefix));
    uniprot.into_iter().flat_map(|rest| rest.split('|')).chain(uniprot.is_none().then_some(id))
}

/// Prints a few of some ids and how many more there are, for a note on what was left out.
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
