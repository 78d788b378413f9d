//! Times each job beside its fastest peer, in one run, and prints a Markdown table.

mod baselines;
mod function;
mod kernels;
mod linear;
mod programs;
mod search;
mod vectors;
mod words;

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use protmetric_benches::best_of;

/// Times protmetric beside its peers. The data is found through PROTMETRIC_DATA.
#[derive(Parser)]
struct Arguments {
    /// Run only the jobs whose names hold one of these
    only: Vec<String>,
    /// A Python that has the packages of benches/peers-requirements.txt
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The folder that benches/proteins.py has filled; adds search, clusters, profiles and trees
    #[arg(long, value_name = "FOLDER")]
    proteins: Option<PathBuf>,
    /// Time protmetric alone
    #[arg(long)]
    no_peers: bool,
}

/// Who else does a job.
#[derive(PartialEq)]
enum Peer {
    /// `peers.py`, with these arguments, on one thread.
    Python(Vec<OsString>),
    /// A shell command, in the folder of proteins.
    Program { name: &'static str, threads: usize, script: String },
}

struct Job {
    name: String,
    peer: Peer,
    /// The seconds that we take on so many threads.
    ours: Box<dyn Fn(usize) -> Result<f64>>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let scratch = tempfile::tempdir()?;
    let folder = &std::path::absolute(arguments.proteins.as_deref().unwrap_or(scratch.path()))?;
    let groups = [
        arguments.proteins.as_ref().map(|_| programs::on_swissprot(folder)).unwrap_or_default(),
        programs::saved(folder)?,
        words::jobs()?,
        baselines::jobs()?,
        kernels::jobs()?,
        linear::jobs()?,
        function::jobs()?,
        search::jobs()?,
        vectors::jobs()?,
    ];
    let mut jobs: Vec<_> = groups.into_iter().flatten().collect();
    jobs.retain(|job| {
        arguments.only.is_empty() || arguments.only.iter().any(|part| job.name.contains(part))
    });

    println!(
        "| Job | Peer | Peer, s | Ours, s | Ratio | Gain from 2 threads |\n|---|---|--:|--:|--:|--:|"
    );
    let mut last: Option<(&Peer, (String, f64))> = None;
    for job in &jobs {
        let (peer, theirs) = match (last.take(), &job.peer) {
            _ if arguments.no_peers => ("not run".into(), f64::NAN),
            (Some((same, timing)), _) if *same == job.peer => timing,
            (_, Peer::Python(peer)) => python(&arguments.python, peer)?,
            (_, Peer::Program { name, script, .. }) => (name.to_string(), shell(folder, script)?),
        };
        let (ours, gain) = if let Peer::Program { threads: 2, .. } = job.peer {
            ((job.ours)(2)?, "both on 2".into())
        } else {
            let one = (job.ours)(1)?;
            (one, format!("{:.1}", one / (job.ours)(2)?))
        };
        println!(
            "| {} | {peer} | {theirs:.2} | {ours:.3} | {:.1}× | {gain} |",
            job.name,
            theirs / ours
        );
        last = Some((&job.peer, (peer, theirs)));
    }
    Ok(())
}

/// The seconds of a shell command in a folder. The files `out.*` and `out_*` that it leaves are removed.
fn shell(folder: &Path, script: &str) -> Result<f64> {
    let run = |script| Command::new("sh").args(["-c", script]).current_dir(folder).output();
    best_of(|| {
        let start = Instant::now();
        let (output, time) = (run(script)?, start.elapsed());
        ensure!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        run("rm -rf out.* out_*")?;
        Ok(time)
    })
}

/// The fastest peer's name and seconds.
fn python(python: &Path, job: &[OsString]) -> Result<(String, f64)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py");
    let output = Command::new(python).arg(script).args(job).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let (peer, seconds) =
        text.lines().last().and_then(|line| line.split_once('\t')).context("no timing")?;
    Ok((peer.into(), seconds.parse()?))
}
