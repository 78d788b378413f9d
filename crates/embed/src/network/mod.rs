//! ESM-2's forward pass (Lin et al. 2023): a transformer encoder with rotary positions.

mod attention;
mod linear;
mod math;
mod matrix;
mod product;

use std::{fmt, ops::Range, path::Path};

use attention::Attention;
use fearless_simd::Level;
use linear::{Linear, Then};
use math::LayerNorm;
use matrix::Matrix;
use ndarray::{Array3, ArrayView2, s};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;

use crate::{Error, checkpoint::Checkpoint, hub};

/// The most residues that ESM-2 saw at once in training.
const LONGEST: usize = 1022;
/// The residues on either side of a window's core, which only give it context.
const MARGIN: usize = 128;

/// The letter of each token; those written `.` stand for none.
const TOKENS: &[u8; 33] = b"....LAGVSERTIDPKQNFYMHWCXBUZO....";
const START: usize = 0;
const END: usize = 2;
const UNKNOWN: usize = 24;

/// Ubiquitin and green fluorescent protein, on which each layer learns the size of its inputs.
const SAMPLE: &str = "\
    MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG\
    MSKGEELFTGVVPILVELDGDVNGHKFSVSGEGEGDATYGKLTLKFICTTGKLPVPWPTLVTTFSYGVQCFSRYPDHMKQHDFFKSAMPEGYVQ\
    ERTIFFKDDGNYKTRAEVKFEGDTLVNRIELKGIDFKEDGNILGHKLEYNYNSHNVYIMADKQKNGIKVNFKIRHNIEDGSVQLADHYQQNTPI\
    GDGPVLLPDNHYLSTQSALSKDPNEKRDHMVLLEFVTAAGITHGMDELYK";

/// The first layers of an ESM-2 model, for those who want its hidden states as they are.
///
/// [`Esm`](crate::Esm) chooses a layer and standardises it, which compares proteins better.
pub struct Network {
    /// A row for each token.
    embeddings: Matrix,
    attention: Attention,
    layers: Vec<Layer>,
    /// What follows the model's last layer, if that is reached.
    last_norm: Option<LayerNorm>,
    checksum: String,
    level: Level,
}

struct Layer {
    attention_norm: LayerNorm,
    query_key_value: Linear,
    attention_out: Linear,
    feed_forward_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

/// The residual stream of one window, and the memory that its layers reuse.
#[derive(Default)]
pub(crate) struct Workspace {
    stream: Matrix,
    narrow: Matrix,
    wide: Matrix,
    linear: linear::Scratch,
    attention: attention::Scratch,
}

impl Network {
    /// Loads the first `depth` layers of a model that is named as for [`Esm`](crate::Esm::named).
    ///
    /// # Errors
    ///
    /// If the weights cannot be had, or as for [`open`](Self::open).
    pub fn named(name: &str, depth: usize) -> Result<Self, Error> {
        Self::open(hub::folder(name, Run::new())?, depth)
    }

    /// Loads the first `depth` layers from a folder with `config.json` and safetensors files.
    ///
    /// # Errors
    ///
    /// If the folder holds no whole ESM-2 model, or one with fewer layers.
    pub fn open(folder: impl AsRef<Path>, depth: usize) -> Result<Self, Error> {
        Self::load(Checkpoint::open(folder.as_ref())?, depth, Level::new())
    }

    pub(crate) fn load(mut file: Checkpoint, depth: usize, level: Level) -> Result<Self, Error> {
        let config = file.config.clone();
        let (width, layers) = (config.hidden_size, config.num_hidden_layers);
        if depth > layers {
            return Err(Error::Depth { depth, layers });
        }
        let mut values =
            file.tensor("embeddings.word_embeddings.weight", &[TOKENS.len(), width])?;
        if config.token_dropout {
            // In training, masks blanked 12% of the tokens.
            values.iter_mut().for_each(|value| *value *= 0.88);
        }
        let heads = config.num_attention_heads;
        let (embeddings, attention) =
            (Matrix { values: values.into(), width }, Attention::new(heads, width / heads));
        let mut sample = Workspace::default();
        sample.start(&embeddings, SAMPLE.as_bytes());
        let load = |at| Layer::load(&mut file, at, (level, &attention), &mut sample);
        let layers: Vec<_> = (0..depth).map(load).collect::<Result<_, _>>()?;
        let is_whole = depth == config.num_hidden_layers;
        let last_norm =
            is_whole.then(|| norm(&mut file, "encoder.emb_layer_norm_after")).transpose()?;
        Ok(Self { embeddings, attention, layers, last_norm, checksum: file.checksum(), level })
    }

