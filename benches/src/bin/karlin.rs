//! Estimates the E-value parameters of each standard matrix, from alignments of random proteins.
//!
//! An alignment of score S is about ℓ = slope·S + intercept residues long, so two proteins of n
//! residues have K·(n − ℓ)²·exp(−λS) such alignments (Altschul and Gish 1996).

use anyhow::Result;
use protmetric::{
    Run, Sequence,
    align::{BACKGROUND, Significance},
    alphabet::StandardMatrix,
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

const PROTEINS: usize = 600;
const LENGTH: usize = 500;
/// The best alignments, which are traced to learn their lengths.
const TRACED: usize = 8000;

fn main() -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let mut protein = |_| {
        let letters = (0..LENGTH).map(|_| Ok(BACKGROUND.choose_weighted(&mut random, |b| b.1)?.0));
        anyhow::Ok(Sequence::new(letters.collect::<Result<Vec<_>>>()?)?)
    };
    let proteins = (0..PROTEINS).map(&mut protein).collect::<Result<Vec<_>>>()?;

    println!("| Matrix | λ | K | Slope | Intercept |\n|---|--:|--:|--:|--:|");
    for matrix in StandardMatrix::ALL {
        let aligner = Significance::with_matrix(matrix, 1).aligner().clone();
        let scores = Run::new().matrix::<f64>(&aligner.all_pairs(&proteins)?)?;
        let mut pairs: Vec<_> = (0..PROTEINS)
            .flat_map(|i| {
                scores.stored_row(i)[..i].iter().enumerate().map(move |(j, &s)| (s, i, j))
            })
            .collect();
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));

        let length = |&(score, i, j): &(f64, usize, usize)| {
            Ok((score, aligner.align(&proteins[i], &proteins[j])?.query().len() as f64, 1.0))
        };
        let (slope, intercept) =
            line(&pairs[..TRACED].iter().map(length).collect::<Result<Vec<_>>>()?);

        // For each score of the upper half, the logarithm of the alignments that reach it, per cell.
        let tail =
            (pairs[pairs.len() / 2].0 as u32..pairs[20].0 as u32).map(f64::from).map(|score| {
                let count = pairs.partition_point(|pair| pair.0 >= score) as f64;
                let expected = -(1.0 - count / pairs.len() as f64).ln();
                let side = LENGTH as f64 - (slope * score + intercept);
                (score, (expected / side.powi(2)).ln(), count.sqrt())
            });
        let (fall, ln_k) = line(&tail.collect::<Vec<_>>());
        println!("| {matrix} | {:.3} | {:.3} | {slope:.2} | {intercept:.0} |", -fall, ln_k.exp());
    }
    Ok(())
}

/// The slope and intercept of the least-squares line through weighted points.
fn line(points: &[(f64, f64, f64)]) -> (f64, f64) {
    let mean = |of: fn(f64, f64) -> f64| {
        points.iter().map(|&(x, y, weight)| weight * of(x, y)).sum::<f64>()
            / points.iter().map(|point| point.2).sum::<f64>()
    };
    let (x, y) = (mean(|x, _| x), mean(|_, y| y));
    let slope = (mean(|x, y| x * y) - x * y) / (mean(|x, _| x * x) - x * x);
    (slope, y - slope * x)
}
