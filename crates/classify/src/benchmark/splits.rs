use std::io::BufRead;

use protmetric_io::{Ids, fasta::Record, table};

use super::{Error, Family};

/// A table of training and test sets, with the ids that matched no sequence or no row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Splits {
    /// One for each column.
    pub families: Vec<Family>,
    /// The ids of rows that match no sequence.
    pub unknown: Vec<String>,
    /// The positions of sequences that have no row.
    pub unlisted: Vec<usize>,
}

impl Splits {
    /// Reads a header of family names, then rows of an id and its role in each family: 0 unused,
    /// 1 positive and 2 negative to train on, 3 positive and 4 negative to test.
    ///
    /// # Errors
    ///
    /// If the table is not so, an id stands twice, or a family lacks one of the four roles.
    pub fn read(text: impl BufRead, ids: &[&str]) -> Result<Self, Error> {
        let (index, rows) = (Ids::new(ids.iter().copied())?, table::read(text)?);
        let titles = rows.iter().take_while(|row| row.cells().len() == 1).count();
        // The last of them is no title if it names a lone family, with no heading for the ids.
        let is_lone_name =
            rows.get(titles).is_some_and(|row| row.cells().len() == 2 && row.number(1).is_ok());
        let titles = titles.saturating_sub(is_lone_name.into());
        let [header, rows @ ..] = &rows[titles..] else { return Err(Error::NoRows) };
        let first = rows.first().ok_or(Error::NoRows)?;
        // R writes no heading above the ids.
        let names =
            header.cells().skip(usize::from(header.cells().len() + 1 != first.cells().len()));
        let family = |name: &str| Family { name: name.into(), ..Family::default() };
        let mut splits = Self { families: names.map(family).collect(), ..Self::default() };
        if splits.families.is_empty() || header.id(0).is_ok_and(|id| index.find(id).is_some()) {
            return Err(Error::NoHeader { line: header.line() });
        }

        let mut listed = vec![false; ids.len()];
        for row in rows {
            let (line, id) = (row.line(), row.id(0)?);
            let (expected, found) = (splits.families.len(), row.cells().len() - 1);
            if found != expected {
                return Err(Error::Ragged { line, expected, found });
            }
            let role = |text: &str| match text.parse() {
                Ok(role @ (0.0 | 1.0 | 2.0 | 3.0 | 4.0)) => Ok(f64::abs(role) as u8),
                _ => Err(Error::Role { line, text: text.into() }),
            };
            let roles = row.cells().skip(1).map(role).collect::<Result<Vec<_>, _>>()?;
            let Some(position) = index.find(id) else {
                splits.unknown.push(id.into());
                continue;
            };
            if std::mem::replace(&mut listed[position], true) {
                return Err(Error::Repeated { line, id: id.into() });
            }
            for (family, role) in splits.families.iter_mut().zip(roles) {
                match role {
                    1 | 2 => family.train.push((position, role == 1)),
                    3 | 4 => family.test.push((position, role == 3)),
                    _ => {}
                }
            }
        }
        if !listed.contains(&true) {
            return Err(Error::NoRows);
        }
        splits.unlisted = (0..ids.len()).filter(|&position| !listed[position]).collect();
        splits.families.iter().try_for_each(|family| family.check(ids.len()))?;
        Ok(splits)
    }

    /// Makes each record from `first` on a training positive of the family that its label names, or
    /// of those that train on the record that it names, unless a family has that sequence already.
    /// It gives the ids of the records that no family took.
    ///
    /// # Errors
    ///
    /// If an id stands twice before `first`, or the splits list a record that there is not.
    pub fn add_homologues<'a>(
        &mut self,
        records: &'a [Record],
        first: usize,
    ) -> Result<Vec<&'a str>, Error> {
        self.families.iter().try_for_each(|family| family.check(records.len()))?;
        let index = Ids::new(records.iter().take(first).map(|record| &*record.id))?;
        let is_unused = |(extra, record): &(usize, &Record)| {
            let origin = record.label().and_then(|label| index.find(label));
            let is_copy = |&(i, _): &(usize, bool)| records[i].sequence == record.sequence;
            let takers = self.families.iter_mut().filter(|family| {
                (record.label() == Some(&family.name)
                    || family.training_positives().any(|i| Some(i) == origin))
                    && !family.train.iter().chain(&family.test).any(is_copy)
            });
            takers.map(|family| family.train.push((*extra, true))).count() == 0
        };
        Ok(records.iter().enumerate().skip(first).filter(is_unused).map(|x| &*x.1.id).collect())
    }
}
