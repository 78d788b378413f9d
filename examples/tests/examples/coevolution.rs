//! The `coevolution` example, as users run it.

use std::fs::read_to_string;

use crate::common::{Folder, Printed, data, refusal, run};

const SAMPLE: [&str; 4] =
    ["--ontology", "examples/data/go-function.obo", "--annotations", "examples/data/human.gaf"];

fn on_sample(arguments: &[&str]) -> Printed {
    run("coevolution", &[&SAMPLE, arguments].concat())
}

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn functional_distance_falls_as_sequences_grow_alike() {
    let folder = Folder::new();
    let fasta = "examples/data/human.fasta";
    let printed = on_sample(&[
        "--sequences",
        fasta,
        "--sample",
        "150",
        "--least",
        "3",
        "--out-dir",
        &folder.path("s"),
    ]);
    let rows = printed.rows();
    assert_eq!(rows.len(), 5);
    for row in &rows[1..] {
        assert_eq!([row[0], row[2]], ["sequence", "11175"]);
        assert!(number(row[4]) < -0.1 && number(row[5]) > 0.0 && number(row[6]) > 0.7, "{row:?}");
    }
    let file = |name: &str| read_to_string(folder.path(&format!("s/{name}"))).unwrap();
    assert_eq!(file("fits.tsv"), printed.out);
    assert!(file("coevolution.svg").contains("laplacian") && file("bins.tsv").contains("lle"));
}

#[test]
fn a_planted_decay_is_recovered_from_scores() {
    let folder = Folder::new();
    let pairs = run("function", &[&SAMPLE[..], &["--measure", "lle", "--top", "40"]].concat());
    let planted = |row: &Vec<&str>| {
        format!("{}\t{}\t{}\n", row[0], row[1], -0.25 * (number(row[2]) + 0.1).ln())
    };
    let scores = folder.file("scores", pairs.rows()[1..].iter().map(planted).collect::<String>());
    let printed = on_sample(&["--scores", &scores, "--measure", "lle", "--bins", "200"]);
    let row = &printed.rows()[1];
    assert!(number(row[4]) < -0.999 && (number(row[5]) - 0.25).abs() < 1e-3, "{row:?}");
}

#[test]
fn bit_scores_are_normalised_and_profiles_give_bits() {
    let folder = Folder::new();
    let blast = |(x, y, bits)| format!("{x}\t{y}\t30\t99\t60\t2\t1\t99\t1\t99\t0\t{bits}\n");
    let hits = [("CA2", "CA2", 400), ("CDK2", "CDK2", 100), ("CDK2", "CA2", 50)].map(blast);
    let scores = folder.file("hits.m8", hits.concat());
    let profiles = folder
        .file("profiles", ",9606,10090,7955,4932\nstranger,1,0,0,0\nCA2,1,2,0,0\nCDK2,0,0,1,1\n");
    let flags = ["--scores", &scores, "--profiles", &profiles, "--measure", "lin", "--least", "1"];
    let printed = on_sample(&[&flags[..], &["--out-dir", &folder.path("s")]].concat());
    assert_eq!(printed.rows()[1][4..], ["NA"; 5]);
    assert!(printed.notes.contains("1 have no usable term: stranger"), "{}", printed.notes);
    let bins = read_to_string(folder.path("s/bins.tsv")).unwrap();
    assert!(
        bins.contains("scores\tlin\t1\t0.25\t") && bins.contains("profiles\tlin\t1\t1\t"),
        "{bins}"
    );

    let ragged = folder.file("ragged", "CA2,1,0\nCDK2,0\n");
    assert!(
        refusal("coevolution", &[&SAMPLE[..], &["--profiles", &ragged]].concat())
            .contains("line 2")
    );
    assert!(refusal("coevolution", &SAMPLE).contains("--sequences"));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn domains_of_e_coli_follow_sequence_and_human_profiles_hardly_follow_function() {
    let obo = data("go/go-basic.2019-10-07.obo.gz");
    let common =
        ["--ontology", &obo, "--measure", "diffusion.7", "--sample", "2000", "--annotations"];
    let [scan, proteins] = ["go/E_coli_K12.interproscan.tsv.gz", "go/E_coli_K12.faa.gz"].map(data);
    let domains = run(
        "coevolution",
        &[&common[..], &[&scan, "--instances", "Pfam", "--sequences", &proteins]].concat(),
    );
    assert!(number(domains.rows()[1][6]) > 0.9, "{}", domains.out);

    let [gaf, profiles] = ["go/goa_human.gaf.gz", "go/human-profiles.csv.gz"].map(data);
    let human = run("coevolution", &[&common[..], &[&gaf, "--profiles", &profiles]].concat());
    assert!(number(human.rows()[1][4]).abs() < 0.1, "{}", human.out);
}