    /// The number of features of a residue.
    pub fn width(&self) -> usize {
        self.embeddings.width
    }

    /// The SHA-256 of the weights that were loaded, in hexadecimal.
    pub fn checksum(&self) -> &str {
        &self.checksum
    }

    /// The hidden states by layer, residue and feature, where layer 0 is the embeddings. They are
    /// those of `transformers`, without the tokens for the two ends. `J` and `*` are read as `X`.
    ///
    /// A protein of more than 1,022 residues goes in windows that overlap by 256, and each residue
    /// comes from the window in which it lies furthest from a cut.
    pub fn hidden_states(&self, sequence: &Sequence) -> Array3<f32> {
        self.states_of(sequence.as_bytes())
    }

    pub(crate) fn sample_states(&self) -> Array3<f32> {
        self.states_of(SAMPLE.as_bytes())
    }

    fn states_of(&self, residues: &[u8]) -> Array3<f32> {
        let mut all = Array3::zeros((self.layers.len() + 1, residues.len(), self.width()));
        let mut workspace = Workspace::default();
        for core in cores(residues.len()) {
            self.visit_layers(residues, core.clone(), &mut workspace, |layer, states| {
                all.slice_mut(s![layer, core.clone(), ..]).assign(&states);
            });
        }
        all
    }

    /// Passes on each layer's hidden states for one of a sequence's [`cores`].
    pub(crate) fn visit_layers(
        &self,
        residues: &[u8],
        core: Range<usize>,
        workspace: &mut Workspace,
        mut visit: impl FnMut(usize, ArrayView2<'_, f32>),
    ) {
        let window = core.start.saturating_sub(MARGIN)..residues.len().min(core.end + MARGIN);
        let rows = 1 + core.start - window.start..1 + core.end - window.start;
        workspace.start(&self.embeddings, &residues[window]);
        visit(0, workspace.stream.view(rows.clone()));
        for (number, layer) in (1..).zip(&self.layers) {
            layer.apply((self.level, &self.attention), workspace);
            let Workspace { stream, narrow, .. } = workspace;
            let last_norm = self.last_norm.as_ref().filter(|_| number == self.layers.len());
            last_norm.inspect(|norm| norm.apply(self.level, stream, narrow));
            visit(number, if last_norm.is_some() { narrow } else { stream }.view(rows.clone()));
        }
    }
}

/// Cuts a sequence into the fewest equal parts that fit the model together with their margins.
pub(crate) fn cores(length: usize) -> impl Iterator<Item = Range<usize>> {
    let count = if length <= LONGEST { 1 } else { length.div_ceil(LONGEST - 2 * MARGIN) };
    (0..count).map(move |at| at * length / count..(at + 1) * length / count)
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("checksum", &self.checksum).finish_non_exhaustive()
    }
}

impl Workspace {
    fn start(&mut self, embeddings: &Matrix, residues: &[u8]) {
        let token = |residue| TOKENS.iter().position(|letter| letter == residue).unwrap_or(UNKNOWN);
        let (tokens, width) =
            ([START].into_iter().chain(residues.iter().map(token)), embeddings.width);
        self.stream.reshape(residues.len() + 2, width);
        for (row, token) in self.stream.values.chunks_exact_mut(width).zip(tokens.chain([END])) {
            row.copy_from_slice(&embeddings.values[token * width..][..width]);
        }
    }
}

impl Layer {
    fn apply(&self, (level, attention): (Level, &Attention), workspace: &mut Workspace) {
        let Workspace { stream, narrow, wide, linear, attention: heads } = workspace;
        self.attention_norm.apply(level, stream, narrow);
        self.query_key_value.apply(level, narrow, (Then::Store, wide), linear);
        attention.apply(level, wide, narrow, heads);
        self.attention_out.apply(level, narrow, (Then::Add, stream), linear);
        self.feed_forward_norm.apply(level, stream, narrow);
        self.widen.apply(level, narrow, (Then::Activate, wide), linear);
        self.narrow.apply(level, wide, (Then::Add, stream), linear);
    }

