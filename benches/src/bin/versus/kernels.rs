use anyhow::Result;
use protmetric::{
    Method, Run,
    classifier::benchmark::Splits,
    fasta,
    io::read_file,
    svm::{Gram, Svm},
};
use protmetric_benches::{data, file_to_matrix, seconds};
use rayon::prelude::*;

use crate::{Job, Peer};

pub fn jobs() -> Result<Vec<Job>> {
    [gram(5, 1), gram(5, 2), gram(6, 2), fits()].into_iter().collect()
}

/// From the file to the raw matrix in memory.
fn gram(k: u8, m: u8) -> Result<Job> {
    let path = data("scop153/scop153.fasta")?;
    let method = format!("mismatch.{k}.{m}").parse::<Method>()?.raw()?;
    Ok(Job {
        name: format!("kernels: scop153, `{method}`"),
        peer: Peer::Python(vec![
            "mismatch".into(),
            path.clone().into(),
            k.to_string().into(),
            m.to_string().into(),
        ]),
        ours: Box::new(move |threads| seconds(threads, || file_to_matrix::<f64>(&path, &method))),
    })
}

/// Both sides start from the normalised (5,1) matrix.
fn fits() -> Result<Job> {
    let (path, splits) = (data("scop153/scop153.fasta")?, data("scop153/splits.txt")?);
    let peer = Peer::Python(vec!["svm".into(), path.clone().into(), splits.clone().into()]);
    let ours = move |threads| {
        let records = fasta::read_file(&path)?;
        let ids: Vec<_> = records.iter().map(|record| &*record.id).collect();
        let families = read_file(&splits, |text| Splits::read(text, &ids))?.families;
        let scorer = "mismatch.5.1".parse::<Method>()?.all_pairs(&records)?;
        let gram = Gram::new(Run::new(), scorer, usize::MAX)?;
        seconds(threads, || {
            let fits =
                families.par_iter().map(|family| Svm::default().fit(&gram.kernel(), &family.train));
            Ok(fits.collect::<Result<Vec<_>, _>>()?)
        })
    };
    Ok(Job { name: "kernels: scop153, the 54 SVM fits".into(), peer, ours: Box::new(ours) })
}
