//! The little linear algebra that transfer needs. Every sum is in order, so its bits never vary.

pub(super) fn dot(x: &[f64], y: &[f64]) -> f64 {
    let (mut sums, (xs, x_rest), (ys, y_rest)) =
        ([0.0; 4], x.as_chunks::<4>(), y[..x.len()].as_chunks::<4>());
    for (x, y) in xs.iter().zip(ys) {
        sums = [
            sums[0] + x[0] * y[0],
            sums[1] + x[1] * y[1],
            sums[2] + x[2] * y[2],
            sums[3] + x[3] * y[3],
        ];
    }
    x_rest.iter().zip(y_rest).fold(sums.iter().sum(), |sum, (x, y)| sum + x * y)
}

/// The lower triangular L of a positive definite A = LLᵀ, row by row.
#[derive(Clone, Debug)]
pub(super) struct Cholesky(Vec<f64>);

impl Cholesky {
    /// Reads only the lower triangle of `a`, which has `n` rows.
    pub fn new(mut a: Vec<f64>, n: usize) -> Self {
        for i in 0..n {
            let (above, row) = a.split_at_mut(i * n);
            for (j, other) in above.chunks(n).enumerate() {
                row[j] = (row[j] - dot(&row[..j], other)) / other[j];
            }
            row[i] = (row[i] - dot(&row[..i], row)).sqrt();
        }
        Self(a)
    }

    /// L⁻¹b.
    pub fn whiten(&self, mut b: Vec<f64>) -> Vec<f64> {
        for (i, row) in self.0.chunks(b.len().max(1)).enumerate() {
            b[i] = (b[i] - dot(&row[..i], &b)) / row[i];
        }
        b
    }
}

/// Solves Ax = b, from the lower triangle of a positive definite A.
pub(super) fn solve(a: Vec<f64>, b: Vec<f64>) -> Vec<f64> {
    let factor = Cholesky::new(a, b.len());
    let mut x = factor.whiten(b);
    for (i, row) in factor.0.chunks(x.len().max(1)).enumerate().rev() {
        x[i] /= row[i];
        (0..i).for_each(|j| x[j] -= row[j] * x[i]);
    }
    x
}

/// `sum` += `factor` × `x`, as far as `sum` goes.
pub(super) fn add_scaled(sum: &mut [f64], factor: f64, x: &[f64]) {
    sum.iter_mut().zip(x).for_each(|(sum, x)| *sum += factor * x);
}

#[test]
fn a_solution_gives_back_its_right_side() {
    let entry = |i: usize, j: usize| 0.5_f64.powi(i.abs_diff(j) as i32);
    let rows: Vec<Vec<f64>> = (0..7).map(|i| (0..7).map(|j| entry(i, j)).collect()).collect();
    let x = solve(rows.concat(), (0..7).map(f64::from).collect());
    assert!(rows.iter().zip(0..).all(|(row, b)| (dot(row, &x) - f64::from(b)).abs() < 1e-12));
}
