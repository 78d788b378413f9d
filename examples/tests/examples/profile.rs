//! `profile`, on the samples and on E. coli.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::BufRead,
};

use crate::common::{Folder, data, refusal, root, run};
use protmetric::{
    Run,
    fasta::{self, Record},
    io,
    profile::{Alignment, Profile, Settings},
};

const FAMILIES: &str = "examples/data/families.fasta";

/// The eight proteins of the first sample family, and a file of three of them.
fn members(folder: &Folder) -> (Vec<Record>, String) {
    let (mut all, mut text) = (fasta::read_file(root().join(FAMILIES)).unwrap(), Vec::new());
    all.truncate(8);
    fasta::write(&mut text, &all[..3]).unwrap();
    (all, folder.file("my family.fasta", text))
}

#[test]
fn three_members_find_their_family_and_no_other() {
    let folder = Folder::new();
    let (family, members) = members(&folder);
    let [model, logo, alignment] = ["hmm", "svg", "a.sto"].map(|name| folder.path(name));
    let flags = ["--model", &model, "--logo", &logo, "--alignment", &alignment];
    let built = run("profile", &[&["build", &members], &flags[..]].concat());
    assert_eq!((built.rows()[1][0], built.rows()[1][2]), ("my_family", "3"));
    assert!(fs::read_to_string(logo).unwrap().contains("aria-label=\"G\""));
    let rebuilt = run("profile", &["build", &alignment, "--model", "-", "--name", "my_family"]);
    assert_eq!(rebuilt.out, fs::read_to_string(&model).unwrap());

    let printed = run("profile", &["search", FAMILIES, "--model", &model, "--evalue", "1e-3"]);
    let rows = printed.rows();
    assert_eq!(rows[0][..6], ["id", "model", "evalue", "bits", "start", "end"]);
    let found = BTreeSet::from_iter(rows[1..].iter().map(|row| row[0]));
    assert_eq!(found, family.iter().map(|record| &*record.id).collect());

    let grown = run("profile", &["build", &members, "--model", &model, "--database", FAMILIES]);
    assert!(grown.rows()[1][3].parse::<usize>().unwrap() >= 5, "{grown:?}");
}

#[test]
fn wrong_files_are_refused_and_classify_points_here() {
    let folder = Folder::new();
    let ((_, members), model) = (members(&folder), folder.path("hmm"));
    let message = refusal("profile", &["search", FAMILIES, "--model", &members]);
    assert!(message.contains("my family.fasta: line 1") && message.contains("HMMER3"));
    assert!(refusal("profile", &["build", &members, "--model", &members]).contains("same file"));
    let dna = folder.file("dna", ">a\nACGTTGCAACGTAGG\n>b\nACGTTGCATACGTA\n");
    assert!(refusal("profile", &["build", &dna, "--model", &model]).contains("DNA"));
    let message = refusal("classify", &["train", "--positives", &members, "--model", &model]);
    assert!(message.contains("profile build") && !fs::exists(model).unwrap());
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn five_members_find_most_of_a_pfam_family_in_e_coli() {
    let mut proteins = fasta::read_file(data("go/E_coli_K12.faa.gz")).unwrap();
    proteins.iter_mut().for_each(|record| record.id = io::accession(&record.id).into());
    // For each family and protein, the bounds of its domains.
    let mut families = BTreeMap::<String, BTreeMap<String, BTreeSet<[usize; 2]>>>::new();
    for line in io::open(data("go/E_coli_K12.interproscan.tsv.gz")).unwrap().lines() {
        if let [id, _, _, "Pfam", family, _, start, end, ..] =
            line.unwrap().split('\t').collect::<Vec<_>>()[..]
        {
            let domains = families.entry(family.into()).or_default().entry(id.into()).or_default();
            domains.insert([start, end].map(|bound| bound.parse().unwrap()));
        }
    }
    families.retain(|_, family| family.len() >= 15);

    let (mut share, mut others) = (0.0, 0);
    for family in families.values() {
        let first_domain = |(id, domains): (&String, &BTreeSet<[usize; 2]>)| {
            let (whole, &[start, end]) = (proteins.iter().find(|x| x.id == *id)?, domains.first()?);
            Some(Record { sequence: whole.sequence.region(start - 1..end)?, ..whole.clone() })
        };
        let members: Vec<_> = family.iter().take(5).filter_map(first_domain).collect();
        let profile = Profile::new("", &Alignment::new(&members, Run::new()).unwrap());
        let hits = profile.search(&proteins, &Settings::default(), Run::new()).unwrap();
        let is_found = |id: &&String| hits.iter().any(|hit| hit.protein.id == **id);
        share += family.keys().skip(5).filter(is_found).count() as f64 / (family.len() - 5) as f64;
        others += hits.iter().filter(|hit| !family.contains_key(&hit.protein.id)).count();
    }
    assert_eq!(families.len(), 24);
    assert!(share / 24.0 >= 0.85 && others <= 65, "{share} {others}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_profile_of_a_diverse_superfamily_finds_most_of_its_members() {
    let splits = std::fs::read_to_string(data("scop153/splits.txt")).unwrap();
    let mut rows = splits.lines().map(|line| Vec::from_iter(line.split_whitespace()));
    let p_loop = rows.next().unwrap().iter().position(|&family| family == "3.32.1.1").unwrap();
    let domains = fasta::read_file(data("scop153/scop153.fasta")).unwrap();
    let members = domains.into_iter().zip(rows).filter(|(_, row)| row[p_loop] == "1");
    let members = Vec::from_iter(members.map(|(domain, _)| domain));

    let profile = Profile::new("p-loop", &Alignment::new(&members, Run::new()).unwrap());
    let mut settings = Settings::default();
    settings.database_size = Some(100_000);
    let found = profile.search(&members, &settings, Run::new()).unwrap().len();
    assert!(2 * found > members.len(), "{found} of {}", members.len());
}
