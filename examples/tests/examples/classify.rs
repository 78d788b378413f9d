//! `classify`, from training to motifs.

use std::{collections::HashSet, fs, io::BufRead};

use crate::common::{Folder, data, example, refusal, root, run};
use protmetric::{
    fasta::{self, Record},
    io,
};

const FAMILIES: &str = "examples/data/families.fasta";

fn write<'a>(folder: &Folder, name: &str, all: impl IntoIterator<Item = &'a Record>) -> String {
    let mut text = Vec::new();
    fasta::write(&mut text, all).unwrap();
    folder.file(name, text)
}

#[test]
fn unseen_members_of_several_families_get_their_labels() {
    let (folder, all) = (Folder::new(), fasta::read_file(root().join(FAMILIES)).unwrap());
    let (test, train): (Vec<_>, Vec<_>) = all.iter().enumerate().partition(|pair| pair.0 % 4 == 0);
    let model = folder.path("model");
    let train = write(&folder, "train", train.iter().map(|pair| pair.1));
    // Six members teach little, so each of the twelve classes may call 1%.
    let flags = ["--kernel", "spectrum.3", "-c", "1,10", "--fpr", "0.12", "--model", &model];
    let summary = run("classify", &[&["train", &train], &flags[..]].concat());
    assert_eq!((summary.rows().len(), summary.notes.matches("held-out AUC").count()), (13, 2));

    let short = Record { id: "short".into(), sequence: "MK".parse().unwrap(), ..Record::default() };
    let queries = write(&folder, "test", test.iter().map(|pair| pair.1).chain([&short]));
    let printed = run("classify", &["predict", &queries, "--model", &model]);
    let rows = printed.rows();
    assert_eq!((&rows[0][..3], rows.len()), (&["id", "score", "class"][..], 25));
    let right = rows[1..].iter().zip(&test).filter(|(row, pair)| Some(row[2]) == pair.1.label());
    assert!(right.count() >= 22 && printed.notes.contains("short"), "{printed:?}");
}

#[test]
fn the_stated_rate_holds_on_human_proteins_for_all_classes_together() {
    let folder = Folder::new();
    let model = folder.path("model");
    let membrane =
        ["--positives", "examples/tests/data/cytochrome-b.fasta", "--negatives", FAMILIES];
    for files in [&["examples/data/smc.fasta"][..], &[FAMILIES], &membrane] {
        run("classify", &[&["train", "--model", &model], files].concat());
        let printed = run("classify", &["predict", "examples/data/human.fasta", "--model", &model]);
        let rows = printed.rows();
        let called: Vec<_> =
            rows[1..].iter().filter(|row| !["unassigned", "negative"].contains(&row[2])).collect();
        // At a rate of 1%, more than 6 of 253 are called once in 70 times.
        assert!(called.len() <= 6, "{files:?}: {called:?}");
        assert_eq!(rows[0].last(), Some(&"p_value"));
        assert!(called.iter().all(|row| row[row.len() - 1].parse::<f64>().unwrap() <= 0.01));
        assert!(printed.notes.contains(&format!("called {} of 253", called.len())));
    }
}

#[test]
fn vectors_of_composition_tell_membrane_proteins_from_the_rest() {
    let folder = Folder::new();
    let [members, others] = ["examples/tests/data/cytochrome-b.fasta", FAMILIES]
        .map(|path| fasta::read_file(root().join(path)).unwrap());
    let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (102, 20), }\n";
    let mut npy = [b"\x93NUMPY\x01\0", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    let mut ids = String::new();
    for Record { id, sequence, .. } in members.iter().chain(&others) {
        let count = |letter| sequence.as_str().matches(letter).count() as f64;
        let shares = "ACDEFGHIKLMNPQRSTVWY".chars().map(|x| count(x) / sequence.len() as f64);
        npy.extend(shares.flat_map(f64::to_le_bytes));
        ids += &format!("{id}\n");
    }
    let (vectors, model) = (folder.file("x.npy", npy), folder.path("model"));
    folder.file("x.npy.ids", ids);
    let files = ["--vectors", &vectors, "--model", &model];
    let positives = write(&folder, "positives", &members[..4]);
    let sets = ["train", "--positives", &positives, "--negatives", FAMILIES];
    run("classify", &[&sets[..], &files].concat());

    let printed = run("classify", &[&["predict"], &files[..]].concat());
    let rows = printed.rows();
    assert_eq!(rows[0], ["id", "score", "class", "probability", "p_value"]);
    let called = rows.iter().filter(|row| row[2] == "positive").map(|row| row[0]);
    assert!(called.eq(members.iter().map(|record| &*record.id)), "{printed:?}");
    assert!(refusal("classify", &["predict", FAMILIES, "--model", &model]).contains("on vectors"));
}

