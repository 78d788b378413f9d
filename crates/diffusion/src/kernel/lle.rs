use super::{GraphKernel, Laplacian, sparse::Sparse};
use crate::{
    Error, Graph, eigen,
    lanes::{Lanes, centre, zip},
};

/// C(λI − A)C, which is λC − A because A sends constants to 0.
pub(crate) struct Lle {
    cost: Cost,
    largest: f64,
}

/// A = (I−P)ᵀ(I−P): the cost of rebuilding each node from its neighbours.
struct Cost {
    forward: Sparse,
    backward: Sparse,
}

impl Lle {
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let degrees = graph.degrees();
        let identity = |node: usize| f64::from(degrees[node] > 0.0);
        let cost = Cost {
            forward: Sparse::new(graph, identity, |s, _, weight| -weight / degrees[s]),
            backward: Sparse::new(graph, identity, |_, t, weight| -weight / degrees[t]),
        };
        let (values, _) = eigen::largest(&cost, graph.nodes().min(1), 0.0)?;
        Ok(Self { largest: values.first().copied().unwrap_or(0.0), cost })
    }

    /// A⁺ of a connected graph. It has this kernel's eigenvectors in the same order, but the leading
    /// eigenvalues far apart, where the kernel's own agree to many digits.
    pub fn spread(graph: &Graph) -> Result<impl GraphKernel + use<>, Error> {
        let squares = graph.degrees().iter().map(|degree| degree * degree).collect();
        Ok(InverseCost { laplacian: Laplacian::new(graph)?, squares })
    }
}

impl Cost {
    /// Leaves the product in the first half of `scratch`, in the matrices' numbering.
    fn product(&self, vectors: &[Lanes], scratch: &mut [Lanes]) {
        let (x, y) = scratch.split_at_mut(vectors.len());
        self.forward.enter(vectors, x);
        self.forward.product(x, y);
        self.backward.product(y, x);
    }
}

impl GraphKernel for Cost {
    fn nodes(&self) -> usize {
        self.forward.order.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        self.product(vectors, scratch);
        self.backward.leave(scratch, vectors);
    }
}

impl GraphKernel for Lle {
    fn nodes(&self) -> usize {
        self.cost.nodes()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        self.cost.product(vectors, scratch);
        centre(vectors, |_| 1.0);
        // On a complete graph the two terms cancel, and only rounding would be left.
        let noise = 1e-14 * self.largest;
        for (cost, &node) in scratch.iter().zip(&self.cost.backward.order) {
            vectors[node] = zip(vectors[node], cost, |x, cost| {
                let value = self.largest * x - cost;
                if value.abs() < noise { 0.0 } else { value }
            });
        }
    }
}

/// The inverse of A = L·D⁻²·L on centred vectors.
struct InverseCost {
    laplacian: Laplacian,
    squares: Vec<f64>,
}

impl GraphKernel for InverseCost {
    fn nodes(&self) -> usize {
        self.squares.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        self.laplacian.multiply(vectors, scratch);
        centre(vectors, |node| self.squares[node]);
        for (row, &square) in vectors.iter_mut().zip(&self.squares) {
            *row = row.map(|x| x * square);
        }
        self.laplacian.multiply(vectors, scratch);
    }
}
