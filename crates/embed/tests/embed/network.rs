//! The 8-bit network against the formulas in `f64`, and the files that it is read from.

use std::{collections::BTreeMap, fs};

use ndarray::{Array1, Array2, ArrayD, Axis, s};
use protmetric_embed::{
    Error, Network,
    tiny::{self, HEADS, LAYERS, WIDTH},
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use tempfile::TempDir;

const LETTERS: &[u8] = b"LAGVSERTIDPKQNFYMHWCXBUZO";

struct Plain(BTreeMap<String, ArrayD<f32>>);

impl Plain {
    fn tensor<D: ndarray::Dimension>(&self, name: &str) -> ndarray::Array<f64, D> {
        self.0[&format!("esm.{name}")].mapv(f64::from).into_dimensionality().unwrap()
    }

    fn bias(&self, name: &str) -> Array1<f64> {
        self.tensor(&format!("{name}.bias"))
    }

    fn linear(&self, name: &str, x: &Array2<f64>) -> Array2<f64> {
        let weights: Array2<f64> = self.tensor(&format!("{name}.weight"));
        x.dot(&weights.t()) + self.bias(name)
    }

    fn norm(&self, name: &str, x: &Array2<f64>) -> Array2<f64> {
        let gain: Array1<f64> = self.tensor(&format!("{name}.weight"));
        let means = x.mean_axis(Axis(1)).unwrap().insert_axis(Axis(1));
        let spreads = (x.var_axis(Axis(1), 0.0) + 1e-5).sqrt().insert_axis(Axis(1));
        (x - means) / spreads * gain + self.bias(name)
    }

    fn attention(&self, name: &str, x: &Array2<f64>) -> Array2<f64> {
        let (size, mut out) = (WIDTH / HEADS, x.clone());
        let [q, k, v] =
            ["query", "key", "value"].map(|part| self.linear(&format!("{name}.{part}"), x));
        for head in (0..HEADS).map(|head| s![.., head * size..(head + 1) * size]) {
            let [q, k] = [q.slice(head), k.slice(head)].map(|x| {
                Array2::from_shape_fn(x.dim(), |(at, i)| {
                    let angle =
                        at as f64 * 1e4_f64.powf(-2.0 * (i % (size / 2)) as f64 / size as f64);
                    let partner =
                        if i < size / 2 { -x[[at, i + size / 2]] } else { x[[at, i - size / 2]] };
                    x[[at, i]] * angle.cos() + partner * angle.sin()
                })
            });
            let weights = (q.dot(&k.t()) / (size as f64).sqrt()).exp();
            let weights = &weights / weights.sum_axis(Axis(1)).insert_axis(Axis(1));
            out.slice_mut(head).assign(&weights.dot(&v.slice(head)));
        }
        out
    }

    fn last_states(&self, residues: &[u8]) -> Array2<f64> {
        let token = |residue| 4 + LETTERS.iter().position(|letter| letter == residue).unwrap();
        let tokens = [&[0][..], &Vec::from_iter(residues.iter().map(token)), &[2]].concat();
        let embeddings: Array2<f64> = self.tensor("embeddings.word_embeddings.weight");
        let mut x = embeddings.select(Axis(0), &tokens) * 0.88;
        for layer in 0..LAYERS {
            let name = |part| format!("encoder.layer.{layer}.{part}");
            let mixed = self
                .attention(&name("attention.self"), &self.norm(&name("attention.LayerNorm"), &x));
            x += &self.linear(&name("attention.output.dense"), &mixed);
            let wide = self.linear(&name("intermediate.dense"), &self.norm(&name("LayerNorm"), &x));
            let gelu =
                |x: f64| x / 2.0 * (1.0 + (0.797_884_56 * (x + 0.044_715 * x.powi(3))).tanh());
            x += &self.linear(&name("output.dense"), &wide.mapv(gelu));
        }
        self.norm("encoder.emb_layer_norm_after", &x).slice(s![1..=residues.len(), ..]).to_owned()
    }
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    tiny::write(folder.path(), 0).unwrap();
    folder
}

fn random(length: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(length as u64);
    (0..length).map(|_| char::from(*LETTERS.choose(&mut random).unwrap())).collect()
}

#[test]
fn residues_have_a_cosine_of_0_999_with_the_formulas() {
    let (network, plain) = (Network::open(folder(), LAYERS).unwrap(), Plain(tiny::tensors(0)));
    // The lengths leave every kind of remainder in the vectors of queries and the groups of keys.
    for text in [1, 2, 14, 15, 29, 47, 62, 64, 115].map(random) {
        let states = network.hidden_states(&text.parse().unwrap()).mapv(f64::from);
        let expected = plain.last_states(text.as_bytes());
        let errors = (&states.index_axis(Axis(0), LAYERS) - &expected).pow2().sum_axis(Axis(1));
        let errors = errors / expected.pow2().sum_axis(Axis(1));
        // At a share of 0.002, the cosine is over 0.999. Rounding is uneven among single residues.
        assert!(errors.mean().unwrap() < 0.002 && errors.iter().all(|&e| e < 0.01), "{text}");
    }
}

#[test]
fn a_long_protein_is_put_together_from_overlapping_windows() {
    let (network, text) = (Network::open(folder(), 1).unwrap(), random(1200));
    let states = |text: &str| network.hidden_states(&text.parse().unwrap());
    let whole = states(&text);
    assert_eq!(whole.slice(s![.., ..600, ..]), states(&text[..728]).slice(s![.., ..600, ..]));
    assert_eq!(whole.slice(s![.., 600.., ..]), states(&text[472..]).slice(s![.., 128.., ..]));
    assert_eq!(states("MKJ*V"), states("MKXXV"));
}

#[test]
fn shards_without_the_prefix_are_the_same_model() {
    let folder = folder();
    let whole = Network::open(&folder, 2).unwrap();
    fs::remove_file(folder.path().join("model.safetensors")).unwrap();
    let bare = tiny::tensors(0).into_iter().map(|(name, x)| (name["esm.".len()..].to_owned(), x));
    let (first, second) = bare.partition(|(name, _)| name.contains("bias"));
    tiny::write_tensors(&folder.path().join("model-1.safetensors"), &first).unwrap();
    assert!(matches!(Network::open(&folder, 2), Err(Error::MissingTensor { .. })));
    tiny::write_tensors(&folder.path().join("model-2.safetensors"), &second).unwrap();
    assert_eq!(Network::open(&folder, 2).unwrap().checksum(), whole.checksum());

    tiny::write(folder.path(), 1).unwrap();
    fs::remove_file(folder.path().join("model-2.safetensors")).unwrap();
    assert_ne!(Network::open(&folder, 2).unwrap().checksum(), whole.checksum());
}

#[test]
fn a_faulty_folder_is_refused_with_its_cause() {
    let refusal = |file: &str, change: &dyn Fn(Vec<u8>) -> Vec<u8>| {
        let folder = folder();
        let path = folder.path().join(file);
        fs::write(&path, change(fs::read(&path).unwrap())).unwrap();
        Network::open(&folder, LAYERS).unwrap_err().to_string()
    };
    for (from, to, cause) in [
        ("rotary", "absolute", "another model than ESM-2"),
        ("hidden_size", "width", "missing field `hidden_size`"),
        ("\"num_attention_heads\":4", "\"num_attention_heads\":0", "multiples of"),
        ("384", "192", "has the shape [384, 96], where config.json calls for [192, 96]"),
        ("\"num_hidden_layers\":3", "\"num_hidden_layers\":2", "has 2 layers"),
    ] {
        let replace = |bytes| String::from_utf8(bytes).unwrap().replace(from, to).into_bytes();
        assert!(refusal("config.json", &replace).contains(cause), "{cause}");
    }
    let weights = |change| refusal("model.safetensors", change);
    assert!(weights(&|bytes| bytes[..bytes.len() - 1].into()).contains("cut off"));
    assert!(
        weights(&|_| b"version https://git-lfs.github.com/spec/v1\n".into()).contains("Git LFS")
    );
    assert!(weights(&|bytes| [&bytes[..bytes.len() - 4], &[0xff; 4]].concat()).contains("NaN"));
}
