//! The leading eigenpairs of a kernel, by subspace iteration with a Chebyshev filter.
//!
//! A block method, because the symmetries of a graph give repeated eigenvalues.

use faer::{Mat, Side};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Error, GraphKernel,
    lanes::{LANES, Lanes, for_each_with_scratch},
};

/// The `count` largest eigenvalues, descending, and their eigenvectors as columns.
///
/// `noise` is the rounding error in the product with a unit vector, where that can pass the eigenvalues' own.
pub(crate) fn largest(
    kernel: &dyn GraphKernel,
    count: usize,
    noise: f64,
) -> Result<(Vec<f64>, Mat<f64>), Error> {
    let n = kernel.nodes();
    if count == 0 {
        return Ok((Vec::new(), Mat::zeros(n, 0)));
    }
    let width = (count + count / 4 + LANES / 2).next_multiple_of(LANES);
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let whole = 3 * width >= n;
    let mut basis = match whole {
        true => Mat::identity(n, n),
        false => Mat::from_fn(n, width, |_, _| random.random_range(-1.0..1.0)),
    };
    for round in 0..300 {
        if !whole {
            basis = basis.qr().compute_thin_Q();
        }
        let image = product(kernel, &basis)?;
        let small = (basis.transpose() * &image).self_adjoint_eigen(Side::Lower);
        let small = small.map_err(|_| Error::NoConvergence(count))?;
        let values: Vec<f64> = small.S().column_vector().iter().rev().copied().collect();
        let rotation = small.U().reverse_cols();
        let (vectors, image) = (&basis * rotation, &image * rotation);
        let residual = |k: usize| (image.col(k) - vectors.col(k) * values[k]).norm_l2();
        if whole || (0..count).all(|k| residual(k) <= 1e-10 * values[0].abs() + noise) {
            return Ok((values[..count].to_vec(), vectors.subcols(0, count).to_owned()));
        }
        // The first eigenvector may not grow so much that it drowns the rest.
        let growth = (2.0 * values[0] / values[width - 1] - 1.0).acosh();
        let degree = ((12.0 / growth) as usize).min(1 << round.min(7));
        // The wanted ones must grow even where they tie with the rest of the block.
        let below_wanted = values[count - 1] * (1.0 - 1.0 / (degree * degree + 1) as f64);
        basis = match degree {
            0 | 1 => image,
            _ => filter(kernel, vectors, degree, below_wanted.min(values[width - 1]))?,
        };
    }
    Err(Error::NoConvergence(count))
}

/// Applies the polynomial that stays small from 0 to `cut` and is steepest above.
fn filter(
    kernel: &dyn GraphKernel,
    mut basis: Mat<f64>,
    degree: usize,
    cut: f64,
) -> Result<Mat<f64>, Error> {
    by_panels(&mut basis, |newer, scratch| {
        let (older, scratch) = scratch.split_at_mut(newer.len());
        let (image, scratch) = scratch.split_at_mut(newer.len());
        for step in 0..degree {
            image.copy_from_slice(newer);
            kernel.multiply(image, scratch);
            let cells = newer.as_flattened_mut().iter_mut().zip(older.as_flattened_mut());
            for ((newer, older), image) in cells.zip(image.as_flattened()) {
                let shifted = 2.0 / cut * image - *newer;
                (*older, *newer) =
                    (*newer, if step == 0 { shifted } else { 2.0 * shifted - *older });
            }
        }
    })?;
    Ok(basis)
}

pub(crate) fn product(kernel: &dyn GraphKernel, vectors: &Mat<f64>) -> Result<Mat<f64>, Error> {
    let mut image = vectors.clone();
    by_panels(&mut image, |panel, scratch| {
        kernel.multiply(panel, &mut scratch[..2 * panel.len()])
    })?;
    if image.is_all_finite() { Ok(image) } else { Err(Error::NotFiniteProduct) }
}

/// Changes the columns of a matrix [`LANES`] at a time, with four panels of scratch space.
fn by_panels(
    matrix: &mut Mat<f64>,
    change: impl Fn(&mut [Lanes], &mut [Lanes]) + Sync,
) -> Result<(), Error> {
    let (n, width) = matrix.shape();
    let mut rest = matrix.as_mut();
    let mut jobs = Vec::new();
    for first in (0..width).step_by(LANES) {
        let columns;
        (columns, rest) = rest.split_at_col_mut(LANES.min(width - first));
        jobs.push(columns);
    }
    for_each_with_scratch(jobs.into_iter(), 5 * n, |mut columns, scratch| {
        let (panel, scratch) = scratch.split_at_mut(n);
        let lanes = columns.ncols();
        for (node, row) in panel.iter_mut().enumerate() {
            *row =
                std::array::from_fn(|lane| if lane < lanes { columns[(node, lane)] } else { 0.0 });
        }
        change(panel, scratch);
        for (node, row) in panel.iter().enumerate() {
            (0..lanes).for_each(|lane| columns[(node, lane)] = row[lane]);
        }
    })
}
