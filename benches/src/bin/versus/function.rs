use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use protmetric::{
    Run,
    diffusion::{Metric, MetricKind},
    go::{Annotations, Aspect, Entity, Measure, Model, Ontology, UnifiedGraph},
    io::read_file,
};
use protmetric_benches::{data, seconds};

use crate::{Job, Peer};

const KERNELS: [&str; 7] =
    ["blend", "diffusion.7", "lazy.7", "heat.1", "laplacian", "lle", "geodesic"];

pub fn jobs() -> Result<Vec<Job>> {
    let (old, new) =
        (data("go/go-basic.2019-10-07.obo.gz")?, data("go/go-basic.2026-03-25.obo.gz")?);
    let (yeast, human) = (data("go/goa_yeast.gaf.gz")?, data("go/goa_human.gaf.gz")?);
    let thousand = [old.clone(), yeast.clone(), data("go/yeast-1000.txt")?];

    let mut jobs = vec![
        job(
            "go-load: 2026, human",
            ("go-load", &[new.clone(), human.clone()]),
            |files, threads| {
                seconds(threads, || {
                    Ok(UnifiedGraph::new(&load(&files[0], &files[1])?, &Aspect::All)?)
                })
            },
        ),
        job(
            "go-kernel: yeast, `laplacian`",
            ("go-kernel", &[old.clone(), yeast]),
            |files, threads| {
                let unified = UnifiedGraph::new(&load(&files[0], &files[1])?, &"P".into())?;
                let graph = unified.namespaces()[0].graph();
                seconds(threads, || {
                    Ok(Metric::new(&graph, MetricKind::Laplacian)?
                        .gram(0..graph.nodes())?
                        .to_array()?)
                })
            },
        ),
    ];
    for name in ["lin", "blend"] {
        let measure = name.parse()?;
        let title = format!("go-pairs: yeast-1000, `{name}`");
        jobs.push(job(&title, ("go-pairs", &thousand), move |files, threads| {
            let (annotations, ids) =
                (load(&files[0], &files[1])?, std::fs::read_to_string(&files[2])?);
            let entities =
                ids.split_whitespace().map(|id| annotations.get(id).context("unknown id"));
            all_pairs(&annotations, &entities.collect::<Result<Vec<_>>>()?, measure, threads)
        }));
    }
    // The peer keeps to its 1,000 genes, which is 300 times fewer pairs.
    for name in KERNELS {
        let (measure, old, human) = (name.parse()?, old.clone(), human.clone());
        let title = format!("go-proteome: all human (peer: yeast-1000), `{name}`");
        jobs.push(job(&title, ("go-pairs", &thousand), move |_, threads| {
            let annotations = load(&old, &human)?;
            all_pairs(&annotations, &Vec::from_iter(annotations.entities()), measure, threads)
        }));
    }
    Ok(jobs)
}

fn job(
    name: &str,
    (peer, files): (&str, &[PathBuf]),
    ours: impl Fn(&[PathBuf], usize) -> Result<f64> + 'static,
) -> Job {
    let files = files.to_vec();
    Job {
        name: name.into(),
        peer: Peer::Python([peer.into()].into_iter().chain(files.iter().map(Into::into)).collect()),
        ours: Box::new(move |threads| ours(&files, threads)),
    }
}

fn load(obo: &Path, gaf: &Path) -> Result<Annotations> {
    let ontology = read_file(obo, Ontology::read)?;
    Ok(read_file(gaf, |text| Annotations::read(text, &ontology))?)
}

/// Biological process, from the weighted graph to the whole matrix in f64.
fn all_pairs(
    annotations: &Annotations,
    entities: &[&Entity],
    measure: Measure,
    threads: usize,
) -> Result<f64> {
    let graph = UnifiedGraph::new(annotations, &"P".into())?;
    seconds(threads, || {
        let scorer = Model::new(&graph, measure)?.matrix_scorer(entities.iter().copied())?;
        Ok(Run::new().matrix::<f64>(&scorer)?)
    })
}
