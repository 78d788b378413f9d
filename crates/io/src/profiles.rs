//! Phylogenetic profiles: in which genomes each protein is present.

use std::io::BufRead;

use crate::table::{Error, Joined, Reader, Role, Row, Table};

/// A protein's id, and whether it is present in each genome.
pub type Profile = (String, Vec<bool>);

/// Reads rows of an id and, for each genome, a count or `true` or `false`. A count above 0 is presence.
///
/// Every row is kept; `is_known` only shows where the ids are.
///
/// # Errors
///
/// If the rows differ in length, or a cell is no count.
pub fn read(
    text: impl BufRead,
    is_known: impl Fn(&str) -> bool,
) -> Result<Joined<Vec<Profile>>, Error> {
    let is_data = |row: &Row| row.cells().filter(|&cell| !Role::ID.matches(cell)).any(&is_known);
    let mut table = Table::new(Reader::new(text)?, &[Role::ID], is_data)?;
    let id = table.id_columns(1, &is_known)[0];
    let (mut genomes, width) = (table.columns(), table.sample().next().map_or(0, Row::width));
    genomes.retain(|&column| column != id);
    if genomes.is_empty() {
        return Err(Error::NoColumn("genomes".into()));
    }
    let profile = |row: Result<Row, Error>| {
        let row = row?;
        let fault = |problem| Error::Row { line: row.line(), problem };
        if row.width() != width {
            return Err(fault(format!("{} columns, where other rows have {width}", row.width())));
        }
        let present = genomes.iter().map(|&column| match row.cell(column)? {
            word if word.eq_ignore_ascii_case("true") => Ok(true),
            word if word.eq_ignore_ascii_case("false") => Ok(false),
            word => match row.number(column)? {
                count if count < 0.0 => Err(fault(format!("{word} is no count"))),
                count => Ok(count > 0.0),
            },
        });
        Ok((row.id(id)?.into(), present.collect::<Result<_, _>>()?))
    };
    let profiles = table.by_ref().map(profile).collect::<Result<_, _>>()?;
    Ok(table.joined(profiles, Vec::new()))
}
