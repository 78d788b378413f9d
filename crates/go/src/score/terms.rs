use fearless_simd::{Level, dispatch};
use protmetric_diffusion::{Table, lanes::Lanes};
use protmetric_pairwise::check_memory;

use super::{blend::Blend, classic::Classic};
use crate::{Base, Error, Model, Namespace};

/// The costs between some terms of a namespace, exactly symmetric, a strip of columns at a time.
pub(crate) struct TermCosts {
    /// The nodes of the rows and of the columns, ascending.
    pub nodes: Vec<u32>,
    /// The row of each node of the namespace that has one.
    rows: Vec<Option<u32>>,
    source: Source,
    level: Level,
}

enum Source {
    Distances(Table),
    Similarities(Table),
    Classic(Classic),
    Blend(Blend),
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
        let nodes: Vec<u32> =
            (0..).zip(&rows).filter_map(|(node, row)| row.map(|_| node)).collect();
        rows.iter_mut().flatten().zip(0..).for_each(|(row, number)| *row = number);

        let source = match model.metrics().get(space) {
            None => Source::Classic(Classic::new(measure.base, namespace, &nodes)),
            Some(metric) => {
                let terms = nodes.len() as u128;
                check_memory(4 * terms * terms + 8 * terms * targets as u128)?;
                let chosen = nodes.iter().map(|&node| node as usize);
                if measure.base == Base::Blend {
                    Source::Blend(Blend::new(namespace, metric.gram(chosen)?))
                } else if measure.similarity {
                    Source::Similarities(metric.gram(chosen)?)
                } else {
                    Source::Distances(metric.distances(chosen)?)
                }
            }
        };
        Ok(Self { nodes, rows, source, level: model.level })
    }

    pub fn covers(&self, nodes: &[u32]) -> bool {
        nodes.iter().all(|&node| self.rows[node as usize].is_some())
    }

    /// The row of a node that is covered.
    pub fn row(&self, node: u32) -> u32 {
        self.rows[node as usize].expect("the costs were made for this node")
    }

    /// The rows that [`strip`](Self::strip) needs as scratch space.
    pub fn scratch(&self) -> usize {
        if let Source::Classic(_) | Source::Blend(..) = self.source {
            2 * self.rows.len()
        } else {
            0
        }
    }

    /// Writes a strip of columns, with a row for each node.
    pub fn strip(&self, space: &Namespace, strip: usize, out: &mut [Lanes], scratch: &mut [Lanes]) {
        match &self.source {
            Source::Distances(table) => table.copy_strip(strip, out),
            Source::Similarities(table) => {
                table.copy_strip(strip, out);
                out.as_flattened_mut().iter_mut().for_each(|value| *value = -*value);
            }
            Source::Blend(blend) => {
                dispatch!(self.level, _ => blend.strip(space, &self.nodes, strip, out, scratch));
            }
            Source::Classic(classic) => {
                dispatch!(self.level, _ => classic.strip(space, &self.nodes, strip, out, scratch));
            }
        }
    }
}
