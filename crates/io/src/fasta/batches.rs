use std::io::BufRead;

use super::{Error, Reader, Record, Remark};
use crate::{DuplicateId, Ids};

/// A batch ends once it has this many residues, or this many records.
const FULL: (usize, usize) = (1 << 21, 1 << 13);

/// An iterator over FASTA records in batches, which are large enough to keep all threads busy.
///
/// Records that hold [no sequence](Remark::NotASequence) are left out, and
/// [listed](Self::not_sequences).
///
/// ```
/// use protmetric_io::fasta::Batches;
///
/// let text = ">a\nMKVLA\n>b\nSequence unavailable\n>c\nGSHMT\n";
/// let mut batches = Batches::new(text.as_bytes(), None)?;
/// for batch in &mut batches {
///     assert_eq!(batch?.len(), 2);
/// }
/// assert_eq!(batches.not_sequences(), ["b"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Batches<'a, R> {
    reader: Reader<R>,
    wanted: Option<Ids>,
    unmatched: Vec<Option<&'a str>>,
    not_sequences: Vec<String>,
    dots: usize,
    dotted: Vec<String>,
}

impl<'a, R: BufRead> Batches<'a, R> {
    /// Starts on a text, to take all its records or only those with some ids.
    ///
    /// # Errors
    ///
    /// If an id is listed twice.
    pub fn new(text: R, only: Option<&'a [String]>) -> Result<Self, DuplicateId> {
        let ids = || only.into_iter().flatten().map(String::as_str);
        let wanted = only.map(|_| Ids::new(ids())).transpose()?;
        Ok(Self {
            reader: Reader::new(text),
            wanted,
            unmatched: ids().map(Some).collect(),
            not_sequences: Vec::new(),
            dots: 0,
            dotted: Vec::new(),
        })
    }

    /// The listed ids that no record has had so far.
    pub fn unmatched(&self) -> Vec<&'a str> {
        self.unmatched.iter().copied().flatten().collect()
    }

    /// The ids of the records that were left out so far for holding no sequence.
    pub fn not_sequences(&self) -> &[String] {
        &self.not_sequences
    }

    /// How many [`.` that may be stops](Remark::Dots) were dropped so far, and from which records.
    /// An alignment has none.
    pub fn dropped_stops(&self) -> Option<(usize, &[String])> {
        (self.dots > 0 && !self.reader.is_alignment()).then_some((self.dots, &self.dotted))
    }

    fn read_batch(&mut self) -> Result<Vec<Record>, Error> {
        let (mut batch, mut residues) = (Vec::new(), 0);
        while residues < FULL.0 && batch.len() < FULL.1 {
            let Some(record) = self.reader.next().transpose()? else { break };
            if let Some(wanted) = &self.wanted {
                let Some(position) = wanted.find_same(&record.id) else { continue };
                self.unmatched[position] = None;
            }
            match self.reader.remark() {
                Some(Remark::NotASequence) => {
                    self.not_sequences.push(record.id);
                    continue;
                }
                Some(Remark::Dots(dots)) => {
                    self.dots += dots;
                    self.dotted.push(record.id.clone());
                }
                None => {}
            }
            residues += record.sequence.len();
            batch.push(record);
        }
        Ok(batch)
    }
}

impl<R: BufRead> Iterator for Batches<'_, R> {
    type Item = Result<Vec<Record>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.read_batch()).filter(|batch| !batch.as_ref().is_ok_and(Vec::is_empty))
    }
}
