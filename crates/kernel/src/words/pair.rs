//! One pair, or the windows of one sequence, by whichever exact route is quicker.

use protmetric_overlap::{Pair, Sum};

use super::WordKernel;
use crate::Error;

/// Counting one window under one subset takes about as long as scanning so many pairs of windows.
const PAIRS_PER_COUNT: u128 = 48;

impl WordKernel {
    pub(super) fn of_letters(&self, x: &[u8], y: &[u8]) -> Result<u128, Error> {
        let (m, n) = (x.len() as u128, y.len() as u128);
        if self.should_scan(m * n, m + n) {
            return Ok(self.scans.iter().map(|scan| u128::from(scan.between(x, y))).sum());
        }
        self.check_memory([x.len(), y.len()])?;
        let sum = self.layers.iter().try_fold(0, |sum, layer| {
            let pair = Pair::new(&layer.count(x)?, &layer.count(y)?)?;
            Ok::<_, Error>(sum + layer.weight * pair.sum(&Sum::product()) as i128)
        });
        Ok(sum?.unsigned_abs())
    }

    pub(super) fn own_of_letters(&self, x: &[u8]) -> Result<f64, Error> {
        Ok(self.own_in_windows(x, x.len(), &[0])?[0])
    }

    /// K(w, w) for each window w of `width` letters at `starts`.
    pub(super) fn own_in_windows(
        &self,
        x: &[u8],
        width: usize,
        starts: &[usize],
    ) -> Result<Vec<f64>, Error> {
        let (length, side) = (x.len() as u128, width as u128);
        if self.should_scan(length * side, 2 * side * starts.len() as u128) {
            let mut own = vec![0; starts.len()];
            self.scans.iter().for_each(|scan| scan.add_own(x, width, starts, &mut own));
            return Ok(own.into_iter().map(|own| own as f64).collect());
        }
        let windows = starts.iter().map(|&start| &x[start..start + width]);
        windows.map(|window| Ok(self.of_letters(window, window)? as f64)).collect()
    }

    /// Whether scanning so many pairs beats counting so many letters, and cannot overflow.
    fn should_scan(&self, pairs: u128, letters: u128) -> bool {
        let largest: u128 = self.scans.iter().map(|scan| scan.largest()).sum();
        let counting = letters * self.subsets.len() as u128 * PAIRS_PER_COUNT;
        pairs * self.scans.len() as u128 <= counting && largest.saturating_mul(pairs) < 1 << 63
    }
}
