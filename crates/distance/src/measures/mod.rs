//! The twenty built-in measures on k-mer counts.
//!
//! For a sequence X, x is its count of a k-mer, Tx the sum of its counts and f = x/Tx; for Y
//! likewise y, Ty and g. There are n possible k-mers, and sums run over them all.
//!
//! Each distance is exactly 0 for equal inputs.

mod counts;
mod differences;
mod entropy;
mod kullback_leibler;
mod presence;
mod products;
mod standardised;
mod weighted;

pub use counts::{bray_curtis, google, s1, s2};
pub use differences::{canberra, chebyshev, manhattan};
pub use entropy::{gdis, gre, gsm, jensen_shannon};
pub use kullback_leibler::kullback_leibler;
pub use presence::{dice, hamming, jaccard};
pub use products::{cosine, euclidean, pearson};
pub use standardised::standardised_euclidean;
pub use weighted::w_metric;

/// Clamps what rounding has taken below 0.
#[inline(always)]
fn at_least_zero(value: f64) -> f64 {
    if value <= 0.0 { 0.0 } else { value }
}
