//! A tiny ESM-2 with random weights, so that tests need no download.

use std::{collections::BTreeMap, fs, path::Path};

use ndarray::ArrayD;
use protmetric_pairwise::BoxedError;
use safetensors::{Dtype, tensor::TensorView};
use sha2::{Digest, Sha256};

/// Its features, of which each head has 24, as in the 35M model.
pub const WIDTH: usize = 96;
/// Its attention heads.
pub const HEADS: usize = 4;
/// Its layers.
pub const LAYERS: usize = 3;

/// The weights of one seed, by the names that `transformers` gives them.
pub fn tensors(seed: u8) -> BTreeMap<String, ArrayD<f32>> {
    let mut tensors = BTreeMap::new();
    let mut add = |name: String, shape: &[usize], centre: f32, range: f32| {
        let hash = Sha256::new().chain_update([seed]).chain_update(&name);
        let mut bytes =
            (0_u32..).flat_map(|at| hash.clone().chain_update(at.to_le_bytes()).finalize());
        let value = || centre + range * (f32::from(bytes.next().unwrap_or(0)) / 127.5 - 1.0);
        tensors.insert(format!("esm.{name}"), ArrayD::from_shape_simple_fn(shape, value));
    };
    add("embeddings.word_embeddings.weight".into(), &[33, WIDTH], 0.0, 1.0);
    let mut norms = vec!["encoder.emb_layer_norm_after".to_owned()];
    for layer in (0..LAYERS).map(|layer| format!("encoder.layer.{layer}")) {
        norms.extend([format!("{layer}.attention.LayerNorm"), format!("{layer}.LayerNorm")]);
        let square = ["self.query", "self.key", "self.value", "output.dense"];
        let square = square.map(|part| (format!("attention.{part}"), [WIDTH, WIDTH]));
        let wide = [
            ("intermediate.dense".into(), [4 * WIDTH, WIDTH]),
            ("output.dense".into(), [WIDTH, 4 * WIDTH]),
        ];
        for (part, shape) in square.into_iter().chain(wide) {
            add(format!("{layer}.{part}.weight"), &shape, 0.0, 2.5 / (shape[1] as f32).sqrt());
            add(format!("{layer}.{part}.bias"), &shape[..1], 0.0, 0.3);
        }
    }
    for norm in norms {
        add(format!("{norm}.weight"), &[WIDTH], 1.0, 0.5);
        add(format!("{norm}.bias"), &[WIDTH], 0.0, 0.3);
    }
    tensors
}

/// Writes the model of one seed into a folder.
///
/// # Errors
///
/// If writing fails.
pub fn write(folder: &Path, seed: u8) -> Result<(), BoxedError> {
    let config = serde_json::json!({
        "hidden_size": WIDTH, "intermediate_size": 4 * WIDTH, "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS, "layer_norm_eps": 1e-5, "token_dropout": true,
        "position_embedding_type": "rotary",
    });
    fs::create_dir_all(folder)?;
    fs::write(folder.join("config.json"), config.to_string())?;
    write_tensors(&folder.join("model.safetensors"), &tensors(seed))
}

/// Writes a safetensors file.
///
/// # Errors
///
/// If writing fails.
pub fn write_tensors(
    path: &Path,
    tensors: &BTreeMap<String, ArrayD<f32>>,
) -> Result<(), BoxedError> {
    let mut views = Vec::new();
    for (name, values) in tensors {
        let bytes = bytemuck::cast_slice(values.as_slice().ok_or("rows must be contiguous")?);
        views.push((name, TensorView::new(Dtype::F32, values.shape().into(), bytes)?));
    }
    Ok(fs::write(path, safetensors::serialize(views, None)?)?)
}
