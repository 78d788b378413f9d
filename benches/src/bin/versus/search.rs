use anyhow::Result;
use protmetric::{Method, Run, fasta};
use protmetric_benches::{data, seconds};

use crate::{Job, Peer};

/// From the file to the ten nearest of each protein.
pub fn jobs() -> Result<Vec<Job>> {
    let (path, method) = (data("sequences/uniprot-20k.fasta.gz")?, "cos.5".parse::<Method>()?);
    let peer = Peer::Python(vec!["nearest".into(), path.clone().into(), "5".into(), "10".into()]);
    let search = move || {
        let records = fasta::read_file(&path)?;
        Ok(Run::new().nearest(&method.all_pairs(&method.usable(&records).pick(&records))?, 10)?)
    };
    let name = "nearest 10: uniprot-20k, `cos.5`".into();
    Ok(vec![Job { name, peer, ours: Box::new(move |threads| seconds(threads, &search)) }])
}
