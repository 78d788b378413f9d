//! Amino acids as points whose inner products approximate BLOSUM45.

use std::{array::from_fn, sync::LazyLock};

use protmetric_alphabet::StandardMatrix;

use crate::residues;

const N: usize = residues::LETTERS.len();
pub(crate) const AXES: usize = 16;

/// How common each amino acid is, per thousand (Robinson and Robinson 1991).
const BACKGROUND: [f64; N] = [
    78.05, 51.29, 44.87, 53.64, 19.25, 42.64, 62.95, 73.77, 21.99, 51.42, 90.19, 57.44, 22.43,
    38.56, 52.03, 71.20, 58.41, 13.30, 32.16, 64.41,
];

/// Each code's principal coordinates, the largest first. The first is hydrophobicity, up to its
/// sign. The average residue lies at the origin, and so does an unknown one.
pub(crate) static POINTS: LazyLock<[[f32; AXES]; N + 1]> = LazyLock::new(|| {
    let scores = residues::scores(StandardMatrix::Blosum45);
    let share = BACKGROUND.map(|count| count / 1000.0);
    let mean = |row: [f64; N]| row.iter().zip(share).map(|(score, p)| score * p).sum::<f64>();
    let (means, roots) = (scores.map(mean), share.map(f64::sqrt));
    let centred = |a: usize, b: usize| scores[a][b] - means[a] - means[b] + mean(means);
    let axes = eigenpairs(from_fn(|a| from_fn(|b| centred(a, b) * roots[a] * roots[b])));
    let place = |a: usize, (value, vector): (f64, [f64; N])| vector[a] * value.sqrt() / roots[a];
    from_fn(|a| from_fn(|axis| if a < N { place(a, axes[axis]) as f32 } else { 0.0 }))
});

/// The eigenvalues and vectors of a symmetric matrix, the largest first, by Jacobi's rotations.
fn eigenpairs(mut matrix: [[f64; N]; N]) -> [(f64, [f64; N]); N] {
    const SWEEPS: usize = 8;
    let mut vectors: [[f64; N]; N] = from_fn(|i| from_fn(|j| f64::from(i == j)));
    for (p, q) in (0..SWEEPS).flat_map(|_| 0..N).flat_map(|q| (0..q).map(move |p| (p, q))) {
        if matrix[p][q].abs() < 1e-14 {
            continue;
        }
        let slope = (matrix[q][q] - matrix[p][p]) / (2.0 * matrix[p][q]);
        let tangent = slope.signum() / (slope.abs() + (slope * slope + 1.0).sqrt());
        let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
        let turn = |a: f64, b: f64| (cosine * (a - tangent * b), cosine * (b + tangent * a));
        for row in &mut matrix {
            (row[p], row[q]) = turn(row[p], row[q]);
        }
        for rows in [&mut matrix, &mut vectors] {
            let (before, after) = rows.split_at_mut(q);
            before[p].iter_mut().zip(&mut after[0]).for_each(|(a, b)| (*a, *b) = turn(*a, *b));
        }
    }
    let mut pairs = from_fn(|i| (matrix[i][i], vectors[i]));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Between centred points, the scores act as the points' own inner products do.
    #[test]
    fn the_axes_are_centred_eigenvectors_of_the_matrix() {
        let scores = residues::scores(StandardMatrix::Blosum45);
        let weighted = |a: usize, axis: usize| BACKGROUND[a] / 1000.0 * f64::from(POINTS[a][axis]);
        let mut larger = f64::INFINITY;
        for u in 0..AXES {
            assert!((0..N).map(|a| weighted(a, u)).sum::<f64>().abs() < 1e-6);
            let variance: f64 = (0..N).map(|a| weighted(a, u) * f64::from(POINTS[a][u])).sum();
            assert!(0.0 < variance && variance < std::mem::replace(&mut larger, variance));
            for v in 0..AXES {
                let term =
                    |i: usize| weighted(i / N, u) * scores[i / N][i % N] * weighted(i % N, v);
                let expected = if u == v { variance * variance } else { 0.0 };
                assert!(((0..N * N).map(term).sum::<f64>() - expected).abs() < 1e-6);
            }
        }
    }
}
