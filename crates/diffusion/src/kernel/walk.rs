use std::mem::swap;

use super::{GraphKernel, sparse::Sparse};
use crate::{Graph, lanes::Lanes};

/// (rI + (1−r)S)^(2M), for a walk that rests with probability r.
pub(crate) struct Walk {
    step: Sparse,
    power: u32,
}

impl Walk {
    pub fn new(graph: &Graph, rest: f64, power: u32) -> Self {
        let degrees = graph.degrees();
        let step = Sparse::new(
            graph,
            |node| if degrees[node] == 0.0 { 1.0 } else { rest },
            |s, t, weight| (1.0 - rest) * weight / (degrees[s] * degrees[t]).sqrt(),
        );
        Self { step, power }
    }
}

impl GraphKernel for Walk {
    fn nodes(&self) -> usize {
        self.step.order.len()
    }

    fn multiply(&self, vectors: &mut [Lanes], scratch: &mut [Lanes]) {
        let (mut x, mut y) = scratch.split_at_mut(vectors.len());
        self.step.enter(vectors, x);
        for _ in 0..2 * self.power {
            self.step.product(x, y);
            swap(&mut x, &mut y);
        }
        self.step.leave(x, vectors);
    }
}
