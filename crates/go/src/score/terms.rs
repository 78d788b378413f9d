use fearless_simd::{Level, dispatch};
use protmetric_diffusion::{
    Table,
    lanes::{LANES, Lanes},
};
use protmetric_pairwise::check_memory;

use super::{blend, classic::Classic};
use crate::{Base, Error, Model, Namespace, Terms};

/// The costs between some terms of a namespace, exactly symmetric, a strip of columns at a time.
pub(crate) struct TermCosts {
    /// The nodes of the rows and of the columns: path after path if the measure matches subgraphs,
    /// and else ascending.
    pub nodes: Vec<u32>,
    /// The row of each node of the namespace that has one.
    rows: Vec<Option<u32>>,
    source: Source,
    level: Level,
}

enum Source {
    Costs(Table),
    Similarities(Table),
    Classic(Classic),
}

impl TermCosts {
    /// `nodes` may repeat, in any order. It refuses at once if there would be no room for their
    /// costs to so many `targets`.
    pub fn new(
        model: &Model,
        space: usize,
        nodes: &[&[u32]],
        targets: usize,
    ) -> Result<Self, Error> {
        let (measure, namespace) = (model.measure(), &model.graph().namespaces()[space]);
        let mut rows = vec![None; namespace.terms().len()];
        nodes.iter().copied().flatten().for_each(|&node| rows[node as usize] = Some(0));
        let mut nodes = match measure.terms {
            Terms::Subgraph => namespace.paths.order.clone(),
            Terms::Direct => (0..rows.len() as u32).collect(),
        };
        nodes.retain(|&node| rows[node as usize].is_some());
        (0..).zip(&nodes).for_each(|(row, &node)| rows[node as usize] = Some(row));

        let source = match model.metrics().get(space) {
            None => Source::Classic(Classic::new(measure.base, namespace, &nodes)),
            Some(metric) => {
                let terms = nodes.len() as u128;
                check_memory(4 * terms * terms + 8 * terms * targets as u128)?;
                let table =
                    |distance| metric.table(nodes.iter().map(|&n| n as usize).collect(), distance);
                if measure.base == Base::Blend {
                    Source::Costs(blend::costs(model.level, namespace, &nodes, table(false)?)?)
                } else if measure.similarity {
                    Source::Similarities(table(false)?)
                } else {
                    Source::Costs(table(true)?)
                }
            }
        };
        Ok(Self { nodes, rows, source, level: model.level })
    }

    /// The same in a table, for strips that are asked for many times.
    pub fn stored(self, space: &Namespace) -> Result<Self, Error> {
        let Source::Classic(_) = self.source else { return Ok(self) };
        let size = self.nodes.len();
        let table = Table::new((0..size).collect(), self.rows.len(), |rows, panel, scratch| {
            self.strip(space, rows[0] / LANES, &mut panel[..size.min(rows[0] + LANES)], scratch);
        })?;
        Ok(Self { source: Source::Costs(table), ..self })
    }

    /// The row of a node, if it has one.
    pub fn find(&self, node: u32) -> Option<u32> {
        self.rows[node as usize]
    }

    /// The row of a node that has one.
    pub fn row(&self, node: u32) -> u32 {
        self.find(node).expect("the costs were made for this node")
    }

    /// The rows that [`strip`](Self::strip) needs as scratch space.
    pub fn scratch(&self) -> usize {
        if let Source::Classic(_) = self.source { 2 * self.rows.len() } else { 0 }
    }

    /// Writes a strip of columns, with a row for each node.
    pub fn strip(&self, space: &Namespace, strip: usize, out: &mut [Lanes], scratch: &mut [Lanes]) {
        match &self.source {
            Source::Costs(table) => table.copy_strip(strip, out),
            Source::Similarities(table) => {
                table.copy_strip(strip, out);
                out.as_flattened_mut().iter_mut().for_each(|value| *value = -*value);
            }
            Source::Classic(classic) => {
                dispatch!(self.level, _ => classic.strip(space, &self.nodes, strip, out, scratch));
            }
        }
    }
}
