use super::{
    Error,
    cells::{Cells, Layout},
};
use crate::table::{self, Row};

pub(super) fn read(text: &[u8]) -> Result<Cells, Error> {
    let mut table = table::Reader::new(text)?.peekable();
    let mut header = table.next().ok_or(Error::NotAMatrix)??;
    // A title has one cell, and is followed by more ids than that.
    while let Some(next) = table
        .next_if(|next| header.width() == 1 && next.as_ref().is_ok_and(|next| next.width() != 2))
    {
        header = next?;
    }
    let Some(first) = table.next().transpose()? else { return Err(Error::NotAMatrix) };

    // R leaves the corner cell out.
    let corner = header.width() == first.width()
        || header.width() > first.width() && header.cell(0).ok() != first.cell(0).ok();
    let column_ids = (usize::from(corner)..header.width()).map(|i| header.id(i).map(String::from));
    let column_ids = column_ids.collect::<Result<Vec<_>, _>>()?;
    let is_indented = |row: &Row| row.width() > 2 && row.cell(1).is_err();
    let layout = match first.width() - 1 {
        0 => Layout::BelowDiagonal,
        1 if column_ids.len() > 1 => Layout::ToDiagonal,
        _ if is_indented(&first) => Layout::AboveDiagonal,
        _ if table.peek().is_some_and(|row| row.as_ref().is_ok_and(is_indented)) => {
            Layout::FromDiagonal
        }
        _ => Layout::Whole,
    };

    let mut cells = Cells { row_ids: Vec::new(), column_ids, rows: Vec::new() };
    for row in [Ok(first)].into_iter().chain(table) {
        cells.push(&row?, layout)?;
    }
    if layout != Layout::Whole && cells.rows.len() != cells.column_ids.len() {
        return Err(Error::Rows { expected: cells.column_ids.len(), found: cells.rows.len() });
    }
    Ok(cells)
}

impl Cells {
    fn push(&mut self, row: &Row, layout: Layout) -> Result<(), Error> {
        let (line, id, found) = (row.line(), row.id(0)?, row.width() - 1);
        // Only rows in the order of the columns can be a triangle.
        let in_order = self.column_ids.get(self.rows.len()).is_some_and(|column| column == id);
        if layout != Layout::Whole && !in_order {
            return Err(Error::NotAMatrix);
        }
        let columns = layout.columns(self.rows.len(), self.column_ids.len());
        let blank = row.cells().skip(1).take(columns.start).take_while(|c| c.is_empty()).count();
        let (expected, found) = (columns.len(), found - blank);
        if found != expected || blank < columns.start && found > 0 {
            return Err(Error::Ragged { line, row: id.into(), expected, found });
        }
        let numbers = (1..).zip(row.cells().skip(1)).skip(blank).map(|(i, text)| {
            let column = &self.column_ids[i - 1];
            let fault = |_| Error::Number {
                line,
                row: id.into(),
                column: column.into(),
                text: text.into(),
            };
            row.number(i).map_err(fault)
        });
        self.rows.push((0..blank).map(|_| Ok(f64::NAN)).chain(numbers).collect::<Result<_, _>>()?);
        self.row_ids.push(id.into());
        Ok(())
    }
}
