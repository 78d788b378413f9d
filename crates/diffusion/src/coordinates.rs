use faer::Mat;
use ndarray::Array2;

use crate::{
    Error, GraphKernel, Metric, MetricKind, eigen,
    kernel::Lle,
    lanes::{LANES, Lanes, centre, for_each_with_scratch},
    metric::{Source, columns},
};

/// An embedding of a graph's nodes in a few dimensions, from [`Metric::coordinates`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coordinates {
    /// A row for each node and a column for each dimension. The columns have mean 0, and in each
    /// the value farthest from 0 is positive.
    pub points: Array2<f64>,
    /// Each dimension's eigenvalue, which is its sum of squares, descending.
    pub eigenvalues: Vec<f64>,
}

impl Metric {
    /// Embeds the nodes by kernel PCA, which under `diffusion.M` gives diffusion coordinates. Euclidean
    /// distances between the points approximate the metric, exactly so with as many dimensions as
    /// nodes.
    ///
    /// ```
    /// use protmetric_diffusion::{Graph, MetricKind, Metric};
    ///
    /// let path = Graph::new(100, (1..100).map(|node| (node - 1, node, 1.0)))?;
    /// let line = Metric::new(&path, MetricKind::Laplacian)?.coordinates(1)?.points;
    /// assert!(line.iter().is_sorted() || line.iter().is_sorted_by(|a, b| a >= b));
    /// # Ok::<(), protmetric_diffusion::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// For geodesics, for more dimensions than nodes, and if the iteration does not converge.
    pub fn coordinates(&self, dimensions: usize) -> Result<Coordinates, Error> {
        let (kernel, nodes) = (self.kernel("coordinates")?, self.nodes());
        if dimensions > nodes {
            return Err(Error::Dimensions { dimensions, nodes });
        }
        let centred = Centred { kernel, scales: self.scales()? };
        let (values, vectors) = match &self.source {
            Source::BuiltIn(_, MetricKind::Lle, graph)
                if !self.normalised && nodes > 1 && !graph.components().contains(&1) =>
            {
                let (_, vectors) = eigen::largest(&Lle::spread(graph)?, dimensions, 0.0)?;
                let image = eigen::product(kernel, &vectors)?;
                let quotient = |k| vectors.col(k).transpose() * image.col(k);
                ((0..dimensions).map(quotient).collect(), vectors)
            }
            _ => eigen::largest(&centred, dimensions, centred.noise()?)?,
        };
        let eigenvalues: Vec<f64> = values.iter().map(|value| value.max(0.0)).collect();
        let mut points = Array2::from_shape_fn((nodes, dimensions), |at| vectors[at]);
        for (mut axis, value) in points.columns_mut().into_iter().zip(&eigenvalues) {
            let farthest = axis.fold(0.0, |far: f64, &x| if x.abs() > far.abs() { x } else { far });
            axis *= value.sqrt().copysign(farthest);
        }
        Ok(Coordinates { points, eigenvalues })
    }

    /// What each node's vector in the kernel's space is multiplied by.
    pub(crate) fn scales(&self) -> Result<Vec<f64>, Error> {
        if self.normalised {
            inverse_norms(self.kernel("cosines")?)
        } else {
            Ok(vec![1.0; self.nodes()])
        }
    }
}

/// 1/√Kss for each node, or 0 where it has no length.
fn inverse_norms(kernel: &dyn GraphKernel) -> Result<Vec<f64>, Error> {
    let nodes: Vec<usize> = (0..kernel.nodes()).collect();
    let mut scales = vec![0.0; nodes.len()];
    let jobs = nodes.chunks(LANES).zip(scales.chunks_mut(LANES));
    for_each_with_scratch(jobs, 3 * nodes.len(), |(sources, scales), scratch| {
        let (panel, scratch) = scratch.split_at_mut(nodes.len());
        columns(kernel, sources, panel, scratch);
        for (lane, (&node, scale)) in sources.iter().zip(scales).enumerate() {
            *scale = if panel[node][lane] > 0.0 { panel[node][lane].sqrt().recip() } else { 0.0 };
        }
    })?;
    Ok(scales)
}

/// A kernel scaled on both sides and centred. A node of scale 0 gets a direction of its own.
struct Centred<'a> {
    kernel: &'a dyn GraphKernel,
    scales: Vec<f64>,
}

impl Centred<'_> {
    /// Centring can cancel nearly all of a kernel, but none of its rounding errors.
    fn noise(&self) -> Result<f64, Error> {
        let scales = Mat::from_fn(self.nodes(), 1, |node, _| self.scales[node]);
        let image = eigen::product(self.kernel, &scales)?;
        let scaled = self.scales.iter().zip(image.col(0).iter()).map(|(scale, x)| scale * x.abs());
        Ok(1e-14 * scaled.fold(0.0, f64::max))
    }
}

impl GraphKernel for Centred<'_> {
    fn nodes(&self) -> usize {
        self.scales.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        let scale = |vectors: &mut [Lanes]| {
            for (row, scale) in vectors.iter_mut().zip(&self.scales) {
                *row = row.map(|x| x * scale);
            }
        };
        centre(vectors, |_| 1.0);
        let apart = (0..vectors.len()).filter(|&node| self.scales[node] == 0.0);
        let apart: Vec<_> = apart.map(|node| (node, vectors[node])).collect();
        scale(vectors);
        self.kernel.multiply(vectors, scratch);
        scale(vectors);
        apart.into_iter().for_each(|(node, row)| vectors[node] = row);
        centre(vectors, |_| 1.0);
    }
}
