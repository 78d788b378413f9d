//! The vectors of SVM-pairwise.

use protmetric_dense::{Error, Vector};
use protmetric_pairwise::Scorer;
use rayon::prelude::*;

/// Coordinates are whole numbers: so many for each mean deviation, up to the largest.
const STEPS: f64 = 4.0;
const LARGEST: f64 = 127.0;

/// Each sequence's vector of scores against some landmarks.
///
/// Alignment scores grow with both lengths, so each is taken above the means of its sequence and
/// its landmark, in mean deviations. As under a −log p, a poor score counts as 0.
pub(super) fn score_vectors(
    scores: &dyn Scorer,
    landmarks: &[usize],
) -> Result<Vec<Vector>, Error> {
    let (items, count) = (scores.shape().rows(), landmarks.len() as f64);
    let row = |item| {
        let mut row = vec![0.0; landmarks.len()];
        scores.score_listed(item, landmarks, &mut row);
        row
    };
    let mean = |item| row(item).iter().sum::<f64>() / count;
    let means = &(0..items).into_par_iter().map(mean).collect::<Vec<_>>();
    let grand_mean = landmarks.iter().map(|&i| means[i]).sum::<f64>() / count;
    let excesses = |item| {
        let scores = row(item).into_iter().zip(landmarks);
        scores.map(move |(score, &i)| score - means[item] - means[i] + grand_mean)
    };
    // Related pairs would swamp a variance.
    let deviation = |&item: &usize| excesses(item).map(f64::abs).sum::<f64>() / count;
    let deviation =
        landmarks.par_iter().map(deviation).collect::<Vec<_>>().iter().sum::<f64>() / count;

    let steps = |excess: f64| (STEPS * excess / deviation).min(LARGEST) as u32;
    // The last coordinate keeps a vector from being empty.
    (0..items).into_par_iter().map(|i| Vector::new(excesses(i).map(steps).chain([1]))).collect()
}