#[test]
fn the_motifs_of_smc_include_its_p_loop() {
    let folder = Folder::new();
    let [model, words, profile, plot] =
        ["model", "words", "profile", "plot"].map(|n| folder.path(n));
    let smc = "examples/data/smc.fasta";
    let files = ["--positives", smc, "--negatives", FAMILIES, "--model", &model];
    run("classify", &[&["train", "--kernel", "mismatch.5.1"], &files[..]].concat());
    let outputs = ["--words", &words, "--profile", &profile, "--plot", &plot];
    let printed = run("classify", &[&["motifs", smc, "--model", &model], &outputs[..]].concat());

    let rows = printed.rows();
    let with_loop: HashSet<_> =
        rows.iter().filter(|r| r[5].contains("GSGK")).map(|r| r[0]).collect();
    assert!(with_loop.len() >= 40, "{}", with_loop.len());
    let [words, profile, plot] =
        [words, profile, plot].map(|path| fs::read_to_string(path).unwrap());
    assert!(words.lines().take(12).any(|line| line.contains("SGKS")), "{words}");
    let records = fasta::read_file(root().join(smc)).unwrap();
    assert_eq!(
        profile.lines().count(),
        1 + records.iter().map(|r| r.sequence.len()).sum::<usize>()
    );
    assert!(plot.contains("<svg") && printed.notes.contains("24 highest"));
}

#[test]
fn a_language_model_embeds_the_built_in_proteins_once_and_its_weights_may_move() {
    let folder = Folder::new();
    let [weights, moved, other, cache, model] =
        ["a", "b", "c", "cache", "model"].map(|x| folder.path(x));
    for (path, seed) in [(&weights, 1), (&other, 2)] {
        fs::create_dir(path).unwrap();
        protmetric::embed::tiny::write(path.as_ref(), seed).unwrap();
    }
    let (kernel, members) = (format!("esm:{weights}"), "examples/tests/data/cytochrome-b.fasta");
    let files = ["--positives", members, "--negatives", FAMILIES, "--model", &model];
    let train = || {
        let mut command =
            example("classify", &[&["train", "--kernel", &kernel], &files[..]].concat());
        assert!(command.env("XDG_CACHE_HOME", &cache).output().unwrap().status.success());
        let kept = fs::read_dir(format!("{cache}/protmetric")).unwrap().next().unwrap().unwrap();
        (fs::read(&model).unwrap(), kept.metadata().unwrap().modified().unwrap())
    };
    assert!(train() == train());

    let before = run("classify", &["predict", members, "--model", &model]);
    fs::rename(&weights, &moved).unwrap();
    let predict = |weights| ["predict", members, "--model", &model, "--language-model", weights];
    assert_eq!(run("classify", &predict(&moved)).out, before.out);
    assert!(refusal("classify", &predict(&other)).contains("checksum"));
}

#[test]
fn bad_requests_are_refused_and_leave_the_model() {
    let folder = Folder::new();
    let model = folder.file("model", "{\"format\": \"protmetric classifier\", \"vers");
    let train =
        |more: &[&str]| refusal("classify", &[&["train", "--model", &model], more].concat());
    assert!(train(&["--positives", FAMILIES, "--negatives", FAMILIES]).contains("in two classes"));
    let one_class = folder.file("one", ">a f\nMKVLAAGIVGLLLAQW\n>b f\nGSHMDEEDKRPWTNCY\n");
    assert!(train(&[&one_class]).contains("2 members and 0 other"));
    assert!(train(&[FAMILIES, "--kernel", "cos.3"]).contains("not a kernel"));
    assert!(refusal("classify", &["predict", FAMILIES, "--model", &model]).contains("cut off"));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn p_loop_domains_find_the_p_loop_proteins_of_e_coli() {
    const PFAM: &str = "PF00004 PF00005 PF00006 PF00009 PF00158 PF00270 PF01926 PF07724 PF07728";
    let (folder, all) = (Folder::new(), fasta::read_file(data("scop153/scop153.fasta")).unwrap());
    let is_loop = |record: &&Record| record.label().unwrap().starts_with("3.32.1.");
    let positives = write(&folder, "positives", all.iter().filter(is_loop));
    let negatives = write(&folder, "negatives", all.iter().filter(|record| !is_loop(record)));
    let model = folder.path("model");
    run(
        "classify",
        &["train", "--positives", &positives, "--negatives", &negatives, "--model", &model],
    );

    let mut expected = HashSet::new();
    for line in io::open(data("go/E_coli_K12.interproscan.tsv.gz")).unwrap().lines() {
        let cells: Vec<_> = line.unwrap().split('\t').map(String::from).collect();
        expected.extend(PFAM.split(' ').any(|id| id == cells[4]).then(|| cells[0].clone()));
    }
    let printed = run("classify", &["predict", &data("go/E_coli_K12.faa.gz"), "--model", &model]);
    let (members, others): (Vec<_>, Vec<_>) =
        printed.rows().into_iter().skip(1).partition(|row| expected.contains(row[0]));
    let called = |rows: &[Vec<&str>]| {
        rows.iter().filter(|row| row[2] == "positive").count() as f64 / rows.len() as f64
    };
    assert_eq!(members.len(), 137);
    assert!(called(&members) >= 0.5, "{}", called(&members));
    assert!(called(&others) <= 0.02, "{}", called(&others));

    // The nine Pfam families are not all of the P-loop proteins; most of the rest have Walker A.
    let walker_a = |w: &[u8]| matches!(w, [b'G', .., b'G', b'K', b'S' | b'T']);
    let mut proteome = fasta::read_file(data("go/E_coli_K12.faa.gz")).unwrap();
    proteome.retain(|record| record.sequence.as_bytes().windows(8).any(walker_a));
    let is_unrelated = |row: &Vec<&str>| proteome.iter().all(|record| record.id != row[0]);
    let unrelated: Vec<_> = others.into_iter().filter(is_unrelated).collect();
    assert!((0.005..=0.02).contains(&called(&unrelated)), "{}", called(&unrelated));
}
