use anyhow::Result;
use protmetric::{Method, pairwise::Element};
use protmetric_benches::{data, file_to_matrix, seconds};

use crate::{Job, Peer};

const JOBS: [(&str, &str); 10] = [
    ("timing-10000.fasta", "cos.2"),
    ("timing-10000.fasta", "cos.3"),
    ("timing-10000.fasta", "ed.3"),
    ("timing-10000.fasta", "cos.4"),
    ("uniprot-20k.fasta.gz", "cos.4"),
    ("timing-10000.fasta", "js.2"),
    ("timing-2000.fasta", "js.3"),
    ("timing-2000.fasta", "cos.3.b62"),
    ("timing-2000.fasta", "cos.4.b62"),
    ("timing-2000.fasta", "gsm.3.b40"),
];

/// From the file to the whole matrix in memory. The peers' is in f32.
pub fn jobs() -> Result<Vec<Job>> {
    JOBS.into_iter()
        .flat_map(|(file, name)| [job::<f32>(file, name), job::<f64>(file, name)])
        .collect()
}

fn job<T: Element>(file: &str, name: &str) -> Result<Job> {
    let (path, method) = (data(&format!("sequences/{file}"))?, name.parse::<Method>()?);
    let set = file.split('.').next().unwrap_or(file);
    Ok(Job {
        name: format!("words: {set}, `{name}`, {}", std::any::type_name::<T>()),
        peer: Peer::Python(vec!["words".into(), path.clone().into(), name.into()]),
        ours: Box::new(move |threads| seconds(threads, || file_to_matrix::<T>(&path, &method))),
    })
}
