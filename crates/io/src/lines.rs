use std::io::{self, BufRead};

use crate::controls;

/// Reads numbered lines, which may end in LF, CRLF or a lone CR.
///
/// Control characters are made [printable](crate::printable), so no id can command a terminal.
///
/// ```
/// let mut lines = protmetric_io::Lines::new("one\r\n\rthree".as_bytes());
/// assert_eq!(lines.next_line()?, Some((1, &b"one"[..])));
/// assert_eq!(lines.next_line()?, Some((2, &b""[..])));
/// assert_eq!(lines.next_line()?, Some((3, &b"three"[..])));
/// assert_eq!(lines.next_line()?, None);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    line: Vec<u8>,
    number: usize,
    after_return: bool,
    /// Whether the reader's buffer has been searched for controls, which is quicker than each line.
    searched: bool,
    has_controls: bool,
}

impl<R: BufRead> Lines<R> {
    /// Starts at line 1.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            line: Vec::new(),
            number: 0,
            after_return: false,
            searched: false,
            has_controls: false,
        }
    }

    /// The next line's number and bytes, without its ending.
    ///
    /// # Errors
    ///
    /// If reading fails, or on a zero byte, which no text has.
    pub fn next_line(&mut self) -> io::Result<Option<(usize, &[u8])>> {
        self.line.clear();
        loop {
            let buffer = self.reader.fill_buf()?;
            if !self.searched {
                self.has_controls |= controls::may_have_any(buffer);
            }
            if std::mem::take(&mut self.after_return) && buffer.starts_with(b"\n") {
                self.searched = buffer.len() > 1;
                self.reader.consume(1);
                continue;
            }
            let Some(end) = memchr::memchr3(b'\n', b'\r', 0, buffer) else {
                let length = buffer.len();
                self.line.extend_from_slice(buffer);
                self.searched = false;
                self.reader.consume(length);
                match (length, self.line.len()) {
                    (0, 0) => return Ok(None),
                    (0, _) => break,
                    _ => continue,
                }
            };
            if buffer[end] == 0 {
                return Err(not_text(self.number + 1));
            }
            self.line.extend_from_slice(&buffer[..end]);
            self.after_return = buffer[end] == b'\r';
            self.searched = buffer.len() > end + 1;
            self.reader.consume(end + 1);
            break;
        }
        if self.has_controls && controls::may_have_any(&self.line) {
            self.line = controls::printable_bytes(&self.line);
        }
        self.number += 1;
        Ok(Some((self.number, &self.line)))
    }
}

fn not_text(line: usize) -> io::Error {
    let message = format!(
        "line {line} holds a zero byte: the file is binary, is compressed by something other than \
         gzip, or is UTF-16 without a byte-order mark"
    );
    io::Error::new(io::ErrorKind::InvalidData, message)
}
