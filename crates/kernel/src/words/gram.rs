//! The Gram matrix of a word kernel: each layer's dot products from `overlap`, weighted and added.

use std::{ops::Range, sync::Arc};

use protmetric_alphabet::{Encoded, Sequence};
use protmetric_overlap::{Index, Scratch, Sum};
use protmetric_pairwise::{
    self as pairwise, Block, BoxedError, Candidates, Filler, Prepared, Scorer, Sense, Shape,
    Strangers, Tile, adapt::SelfScores,
};
use rayon::prelude::*;

use super::{
    WordKernel,
    layer::{LayerIndex, LayerRows},
    repeats::Repeats,
};
use crate::{Error, sum::EXACT};

pub(super) struct Indexed {
    kernel: Arc<WordKernel>,
    references: Side,
    repeats: Repeats,
    /// In these the repeats are empty.
    layers: Vec<LayerIndex>,
    strangers: Option<Strangers>,
}

/// The rows or the columns.
struct Side {
    letters: Vec<Encoded>,
    own: Vec<f64>,
    /// Those whose sums in floats may be rounded on the way.
    large: Vec<usize>,
    /// For each repeat among the references, its kernel with each of these.
    with_repeats: Vec<Vec<f64>>,
}

impl Side {
    fn new(
        kernel: &WordKernel,
        letters: Vec<Encoded>,
        own: Vec<f64>,
        repeats: &Repeats,
    ) -> Result<Self, Error> {
        // A pair of windows that agree under a subset adds at least 1 to the kernel.
        let reach: f64 = kernel.subsets.iter().map(|subset| subset.weight.abs() as f64).sum();
        let is_large =
            |&i: &usize| reach * (letters[i].codes().len() as f64).powi(2).min(own[i]) >= EXACT;
        let with_repeats = repeats.against(kernel, &letters)?;
        Ok(Self {
            large: (0..letters.len()).filter(is_large).collect(),
            with_repeats,
            letters,
            own,
        })
    }
}

impl Indexed {
    pub(super) fn new(kernel: Arc<WordKernel>, references: &[&Sequence]) -> Result<Self, Error> {
        let (letters, as_bags) = (kernel.encode(references)?, kernel.mismatches > 0);
        let (repeats, mut ordinary) = (Repeats::among(&kernel, &letters)?, letters.clone());
        repeats.places.iter().for_each(|&place| ordinary[place].clear());
        let layers = kernel.layers.par_iter().map(|layer| layer.index(&ordinary, as_bags));
        let layers = layers.collect::<Result<Vec<_>, _>>()?;
        let mut own = vec![0; letters.len()];
        for (layer, index) in kernel.layers.iter().zip(&layers) {
            own.iter_mut()
                .zip(index.squares())
                .for_each(|(own, square)| *own += layer.weight * square);
        }
        let mut own: Vec<_> = own.into_iter().map(|own| own as f64).collect();
        for &place in &repeats.places {
            own[place] = kernel.own_of_letters(letters[place].codes())?;
        }
        let (count, references) = (own.len(), Side::new(&kernel, letters, own, &repeats)?);
        let mut indexed = Self { kernel, references, repeats, layers, strangers: None };
        indexed.strangers = indexed.sparse().map(|_| Strangers::zero(count as u32));
        Ok(indexed)
    }

    /// The index, if it alone is the kernel, and few pairs share a word.
    fn sparse(&self) -> Option<&Index> {
        let [LayerIndex::Counts(index)] = &self.layers[..] else { return None };
        (self.kernel.mismatches == 0 && index.is_sparse()).then_some(index)
    }
}

impl Prepared<Sequence> for Indexed {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let prepare = |queries: &[&Sequence]| {
            let (kernel, letters) = (&self.kernel, self.kernel.encode(queries)?);
            let layers = kernel.layers.iter().zip(&self.layers);
            let layers = layers.map(|(layer, index)| layer.queries(index, &letters));
            let layers = layers.collect::<Result<_, _>>()?;
            let own = letters.par_iter().map(|x| kernel.own_of_letters(x.codes()));
            let own = own.collect::<Result<_, _>>()?;
            Ok::<_, Error>((Side::new(kernel, letters, own, &self.repeats)?, layers))
        };
        let queries = queries.map(prepare).transpose()?;
        Ok(Box::new(Scores { indexed: self, queries }))
    }
}

