use anyhow::Result;
use protmetric::{Method, eval, fasta, phylo::NeighborJoining};
use protmetric_benches::{data, file_to_matrix, seconds};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Job, Peer};

pub fn jobs() -> Result<Vec<Job>> {
    Ok(vec![align("sw")?, align("nw")?, joining()?, auc()])
}

/// From the file to the whole matrix.
fn align(mode: &str) -> Result<Job> {
    let path = data("sequences/afproject-low-identity.fasta")?;
    let method: Method = format!("{mode}.b62").parse()?;
    Ok(Job {
        name: format!("align: AFproject set, `{method}`"),
        peer: Peer::Python(vec!["align".into(), path.clone().into(), mode.into()]),
        ours: Box::new(move |threads| seconds(threads, || file_to_matrix::<f64>(&path, &method))),
    })
}

/// The joining alone, with the matrix given.
fn joining() -> Result<Job> {
    let path = data("sequences/timing-10000.fasta")?;
    Ok(Job {
        name: "nj: timing-10000, `cos.2`".into(),
        peer: Peer::Python(vec!["nj".into(), path.clone().into()]),
        ours: Box::new(move |threads| {
            let names: Vec<_> =
                fasta::read_file(&path)?.into_iter().map(|record| record.id).collect();
            let matrix = file_to_matrix::<f64>(&path, &"cos.2".parse()?)?;
            seconds(threads, || Ok(NeighborJoining::new().build(&matrix, &names)?))
        }),
    })
}

/// As for the peer, a tenth are positive, and their normal scores are higher by 1.
fn auc() -> Job {
    const SCORES: usize = 20_000_000;
    Job {
        name: "auc: 20 million scores".into(),
        peer: Peer::Python(vec!["auc".into(), SCORES.to_string().into()]),
        ours: Box::new(|threads| {
            let mut random = ChaCha8Rng::seed_from_u64(0);
            let item = |_| {
                let [class, radius, turn]: [f64; 3] = random.random();
                let noise =
                    (-2.0 * (1.0 - radius).ln()).sqrt() * (std::f64::consts::TAU * turn).cos();
                (class < 0.1, f64::from(class < 0.1) + noise)
            };
            let (labels, scores): (Vec<_>, Vec<_>) = (0..SCORES).map(item).unzip();
            seconds(threads, || Ok(eval::auc(&labels, &scores)?))
        }),
    }
}
