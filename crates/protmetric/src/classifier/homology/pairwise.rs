//! The kernel of SVM-pairwise.

use std::sync::Arc;

use rayon::prelude::*;

use super::Error;
use crate::{
    Scorer,
    distance::{self, measures},
    kword::{Counts, Space, tally},
    pairwise::{Sense, adapt},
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

    let space = Space::custom("scores against landmarks", landmarks.len() + 1);
    let vector = |item| {
        let steps = excesses(item).map(|excess| (STEPS * excess / deviation).min(LARGEST) as u32);
        // The last coordinate keeps a vector from being empty.
        let mut vector = tally(Vec::new(), space.dimension())?;
        steps
            .chain([1])
            .enumerate()
            .filter(|step| step.1 > 0)
            .for_each(|(i, n)| vector.append(i, n));
        Counts::new(space.clone(), vector)
    };
    let vectors = (0..items).into_par_iter().map(vector).collect::<Result<Vec<_>, _>>();
    let vectors = vectors.map_err(distance::Error::from)?;
    let distances = distance::all_pairs(Arc::new(measures::cosine()), &vectors)?;
    Ok(adapt::map(distances, Sense::Similarity, |_, _, distance| 2.0 * (-distance).exp() - 1.0))
}
