//! The other ways in which entities are alike, to set beside their function.

use std::{num::NonZeroUsize, path::Path};

use anyhow::{Context, Result, ensure};
use protmetric::{
    Compare, Run, Scorer, Sequence,
    align::Aligner,
    eval::Profiles,
    go::{Annotations, Entity, Model},
    io::{
        Ids, Sample, profiles,
        scores::{Scores, Unit},
    },
    pairwise::{Matrix, adapt},
};
use rand::{SeedableRng, seq::index};
use rand_chacha::ChaCha8Rng;

use super::Grouped;
use crate::{Fasta, at_least_one, ids, note, note_ids, read_joined};

type Pair = (usize, usize);

/// The flags that bound a study of all pairs.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Sampling {
    /// Use at most N sequences or profiles, chosen at random
    #[arg(long, value_name = "N", default_value = "5000", value_parser = at_least_one)]
    sample: NonZeroUsize,
    /// The random seed of --sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Sampling {
    /// Keeps the items of entities that have terms, and of too many a sample.
    fn join<T>(
        self,
        annotations: &Annotations,
        named: Vec<(String, T)>,
    ) -> Result<(Vec<&Entity>, Vec<T>)> {
        Ids::new(named.iter().map(|(id, _)| id.as_str()))?;
        let (mut joined, mut others) = (Vec::new(), Vec::new());
        for (id, item) in named {
            match annotations.get(&id).filter(|entity| !entity.terms().is_empty()) {
                Some(entity) => joined.push((entity, item)),
                None => others.push(id),
            }
        }
        let left_out = format!("{} have no usable term: {}", others.len(), Sample(&others));
        ensure!(joined.len() >= 2, "fewer than two ids are annotated; {left_out}");
        if !others.is_empty() {
            note(format!("{} are annotated, and {left_out}", joined.len()));
        }
        let (count, most) = (joined.len(), self.sample.get());
        if count > most {
            note(format!("took {most} of the {count} at random; --sample takes more"));
            let mut chosen = vec![false; count];
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            index::sample(&mut random, count, most).iter().for_each(|at| chosen[at] = true);
            let mut chosen = chosen.into_iter();
            joined.retain(|_| chosen.next() == Some(true));
        }
        Ok(joined.into_iter().unzip())
    }
}

/// Scores of entities by something other than their function.
#[derive(Debug)]
pub struct Measured<'a> {
    /// `sequence`, `scores` or `profiles`.
    pub name: &'static str,
    /// What the scores are, for an axis.
    pub axis: &'static str,
    entities: Vec<&'a Entity>,
    values: Values,
}

#[derive(Debug)]
enum Values {
    All(Matrix),
    Listed(Vec<Pair>, Vec<f64>),
}

impl<'a> Measured<'a> {
    /// Aligns all pairs of a FASTA file, or of the domains that are cut out of it.
    pub fn sequences(
        run: Run<'_>,
        path: &Path,
        grouped: &'a Grouped,
        sampling: Sampling,
    ) -> Result<Self> {
        let aligner: Aligner = "sw.b62".parse()?;
        let (mut named, mut blank) = (read_sequences(path, grouped)?, Vec::new());
        named.retain(|(id, sequence)| {
            let usable = aligner.is_usable(sequence);
            blank.extend((!usable).then(|| id.clone()));
            usable
        });
        note_ids("left out, with no known letter", &blank);
        let (entities, sequences) = sampling
            .join(&grouped.annotations, named)
            .with_context(|| path.display().to_string())?;
        let alignments = aligner.all_pairs(&sequences)?;
        let values = run.matrix(&adapt::normalise(&alignments, alignments.self_scores()?)?)?;
        let axis = "Normalised Smith-Waterman score";
        Ok(Self { name: "sequence", axis, entities, values: Values::All(values) })
    }

