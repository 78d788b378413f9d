use std::{fmt, sync::Arc};

use crate::{
    Error, Graph, GraphKernel, MetricKind, Table,
    geodesic::Geodesics,
    kernel::{Heat, Laplacian, Lle, Walk},
    lanes::{LANES, Lanes},
    table::View,
};

/// Distances and kernel values between one graph's nodes, computed on demand. Clones share the
/// preparation.
///
/// ```
/// use protmetric_diffusion::{Graph, MetricKind, Metric};
///
/// let star = Graph::new(4, [(0, 1, 1.0), (0, 2, 1.0), (0, 3, 0.1)])?;
/// let metric = Metric::new(&star, MetricKind::Diffusion(7))?;
/// let leaves = metric.distances([1, 2, 3])?;
/// assert_eq!(leaves.between(1, 2), Some(0.0));
/// assert!(leaves.between(1, 3) > Some(0.1));
/// # Ok::<(), protmetric_diffusion::Error>(())
/// ```
#[derive(Clone)]
pub struct Metric {
    pub(crate) source: Source,
    pub(crate) normalised: bool,
}

#[derive(Clone)]
pub(crate) enum Source {
    BuiltIn(Arc<dyn GraphKernel>, MetricKind, Arc<Graph>),
    Own(Arc<dyn GraphKernel>),
    Geodesics(Arc<Geodesics>),
}

impl Metric {
    /// Prepares a built-in kernel, or shortest paths, on a graph.
    ///
    /// # Errors
    ///
    /// If the kernel's parameter is out of range, or too costly on this graph.
    pub fn new(graph: &Graph, kind: MetricKind) -> Result<Self, Error> {
        let built_in = |kernel| Source::BuiltIn(kernel, kind, Arc::new(graph.clone()));
        let source = match kind.checked()? {
            MetricKind::Diffusion(power) => built_in(Arc::new(Walk::new(graph, 0.0, power))),
            MetricKind::Lazy(power) => built_in(Arc::new(Walk::new(graph, 0.5, power))),
            MetricKind::Heat(time) => built_in(Arc::new(Heat::new(graph, time)?)),
            MetricKind::Laplacian => built_in(Arc::new(Laplacian::new(graph)?)),
            MetricKind::Lle => built_in(Arc::new(Lle::new(graph)?)),
            MetricKind::Geodesic => Source::Geodesics(Arc::new(Geodesics::new(graph)?)),
        };
        Ok(Self { source, normalised: false })
    }

    /// The metric of a kernel of your own. Its values are checked as they are used.
    pub fn of_kernel(kernel: impl GraphKernel + 'static) -> Self {
        Self { source: Source::Own(Arc::new(kernel)), normalised: false }
    }

    /// The metric of the cosine-normalised kernel, Kst / √(Kss·Ktt). A node with
    /// Kss = 0 has cosine 1 with itself and 0 with every other.
    ///
    /// # Errors
    ///
    /// For geodesics.
    pub fn normalised(self) -> Result<Self, Error> {
        self.kernel("cosines")?;
        Ok(Self { normalised: true, ..self })
    }

    /// The number of nodes in the graph.
    pub fn nodes(&self) -> usize {
        match &self.source {
            Source::BuiltIn(kernel, ..) | Source::Own(kernel) => kernel.nodes(),
            Source::Geodesics(geodesics) => geodesics.nodes(),
        }
    }

    /// The distance between two nodes. For many pairs, [`distances`](Self::distances) is far faster.
    ///
    /// # Errors
    ///
    /// As for [`distances`](Self::distances).
    pub fn distance(&self, from: usize, to: usize) -> Result<f64, Error> {
        Ok(self.distances([from, to])?.at(0, usize::from(from != to)))
    }

    /// The distances between some nodes, given in any order.
    ///
    /// # Errors
    ///
    /// If a node is outside the graph, memory is short, or your own kernel proves not to be one.
    pub fn distances(&self, nodes: impl IntoIterator<Item = usize>) -> Result<Table, Error> {
        self.table(self.sorted(nodes)?, true)
    }

