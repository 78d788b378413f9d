use std::io::BufRead;

use super::{Error, Reader, Record};
use crate::{DuplicateId, Ids};

/// A batch ends once it has this many residues, or this many records.
const FULL: (usize, usize) = (1 << 21, 1 << 13);

/// Records in batches that keep all threads busy, so that a file of any size takes little memory.
#[derive(Debug)]
pub struct Batches<'a, R> {
    reader: Reader<R>,
    wanted: Option<Ids<'a>>,
    unmatched: Vec<Option<&'a str>>,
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
        Ok(Self { reader: Reader::new(text), wanted, unmatched: ids().map(Some).collect() })
    }

    /// The listed ids that no record has had so far.
    pub fn unmatched(&self) -> Vec<&'a str> {
        self.unmatched.iter().copied().flatten().collect()
    }

    fn read_batch(&mut self) -> Result<Vec<Record>, Error> {
        let (mut batch, mut residues) = (Vec::new(), 0);
        while residues < FULL.0 && batch.len() < FULL.1 {
            let Some(record) = self.reader.next().transpose()? else { break };
            if let Some(wanted) = &self.wanted {
                let Some(position) = wanted.find(&record.id) else { continue };
                self.unmatched[position] = None;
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
