//! Fits the map from an ESM-2 model's layers to our vectors, on the tuning domains.
//!
//! ```text
//! cargo run --release -p protmetric-benches --bin esm -- esm.35m 12 crates/embed/fitted/35m.safetensors
//! ```

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use half::f16;
use protmetric::{
    embed::{Network, Projection},
    fasta::{self, Record},
    ndarray::{Array2, Axis, stack},
};
use rayon::prelude::*;
use safetensors::{Dtype, tensor::TensorView};

/// The directions that are whitened. More find nearer neighbours, and fewer rank all pairs better.
const RANK: usize = 128;

/// Fits the projection of an ESM-2 model.
#[derive(Parser)]
struct Arguments {
    /// The model's name
    model: String,
    /// The number of its layers
    layers: usize,
    /// Where the projection goes
    output: PathBuf,
    /// Take only one superfamily in N, for a large model
    #[arg(long, value_name = "N", default_value_t = 1)]
    every: usize,
}

fn main() -> Result<()> {
    let Arguments { model, layers, output, every } = Arguments::parse();
    let summed = Projection::summed(layers);
    let network = Network::named(&model, *summed.end())?;
    let records = fasta::read_file(protmetric_benches::data("sequences/scope40-tuning.fasta.gz")?)?;
    let mut superfamilies = BTreeMap::<_, Vec<&Record>>::new();
    for record in &records {
        let superfamily = record.description.rsplit_once('.').context("no SCOP label")?.0;
        superfamilies.entry(superfamily).or_default().push(record);
    }
    let superfamilies: Vec<_> = superfamilies.into_values().step_by(every).collect();

    let mean_states = |record: &&Record| {
        network.hidden_states(&record.sequence).sum_axis(Axis(1)) / record.sequence.len() as f32
    };
    let domains: Vec<_> = superfamilies.concat().par_iter().map(mean_states).collect();
    let states = stack(Axis(1), &Vec::from_iter(domains.iter().map(|x| x.view())))?;
    let projection = Projection::standardising(states.view(), *summed.start());
    let sums: Vec<_> = domains.iter().map(|layers| projection.layers.dot(layers)).collect();
    let sums = stack(Axis(0), &Vec::from_iter(sums.iter().map(|x| x.view())))?;
    let nuisances = nuisances(projection.apply(sums), superfamilies.iter().map(Vec::len))?;

    let halves: Vec<_> = nuisances.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()).collect();
    let Projection { layers, means, spreads, .. } = projection;
    let lists = [("layers", layers), ("means", means), ("spreads", spreads)]
        .map(|(name, list)| (name, Vec::from_iter(list.iter().flat_map(|x| x.to_le_bytes()))));
    let mut tensors =
        vec![("nuisances", TensorView::new(Dtype::F16, nuisances.shape().into(), &halves)?)];
    for (name, bytes) in &lists {
        tensors.push((name, TensorView::new(Dtype::F32, vec![bytes.len() / 4], bytes)?));
    }
    Ok(std::fs::write(output, safetensors::serialize(tensors, None)?)?)
}

/// The principal axes of the variation within superfamilies, whose rows stand together. Each is as
/// long as it takes to bring its variance down to that of the first axis left out.
fn nuisances(mut rows: Array2<f32>, sizes: impl Iterator<Item = usize>) -> Result<Array2<f32>> {
    let mut rest = rows.view_mut();
    for size in sizes {
        let mut members;
        (members, rest) = rest.split_at(Axis(0), size);
        let size = size as f32;
        members -= &(members.sum_axis(Axis(0)) / size);
        // A superfamily counts as the root of its size, so that the few large ones do not rule.
        members *= (size.sqrt() / (size - 1.0).max(1.0)).sqrt();
    }
    let (scatter, width) = (rows.t().dot(&rows), rows.ncols());
    let scatter = faer::Mat::from_fn(width, width, |i, j| f64::from(scatter[[i, j]]));
    let eigen = scatter.self_adjoint_eigen(faer::Side::Lower).map_err(|e| anyhow!("{e:?}"))?;
    Ok(Array2::from_shape_fn((RANK, width), |(rank, feature)| {
        let (axis, floor) = (width - 1 - rank, eigen.S()[width - 1 - RANK]);
        (eigen.U()[(feature, axis)] * (1.0 - (floor / eigen.S()[axis]).sqrt()).sqrt()) as f32
    }))
}
