use std::io::BufRead;

use super::{MatrixError, SubstitutionMatrix};

/// The cells of one line, and its number.
type Line<'a> = (usize, Vec<&'a str>);

impl SubstitutionMatrix {
    /// Reads NCBI's format: `#` comments, a line of letters, and a row for each letter.
    ///
    /// Cells may be split by white space, commas or semicolons, and scores may have decimals.
    /// Either triangle is enough. Rows without a label follow the header's order.
    ///
    /// # Errors
    ///
    /// If the text is not such a matrix, or is asymmetric. The error names the cell.
    pub fn read(mut reader: impl BufRead) -> Result<Self, MatrixError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r'])).map(|(number, line)| (number, cells(line)));
        let mut lines = lines.filter(|line| !line.1.is_empty());

        let (line, letters) = lines.find_map(header).ok_or(MatrixError::NoHeader)?;
        let mut matrix = Self { scores: vec![f64::NAN; letters.len().pow(2)], letters };
        for (position, &letter) in matrix.letters.iter().enumerate() {
            if matrix.position(letter) != Some(position) {
                return Err(MatrixError::Repeated { line, letter: letter.into() });
            }
        }
        let rows = matrix.rows_in_order(lines)?;
        matrix.fill(&rows)?;
        matrix.mirror()?;
        Ok(matrix)
    }

    fn rows_in_order<'a>(
        &self,
        lines: impl Iterator<Item = Line<'a>>,
    ) -> Result<Vec<Line<'a>>, MatrixError> {
        let mut rows = vec![None; self.letters.len()];
        for (index, (line, mut cells)) in lines.enumerate() {
            let extra = MatrixError::ExtraRow { line, row: cells[0].into() };
            let position = match cells[0].parse::<f64>() {
                Ok(_) => (index < rows.len()).then_some(index),
                Err(_) => letter(cells.remove(0)).and_then(|letter| self.position(letter)),
            };
            let position = position.ok_or(extra)?;
            if rows[position].replace((line, cells)).is_some() {
                return Err(MatrixError::Repeated { line, letter: self.name(position) });
            }
        }
        let rows = rows.into_iter().enumerate();
        rows.map(|(i, row)| row.ok_or(MatrixError::MissingLetter(self.name(i)))).collect()
    }

    fn fill(&mut self, rows: &[Line<'_>]) -> Result<(), MatrixError> {
        let size = rows.len();
        let (lower, upper) = (rows[0].1.len() == 1, rows[size - 1].1.len() == 1);
        for (i, &(line, ref cells)) in rows.iter().enumerate() {
            let row = self.name(i);
            let columns = match (lower, upper) {
                (true, _) => 0..i + 1,
                (_, true) => i..size,
                _ => 0..size,
            };
            if cells.len() != columns.len() {
                let (last, expected) = (self.name(columns.end - 1), columns.len());
                return Err(MatrixError::Ragged { line, row, last, expected, found: cells.len() });
            }
            for (j, &text) in columns.zip(cells) {
                let score = text.parse().ok().filter(|score: &f64| score.is_finite());
                self.scores[i * size + j] = score.ok_or_else(|| MatrixError::Number {
                    line,
                    row,
                    column: self.name(j),
                    text: text.into(),
                })?;
            }
        }
        Ok(())
    }

    /// Completes a half matrix, whose other half is still NaN, and checks a whole one.
    fn mirror(&mut self) -> Result<(), MatrixError> {
        let size = self.letters.len();
        for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
            let (forward, backward) = (self.scores[i * size + j], self.scores[j * size + i]);
            if forward.is_nan() {
                self.scores[i * size + j] = backward;
            } else if forward != backward && !backward.is_nan() {
                let (row, column) = (self.name(i), self.name(j));
                return Err(MatrixError::Asymmetric { row, column, forward, backward });
            }
        }
        Ok(())
    }

    fn name(&self, position: usize) -> char {
        self.letters[position].into()
    }
}

fn cells(line: &str) -> Vec<&str> {
    let data = line.split('#').next().unwrap_or_default();
    let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"');
    data.split(is_gap).filter(|cell| !cell.is_empty()).collect()
}

fn letter(cell: &str) -> Option<u8> {
    match *cell.as_bytes() {
        [byte] if !byte.is_ascii_digit() => Some(byte.to_ascii_uppercase()),
        _ => None,
    }
}

/// The letters of a line that has nothing else, but perhaps a title in its corner.
fn header((line, cells): Line<'_>) -> Option<(usize, Vec<u8>)> {
    let corner = usize::from(cells[0].len() > 1);
    let letters: Vec<_> = cells[corner..].iter().map(|cell| letter(cell)).collect::<Option<_>>()?;
    (letters.len() > 1).then_some((line, letters))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<SubstitutionMatrix, String> {
        SubstitutionMatrix::read(text.as_bytes()).map_err(|error| error.to_string())
    }

    #[test]
    fn every_layout_gives_the_same_scores() {
        let clean = read("W A *\nW 11 -3 -4\nA -3 4.5 -4\n* -4 -4 1\n").unwrap();
        assert_eq!(clean.letters(), b"WA*");
        assert_eq!(clean.score(b'A', b'A'), Some(4.5));
        for text in [
            "# note\r\n\r\n w a *\r\na -3 4.5 -4\r\n* -4 -4 1\r\nw 11 -3 -4",
            "W A *\nW 11\nA -3 4.5\n* -4 -4 1",
            "W A *\nW 11 -3 -4\nA 4.5 -4\n* 1",
            "W A *\r11 -3 -4\r-3 4.5 -4\r-4 -4 1",
            "My scores\n\"aa\",\"W\",\"A\",\"*\"\nW,11,-3,-4\nA,-3,4.5,-4\n*,-4,-4,1\n,,,",
        ] {
            assert_eq!(read(text).as_ref(), Ok(&clean), "{text}");
        }
    }

    #[test]
    fn errors_name_the_cell() {
        for (text, message) in [
            ("A C\nA 1 2\nC 3 1", "row A, column C is 2, but row C, column A is 3"),
            ("A C D\nA 1 2 0\nC 2 1\nD 0 0 1", "line 3: row C has 2 scores, where 3"),
            ("A C\nA 1 nan\nC 2 1", "line 2: \"nan\", in row A and column C"),
            ("A C\nA 1 2", "no row for the letter C"),
            ("A C\nA 1 2\nC 2 1\nD 0 0", "line 4: the row \"D\""),
            ("A C\nA 1 2\nA 1 2", "line 3: the letter A is given twice"),
            ("A a\nA 1 2", "line 1: the letter A is given twice"),
            (">id\nMKV", "not a substitution matrix"),
            ("", "not a substitution matrix"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(message), "{error}");
        }
    }

    #[test]
    fn an_alphabet_needs_all_its_letters() {
        let error = read("A C\nA 1\nC 2 1").unwrap().table(&crate::Alphabet::dna()).unwrap_err();
        assert!(matches!(error, MatrixError::MissingLetter('G')));
    }
}
