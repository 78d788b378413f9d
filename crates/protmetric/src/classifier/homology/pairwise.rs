//! The kernel of SVM-pairwise.

use ndarray::Array2;
use rayon::prelude::*;

use super::Error;
use crate::{
    Scorer,
    pairwise::{Sense, Shape, from_fn},
};

/// Coordinates are whole numbers: so many for each mean deviation, up to the largest.
const STEPS: f64 = 4.0;
const LARGEST: f64 = 127.0;

/// The cosine between sequences' vectors of scores against some landmarks.
///
/// Alignment scores grow with both lengths, so each is taken above the means of its sequence and
/// its landmark, in mean deviations. As under a −log p, a poor score counts as 0.
pub(super) fn vector_kernel(
    scores: &dyn Scorer,
    landmarks: &[usize],
) -> Result<impl Scorer + use<>, Error> {
    let (items, count) = (scores.shape().rows(), landmarks.len() as f64);
    let row = |item| {
        let mut row = vec![0.0; landmarks.len()];
        scores.score_listed(item, landmarks, &mut row);
        row
    };
    let mean = |item| row(item).iter().sum::<f64>() / count;
    let means: Vec<_> = (0..items).into_par_iter().map(mean).collect();
    let grand_mean = landmarks.iter().map(|&i| means[i]).sum::<f64>() / count;
    let excesses = |item| {
        let means = &means;
        row(item)
            .into_iter()
            .zip(landmarks)
            .map(move |(s, &i)| s - means[item] - means[i] + grand_mean)
    };
    // Related pairs would swamp a variance.
    let deviation = |&item: &usize| excesses(item).map(f64::abs).sum::<f64>() / count;
    let deviation =
        landmarks.par_iter().map(deviation).collect::<Vec<_>>().iter().sum::<f64>() / count;

    let vector = |item| {
        let steps = excesses(item).map(|excess| (STEPS * excess / deviation).min(LARGEST) as u32);
        // The last coordinate keeps a vector from being empty.
        steps.chain([1]).map(f64::from).collect::<Vec<_>>()
    };
    let vectors: Vec<_> = (0..items).into_par_iter().flat_map_iter(vector).collect();
    let vectors = Array2::from_shape_vec((items, landmarks.len() + 1), vectors).expect("it fits");
    let dots = vectors.dot(&vectors.t());
    let cosine = move |i, j| dots[[i, j]] / (dots[[i, i]] * dots[[j, j]]).sqrt();
    Ok(from_fn(Shape::Symmetric(items), Sense::Similarity, cosine))
}
