//! The LG model of amino-acid replacement (Le and Gascuel 2008).

use std::{array::from_fn, sync::LazyLock};

use nalgebra::DMatrix;

/// The amino acids, in the order of their codes.
pub(super) const LETTERS: &[u8; STATES] = b"ARNDCQEGHILKMFPSTWYV";
pub(super) const STATES: usize = 20;

pub(super) static LG: LazyLock<Model> = LazyLock::new(|| Model::read(include_str!("lg.txt")));

/// A reversible rate matrix as Q = V·diag(λ)·V⁻¹, scaled to one substitution per unit of time.
pub(super) struct Model {
    pub frequencies: [f32; STATES],
    pub eigenvalues: [f32; STATES],
    /// V⁻¹, which is Vᵀ·diag(frequencies).
    pub to_eigen: [[f32; STATES]; STATES],
    /// V.
    pub from_eigen: [[f32; STATES]; STATES],
}

impl Model {
    /// Reads PAML's layout: the lower triangle of exchangeabilities, then the frequencies.
    fn read(text: &str) -> Self {
        let numbers = text.split_whitespace().map(|number| number.parse().expect("it is built in"));
        let numbers: Vec<f64> = numbers.collect();
        let (triangle, frequencies) = numbers.split_at(numbers.len() - STATES);
        let total: f64 = frequencies.iter().sum();
        let frequencies: [f64; STATES] = from_fn(|a| frequencies[a] / total);
        let exchange = |a: usize, b: usize| {
            let (row, column) = (a.max(b), a.min(b));
            if a == b { 0.0 } else { triangle[row * (row - 1) / 2 + column] }
        };
        let leaving = |a| (0..STATES).map(|b| exchange(a, b) * frequencies[b]).sum::<f64>();
        let pace: f64 = (0..STATES).map(|a| frequencies[a] * leaving(a)).sum();

        let roots = frequencies.map(f64::sqrt);
        let symmetric = DMatrix::from_fn(STATES, STATES, |a, b| {
            (if a == b { -leaving(a) } else { exchange(a, b) * roots[a] * roots[b] }) / pace
        });
        let eigen = symmetric.symmetric_eigen();
        Self {
            frequencies: frequencies.map(|frequency| frequency as f32),
            eigenvalues: from_fn(|k| eigen.eigenvalues[k].min(0.0) as f32),
            to_eigen: from_fn(|k| from_fn(|a| (eigen.eigenvectors[(a, k)] * roots[a]) as f32)),
            from_eigen: from_fn(|a| from_fn(|k| (eigen.eigenvectors[(a, k)] / roots[a]) as f32)),
        }
    }
}