    /// The mutual information of all pairs in a table of an id and a count for each genome.
    pub fn profiles(
        run: Run<'_>,
        path: &Path,
        annotations: &'a Annotations,
        sampling: Sampling,
    ) -> Result<Self> {
        let is_known = |id: &str| annotations.position(id).is_some();
        let joined = sampling
            .join(annotations, read_joined(path, "", |text| profiles::read(text, is_known))?);
        let (entities, profiles) = joined.with_context(|| path.display().to_string())?;
        let values = Values::All(run.matrix(&Profiles::new(profiles)?)?);
        Ok(Self { name: "profiles", axis: "Mutual information, bits", entities, values })
    }

    /// The pairs that a table lists, which number entities as `annotations` does.
    pub fn scores(scores: &Scores, annotations: &'a Annotations) -> Self {
        let (axis, listed) = listed_pairs(scores);
        let mut used: Vec<usize> = listed.iter().flat_map(|&((x, y), _)| [x, y]).collect();
        used.sort_unstable();
        used.dedup();
        let place = |entity| used.partition_point(|&other| other < entity);
        let (pairs, values) =
            listed.into_iter().map(|((x, y), v)| ((place(x), place(y)), v)).unzip();
        let entities = used.iter().map(|&entity| &annotations.entities()[entity]).collect();
        Self { name: "scores", axis, entities, values: Values::Listed(pairs, values) }
    }

    /// These scores and the model's, for each pair.
    pub fn beside(&self, run: Run<'_>, model: &Model) -> Result<(Vec<f64>, Vec<f64>)> {
        let scorer = model.matrix_scorer(self.entities.iter().copied())?;
        ensure!(scorer.rows().left_out().is_empty(), "the model was fitted to other entities");
        Ok(match &self.values {
            Values::Listed(pairs, values) => (values.clone(), run.pairs(&scorer, pairs)?),
            Values::All(matrix) => {
                let function = run.matrix::<f64>(&scorer)?;
                let rows = (0..scorer.shape().rows()).flat_map(|row| {
                    matrix.stored_row(row)[..row].iter().zip(function.stored_row(row))
                });
                rows.map(|(&x, &y)| (x, y)).unzip()
            }
        })
    }
}

fn read_sequences(path: &Path, grouped: &Grouped) -> Result<Vec<(String, Sequence)>> {
    let records = Fasta::whole(path).read()?;
    let Some(domains) = &grouped.instances else {
        return Ok(records.into_iter().map(|record| (record.id, record.sequence)).collect());
    };
    let (proteins, mut named, mut missing) = (Ids::new(ids(&records))?, Vec::new(), Vec::new());
    for domain in domains {
        match proteins.find(&domain.protein).map(|at| domain.cut(records[at].sequence.as_bytes())) {
            Some(Ok(residues)) => named.push((domain.id(), Sequence::new(residues)?)),
            _ => missing.push(domain.id()),
        }
    }
    note_ids("domains left out, whose protein is missing or of another length", &missing);
    named.sort_unstable();
    named.dedup();
    Ok(named)
}

/// What the scores are, for an axis, and the pairs with a finite one. Bit scores are normalised.
fn listed_pairs(scores: &Scores) -> (&'static str, Vec<(Pair, f64)>) {
    let (axis, mut listed): (_, Vec<_>) = match scores.unit() {
        Unit::Bits if scores.normalised().next().is_some() => {
            ("Normalised bit score", scores.normalised().collect())
        }
        Unit::Bits => {
            note("the table has no self-hits, so its bit scores are not normalised for length");
            ("Bit score", scores.pairs().collect())
        }
        Unit::Z => ("DALI Z-score", scores.pairs().collect()),
        _ => ("Score", scores.pairs().collect()),
    };
    listed.retain(|(_, score)| score.is_finite());
    match scores.pairs().count() - listed.len() {
        0 => {}
        count => note(format!("left out {count} pairs that lack a self-hit or a finite score")),
    }
    (axis, listed)
}
