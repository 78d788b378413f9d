use std::{fs, io::Write, path::Path};

use anyhow::Result;
use protmetric::{
    References, Run,
    alphabet::Alphabet,
    dense::Measure,
    fasta,
    io::{Output, vectors},
    kword::{CountMatrix, Words},
};
use protmetric_benches::{data, seconds};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Job, Peer};

const ROWS: usize = 50_000;
const COLUMNS: usize = 480;

/// From FASTA to k-mer counts with their words, and from npy to the ten nearest of each vector.
pub fn jobs() -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    for k in [3, 5] {
        let path = data("sequences/uniprot-20k.fasta.gz")?;
        let peer =
            Peer::Python(vec!["vectorise".into(), path.clone().into(), k.to_string().into()]);
        let count = move || {
            let words = Words::new(Alphabet::protein(), k)?;
            let matrix = CountMatrix::new(&words, &fasta::read_file(&path)?)?;
            Ok((Vec::from_iter(matrix.words()), matrix))
        };
        let name = format!("vectorise: uniprot-20k, {k}-mers");
        jobs.push(Job { name, peer, ours: Box::new(move |threads| seconds(threads, &count)) });
    }
    for measure in [Measure::Cosine, Measure::Euclidean] {
        let folder = tempfile::tempdir()?;
        write_random(&folder.path().join("x.npy"))?;
        let peer = [
            "vectors".into(),
            folder.path().join("x.npy").into(),
            measure.to_string().into(),
            "10".into(),
        ];
        let search = move || {
            let file = vectors::read_file(folder.path().join("x.npy"))?;
            Ok(Run::new().nearest(&References::new(&measure, &file.vectors)?.all_pairs()?, 10)?)
        };
        let name = format!("vectors: nearest 10 of 50,000 × 480, `{measure}`");
        let ours = Box::new(move |threads| seconds(threads, &search));
        jobs.push(Job { name, peer: Peer::Python(peer.into()), ours });
    }
    Ok(jobs)
}

/// Uniform noise in f32. With no clusters, the nearest stand out least from the rest.
fn write_random(path: &Path) -> Result<()> {
    let header =
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({ROWS}, {COLUMNS})}}");
    let (mut out, mut random) = (Output::create(path)?, ChaCha8Rng::seed_from_u64(0));
    out.write_all(b"\x93NUMPY\x01\0\x76\0")?;
    writeln!(out, "{header:117}")?;
    for _ in 0..ROWS * COLUMNS {
        out.write_all(&(random.random::<f32>() - 0.5).to_le_bytes())?;
    }
    out.finish()?;
    let ids = String::from_iter((0..ROWS).map(|row| format!("{row}\n")));
    Ok(fs::write(vectors::ids_path(path), ids)?)
}
