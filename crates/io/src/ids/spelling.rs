//! The parts of an id, as databases and programs spell it.

use std::borrow::Cow;

/// NCBI's tags that stand before an accession, as in `ref|NP_000537.3|`.
const TAGS: [&str; 9] = ["sp", "tr", "ref", "gb", "emb", "dbj", "tpg", "tpe", "lcl"];

/// The accession in `sp|P12345|NAME`, `gi|7|ref|NP_000537.3|` or `UniProtKB:P12345`, with any
/// version or isoform. Any other id comes back as it is.
pub fn accession(id: &str) -> &str {
    unwrap(id).0
}

/// The UniProt accession that an isoform (`P12345-2`) or a processed chain (`P12345:PRO_0000001`)
/// belongs to. Any other id comes back as it is.
pub fn parent_accession(id: &str) -> &str {
    isoform(id).map_or(id, |(parent, _)| parent)
}

/// An id taken apart. Two ids can name one protein only if their stems are equal.
#[derive(Debug, Default)]
pub(super) struct Spelling<'a> {
    pub(super) stem: Cow<'a, str>,
    /// Another whole name for it, such as UniProt's entry name.
    pub(super) alias: Option<Cow<'a, str>>,
    database: &'a str,
    version: &'a str,
    /// An isoform, or a chain.
    part: &'a str,
}

/// How two spellings with one stem differ, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    None,
    /// Only one gives a version or a database.
    Detail,
    /// Their versions differ, or only one names an isoform or a chain.
    Record,
}

impl<'a> Spelling<'a> {
    pub(super) fn of(id: &'a str) -> Self {
        let (id, entry_name) = unwrap(id.trim_start_matches('>'));
        let cluster = ["UniRef100_", "UniRef90_", "UniRef50_"];
        let id = cluster.iter().find_map(|prefix| id.strip_prefix(prefix)).unwrap_or(id);
        let (id, chain) = structure_file(id).unwrap_or((id, ""));
        let model = id.strip_prefix("AF-").and_then(|rest| rest.rsplit_once("-F"));
        let id = model.map_or(id, |(accession, _)| accession);

        if let Some((entry, part)) = pdb_chain(id) {
            let part = if chain.is_empty() { part } else { chain };
            return Self { stem: entry.to_ascii_lowercase().into(), part, ..Self::default() };
        }
        // A bare number could be any database's, so it keeps its prefix.
        let is_local = |(_, local): &(_, &str)| local.starts_with(char::is_alphabetic);
        let prefixed = id.split_once(':').filter(|parts| is_local(parts) && isoform(id).is_none());
        let (database, id) = prefixed.unwrap_or(("", id));
        let versioned = id.rsplit_once('.').filter(|&(id, version)| {
            is_number(version) && (is_uniprot(parent_accession(id)) || is_serial(id))
        });
        let (id, version) = versioned.unwrap_or((id, ""));
        let chained = (!chain.is_empty()).then(|| format!("{id}_{chain}").into());
        let (stem, part) = isoform(id).unwrap_or((id, if model.is_some() { "" } else { chain }));
        let alias = chained.or(entry_name.map(Cow::from));
        Self { stem: stem.into(), alias, database, version, part }
    }

    /// `None` if they name different databases, isoforms or chains.
    pub(super) fn gap(&self, other: &Self) -> Option<Gap> {
        let gap = |a: &str, b: &str, one_lacks, differ| match a == b {
            true => Some(Gap::None),
            false if a.is_empty() || b.is_empty() => Some(one_lacks),
            false => differ,
        };
        let database = gap(self.database, other.database, Gap::Detail, None)?;
        let version = gap(self.version, other.version, Gap::Detail, Some(Gap::Record))?;
        Some(gap(self.part, other.part, Gap::Record, None)?.max(database).max(version))
    }
}

/// An id's accession, and UniProt's entry name if it has one.
fn unwrap(id: &str) -> (&str, Option<&str>) {
    let prefixes = ["UniProtKB:", "UniProt:", "uniprotkb:", "uniprot:"];
    let id = prefixes.iter().find_map(|prefix| id.strip_prefix(prefix)).unwrap_or(id);
    let numbered = id.strip_prefix("gi|").and_then(|rest| rest.split_once('|'));
    let tagged = numbered.map_or(id, |(_, rest)| rest);
    match tagged.split_once('|') {
        Some(("pdb", _)) => (tagged, None),
        Some((tag, rest)) if TAGS.contains(&tag) && !rest.starts_with('|') => {
            let mut fields = rest.split('|');
            (fields.next().unwrap_or(id), fields.next().filter(|name| !name.is_empty()))
        }
        _ => (id, None),
    }
}

/// The name and the chain in `1abc.pdb`, or in Foldseek's `1abc-assembly1.cif.gz_A`.
fn structure_file(id: &str) -> Option<(&str, &str)> {
    let (name, rest) = [".pdb", ".cif", ".ent"].iter().find_map(|ending| id.split_once(ending))?;
    let rest = rest.trim_start_matches(".gz");
    let chain = if rest.is_empty() { rest } else { rest.strip_prefix('_')? };
    Some((name.split_once("-assembly").map_or(name, |(entry, _)| entry), chain))
}

/// The PDB entry and the chain in `1abc`, `1abcA`, `1abc_A`, `1abc-A` or `pdb|1ABC|A`.
fn pdb_chain(id: &str) -> Option<(&str, &str)> {
    let (entry, rest) = id.trim_start_matches("pdb").trim_start_matches('|').split_at_checked(4)?;
    let is_word = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let chain = rest.strip_prefix(['_', '-', '.', ':', '|']).or((rest.len() < 2).then_some(rest))?;
    let is_entry = entry.starts_with(|c: char| c.is_ascii_digit()) && !is_number(entry);
    (is_entry && is_word(entry) && is_word(chain) && chain.len() <= 4).then_some((entry, chain))
}

/// Only UniProt's accessions are cut: `NKX2-1` and `YDL022C-A` are no isoforms.
fn isoform(id: &str) -> Option<(&str, &str)> {
    id.split_once(['-', ':']).filter(|&(parent, part)| {
        let number = part.split(['-', ':']).next().unwrap_or(part);
        is_uniprot(parent) && (is_number(number) || part.starts_with("PRO_"))
    })
}

/// As in `P12345` or `A0A023PXA5`.
fn is_uniprot(id: &str) -> bool {
    let bytes = id.as_bytes();
    matches!(bytes, [b'A'..=b'Z', b'0'..=b'9', .., b'0'..=b'9'])
        && matches!(bytes.len(), 6 | 10)
        && bytes.iter().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Capitals and a long number, as at RefSeq, GenBank and Ensembl: `NP_000537`, `ENSP00000269305`.
fn is_serial(id: &str) -> bool {
    let number = id.trim_start_matches(|c: char| c.is_ascii_uppercase()).trim_start_matches('_');
    (5..id.len()).contains(&number.len()) && is_number(number)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
