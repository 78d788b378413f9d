//! What other programs write into FASTA files that is not residues.

/// The rows of structure annotation in HH-suite's A3M files.
const ANNOTATION_IDS: [&str; 4] = ["ss_pred", "ss_conf", "ss_dssp", "sa_dssp"];
/// The same in the PDB's `ss.txt`.
const ANNOTATION_ENDINGS: [&str; 2] = [":secstr", ":disorder"];

/// Parts of the notices that BioMart and others give for a missing sequence, without spaces. Each
/// has a B, O or U, so none is a run of standard amino acids.
const NOTICES: [&str; 5] = ["AVAILABLE", "ANNOTATED", "NOSEQUENCE", "NOTFOUND", "NONE"];
const LONGEST_NOTICE: usize = 48;

/// Something about a record that its user should be told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remark {
    /// It holds a notice such as `Sequence unavailable`, or an annotation such as `ss_pred`. Its
    /// sequence is left empty.
    NotASequence,
    /// So many `.` were dropped from among its residues, and it has no `-`. Outside an alignment
    /// they are likely stop codons, as gffread writes them.
    Dots(usize),
}

pub(super) fn is_annotation(id: &str) -> bool {
    ANNOTATION_IDS.contains(&id) || ANNOTATION_ENDINGS.iter().any(|ending| id.ends_with(ending))
}

pub(super) fn is_notice(letters: &[u8]) -> bool {
    let has = |part: &&str| letters.windows(part.len()).any(|window| window == part.as_bytes());
    letters.len() <= LONGEST_NOTICE
        && memchr::memchr3(b'B', b'O', b'U', letters).is_some()
        && NOTICES.iter().any(has)
}

/// Counts the gap characters of one record.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gaps {
    dashes: usize,
    inner_dots: usize,
    /// The dots since the last residue. A final one is an ordinary stop.
    last_dots: usize,
}

impl Gaps {
    pub(super) fn add(&mut self, line: &[u8]) {
        for byte in line {
            match byte {
                b'-' => self.dashes += 1,
                b'.' => self.last_dots += 1,
                b'A'..=b'Z' | b'a'..=b'z' => self.pass_residue(),
                _ => {}
            }
        }
    }

    pub(super) fn pass_residue(&mut self) {
        self.inner_dots += std::mem::take(&mut self.last_dots);
    }

    pub(super) fn count(self) -> usize {
        self.dashes + self.inner_dots + self.last_dots
    }

    pub(super) fn remark(self) -> Option<Remark> {
        (self.dashes == 0 && self.inner_dots > 0).then_some(Remark::Dots(self.inner_dots))
    }
}