    /// The kernel (Gram) matrix of some nodes, given in any order.
    ///
    /// # Errors
    ///
    /// For geodesics, and as for [`distances`](Self::distances).
    pub fn gram(&self, nodes: impl IntoIterator<Item = usize>) -> Result<Table, Error> {
        self.table(self.sorted(nodes)?, false)
    }

    /// The distances, or else the kernel values, of distinct nodes in their given order, in which
    /// [`Table::between`] cannot search. A value's last bits depend on which of its nodes is first.
    ///
    /// # Errors
    ///
    /// As for [`gram`](Self::gram).
    #[doc(hidden)]
    pub fn table(&self, nodes: Vec<usize>, distance: bool) -> Result<Table, Error> {
        if let (Source::Geodesics(paths), true) = (&self.source, distance) {
            return Table::new(nodes, self.nodes(), |sources, panel, scratch| {
                paths.columns(sources, panel, scratch);
            });
        }
        let kernel = self.kernel("kernel values")?;
        let table = Table::new(nodes, self.nodes(), |sources, panel, scratch| {
            columns(kernel, sources, panel, scratch);
        })?;
        if let Source::Own(_) = self.source {
            check(&table)?;
        }
        Ok(table.seen_as(View { cosine: self.normalised, distance }))
    }

    pub(crate) fn kernel(&self, wanted: &'static str) -> Result<&dyn GraphKernel, Error> {
        match &self.source {
            Source::BuiltIn(kernel, ..) | Source::Own(kernel) => Ok(kernel.as_ref()),
            Source::Geodesics(_) => Err(Error::NoKernel(wanted)),
        }
    }

    fn sorted(&self, nodes: impl IntoIterator<Item = usize>) -> Result<Vec<usize>, Error> {
        let size = self.nodes();
        let inside =
            |node| (node < size).then_some(node).ok_or(Error::NoSuchNode { node, nodes: size });
        let mut nodes = nodes.into_iter().map(inside).collect::<Result<Vec<_>, _>>()?;
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }
}

/// Fills a lane of `panel` with the kernel's column for each source.
pub(crate) fn columns(
    kernel: &dyn GraphKernel,
    sources: &[usize],
    panel: &mut [Lanes],
    scratch: &mut [Lanes],
) {
    panel.fill([0.0; LANES]);
    for (lane, &source) in sources.iter().enumerate() {
        panel[source][lane] = 1.0;
    }
    kernel.multiply(panel, scratch);
}

/// Finds what would make a distance meaningless: no number, or a square below 0 by more than rounding.
fn check(table: &Table) -> Result<(), Error> {
    let own: Vec<f64> = (0..table.nodes().len()).map(|at| table.at(at, at)).collect();
    for (column, &to) in table.nodes().iter().enumerate() {
        for (row, &from) in table.nodes()[..=column].iter().enumerate() {
            let value = table.at(row, column);
            let square = own[row] + own[column] - 2.0 * value;
            if !value.is_finite() {
                return Err(Error::NotFinite { from, to, value });
            } else if square < -1e-6 * (own[row].abs() + own[column].abs()) {
                return Err(Error::Indefinite { from, to, square });
            }
        }
    }
    Ok(())
}

impl fmt::Debug for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.source {
            Source::BuiltIn(_, kind, _) => Some(kind),
            Source::Geodesics(_) => Some(MetricKind::Geodesic),
            Source::Own(_) => None,
        };
        (f.debug_struct("Metric").field("kind", &kind))
            .field("nodes", &self.nodes())
            .field("normalised", &self.normalised)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let edges = (1..70).flat_map(|n| [(n, n / 2, 1.0 / n as f64), (n, n * n % 67, 0.3)]);
        let mut graph = Graph::new(70, edges).unwrap();
        let best = Level::new();
        let mut levels = vec![Level::baseline(), best];
        #[cfg(target_arch = "x86_64")]
        levels.extend(
            best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
        );
        for name in ["diffusion.3", "lazy.2", "heat.1.5", "laplacian", "lle", "geodesic"] {
            let mut under = |level| {
                graph.level = level;
                let metric = Metric::new(&graph, name.parse().unwrap()).unwrap();
                metric.distances(0..70).unwrap().to_array().unwrap()
            };
            let portable = under(Level::baseline());
            for &level in &levels {
                assert_eq!(under(level), portable, "{name} under {level:?}");
            }
        }
    }
}