struct Scores {
    indexed: Arc<Indexed>,
    queries: Option<(Side, Vec<LayerRows>)>,
}

impl Scores {
    fn rows(&self) -> &Side {
        self.queries.as_ref().map_or(&self.indexed.references, |queries| &queries.0)
    }

    fn query_layer(&self, layer: usize) -> Option<&LayerRows> {
        self.queries.as_ref().map(|queries| &queries.1[layer])
    }
}

impl Scorer for Scores {
    fn shape(&self) -> Shape {
        let queries = self.queries.as_ref().map(|queries| queries.0.own.len());
        Shape::new(queries, self.indexed.references.own.len(), true)
    }

    fn sense(&self) -> Sense {
        Sense::Similarity
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        let Indexed { kernel, references, .. } = &*self.indexed;
        if self.queries.is_none() && row == column {
            return references.own[row];
        }
        let (x, y) = (&self.rows().letters[row], &references.letters[column]);
        kernel.of_letters(x.codes(), y.codes()).map_or(f64::NAN, |value| value as f64)
    }

    fn self_scores(&self) -> Result<SelfScores, pairwise::Error> {
        Ok(SelfScores {
            rows: self.rows().own.clone(),
            columns: self.indexed.references.own.clone(),
        })
    }

    fn tile(&self) -> Tile {
        self.indexed.layers.iter().map(LayerIndex::tile).fold(
            Tile { rows: 1, columns: 1 },
            |a, b| Tile { rows: a.rows.max(b.rows), columns: a.columns.max(b.columns) },
        )
    }

    fn strangers(&self) -> Option<&Strangers> {
        self.indexed.strangers.as_ref()
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(Worker { scores: self, scratch: Default::default() })
    }
}

struct Worker<'a> {
    scores: &'a Scores,
    scratch: (Scratch, Vec<f64>),
}

impl Filler for Worker<'_> {
    fn fill(&mut self, block: &Block, out: &mut [f64]) {
        let (scores, Block { rows, columns }) = (self.scores, block);
        let Indexed { kernel, references, repeats, layers, .. } = &*scores.indexed;
        out.fill(0.0);
        for (number, (layer, index)) in kernel.layers.iter().zip(layers).enumerate() {
            index.add(
                layer.weight as f64,
                scores.query_layer(number),
                block,
                &mut self.scratch,
                out,
            );
        }

        for (&repeat, values) in repeats.places.iter().zip(&scores.rows().with_repeats) {
            for (row, out) in rows.clone().zip(out.chunks_exact_mut(columns.len())) {
                if row == repeat && scores.queries.is_none() {
                    out.copy_from_slice(&values[columns.clone()]);
                } else if columns.contains(&repeat) {
                    out[repeat - columns.start] = values[row];
                }
            }
        }

        let across = scores.rows().large.iter().filter(|row| rows.contains(row));
        let across = across.flat_map(|&row| columns.clone().map(move |column| (row, column)));
        let down = references.large.iter().filter(|column| columns.contains(column));
        let down = down.flat_map(|&column| rows.clone().map(move |row| (row, column)));
        for (row, column) in across.chain(down) {
            out[(row - rows.start) * columns.len() + column - columns.start] =
                scores.score(row, column);
        }
    }

    fn candidates(&mut self, row: usize, columns: Range<usize>, found: &mut Candidates) {
        let Some(index) = self.scores.indexed.sparse() else { return };
        let rows = match self.scores.query_layer(0) {
            Some(LayerRows::Counts(all)) => all[row..=row].into(),
            _ => index.references(row..row + 1),
        };
        let found = (&mut found.columns, std::slice::from_mut(&mut found.scores));
        index.list(&[Sum::product()], &rows[0], columns, &mut self.scratch.0, found);
    }

    fn stranger(&mut self, _: usize, _: usize) -> f64 {
        0.0
    }
}
