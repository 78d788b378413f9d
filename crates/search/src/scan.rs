//! The exhaustive filter: every pair's best ungapped segment.

use protmetric_align::filter::{Level, segments};
use protmetric_alphabet::Sequence;
use protmetric_pairwise::Run;
use rayon::prelude::*;

use crate::{
    Error,
    rank::Candidate,
    residues::{self, LAMBDA},
};

/// Karlin and Altschul's K without gaps, and the share of unrelated pairs that the scan lets pass.
const UNGAPPED_K: f64 = 0.134;
const SCANNED_BY_CHANCE: f64 = 0.03;

/// For each query, the references with an ungapped segment that chance seldom gives.
pub(crate) fn scan(
    run: Run<'_>,
    queries: &[Sequence],
    references: &[Sequence],
) -> Result<Vec<Vec<Candidate>>, Error> {
    const TILE: (usize, usize) = (48, 2048);
    let encode =
        |sequence: &Sequence| sequence.as_bytes().iter().map(|&l| residues::code(l)).collect();
    let [queries, references]: [Vec<Vec<u8>>; 2] =
        [queries, references].map(|all| all.par_iter().map(encode).collect());
    let [queries, references] =
        [&queries, &references].map(|all| Vec::from_iter(all.iter().map(Vec::as_slice)));
    let half_threshold =
        |codes: &[u8]| ((UNGAPPED_K / SCANNED_BY_CHANCE).sqrt() * codes.len() as f64).ln() / LAMBDA;

    let tile = |rows: &[&[u8]], number: usize, columns: &[&[u8]]| {
        run.check_cancelled()?;
        let mut scores = vec![0.0; rows.len() * columns.len()];
        segments::block(Level::new(), rows, columns, &mut scores);
        let halves: Vec<_> = columns.iter().map(|codes| half_threshold(codes)).collect();
        let passing = |(row, scores): (&&[u8], &[f64])| {
            let own = half_threshold(row);
            let passes = |&at: &usize| scores[at] > 0.0 && scores[at] >= own + halves[at];
            (0..columns.len())
                .filter(passes)
                .map(|at| Candidate::unbounded(number * TILE.1 + at))
                .collect()
        };
        Ok::<Vec<Vec<_>>, Error>(
            rows.iter().zip(scores.chunks(columns.len())).map(passing).collect(),
        )
    };
    let stripe = |rows: &[&[u8]]| {
        let tiles = references
            .par_chunks(TILE.1)
            .enumerate()
            .map(|(number, columns)| tile(rows, number, columns));
        let mut found = vec![Vec::new(); rows.len()];
        for tile in tiles.collect::<Result<Vec<_>, _>>()? {
            found.iter_mut().zip(tile).for_each(|(found, more)| found.extend(more));
        }
        Ok::<_, Error>(found)
    };
    let stripes = queries.par_chunks(TILE.0).map(stripe).collect::<Result<Vec<_>, _>>()?;
    Ok(stripes.into_iter().flatten().collect())
}
