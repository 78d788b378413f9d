use std::io::{BufWriter, Write};

use protmetric_io::{Ids, pairs::PairTable};

use super::Universe;
use crate::Error;

const GRAPHML_HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="cluster" for="node" attr.name="cluster" attr.type="int"/>
  <key id="score" for="edge" attr.name="score" attr.type="double"/>
  <graph edgedefault="undirected">"#;

impl Universe {
    /// Writes a header and a row `x<TAB>y<TAB>value` for each link.
    ///
    /// # Errors
    ///
    /// If there is not one distinct id for each entity, or writing fails.
    pub fn write_edges(&self, out: impl Write, ids: &[impl AsRef<str>]) -> Result<(), Error> {
        let (ids, mut out) = (Vec::from_iter(self.checked(ids)?), BufWriter::new(out));
        let mut table = PairTable::new(&mut out, true);
        for link in &self.links {
            table.pairs(&[(link.x, link.y)], &[link.score], [&ids, &ids])?;
        }
        table.finish()?;
        Ok(out.flush()?)
    }

    /// Writes GraphML for Cytoscape, Gephi or NetworkX. Nodes have a `cluster`, counted from 1, and
    /// a `label` if `label` gives one for their position, and edges have a `score`.
    ///
    /// # Errors
    ///
    /// If there is not one distinct id for each entity, or writing fails.
    pub fn write_graphml<'a>(
        &self,
        out: impl Write,
        ids: &[impl AsRef<str>],
        label: impl Fn(usize) -> Option<&'a str>,
    ) -> Result<(), Error> {
        let ids: Vec<String> = self.checked(ids)?.map(xml).collect();
        let mut out = BufWriter::new(out);
        writeln!(out, "{GRAPHML_HEAD}")?;
        for (entity, (id, cluster)) in ids.iter().zip(&self.clusters).enumerate() {
            write!(out, r#"    <node id="{id}"><data key="cluster">{}</data>"#, cluster + 1)?;
            if let Some(label) = label(entity) {
                write!(out, r#"<data key="label">{}</data>"#, xml(label))?;
            }
            writeln!(out, "</node>")?;
        }
        for link in &self.links {
            let (x, y, score) = (&ids[link.x], &ids[link.y], link.score);
            write!(out, r#"    <edge source="{x}" target="{y}">"#)?;
            writeln!(out, r#"<data key="score">{score}</data></edge>"#)?;
        }
        writeln!(out, "  </graph>\n</graphml>")?;
        Ok(out.flush()?)
    }

    fn checked<'a, S: AsRef<str>>(
        &self,
        ids: &'a [S],
    ) -> Result<impl Iterator<Item = &'a str>, Error> {
        self.expect("ids", ids.len())?;
        Ids::new(ids.iter().map(S::as_ref))?;
        Ok(ids.iter().map(S::as_ref))
    }
}

/// Text for an attribute or an element. What XML cannot hold at all becomes U+FFFD.
fn xml(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' | '<' | '>' | '"' | '\t' | '\n' | '\r' => {
                safe += &format!("&#{};", u32::from(letter))
            }
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => safe.push(char::REPLACEMENT_CHARACTER),
            _ => safe.push(letter),
        }
    }
    safe
}