    /// Takes the sample through the steps of [`apply`](Self::apply), and rounds each step's weights
    /// to suit the inputs that it meets.
    fn load(
        file: &mut Checkpoint,
        number: usize,
        (level, attention): (Level, &Attention),
        sample: &mut Workspace,
    ) -> Result<Self, Error> {
        let name = |part| format!("encoder.layer.{number}.{part}");
        let (width, inner) = (file.config.hidden_size, file.config.intermediate_size);
        let attention_norm = norm(file, &name("attention.LayerNorm"))?;
        let feed_forward_norm = norm(file, &name("LayerNorm"))?;
        let Workspace { stream, narrow, wide, linear, attention: heads } = sample;
        let mut fit =
            |parts: &[&'static str], outputs, input: &Matrix, output: (Then, &mut Matrix)| {
                let (mut values, mut biases, width) = (Vec::new(), Vec::new(), input.width);
                for part in parts.iter().copied().map(name) {
                    values.extend(file.tensor(&format!("{part}.weight"), &[outputs, width])?);
                    biases.extend(file.tensor(&format!("{part}.bias"), &[outputs])?);
                }
                let step =
                    Linear::new(level, Matrix { values: values.into(), width }, biases, input);
                step.apply(level, input, output, linear);
                Ok::<_, Error>(step)
            };
        attention_norm.apply(level, stream, narrow);
        let parts = ["attention.self.query", "attention.self.key", "attention.self.value"];
        let query_key_value = fit(&parts, width, narrow, (Then::Store, wide))?;
        attention.apply(level, wide, narrow, heads);
        let attention_out = fit(&["attention.output.dense"], width, narrow, (Then::Add, stream))?;
        feed_forward_norm.apply(level, stream, narrow);
        let widen = fit(&["intermediate.dense"], inner, narrow, (Then::Activate, wide))?;
        let narrow = fit(&["output.dense"], width, wide, (Then::Add, stream))?;
        Ok(Self {
            attention_norm,
            query_key_value,
            attention_out,
            feed_forward_norm,
            widen,
            narrow,
        })
    }
}

fn norm(file: &mut Checkpoint, name: &str) -> Result<LayerNorm, Error> {
    let (shape, epsilon) = ([file.config.hidden_size], file.config.layer_norm_eps);
    let gain = file.tensor(&format!("{name}.weight"), &shape)?.into();
    Ok(LayerNorm { gain, bias: file.tensor(&format!("{name}.bias"), &shape)?.into(), epsilon })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_fit_the_model_and_their_cores_tile_the_protein() {
        for length in (0..4000).chain([35_213]) {
            let mut end = 0;
            for core in cores(length) {
                let window = core.start.saturating_sub(MARGIN)..length.min(core.end + MARGIN);
                assert!(core.start == end && window.len() <= LONGEST, "{length}");
                end = core.end;
            }
            assert_eq!(end, length);
        }
    }

    #[test]
    fn levels_with_a_fused_multiply_add_give_the_same_bits_and_others_nearly() {
        let folder = tempfile::tempdir().unwrap();
        crate::tiny::write(folder.path(), 0).unwrap();
        let states = |level| {
            let file = Checkpoint::open(folder.path()).unwrap();
            Network::load(file, 2, level).unwrap().states_of(&SAMPLE.as_bytes()[..101])
        };
        let (best, plain) = (states(Level::new()), states(Level::baseline()));
        assert!((&best - plain).pow2().sum() < 1e-3 * best.pow2().sum());
        #[cfg(target_arch = "x86_64")]
        assert!(Level::new().as_avx2().is_none_or(|avx2| states(Level::Avx2(avx2)) == best));
    }
}
