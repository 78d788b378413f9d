//! The route for columns that few references have: lists of them, for each member.

use rayon::prelude::*;

use super::{BagSource, Bags, Built, Job, lists::Lists, rows::Rows};
use crate::{Error, columns::Columns};

#[derive(Debug)]
pub(super) struct Sparse(Vec<Part>);

#[derive(Debug)]
struct Part {
    /// The family and the member.
    owner: (usize, usize),
    columns: Columns,
    lists: Lists,
}

impl Sparse {
    pub(super) fn new(
        dimension: usize,
        members: &[usize],
        source: &impl BagSource,
    ) -> Result<Built<Self>, Error> {
        let (count, entries) = (source.lengths().len(), source.lengths().iter().sum());
        let part = |owner| {
            let all = |all: &mut _| (0..count).for_each(|row| bag(source, owner, row, all));
            let columns = Columns::new(dimension, entries, all)?;
            let rows = rows(&columns, owner, source)?;
            let (lists, squares) = Lists::new(&rows, columns.width())?;
            Ok((Part { owner, columns, lists }, (rows, squares)))
        };
        let owners =
            (0..members.len()).flat_map(|f| (0..members[f]).map(move |member| (f, member)));
        let parts = Vec::from_iter(owners).into_par_iter().with_max_len(1).map(part);
        let (parts, (listed, own)): (Vec<_>, (Vec<_>, Vec<_>)) =
            parts.collect::<Result<_, Error>>()?;
        if parts.first().is_some_and(|part| part.lists.is_crowded(source.lengths(), 1)) {
            return Ok(None);
        }
        let squares = (0..count).map(|i| own.iter().map(|own| own[i]).sum()).collect();
        Ok(Some((Self(parts), Bags { panels: Vec::new(), listed }, squares)))
    }

    pub(super) fn queries(&self, source: &impl BagSource) -> Result<Bags, Error> {
        let listed = self.0.par_iter().map(|part| rows(&part.columns, part.owner, source));
        Ok(Bags { panels: Vec::new(), listed: listed.collect::<Result<_, _>>()? })
    }

    pub(super) fn add(&self, job: &Job<'_>, out: &mut [f64]) {
        for (row, out) in job.rows(out) {
            for (part, rows) in self.0.iter().zip(&job.bags.listed) {
                part.lists.add(job, rows.onwards(row), out);
            }
        }
    }
}

fn bag(
    source: &impl BagSource,
    (family, member): (usize, usize),
    row: usize,
    codes: &mut Vec<usize>,
) {
    source.common(family, row, codes);
    source.own(family, member, row, codes);
}

/// Leaves out the codes that have no column.
fn rows(columns: &Columns, owner: (usize, usize), source: &impl BagSource) -> Result<Rows, Error> {
    let (mut rows, mut codes) = (Rows::with_room(source.lengths().iter().sum())?, Vec::new());
    for row in 0..source.lengths().len() {
        codes.clear();
        bag(source, owner, row, &mut codes);
        rows.push_with(codes.len(), |room| columns.write_known(&codes, room))?;
    }
    Ok(rows)
}
