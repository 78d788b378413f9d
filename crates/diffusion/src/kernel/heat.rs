use std::mem::swap;

use super::{GraphKernel, sparse::Sparse};
use crate::{
    Error, Graph,
    lanes::{LANES, Lanes, add_scaled, all_are},
};

/// exp(−T·L) as a Chebyshev series in X = I − 2L/λ, whose spectrum lies in [−1, 1].
pub(crate) struct Heat {
    twice_x: Sparse,
    coefficients: Vec<f64>,
}

impl Heat {
    pub fn new(graph: &Graph, time: f64) -> Result<Self, Error> {
        let degrees = graph.degrees();
        let bound = spectral_bound(graph, &degrees);
        let z = time * bound / 2.0;
        let steps = (10.0 * z.sqrt() + 30.0) as usize;
        if steps > 100_000 {
            return Err(Error::TooManySteps { time, steps });
        }
        let twice_x = Sparse::new(
            graph,
            |node| 2.0 - 4.0 * degrees[node] / bound,
            |_, _, weight| 4.0 * weight / bound,
        );
        Ok(Self { twice_x, coefficients: series(z, steps) })
    }
}

/// A number no smaller than L's largest eigenvalue, and close to it, since the series grows with it.
///
/// No eigenvalue passes max((D + W)x / x) for a positive x, and power steps tighten that.
fn spectral_bound(graph: &Graph, degrees: &[f64]) -> f64 {
    let mut x = vec![1.0; degrees.len()];
    let mut bound = 0.0;
    for _ in 0..20 {
        let spread = |node| graph.neighbours(node).map(|(next, w)| w * x[next]).sum::<f64>();
        let y: Vec<f64> = (0..x.len()).map(|node| degrees[node] * x[node] + spread(node)).collect();
        bound = y.iter().zip(&x).map(|(y, x)| y / x).fold(1e-100, f64::max);
        x = y.iter().map(|y| (y / bound).max(1e-100)).collect();
    }
    bound
}

/// e⁻ᶻ·Iₖ(z) for k from 0, so that exp(z(x − 1)) = c₀ + 2 Σ cₖ Tₖ(x), as far as they matter.
fn series(z: f64, steps: usize) -> Vec<f64> {
    // The ratios Iₖ/Iₖ₋₁ are stable downwards, and the series is 1 at x = 1.
    let mut terms = vec![0.0; steps + 2];
    for k in (1..=steps).rev() {
        terms[k] = z / (2.0 * k as f64 + z * terms[k + 1]);
    }
    terms[0] = 1.0;
    for k in 1..=steps {
        terms[k] *= terms[k - 1];
    }
    let total = 2.0 * terms.iter().rev().sum::<f64>() - 1.0;
    terms.iter().map(|term| term / total).take_while(|&term| term > 2e-16).collect()
}

impl GraphKernel for Heat {
    fn nodes(&self) -> usize {
        self.twice_x.order.len()
    }

    /// Clenshaw's recurrence: bₖ = cₖv + 2X·bₖ₊₁ − bₖ₊₂, and the sum is b₀ − b₂.
    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        let order = &self.twice_x.order;
        let sources: Vec<(usize, Lanes)> = (order.iter().map(|&node| vectors[node]).enumerate())
            .filter(|(_, row)| !all_are(row, 0.0))
            .collect();
        scratch.fill([0.0; LANES]);
        let (mut newer, mut older) = scratch.split_at_mut(vectors.len());
        for (k, &coefficient) in self.coefficients.iter().enumerate().rev() {
            if k == 0 {
                older.as_flattened_mut().iter_mut().for_each(|b| *b *= 2.0);
            }
            if k + 1 < self.coefficients.len() {
                self.twice_x.product_minus(newer, older);
            }
            for (row, source) in &sources {
                older[*row] = add_scaled(older[*row], coefficient, source);
            }
            swap(&mut newer, &mut older);
        }
        self.twice_x.leave(newer, vectors);
    }
}
