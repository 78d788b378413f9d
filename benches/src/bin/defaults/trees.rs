//! Trees against curated and simulated ones.

use std::{fs, process::Command, time::Instant};

use anyhow::{Context, Result, ensure};
use protmetric::{
    Method, Run,
    phylo::Tree,
    trees::{Builder, LikelihoodBuilder},
};
use protmetric_benches::families::{Evolution, Family, LIKELIHOOD};

use crate::{heading, mean, row};

/// Both programs with their default settings, from the `PATH`.
pub const PEER: &str = "mafft+fasttree";

/// The differences are from the first row, family by family.
pub fn topologies(names: &[&str]) -> Result<()> {
    heading(&[
        "Normalised RF",
        "SwissTree",
        "Difference",
        "Seconds",
        "100 simulated",
        "Difference",
        "Seconds",
    ]);
    let sets = [Family::curated()?, Family::simulated(100, 0.3..1.5)?];
    let mut firsts = [None, None];
    for name in names {
        let mut cells = Vec::new();
        for (families, first) in sets.iter().zip(&mut firsts) {
            let start = Instant::now();
            let error = |family: &Family| {
                Ok(tree(name, family)?.robinson_foulds(&family.tree)?.normalised())
            };
            let errors = families.iter().map(error).collect::<Result<Vec<_>>>()?;
            let seconds = format!("{:.2}", start.elapsed().as_secs_f64());
            let minus = |first: &Vec<f64>| {
                mean(&errors.iter().zip(first).map(|(a, b)| a - b).collect::<Vec<_>>())
            };
            cells.extend([
                mean(&errors)?,
                first.as_ref().map(minus).transpose()?.unwrap_or_default(),
                seconds,
            ]);
            first.get_or_insert(errors);
        }
        row(&format!("`{name}`"), &cells);
    }
    Ok(())
}

fn tree(name: &str, family: &Family) -> Result<Tree> {
    let (sequences, names) = (&family.sequences, family.names());
    Ok(match name {
        PEER => {
            let record = |(name, sequence)| format!(">{name}\n{sequence}\n");
            let fasta: String = names.iter().zip(sequences).map(record).collect();
            let alignment = output("mafft", &["--quiet", "--anysymbol"], &fasta)?;
            output("fasttree", &["-quiet", "-nosupport"], &alignment)?.parse()?
        }
        LIKELIHOOD => LikelihoodBuilder::new(sequences, &names, Run::new())?.tree()?,
        _ => Builder::new(&name.parse::<Method>()?, sequences, &names).tree()?,
    })
}

/// What a program prints for a file of this text.
fn output(program: &str, flags: &[&str], text: &str) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, text)?;
    let done = Command::new(program).args(flags).arg(file.path()).output();
    let done = done.with_context(|| format!("install {program}, or choose rows with --measure"))?;
    ensure!(done.status.success(), "{program}: {}", String::from_utf8_lossy(&done.stderr));
    Ok(String::from_utf8(done.stdout)?)
}

pub fn lengths(names: &[&str]) -> Result<()> {
    for name in names {
        let method: Method = name.parse()?;
        heading(&[
            "Substitutions per site",
            &format!("`{name}`, equal rates"),
            "Varied rates, and indels",
        ]);
        for distance in [0.05, 0.2, 0.5, 1.0, 2.0] {
            let estimate = |rough| {
                let mut evolution = Evolution::new(0, rough);
                let estimates =
                    (0..200).map(|_| evolution.pair(distance)).map(|[x, y]| method.between(&x, &y));
                mean(&estimates.collect::<Result<Vec<_>, _>>()?)
            };
            row(&distance.to_string(), &[estimate(false)?, estimate(true)?]);
        }
    }
    Ok(())
}
