use anyhow::Result;
use protmetric::{
    classifier::benchmark::Splits,
    fasta::{self, Record},
    io::read_file,
    svm::{ClassWeights, Features, Svm},
};
use protmetric_benches::{data, seconds};
use rayon::prelude::*;

use crate::{Job, Peer};

const LETTERS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";

/// Both sides start from unit vectors of 2-mer counts, and fit with C = 1 and balanced classes.
pub fn jobs() -> Result<Vec<Job>> {
    let (scop, splits) = (data("scop153/scop153.fasta")?, data("scop153/splits.txt")?);
    let peer = Peer::Python(vec!["linear".into(), scop.clone().into(), splits.clone().into()]);
    let families = move |threads| {
        let records = fasta::read_file(&scop)?;
        let ids: Vec<_> = records.iter().map(|record| &*record.id).collect();
        let families = read_file(&splits, |text| Splits::read(text, &ids))?.families;
        fit(threads, &records, &Vec::from_iter(families.into_iter().map(|family| family.train)))
    };
    let families =
        Job { name: "linear: scop153, 54 families".into(), peer, ours: Box::new(families) };

    let uniprot = data("sequences/uniprot-20k.fasta.gz")?;
    let peer = Peer::Python(vec!["linear".into(), uniprot.clone().into()]);
    let kinases = move |threads| {
        let records = fasta::read_file(&uniprot)?;
        let labels = records.iter().map(|record| record.description.contains("kinase"));
        fit(threads, &records, &[labels.enumerate().collect()])
    };
    Ok(vec![
        families,
        Job { name: "linear: uniprot-20k, kinases".into(), peer, ours: Box::new(kinases) },
    ])
}

fn fit(threads: usize, records: &[Record], tasks: &[Vec<(usize, bool)>]) -> Result<f64> {
    let vectors = Vec::from_iter(records.iter().map(|record| pairs(record.sequence.as_bytes())));
    let svm = Svm { weights: ClassWeights::Balanced, ..Svm::default() };
    seconds(threads, || {
        let features = Features::new(vectors.len(), |at| &vectors[at])?;
        let fits = tasks.par_iter().map(|examples| svm.fit_linear(&features, examples));
        Ok(fits.collect::<Result<Vec<_>, _>>()?)
    })
}

fn pairs(residues: &[u8]) -> Vec<f64> {
    let mut counts = vec![0.0; LETTERS.len().pow(2)];
    for pair in residues.array_windows::<2>() {
        if let [Some(a), Some(b)] = pair.map(|x| LETTERS.iter().position(|&letter| letter == x)) {
            counts[a * LETTERS.len() + b] += 1.0;
        }
    }
    let norm = counts.iter().map(|count| count * count).sum::<f64>().sqrt().max(1.0);
    counts.into_iter().map(|count| count / norm).collect()
}
