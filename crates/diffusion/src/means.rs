use std::sync::Arc;

use crate::{
    Error, GraphKernel, Metric,
    lanes::{LANES, Lanes, add_scaled},
    metric::Source,
};

impl Metric {
    /// The metric between sets of `(node, weight)` pairs, each of which stands at the weighted mean of
    /// its nodes in the kernel's space. Its [`coordinates`](Self::coordinates) embed the sets.
    ///
    /// ```
    /// use protmetric_diffusion::{Graph, MetricKind, Metric};
    ///
    /// let line = Metric::new(&Graph::new(2, [(0, 1, 1.0)])?, MetricKind::Laplacian)?;
    /// let means = line.between_means([vec![(0, 1.0)], vec![(0, 3.0), (1, 1.0)]])?;
    /// assert!((means.distance(0, 1)? - 0.25).abs() < 1e-12);
    /// # Ok::<(), protmetric_diffusion::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For geodesics, and if a node is outside the graph.
    pub fn between_means(
        &self,
        sets: impl IntoIterator<Item = Vec<(usize, f64)>>,
    ) -> Result<Self, Error> {
        let (Source::BuiltIn(kernel, ..) | Source::Own(kernel)) = &self.source else {
            return Err(Error::NoKernel("means"));
        };
        let (mut sets, nodes) = (Vec::from_iter(sets), self.nodes());
        if let Some(&(node, _)) = sets.iter().flatten().find(|pair| pair.0 >= nodes) {
            return Err(Error::NoSuchNode { node, nodes });
        }
        let scales = self.scales()?;
        for set in &mut sets {
            let total: f64 = set.iter().map(|pair| pair.1).sum();
            set.iter_mut().for_each(|pair| pair.1 *= scales[pair.0] / total);
        }
        Ok(Self::of_kernel(Means { kernel: kernel.clone(), sets }))
    }
}

/// AKAᵀ, where a row of A holds a set's weights.
struct Means {
    kernel: Arc<dyn GraphKernel>,
    sets: Vec<Vec<(usize, f64)>>,
}

impl GraphKernel for Means {
    fn nodes(&self) -> usize {
        self.sets.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], _: &mut [Lanes]) {
        let mut memory = vec![[0.0; LANES]; 3 * self.kernel.nodes()];
        let (spread, scratch) = memory.split_at_mut(self.kernel.nodes());
        for (set, row) in self.sets.iter().zip(&*vectors) {
            set.iter()
                .for_each(|&(node, weight)| spread[node] = add_scaled(spread[node], weight, row));
        }
        self.kernel.multiply(spread, scratch);
        for (set, row) in self.sets.iter().zip(vectors) {
            *row = set
                .iter()
                .fold([0.0; LANES], |sum, &(node, weight)| add_scaled(sum, weight, &spread[node]));
        }
    }
}
