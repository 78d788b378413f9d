//! The examples beside the programs that a user would otherwise run, from file to file.

use std::path::Path;

use anyhow::Result;
use protmetric_benches::data;

use crate::{Job, Peer, shell};

const HMMSEARCH: &str = "hmmsearch --cpu 0 --noali -o out.txt";
const DIAMOND: &str = "diamond blastp --quiet --threads 2 -d swissprot -o out.m8 -q";
const LINCLUST: &str =
    "mmseqs easy-linclust swissprot.fa out out.tmp --threads 2 -c 0.8 --cov-mode 1 --min-seq-id";

/// Whole matrices, which the peer saves too. Only its cosines in npy are in f32.
pub fn saved(folder: &Path) -> Result<Vec<Job>> {
    let (timing, scop) = (data("sequences/timing-10000.fasta")?, data("scop153/scop153.fasta")?);
    let words = ["cos.2", "cos.3", "cos.4"].into_iter();
    let words = words.flat_map(|name| ["--f32", ""].map(|flag| (&timing, name, flag, "npy")));
    let kernels =
        ["mismatch.5.1", "mismatch.5.2", "mismatch.6.2"].map(|name| (&scop, name, "--raw", "npy"));
    let job = |(fasta, name, flag, format): (&std::path::PathBuf, &str, &str, &str)| {
        let (set, file) =
            (fasta.file_stem().unwrap_or_default().display(), folder.join(format!("out.{format}")));
        let peer = Peer::Python(vec!["saved".into(), fasta.into(), name.into(), file.into()]);
        let command =
            format!("compare '{}' --measure {name} {flag} -o out.{format}", fasta.display());
        example(
            folder,
            &format!("saved: {set}, `{}` to {format}", format!("{name} {flag}").trim()),
            &command,
            peer,
        )
    };
    Ok(words.chain([(&timing, "cos.3", "", "tsv")]).chain(kernels).map(job).collect())
}

/// These read the files that `benches/proteins.py` has put in `folder`.
pub fn on_swissprot(folder: &Path) -> Vec<Job> {
    let job = |name: &str, ours: &str, (peer, threads), script: &str| {
        let peer = Peer::Program { name: peer, threads, script: script.into() };
        example(folder, name, &format!("{ours} -o out.tsv"), peer)
    };
    let search = |queries: &str, mode: &str, peer, flag: &str| {
        let ours = format!("search {queries}.fa --against swissprot.fa --sensitivity {mode}");
        job(
            &format!("search: {queries}, `{mode}`"),
            &ours,
            (peer, 2),
            &format!("{DIAMOND} {queries}.fa {flag}"),
        )
    };
    let cluster = |identity: &str| {
        let ours = format!("cluster swissprot.fa --identity {identity}");
        job(
            &format!("cluster: at {identity}"),
            &ours,
            ("MMseqs2 linclust", 2),
            &format!("{LINCLUST} {identity}"),
        )
    };
    let profile = |name: &str, model: &str, proteins: &str| {
        let ours = format!("profile search {proteins} --model {model}");
        job(
            &format!("profile: {name}"),
            &ours,
            ("HMMER", 1),
            &format!("{HMMSEARCH} {model} {proteins}"),
        )
    };
    let tree = |size: usize| {
        let theirs = format!(
            "mafft --anysymbol family-{size}.fa > out.afa && FastTree -nosupport out.afa > out.nwk"
        );
        job(
            &format!("tree: {size} ligases"),
            &format!("tree family-{size}.fa"),
            ("MAFFT with FastTree", 1),
            &theirs,
        )
    };
    vec![
        search("queries-2000", "fast", "DIAMOND", ""),
        search("queries-2000", "sensitive", "DIAMOND `--very-sensitive`", "--very-sensitive"),
        search("uniprot-20k", "fast", "DIAMOND", ""),
        cluster("0.9"),
        cluster("0.5"),
        profile("one against Swiss-Prot", "family.hmm", "swissprot.fa"),
        profile("100 against 4,860 proteins", "classes.hmm", "sample-4860.fa"),
        tree(50),
        tree(500),
    ]
}

fn example(folder: &Path, name: &str, command: &str, peer: Peer) -> Job {
    let (folder, command) = (folder.to_owned(), command.to_owned());
    let ours = move |threads| {
        let examples = std::env::current_exe()?.with_file_name("examples");
        shell(&folder, &format!("'{}'/{command} --threads {threads}", examples.display()))
    };
    Job { name: name.into(), peer, ours: Box::new(ours) }
}
