//! What the benchmarks share: their inputs, and a stopwatch.

pub mod families;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use protmetric::{
    Method, fasta,
    pairwise::{Element, Matrix, Run},
};

/// A path in the folder of benchmark data.
///
/// # Errors
///
/// If `PROTMETRIC_DATA` does not name that folder.
pub fn data(path: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("PROTMETRIC_DATA");
    Ok(PathBuf::from(folder.context("set PROTMETRIC_DATA to the folder of benchmark data")?)
        .join(path))
}

/// A path among the samples that come with the examples.
pub fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "..", "examples", "data", name].iter().collect()
}

/// The seconds that a job takes on so many threads: the best of up to three runs.
///
/// # Errors
///
/// If the job fails.
pub fn seconds<T: Send>(threads: usize, job: impl Fn() -> Result<T> + Sync) -> Result<f64> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    best_of(|| {
        let start = Instant::now();
        let _result = std::hint::black_box(pool.install(&job)?);
        Ok(start.elapsed())
    })
}

/// The least seconds of up to three runs, each of which times itself.
///
/// # Errors
///
/// If a run fails.
pub fn best_of(run: impl Fn() -> Result<Duration>) -> Result<f64> {
    const ENOUGH: Duration = Duration::from_secs(10);
    let mut times = Vec::new();
    while times.len() < 3 && times.iter().sum::<Duration>() < ENOUGH {
        times.push(run()?);
    }
    Ok(times.into_iter().min().unwrap_or_default().as_secs_f64())
}

/// The most memory that this process has held, where the system says.
pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kibibytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse().ok());
    kibibytes.map_or("unknown".into(), |size: f64| format!("{:.0} MB", size * 1024.0 / 1e6))
}

/// From a FASTA file to its whole matrix in memory.
///
/// # Errors
///
/// If the file cannot be read, or its sequences cannot be compared.
pub fn file_to_matrix<T: Element>(path: &std::path::Path, method: &Method) -> Result<Matrix<T>> {
    let records = fasta::read_file(path)?;
    let usable = method.usable(&records).pick(&records);
    Ok(Run::new().matrix(&method.all_pairs(&usable)?)?)
}
