//! The stanzas of an OBO file. Tags that are not used are not parsed, so they cannot fail.

use std::io::BufRead;

use protmetric_io::Lines;

use crate::{Error, error::id_text};

#[derive(Default)]
pub(super) struct Stanza {
    pub line: usize,
    pub id: Box<str>,
    pub name: Box<str>,
    pub namespace: Option<Box<str>>,
    /// The relation, `None` for `is_a`, and the target.
    pub edges: Vec<(Option<Box<str>>, Box<str>)>,
    /// The number of edges that do not hold of every instance of the term.
    pub conditional_edges: usize,
    /// The number of `intersection_of` lines.
    pub intersections: usize,
    pub alternatives: Vec<Box<str>>,
    pub replacements: Vec<Box<str>>,
    pub subsets: Vec<Box<str>>,
    pub obsolete: bool,
}

#[derive(Default)]
pub(super) struct Document {
    pub terms: Vec<Stanza>,
    pub relations: Vec<Stanza>,
    pub default_namespace: Option<Box<str>>,
    pub version: Option<String>,
}

pub(super) fn read(text: impl BufRead) -> Result<Document, Error> {
    enum Section {
        Header,
        Term,
        Relation,
        Other,
    }
    let (mut document, mut section, mut blank) = (Document::default(), Section::Header, true);
    let mut lines = Lines::new(text);
    while let Some((line, text)) = lines.next_line()? {
        let text = text.trim_ascii();
        blank &= text.is_empty();
        if text.starts_with(b"[") {
            let stanza = Stanza { line, ..Stanza::default() };
            section = Section::Other;
            if text.starts_with(b"[Term]") {
                document.terms.push(stanza);
                section = Section::Term;
            } else if text.starts_with(b"[Typedef]") {
                document.relations.push(stanza);
                section = Section::Relation;
            }
        } else if let Some(colon) = text.iter().position(|&byte| byte == b':') {
            let (tag, value) =
                (text[..colon].trim_ascii_end(), text[colon + 1..].trim_ascii_start());
            match (&section, document.terms.last_mut(), document.relations.last_mut(), tag) {
                (Section::Term, Some(term), ..) => term.add(line, tag, value)?,
                (Section::Relation, _, Some(relation), b"id" | b"name") => {
                    relation.add(line, tag, value)?;
                }
                (Section::Header, .., b"default-namespace") => {
                    document.default_namespace = Some(prose(value).into());
                }
                (Section::Header, .., b"data-version") => document.version = Some(prose(value)),
                _ => {}
            }
        }
    }
    match document.terms.iter().find(|term| term.id.is_empty()) {
        Some(term) => Err(Error::line(term.line, "this [Term] has no id")),
        None if blank => Err(Error::Empty),
        None if document.terms.is_empty() => Err(Error::NotObo),
        None => Ok(document),
    }
}

impl Stanza {
    fn add(&mut self, line: usize, tag: &[u8], value: &[u8]) -> Result<(), Error> {
        let word = |place| {
            let end = value.iter().position(|byte| matches!(byte, b'!' | b'{'));
            let words = value[..end.unwrap_or(value.len())].split(u8::is_ascii_whitespace);
            let word = words.filter(|word| !word.is_empty()).nth(place).ok_or_else(|| {
                Error::line(line, format!("`{}` lacks a value", String::from_utf8_lossy(tag)))
            });
            id_text(line, word?).map(Box::from)
        };
        match tag {
            b"id" if self.id.is_empty() => self.id = word(0)?,
            b"id" => {
                return Err(Error::line(
                    line,
                    format!("the stanza of {} has a second id", self.id),
                ));
            }
            b"name" => self.name = prose(value).into(),
            b"namespace" => {
                self.namespace = Some(prose(value).into()).filter(|_| !value.is_empty())
            }
            b"is_a" | b"relationship" if is_conditional(value) => self.conditional_edges += 1,
            b"intersection_of" => self.intersections += 1,
            b"is_a" => self.edges.push((None, word(0)?)),
            b"relationship" => self.edges.push((Some(word(0)?), word(1)?)),
            b"alt_id" => self.alternatives.push(word(0)?),
            // A subset that cannot be read is no reason to refuse the ontology.
            b"subset" => self.subsets.extend(word(0).ok()),
            b"replaced_by" => self.replacements.push(word(0)?),
            b"is_obsolete" => self.obsolete |= word(0)?.eq_ignore_ascii_case("true"),
            _ => {}
        }
        Ok(())
    }

    /// Takes in a later stanza with the same id.
    pub fn merge(&mut self, later: Self) {
        if self.name.is_empty() {
            self.name = later.name;
        }
        self.namespace = self.namespace.take().or(later.namespace);
        self.edges.extend(later.edges);
        self.conditional_edges += later.conditional_edges;
        self.intersections += later.intersections;
        self.alternatives.extend(later.alternatives);
        self.replacements.extend(later.replacements);
        self.subsets.extend(later.subsets);
        self.obsolete |= later.obsolete;
    }
}

/// Whether an edge's qualifiers confine it to a context, such as one taxon, or deny that it exists.
fn is_conditional(value: &[u8]) -> bool {
    let Some(open) = memchr::memchr2(b'{', b'!', value).filter(|&at| value[at] == b'{') else {
        return false;
    };
    let qualifiers = String::from_utf8_lossy(&value[open + 1..]);
    let mut pairs = qualifiers.split([',', '}']).filter_map(|pair| pair.split_once('='));
    pairs.any(|(key, value)| {
        matches!(
            (key.trim(), value.trim().trim_matches('"')),
            ("gci_relation" | "gci_filler", _)
                | ("all_only", "true")
                | ("cardinality" | "maxCardinality", "0")
        )
    })
}

/// Free text, without its comment, qualifiers and escapes.
fn prose(value: &[u8]) -> String {
    let text = String::from_utf8_lossy(value);
    if memchr::memchr3(b'!', b'{', b'\\', value).is_none() {
        return text.into_owned();
    }
    let text = text.split(" !").next().unwrap_or_default().trim_end();
    let qualified =
        text.rsplit_once(" {").filter(|(_, end)| end.ends_with('}') && end.contains('='));
    let mut letters = qualified.map_or(text, |(text, _)| text).chars();
    std::iter::from_fn(|| match letters.next()? {
        '\\' => letters.next().map(|c| if matches!(c, 'W' | 'n' | 't') { ' ' } else { c }),
        c => Some(c),
    })
    .collect()
}
