//! Writes a sparse matrix of counts for SciPy, scikit-learn, R or LIBSVM.
//!
//! ```
//! let counts = sprs::CsMat::new((2, 3), vec![0, 2, 3], vec![0, 2, 1], vec![4, 1, 7]);
//! let mut text = Vec::new();
//! protmetric_io::sparse::write_libsvm(&mut text, &counts, &[1.0, -1.0])?;
//! assert_eq!(text, b"1 1:4 3:1\n-1 2:7\n");
//! # Ok::<(), std::io::Error>(())
//! ```

use std::{
    borrow::Cow,
    io::{self, Write},
};

use rayon::prelude::*;
use sprs::{CsMat, CsVecView};

use crate::table::push_number;

/// Writes Matrix Market's coordinate format, for `scipy.io.mmread` and R's `Matrix::readMM`.
///
/// # Errors
///
/// If writing fails.
pub fn write_matrix_market(mut out: impl Write, counts: &CsMat<u32>) -> io::Result<()> {
    writeln!(out, "%%MatrixMarket matrix coordinate integer general")?;
    writeln!(out, "{} {} {}", counts.rows(), counts.cols(), counts.nnz())?;
    write_rows(out, counts, |text, row, entries| {
        let start = format!("{} ", row + 1);
        for (column, &count) in entries.iter() {
            text.extend_from_slice(start.as_bytes());
            push_entry(text, column, b' ', count);
            text.push(b'\n');
        }
    })
}

/// Writes LIBSVM's format, which scikit-learn calls svmlight. Columns count from 1.
///
/// # Errors
///
/// If there is not one label for each row, or writing fails.
pub fn write_libsvm(out: impl Write, counts: &CsMat<u32>, labels: &[f64]) -> io::Result<()> {
    if labels.len() != counts.rows() {
        let message = format!("there are {} labels for {} rows", labels.len(), counts.rows());
        return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
    }
    write_rows(out, counts, |text, row, entries| {
        push_number(text, labels[row]);
        for (column, &count) in entries.iter() {
            text.push(b' ');
            push_entry(text, column, b':', count);
        }
        text.push(b'\n');
    })
}

#[inline]
fn push_entry(text: &mut Vec<u8>, column: usize, gap: u8, count: u32) {
    let mut digits = itoa::Buffer::new();
    text.extend(digits.format(column + 1).bytes());
    match count {
        0..10 => text.extend([gap, b'0' + count as u8]),
        _ => text.extend([gap].into_iter().chain(digits.format(count).bytes())),
    }
}

/// Formats rows on all threads, and writes them in order.
fn write_rows(
    mut out: impl Write,
    counts: &CsMat<u32>,
    format: impl Fn(&mut Vec<u8>, usize, CsVecView<'_, u32>) + Sync,
) -> io::Result<()> {
    const ROWS: usize = 64;
    let counts = by_rows(counts);
    let mut texts = vec![Vec::new(); 2 * rayon::current_num_threads()];
    for first in (0..counts.rows()).step_by(ROWS * texts.len()) {
        texts.par_iter_mut().enumerate().for_each(|(part, text)| {
            text.clear();
            for row in first + part * ROWS..first + (part + 1) * ROWS {
                counts.outer_view(row).into_iter().for_each(|entries| format(text, row, entries));
            }
        });
        texts.iter().try_for_each(|text| out.write_all(text))?;
    }
    Ok(())
}

fn by_rows(counts: &CsMat<u32>) -> Cow<'_, CsMat<u32>> {
    if counts.is_csr() { Cow::Borrowed(counts) } else { Cow::Owned(counts.to_csr()) }
}

/// Writes the archive that `scipy.sparse.load_npz` reads, uncompressed. Its integers have 32 bits
/// where that is enough.
///
/// # Errors
///
/// If writing fails.
#[cfg(feature = "npy")]
pub fn write_npz(out: impl Write, counts: &CsMat<u32>) -> io::Result<()> {
    let counts = by_rows(counts);
    let mut archive = npz::Archive::new(out);
    // SciPy wants both arrays of positions to be of one type.
    let (largest, wide) = (counts.rows().max(counts.cols()).max(counts.nnz()), |n| n as u64);
    archive.integers("indices", counts.indices(), largest, wide)?;
    archive.integers("indptr", &counts.proper_indptr(), largest, wide)?;
    archive.integers("shape", &[counts.rows(), counts.cols()], usize::MAX, wide)?;
    let largest = counts.data().iter().fold(0, |most, &count| count.max(most));
    archive.integers("data", counts.data(), largest as usize, u64::from)?;
    archive.text("format", "csr")?;
    archive.finish()
}

#[cfg(feature = "npy")]
mod npz;
