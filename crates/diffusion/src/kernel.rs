mod heat;
mod laplacian;
mod lle;
mod sparse;
mod walk;

pub(crate) use self::{heat::Heat, laplacian::Laplacian, lle::Lle, walk::Walk};
use crate::lanes::{LANES, Lanes, all_are, zip};

/// A kernel of your own on a graph's nodes: a symmetric, positive semi-definite matrix, given as its
/// product with vectors so that it need not be stored.
///
/// Where the entries are easier to state, use [`kernel_from_fn`].
///
/// ```
/// use protmetric_diffusion::{Graph, GraphKernel, Metric, lanes::Lanes};
///
/// /// The inverse of the degrees.
/// struct Rarity(Graph);
///
/// impl GraphKernel for Rarity {
///     fn nodes(&self) -> usize {
///         self.0.nodes()
///     }
///     fn multiply(&self, vectors: &mut [Lanes], _scratch: &mut [Lanes]) {
///         for (node, row) in vectors.iter_mut().enumerate() {
///             *row = row.map(|x| x / self.0.degree(node));
///         }
///     }
/// }
///
/// let metric = Metric::of_kernel(Rarity(Graph::new(2, [(0, 1, 0.5)])?));
/// assert_eq!(metric.distance(0, 1)?, 2.0);
/// # Ok::<(), protmetric_diffusion::Error>(())
/// ```
pub trait GraphKernel: Send + Sync {
    /// The number of rows and of columns.
    fn nodes(&self) -> usize;

    /// Replaces each of the [`LANES`] vectors, which have a row for each node, by its product with
    /// the kernel. `scratch` has twice as many rows, of any content.
    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]);
}

/// A [`GraphKernel`] from a function of two nodes, which is called only for `row <= column`.
///
/// ```
/// use protmetric_diffusion::{Metric, kernel_from_fn};
///
/// let brownian = Metric::of_kernel(kernel_from_fn(10, |s, t| s.min(t) as f64));
/// assert_eq!(brownian.distance(0, 9)?, 3.0);
/// # Ok::<(), protmetric_diffusion::Error>(())
/// ```
pub fn kernel_from_fn(
    nodes: usize,
    entry: impl Fn(usize, usize) -> f64 + Send + Sync,
) -> impl GraphKernel {
    Entries { nodes, entry }
}

struct Entries<F> {
    nodes: usize,
    entry: F,
}

impl<F: Fn(usize, usize) -> f64 + Send + Sync> GraphKernel for Entries<F> {
    fn nodes(&self) -> usize {
        self.nodes
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        let products = &mut scratch[..self.nodes];
        products.fill([0.0; LANES]);
        for (s, row) in vectors.iter().enumerate().filter(|(_, row)| !all_are(row, 0.0)) {
            for (t, sum) in products.iter_mut().enumerate() {
                let entry = (self.entry)(s.min(t), s.max(t));
                // Skipping zeros keeps an entry that is not finite out of the other lanes.
                *sum = zip(*sum, row, |sum, x| if x == 0.0 { sum } else { sum + entry * x });
            }
        }
        vectors.copy_from_slice(products);
    }
}
