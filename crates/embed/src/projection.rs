//! From a model's hidden states to vectors whose cosine tells relatives.

use std::ops::RangeInclusive;

use ndarray::{Array1, Array2, ArrayView3, Axis};
use safetensors::SafeTensors;

use crate::checkpoint::decode;

/// Fitted by `benches/src/bin/esm.rs`, for models of so many layers and features.
const FITTED: [((usize, usize), &[u8]); 4] = [
    ((6, 320), include_bytes!("../fitted/8m.safetensors")),
    ((12, 480), include_bytes!("../fitted/35m.safetensors")),
    ((30, 640), include_bytes!("../fitted/150m.safetensors")),
    ((33, 1280), include_bytes!("../fitted/650m.safetensors")),
];

/// An affine map: a weighted sum of some layers, standardised and then partly whitened.
#[derive(Clone, Debug)]
pub struct Projection {
    /// The weight of each layer's hidden state, from the embeddings on.
    pub layers: Array1<f32>,
    /// The mean of each feature of the sum.
    pub means: Array1<f32>,
    /// Its standard deviation.
    pub spreads: Array1<f32>,
    /// Orthogonal rows, along which relatives differ most. A vector loses a row's squared length
    /// of its part along that row.
    pub nuisances: Array2<f32>,
}

impl Projection {
    /// The layers that are summed, in a model of so many. Early ones know the sequence and middle
    /// ones the fold; later ones turn to guessing masked residues, and add nothing here.
    pub fn summed(layers: usize) -> RangeInclusive<usize> {
        layers.div_ceil(4)..=layers.saturating_mul(7).div_ceil(12)
    }

    pub(crate) fn fitted(layers: usize, width: usize) -> Option<Self> {
        let file = FITTED.iter().find(|fitted| fitted.0 == (layers, width))?.1;
        let tensors = SafeTensors::deserialize(file).ok()?;
        let [layers, means, spreads, nuisances] =
            ["layers", "means", "spreads", "nuisances"].map(|name| {
                let tensor = tensors.tensor(name).ok()?;
                decode(tensor.dtype(), tensor.data()).map(Array1::from)
            });
        let rank = nuisances.as_ref()?.len() / width;
        let nuisances = nuisances?.into_shape_with_order((rank, width)).ok()?;
        Some(Self { layers: layers?, means: means?, spreads: spreads?, nuisances })
    }

    /// Standardises a sample, given by layer, item and feature. The layers from `first` on get an
    /// equal say, and nothing is whitened.
    pub fn standardising(states: ArrayView3<'_, f32>, first: usize) -> Self {
        let (count, items, width) = states.dim();
        let (mut layers, mut sum) = (Array1::zeros(count), Array2::zeros((items, width)));
        for (at, layer) in states.outer_iter().enumerate().skip(first) {
            let mut spreads = layer.std_axis(Axis(0), 0.0).to_vec();
            layers[at] =
                1.0 / (*spreads.select_nth_unstable_by(width / 2, f32::total_cmp).1 + 1e-6);
            sum.scaled_add(layers[at], &layer);
        }
        let (means, spreads) = (sum.sum_axis(Axis(0)) / items as f32, sum.std_axis(Axis(0), 0.0));
        Self { layers, means, spreads: spreads + 1e-6, nuisances: Array2::zeros((0, width)) }
    }

    /// Maps rows that are sums of layers.
    pub fn apply(&self, sums: Array2<f32>) -> Array2<f32> {
        let standard = (sums - &self.means) / &self.spreads;
        let lost = standard.dot(&self.nuisances.t()).dot(&self.nuisances);
        standard - lost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored vectors and classifiers rest on these, so another fit needs another model name.
    #[test]
    fn the_fitted_projections_never_change() {
        use sha2::{Digest, Sha256};

        let hash = Sha256::digest(FITTED.map(|fitted| fitted.1).concat());
        assert_eq!(hash[..8], 0xddd5_f214_b3cf_4716_u64.to_be_bytes());
    }

    #[test]
    fn each_fitted_projection_suits_its_model() {
        for ((layers, width), _) in FITTED {
            let projection = Projection::fitted(layers, width).unwrap();
            let used = (0..projection.layers.len()).filter(|&at| projection.layers[at] > 0.0);
            assert!(used.eq(Projection::summed(layers)));
            assert_eq!((projection.means.len(), projection.spreads.len()), (width, width));
            assert!(projection.nuisances.outer_iter().all(|row| row.dot(&row) < 1.0));
        }
    }
}
