//! Residue and protein vectors, and their cosine as a measure.

use std::{
    fmt,
    ops::Range,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use fearless_simd::Level;
use ndarray::{Array1, Array2, Axis, s};
use protmetric_alphabet::Sequence;
use protmetric_dense::{Measure, Vector};
use protmetric_pairwise::{BoxedError, Compare, Prepared, Progress, Properties, Run};
use rayon::prelude::*;

use crate::{
    Error, Network, Projection,
    checkpoint::Checkpoint,
    hub::{self, Published},
    network::{Workspace, cores},
};

/// An ESM-2 model that turns residues and proteins into vectors. Clones share the weights.
///
/// The vectors are a sum of the model's early and middle layers, standardised and partly whitened
/// by a map that was fixed once for each size. As a [`Compare`], it gives their cosine: a kernel
/// from −1 to 1, on which unrelated proteins score near 0.
#[derive(Clone)]
pub struct Esm {
    name: String,
    model: Arc<(Network, Projection)>,
    /// What watches the embedding that other jobs ask for.
    run: Run<'static>,
}

impl Esm {
    /// Loads a model by name.
    ///
    /// | Name | Model | Features |
    /// |---|---|---|
    /// | `esm.8m` | `facebook/esm2_t6_8M_UR50D`, which is a name too, as are the others | 320 |
    /// | `esm`, `esm.35m` | `facebook/esm2_t12_35M_UR50D` | 480 |
    /// | `esm.150m` | `facebook/esm2_t30_150M_UR50D` | 640 |
    /// | `esm.650m` | `facebook/esm2_t33_650M_UR50D` | 1,280 |
    /// | `esm:FOLDER`, `FOLDER` | Any ESM-2, as `save_pretrained` writes it with safetensors | |
    ///
    /// # Errors
    ///
    /// If it is none of those, or the weights cannot be had or are not whole.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::watched(name, Run::new())
    }

    /// As [`named`](Self::named), with progress and cancellation: for a download, in bytes, and
    /// then whenever a job has this measure embed its sequences, in residues.
    ///
    /// # Errors
    ///
    /// As for [`named`](Self::named), or if the run is cancelled.
    pub fn watched(name: &str, run: Run<'static>) -> Result<Self, Error> {
        let model = Self::open(hub::folder(name, run)?)?;
        let is_default = name.trim().eq_ignore_ascii_case("esm");
        let own =
            if is_default { Some("esm") } else { Published::named(name).map(|model| model.name) };
        Ok(Self { name: own.map_or(model.name, Into::into), run, ..model })
    }

    /// Whether a measure's name is meant for one ESM model, as `esm`, `esm.8m` and `esm:FOLDER` are,
    /// and not for a sum.
    pub fn is_name(name: &str) -> bool {
        let (family, rest) = name.trim().split_at_checked("esm".len()).unwrap_or_default();
        let is_one = match rest.strip_prefix(':') {
            Some(folder) => !folder.contains('+') || Path::new(folder).is_dir(),
            None => rest.is_empty() || (rest.starts_with('.') && !rest.contains(['+', '*'])),
        };
        (family.eq_ignore_ascii_case("esm") && is_one) || Published::named(name).is_some()
    }

    /// Loads a model from a folder with `config.json` and safetensors files.
    ///
    /// # Errors
    ///
    /// If the folder holds no whole ESM-2 model.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let file = Checkpoint::open(folder.as_ref())?;
        let layers = file.config.num_hidden_layers;
        let summed = Projection::summed(layers);
        let network = Network::load(file, *summed.end(), Level::new())?;
        let projection = Projection::fitted(layers, network.width()).unwrap_or_else(|| {
            Projection::standardising(network.sample_states().view(), *summed.start())
        });
        let name = format!("esm:{}", folder.as_ref().display());
        Ok(Self { name, model: Arc::new((network, projection)), run: Run::new() })
    }

    /// The number of features of a vector.
    pub fn width(&self) -> usize {
        self.model.0.width()
    }

    /// The SHA-256 of the weights in use. Vectors compare only with those of the same checksum.
    pub fn checksum(&self) -> &str {
        self.model.0.checksum()
    }

    /// A row for each residue. Long proteins go in [windows](Network::hidden_states).
    pub fn residues(&self, sequence: &Sequence) -> Array2<f32> {
        let mut rows = Array2::zeros((sequence.len(), self.width()));
        let mut workspace = Workspace::default();
        for core in cores(sequence.len()) {
            let sums = self.sum_layers(sequence, core.clone(), &mut workspace);
            rows.slice_mut(s![core, ..]).assign(&self.model.1.apply(sums));
        }
        rows
    }

    /// The mean of a protein's [residue vectors](Self::residues).
    ///
    /// # Errors
    ///
    /// If it has no standard amino acid.
    pub fn vector(&self, sequence: &Sequence) -> Result<Vec<f32>, Error> {
        Ok(self.vectors(&[sequence], Run::new())?.into_iter().collect())
    }

    /// A row for each protein's [vector](Self::vector), computed on the current rayon pool.
    ///
    /// # Errors
    ///
    /// If one has no standard amino acid, or the run is cancelled.
    pub fn vectors<S: AsRef<Sequence>>(
        &self,
        all: &[S],
        run: Run<'_>,
    ) -> Result<Array2<f32>, Error> {
        let all: Vec<_> = all.iter().map(S::as_ref).collect();
        if let Some(index) = all.iter().position(|sequence| !self.is_usable(sequence)) {
            return Err(Error::NoResidues { index });
        }
        let total = all.iter().map(|sequence| sequence.len() as u64).sum();
        let done = AtomicU64::new(0);
        let windows =
            (0..all.len()).flat_map(|at| cores(all[at].len()).map(move |core| (at, core)));
        // A bridge hands each thread one window at a time, and so one workspace.
        let windows = windows.par_bridge().map_init(Workspace::default, |workspace, (at, core)| {
            let sum = self.sum_layers(all[at], core.clone(), workspace).sum_axis(Axis(0));
            let residues = core.len() as u64;
            run.report(Progress { done: done.fetch_add(residues, Relaxed) + residues, total })?;
            Ok(((at, core.start), sum))
        });
        let mut windows: Vec<(_, Array1<f32>)> = windows.collect::<Result<_, Error>>()?;
        windows.sort_unstable_by_key(|window| window.0);
        let mut vectors = Array2::zeros((all.len(), self.width()));
        for ((at, _), sum) in windows {
            vectors.row_mut(at).scaled_add(1.0 / all[at].len() as f32, &sum);
        }
        // One at a time, since a product of many rows may round otherwise.
        for mut mean in vectors.axis_chunks_iter_mut(Axis(0), 1) {
            let vector = self.model.1.apply(mean.to_owned());
            mean.assign(&vector);
        }
        Ok(vectors)
    }

    fn sum_layers(
        &self,
        sequence: &Sequence,
        core: Range<usize>,
        workspace: &mut Workspace,
    ) -> Array2<f32> {
        let (network, projection) = &*self.model;
        let mut sums = Array2::zeros((core.len(), self.width()));
        network.visit_layers(sequence.as_bytes(), core, workspace, |at, states| {
            sums.scaled_add(projection.layers[at], &states);
        });
        sums
    }

    fn dense(&self, sequences: &[&Sequence]) -> Result<Vec<Vector>, BoxedError> {
        match self.vectors(sequences, self.run) {
            Ok(vectors) => Ok(Vector::rows(vectors.view())?),
            // Callers tell a cancelled run by this error.
            Err(Error::Run(error)) => Err(error.into()),
            Err(error) => Err(error.into()),
        }
    }
}

impl fmt::Debug for Esm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Esm").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Compare<Sequence> for Esm {
    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, BoxedError> {
        let pair = self.dense(&[x, y])?;
        Measure::Cosine.between(&pair[0], &pair[1])
    }

    fn name(&self) -> String {
        self.name.clone()
    }

    fn properties(&self) -> Properties {
        Measure::Cosine.properties()
    }

    fn is_usable(&self, sequence: &Sequence) -> bool {
        sequence.as_bytes().iter().any(|letter| !b"BJOUXZ*".contains(letter))
    }

    fn index(&self, references: &[&Sequence]) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let model = self.clone();
        Measure::Cosine.index_by(references, move |sequences| model.dense(sequences))
    }
}
