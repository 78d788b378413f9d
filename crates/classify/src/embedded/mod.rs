//! A language model as a string kernel: the cosine of mean residue vectors.
//!
//! A class is one vector of weights. A window's mean is a difference of prefix sums, so one pass of
//! the model scores every window under every class. Its residues are seen in their whole protein.
#![cfg_attr(not(feature = "embed"), allow(dead_code, reason = "only that feature makes one"))]

mod cache;
mod sketch;

use std::{
    collections::HashMap,
    fmt,
    sync::{
        Arc, PoisonError, RwLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use protmetric_alphabet::Sequence;
use protmetric_dense::{Measure, Vector};
use protmetric_kernel::{
    self as kernel, Features, Kernel, Projection, Terms, WindowScorer, Windows,
};
use protmetric_pairwise::{BoxedError, Compare, Prepared, Progress, Run};
use rayon::prelude::*;

use self::sketch::Sketch;
use crate::Error;

/// Wider windows than a motif's are summed from blocks of so many residues, which take little memory.
pub(crate) const BLOCK: usize = 8;
const MOTIF: usize = 5;

/// What gives each residue a vector.
pub(crate) trait Model: Compare<Sequence> {
    /// What tells its weights from any others.
    fn checksum(&self) -> &str;

    fn width(&self) -> usize;

    /// The residues' vectors, end to end.
    fn residues(&self, x: &Sequence) -> Vec<f32>;
}

#[cfg(feature = "embed")]
impl Model for protmetric_embed::Esm {
    fn checksum(&self) -> &str {
        self.checksum()
    }

    fn width(&self) -> usize {
        self.width()
    }

    fn residues(&self, x: &Sequence) -> Vec<f32> {
        self.residues(x).into_iter().collect()
    }
}

/// Sketches by the size of their blocks, and their sequence.
type Memory = HashMap<usize, HashMap<Sequence, Arc<Sketch>>>;

/// Clones share the model, and what was [remembered](Self::remember).
#[derive(Clone)]
pub(crate) struct Embedded {
    pub model: Arc<dyn Model>,
    memory: Arc<RwLock<Memory>>,
    /// Each function's weights, if they are known without the support.
    functions: Vec<Vec<f32>>,
}

impl Embedded {
    pub fn new(model: impl Model) -> Self {
        Self { model: Arc::new(model), memory: Arc::default(), functions: Vec::new() }
    }

    /// The same, with the decision functions that its scorer is to have.
    pub fn with_functions<'a>(&self, weights: impl Iterator<Item = &'a Vec<f64>>) -> Self {
        let functions = weights.map(|all| all.iter().map(|&weight| weight as f32).collect());
        Self { functions: functions.collect(), ..self.clone() }
    }

    /// Embeds the sequences that it does not yet hold in such blocks, and keeps them.
    pub fn remember(&self, run: Run<'_>, all: &[&Sequence], block: usize) -> Result<(), Error> {
        let new = Vec::from_iter(all.iter().filter(|x| self.recall(x, block).is_none()));
        let (done, total) = (AtomicU64::new(0), new.iter().map(|x| x.len() as u64).sum());
        new.into_iter().par_bridge().try_for_each(|&x| {
            self.keep(x, self.sketch(x, block));
            let residues = x.len() as u64;
            Ok(run.report(Progress { done: done.fetch_add(residues, Relaxed) + residues, total })?)
        })
    }

    fn keep(&self, x: &Sequence, sketch: Arc<Sketch>) {
        let mut memory = self.memory.write().unwrap_or_else(PoisonError::into_inner);
        memory.entry(sketch.block).or_default().insert(x.clone(), sketch);
    }

    fn recall(&self, x: &Sequence, block: usize) -> Option<Arc<Sketch>> {
        self.memory.read().unwrap_or_else(PoisonError::into_inner).get(&block)?.get(x).cloned()
    }

    fn sketch(&self, x: &Sequence, block: usize) -> Arc<Sketch> {
        let embed = || Sketch::new(&self.model.residues(x), self.model.width(), block).into();
        self.recall(x, block).unwrap_or_else(embed)
    }

    fn directions(&self, all: &[&Sequence]) -> Vec<Vec<f64>> {
        all.par_iter().map(|x| self.sketch(x, BLOCK).direction().into()).collect()
    }

    fn vectors(&self, all: &[&Sequence]) -> Result<Vec<Vector>, BoxedError> {
        Ok(self.directions(all).into_iter().map(Vector::new).collect::<Result<_, _>>()?)
    }

    /// A decision function's weight for each feature.
    pub fn weights<'a>(&self, terms: impl Iterator<Item = (&'a Sequence, f64)>) -> Vec<f64> {
        let mut weights = vec![0.0; self.model.width()];
        for (x, coefficient) in terms {
            let sketch = self.sketch(x, BLOCK);
            weights.iter_mut().zip(sketch.direction()).for_each(|(sum, x)| *sum += coefficient * x);
        }
        weights
    }
}

impl Kernel for Embedded {
    fn name(&self) -> String {
        self.model.name()
    }

    fn between(&self, x: &Sequence, y: &Sequence) -> Result<f64, kernel::Error> {
        let pair = self.vectors(&[x, y])?;
        Ok(Measure::Cosine.between(&pair[0], &pair[1])?)
    }

    fn own(&self, _: &Sequence) -> Result<f64, kernel::Error> {
        Ok(1.0)
    }

    fn has_features(&self, x: &Sequence) -> bool {
        self.model.is_usable(x)
    }

    fn index(
        self: Arc<Self>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        Measure::Cosine.index_by(references, move |all| self.vectors(all))
    }

    fn features(&self, all: &[&Sequence]) -> Option<Features> {
        let directions = self.directions(all);
        Features::new(all.len(), |at| &directions[at]).ok()
    }

    fn window_scorer(
        self: Arc<Self>,
        support: &[&Sequence],
        functions: &[Terms],
    ) -> Result<Box<dyn WindowScorer>, kernel::Error> {
        if !self.functions.is_empty() {
            return Ok(Box::new(Self::clone(&self)));
        }
        let weights = |terms: &Terms| self.weights(terms.iter().map(|x| (support[x.0], x.1)));
        Ok(Box::new(self.with_functions(Vec::from_iter(functions.iter().map(weights)).iter())))
    }

    fn functions_at_once(&self) -> usize {
        usize::MAX
    }
}

impl WindowScorer for Embedded {
    fn windows(&self, x: &Sequence, wanted: &[Windows]) -> Result<Vec<Projection>, kernel::Error> {
        let mut all = Vec::new();
        if !self.has_features(x) {
            all.resize(Windows::each(wanted).count(), Projection::default());
            return Ok(all);
        }
        let (mut fine, mut coarse) = (None, None);
        for windows in wanted {
            let (sums, block) =
                if windows.width <= MOTIF { (&mut fine, 1) } else { (&mut coarse, BLOCK) };
            let sums = sums.get_or_insert_with(|| self.sketch(x, block).prefix_sums());
            sums.project(&self.functions[windows.function], windows, &mut all);
        }
        Ok(all)
    }

    fn word_length(&self) -> usize {
        MOTIF
    }

    fn windows_per_width(&self) -> usize {
        8
    }
}

impl fmt::Debug for Embedded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Embedded").field(&self.model.name()).finish()
    }
}
