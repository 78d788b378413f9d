use fearless_simd::{Level, dispatch};

use super::GraphKernel;
use crate::{
    Error, Graph,
    elimination::{Algebra, Factor, Order},
    lanes::{LANES, Lanes, add_scaled, all_are, zip},
};

struct Conductance;

impl Algebra for Conductance {
    const NONE: f64 = 0.0;

    fn edge(weight: f64) -> f64 {
        weight
    }

    fn parallel(a: f64, b: f64) -> f64 {
        a + b
    }

    fn series(a: f64, b: f64, total: f64) -> f64 {
        a / total * b
    }
}

/// L⁺ = CGC, where G inverts L with one node of each component grounded, and C centres each component.
pub(crate) struct Laplacian {
    factor: Factor,
    /// By step of the factor: the component, and the mean of G's row over it.
    rows: Vec<(usize, f64)>,
    sizes: Vec<f64>,
    level: Level,
}

impl Laplacian {
    pub fn new(graph: &Graph) -> Result<Self, Error> {
        let factor = Factor::new::<Conductance>(graph, Order::minimum_degree(graph)?)?;
        let components = graph.components();
        let mut sizes = vec![0.0; components.iter().max().map_or(0, |last| last + 1)];
        components.iter().for_each(|&component| sizes[component] += 1.0);
        let rows = factor.order.iter().map(|&node| (components[node], 0.0)).collect();
        let mut kernel = Self { factor, rows, sizes, level: graph.level };

        let mut sums = vec![[1.0; LANES]; graph.nodes()];
        kernel.solve(&mut sums);
        for ((component, mean), sum) in kernel.rows.iter_mut().zip(sums.iter()) {
            *mean = sum[0] / kernel.sizes[*component];
        }
        Ok(kernel)
    }

    /// x ← Gx: currents flow on to the ground, and voltages come back.
    #[inline(always)]
    fn solve(&self, x: &mut [Lanes]) {
        for (step, &total) in self.factor.totals.iter().enumerate() {
            if !all_are(&x[step], 0.0) {
                let inverse = if total > 0.0 { 1.0 / total } else { 0.0 };
                let share = zip(x[step], &[inverse; LANES], |x, inverse| x * inverse);
                for (end, weight) in self.factor.edges(step) {
                    x[end] = add_scaled(x[end], weight, &share);
                }
            }
        }
        for (step, &total) in self.factor.totals.iter().enumerate().rev() {
            let mut sum = x[step];
            for (end, weight) in self.factor.edges(step) {
                sum = add_scaled(sum, weight, &x[end]);
            }
            x[step] = add_scaled([0.0; LANES], if total > 0.0 { 1.0 / total } else { 0.0 }, &sum);
        }
    }

    /// The first centring is applied to the solution, which leaves a sparse input sparse.
    #[inline(always)]
    fn centred_solve(&self, vectors: &mut [Lanes], x: &mut [Lanes]) {
        let mut inputs = vec![[0.0; LANES]; self.sizes.len()];
        let mut outputs = inputs.clone();
        for ((x, &node), &(component, _)) in x.iter_mut().zip(&self.factor.order).zip(&self.rows) {
            *x = vectors[node];
            inputs[component] = add_scaled(inputs[component], 1.0, x);
        }
        self.solve(x);
        for (x, &(component, mean)) in x.iter_mut().zip(&self.rows) {
            *x = add_scaled(*x, -mean, &inputs[component]);
            outputs[component] = add_scaled(outputs[component], 1.0, x);
        }
        for ((x, &node), &(component, _)) in x.iter().zip(&self.factor.order).zip(&self.rows) {
            vectors[node] = add_scaled(*x, -1.0 / self.sizes[component], &outputs[component]);
        }
    }
}

impl GraphKernel for Laplacian {
    fn nodes(&self) -> usize {
        self.rows.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        let x = &mut scratch[..vectors.len()];
        dispatch!(self.level, _ => self.centred_solve(vectors, x));
    }
}
