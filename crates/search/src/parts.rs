//! One search split over parts of the references, and merged into what the whole would give.
//!
//! Each part is searched with the [`database_size`](crate::Settings::database_size) of the whole.
//! Its output is [labelled](label), line by line, with what the merge needs, so it can be in any format.

use std::{
    cmp::Reverse,
    io::{self, BufRead, Write},
};

use crate::{Error, Match};

/// Writes each line of a match's text after a label. Queries must come in the order of their numbers.
///
/// # Errors
///
/// If writing fails.
pub fn label(mut out: impl Write, query: usize, found: &Match, text: &[u8]) -> io::Result<()> {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        write!(out, "{query} {} {} {}\t", found.reference, found.priority, found.place())?;
        out.write_all(line)?;
    }
    Ok(())
}

/// A labelled line.
struct Line {
    query: i64,
    reference: i64,
    priority: i64,
    place: i64,
    text: String,
}

/// Writes the text of each query's `top` references. The parts must be in the references' order.
///
/// # Errors
///
/// If reading or writing fails, or a line has no label.
pub fn merge(parts: Vec<impl BufRead>, top: usize, mut out: impl Write) -> Result<(), Error> {
    let read = |(part, text): (usize, _)| {
        let parse = move |(line, text): (usize, io::Result<String>)| {
            parse(&text?).ok_or(Error::NotAPart { part: part + 1, line: line + 1 })
        };
        BufRead::lines(text).enumerate().map(parse).peekable()
    };
    let mut parts: Vec<_> = parts.into_iter().enumerate().map(read).collect();
    // An error counts as the earliest query, so it is taken at once.
    let number = |line: &Result<Line, Error>| line.as_ref().map_or(-1, |line| line.query);
    while let Some(query) = parts.iter_mut().filter_map(|part| part.peek().map(number)).min() {
        let mut lines = Vec::new();
        for (part, rest) in parts.iter_mut().enumerate() {
            while let Some(line) = rest.next_if(|line| number(line) == query) {
                lines.push((part, line?));
            }
        }
        let position = |(part, line): &(usize, Line)| (*part, line.reference);
        let mut references: Vec<_> = lines.chunk_by(|a, b| position(a) == position(b)).collect();
        references.sort_by_key(|lines| (Reverse(lines[0].1.priority), position(&lines[0])));
        references.truncate(top);
        references.sort_by_key(|lines| (Reverse(lines[0].1.place), position(&lines[0])));
        for (_, line) in references.into_iter().flatten() {
            writeln!(out, "{}", line.text)?;
        }
    }
    Ok(())
}

fn parse(line: &str) -> Option<Line> {
    let (label, text) = line.split_once('\t')?;
    let numbers: Vec<_> =
        label.split(' ').map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let [query, reference, priority, place] = numbers.try_into().ok()?;
    Some(Line { query, reference, priority, place, text: text.into() })
}
