//! Times each job beside its fastest peer, in one run, and prints a Markdown table.

mod baselines;
mod function;
mod kernels;
mod linear;
mod search;
mod vectors;
mod words;

use std::{ffi::OsString, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Times protmetric beside its peers. The data is found through PROTMETRIC_DATA.
#[derive(Parser)]
struct Arguments {
    /// Run only the jobs whose names hold one of these
    only: Vec<String>,
    /// A Python that has the packages of benches/peers-requirements.txt
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Time protmetric alone
    #[arg(long)]
    no_peers: bool,
}

/// A job that `peers.py` does too.
struct Job {
    name: String,
    /// The arguments of `peers.py`.
    peer: Vec<OsString>,
    /// The seconds that we take on so many threads.
    ours: Box<dyn Fn(usize) -> Result<f64>>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let groups = [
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
    let mut last: Option<(&[OsString], (String, f64))> = None;
    for job in &jobs {
        let (peer, theirs) = match last.take() {
            _ if arguments.no_peers => ("not run".into(), f64::NAN),
            Some((same, timing)) if same == job.peer => timing,
            _ => time_peer(&arguments, job)?,
        };
        let (one, two) = ((job.ours)(1)?, (job.ours)(2)?);
        println!(
            "| {} | {peer} | {theirs:.2} | {one:.3} | {:.1} | {:.2} |",
            job.name,
            theirs / one,
            one / two
        );
        last = Some((&job.peer, (peer, theirs)));
    }
    Ok(())
}

/// The fastest peer's name and seconds.
fn time_peer(arguments: &Arguments, job: &Job) -> Result<(String, f64)> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/peers.py");
    let output = Command::new(&arguments.python).arg(script).args(&job.peer).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8(output.stdout)?;
    let (peer, seconds) =
        text.lines().last().and_then(|line| line.split_once('\t')).context("no timing")?;
    Ok((peer.into(), seconds.parse()?))
}
