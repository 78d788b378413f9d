use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use protmetric_alphabet::{Sequence, StarSets, SubstitutionMatrix};
use protmetric_kword::{Counts, Vectoriser, Words};
use protmetric_pairwise::{Block, BoxedError, Filler, Prepared, Scorer, Sense, Shape, Tile, cut};
use rayon::prelude::*;

use crate::{
    Error, Measure,
    counting::{check_comparable, count_all},
};

/// The references that are scored side by side in vector registers.
const LANES: usize = 32;

/// `w`: the W-metric (f − g)ᵀ W (f − g), where W scores two k-mers by a substitution matrix, summed
/// over their positions.
///
/// That sum ignores how letters combine, so only the letter frequencies at each of the k places
/// matter. PAM matrices are indefinite, and can make it negative.
pub fn w_metric(matrix: SubstitutionMatrix) -> impl Measure {
    Weighted(matrix)
}

#[derive(Debug)]
struct Weighted(SubstitutionMatrix);

/// For each place and letter: its frequency, and its mean score against the letters there.
type Profile = Vec<[f64; 2]>;

#[inline(always)]
fn term(x: [f64; 2], y: [f64; 2]) -> f64 {
    (x[0] - y[0]) * (x[1] - y[1])
}

fn distance(x: &Profile, y: &Profile) -> f64 {
    x.iter().zip(y).fold(0.0, |sum, (&x, &y)| sum + term(x, y))
}

impl Weighted {
    /// With `stars`, the profiles are those of the sequence space of `batch`.
    fn profiles(&self, batch: &[&Counts], stars: Option<&StarSets>) -> Result<Vec<Profile>, Error> {
        let Some(space) = batch.first().map(|counts| counts.space()) else { return Ok(Vec::new()) };
        let (&alphabet, pattern) =
            space.words().ok_or_else(|| Error::NotWords(space.to_string()))?;
        let (words, table, size) =
            (Words::spaced(alphabet, pattern)?, self.0.table(&alphabet)?, alphabet.size());
        let star = |letter| stars.map_or_else(|| vec![letter], |stars| stars.of(letter).to_vec());
        let stars: Vec<_> = (0..size as u8).map(star).collect();

        let profile = |counts: &&Counts| {
            let (mut letters, mut total, mut word) =
                (vec![0.0; pattern.k() * size], 0.0, Vec::new());
            for (code, &count) in counts.vector().iter() {
                word.clear();
                word.extend(
                    words.letters_from_last(code).map(|letter| &stars[usize::from(letter)]),
                );
                let weight =
                    f64::from(count) * word.iter().map(|star| star.len() as f64).product::<f64>();
                total += weight;
                for (place, star) in letters.chunks_exact_mut(size).zip(&word) {
                    star.iter().for_each(|&letter| {
                        place[usize::from(letter)] += weight / star.len() as f64
                    });
                }
            }
            letters.iter_mut().for_each(|count| *count /= total);
            let mean_score =
                |place: &[f64], row: &[f64]| place.iter().zip(row).map(|(f, s)| f * s).sum();
            let places = letters.chunks_exact(size);
            places
                .flat_map(|place| {
                    place
                        .iter()
                        .zip(table.chunks_exact(size))
                        .map(|(&f, row)| [f, mean_score(place, row)])
                })
                .collect()
        };
        Ok(if batch.len() > 2 {
            batch.par_iter().map(profile).collect()
        } else {
            batch.iter().map(profile).collect()
        })
    }

    fn profiles_of(
        &self,
        vectoriser: &dyn Vectoriser,
        sequences: &[&Sequence],
    ) -> Result<Arc<[Profile]>, Error> {
        let space = vectoriser.as_sequence_space();
        let counts = count_all(space.map_or(vectoriser, |space| space.words()), sequences)?;
        Ok(self.profiles(&Vec::from_iter(&counts), space.map(|space| space.stars()))?.into())
    }
}

impl Measure for Weighted {
    fn between(&self, x: &Counts, y: &Counts) -> Result<f64, Error> {
        check_comparable([x, y])?;
        let profiles = self.profiles(&[x, y], None)?;
        Ok(distance(&profiles[0], &profiles[1]))
    }

    fn index(
        self: Arc<Self>,
        vectoriser: Arc<dyn Vectoriser>,
        references: &[&Sequence],
    ) -> Result<Arc<dyn Prepared<Sequence>>, BoxedError> {
        let columns = self.profiles_of(&*vectoriser, references)?;
        let panels = columns.chunks(LANES).map(|profiles| {
            let lanes = |i: usize, part: usize| {
                std::array::from_fn(|lane| profiles.get(lane).map_or(0.0, |p| p[i][part]))
            };
            (0..profiles[0].len()).map(|i| [lanes(i, 0), lanes(i, 1)]).collect()
        });
        let panels = panels.collect();
        Ok(Arc::new(Profiles { measure: self, vectoriser, queries: None, panels, columns }))
    }
}

#[derive(Clone)]
struct Profiles {
    measure: Arc<Weighted>,
    vectoriser: Arc<dyn Vectoriser>,
    queries: Option<Arc<[Profile]>>,
    columns: Arc<[Profile]>,
    /// The columns again, side by side.
    panels: Arc<[Vec<[[f64; LANES]; 2]>]>,
}

impl Profiles {
    fn rows(&self) -> &[Profile] {
        self.queries.as_ref().unwrap_or(&self.columns)
    }
}

impl Prepared<Sequence> for Profiles {
    fn scorer(
        self: Arc<Self>,
        queries: Option<&[&Sequence]>,
    ) -> Result<Box<dyn Scorer>, BoxedError> {
        let queries = queries.map(|all| self.measure.profiles_of(&*self.vectoriser, all));
        Ok(Box::new(Self { queries: queries.transpose()?, ..Arc::unwrap_or_clone(self) }))
    }
}

impl Scorer for Profiles {
    fn shape(&self) -> Shape {
        Shape::new(self.queries.as_ref().map(|queries| queries.len()), self.columns.len(), true)
    }

    fn sense(&self) -> Sense {
        Sense::Distance
    }

    fn score(&self, row: usize, column: usize) -> f64 {
        distance(&self.rows()[row], &self.columns[column])
    }

    fn tile(&self) -> Tile {
        Tile { rows: 64, columns: 16 * LANES }
    }

    fn filler(&self) -> Box<dyn Filler + '_> {
        Box::new(|Block { rows, columns }: &Block, out: &mut [f64]| {
            for (panel, lanes, at) in cut(columns, LANES) {
                let panel = &self.panels[panel];
                let rows =
                    self.rows()[rows.clone()].iter().zip(out.chunks_exact_mut(columns.len()));
                dispatch!(Level::new(), _ => for (profile, out) in rows {
                    let mut sums = [0.0; LANES];
                    for (&x, y) in profile.iter().zip(panel) {
                        for (lane, sum) in sums.iter_mut().enumerate() {
                            *sum += term(x, [y[0][lane], y[1][lane]]);
                        }
                    }
                    out[at..][..lanes.len()].copy_from_slice(&sums[lanes.clone()]);
                });
            }
        })
    }
}
