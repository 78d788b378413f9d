use std::io::{BufWriter, Write};

use protmetric_io::{Ids, pairs::PairTable, table::escape};

use super::{Map, Universe};
use crate::Error;

const GRAPHML_HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="label" for="node" attr.name="label" attr.type="string"/>
  <key id="cluster" for="node" attr.name="cluster" attr.type="int"/>
  <key id="score" for="edge" attr.name="score" attr.type="double"/>"#;
const MAP_KEYS: &str = r#"
  <key id="symbol" for="node" attr.name="symbol" attr.type="string"/>
  <key id="function" for="node" attr.name="function" attr.type="string"/>
  <key id="x" for="node" attr.name="x" attr.type="double"/>
  <key id="y" for="node" attr.name="y" attr.type="double"/>"#;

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
        self.graphml(out, ids, "", |entity| data("label", label(entity)))
    }

    /// `more` gives a node's further data, whose `keys` are declared.
    fn graphml(
        &self,
        out: impl Write,
        ids: &[impl AsRef<str>],
        keys: &str,
        more: impl Fn(usize) -> String,
    ) -> Result<(), Error> {
        let ids: Vec<String> = self.checked(ids)?.map(xml).collect();
        let mut out = BufWriter::new(out);
        writeln!(out, "{GRAPHML_HEAD}{keys}\n  <graph edgedefault=\"undirected\">")?;
        for (entity, (id, cluster)) in ids.iter().zip(&self.clusters).enumerate() {
            write!(out, r#"    <node id="{id}"><data key="cluster">{}</data>"#, cluster + 1)?;
            writeln!(out, "{}</node>", more(entity))?;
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

impl Map {
    /// As [`Universe::write_graphml`]. Nodes also have their `x` and `y`, their `symbol`, and their
    /// cluster's name as `function`.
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
        self.universe().graphml(out, ids, MAP_KEYS, |entity| {
            let [x, y] = self.coordinates()[entity].map(|x| format!("{x:.3}"));
            let name = self.cluster_name(self.universe().clusters()[entity]);
            let values =
                [label(entity), self.entities[entity].symbol(), Some(name), Some(&x), Some(&y)];
            ["label", "symbol", "function", "x", "y"]
                .iter()
                .zip(values)
                .map(|(key, value)| data(key, value))
                .collect()
        })
    }

    /// Writes a header and a row `id<TAB>x<TAB>y` for each entity.
    ///
    /// # Errors
    ///
    /// If there is not one distinct id for each entity, or writing fails.
    pub fn write_coordinates(
        &self,
        mut out: impl Write,
        ids: &[impl AsRef<str>],
    ) -> Result<(), Error> {
        let mut rows = self.universe().checked(ids)?.zip(self.coordinates());
        writeln!(out, "id\tx\ty")?;
        Ok(rows.try_for_each(|(id, [x, y])| writeln!(out, "{}\t{x:.3}\t{y:.3}", escape(id)))?)
    }

    /// Writes a header and a row for each entity: its id, cluster and component, counted from 1, its
    /// symbol, and its cluster's name.
    ///
    /// # Errors
    ///
    /// If there is not one distinct id for each entity, or writing fails.
    pub fn write_clusters(
        &self,
        mut out: impl Write,
        ids: &[impl AsRef<str>],
    ) -> Result<(), Error> {
        let universe = self.universe();
        let rows = universe.checked(ids)?.zip(&self.entities).zip(universe.clusters());
        writeln!(out, "id\tcluster\tcomponent\tsymbol\tfunction")?;
        for (((id, entity), &cluster), component) in rows.zip(universe.components()) {
            let [id, symbol, name] =
                [id, entity.symbol().unwrap_or(""), self.cluster_name(cluster)].map(escape);
            writeln!(out, "{id}\t{}\t{}\t{symbol}\t{name}", cluster + 1, component + 1)?;
        }
        Ok(())
    }

    /// Writes a header and a row for each telling term of each cluster that has several members.
    ///
    /// # Errors
    ///
    /// If writing fails.
    pub fn write_terms(&self, mut out: impl Write) -> Result<(), Error> {
        writeln!(out, "cluster\tsize\tterm\tname\tcount")?;
        for (number, cluster) in (1..).zip(self.clusters()).filter(|pair| pair.1.members.len() > 1)
        {
            let (size, ontology) = (cluster.members.len(), self.entities[0].ontology());
            for &(term, count) in &cluster.terms {
                let [id, name] = [ontology.id(term), ontology.name(term)].map(escape);
                writeln!(out, "{number}\t{size}\t{id}\t{name}\t{count}")?;
            }
        }
        Ok(())
    }
}

fn data(key: &str, value: Option<&str>) -> String {
    value.map_or(String::new(), |value| format!(r#"<data key="{key}">{}</data>"#, xml(value)))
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
