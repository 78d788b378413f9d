//! The `evaluate` example, as users run it.

use std::fs;

use crate::common::{Folder, Printed, data, refusal, run, run_in};

const FAMILIES: &str = "examples/data/families.fasta";
const SMALL: &str =
    ">a x\nMKVLAAGIVGLL\n>b x\nMKVLAAGLVGLILAEQ\n>c y\nGSHMDEEDKRPW\n>d y\nGSHMDDEDKRPWTNCA\n";

fn value(printed: &Printed, measure: &str, level: &str, column: &str) -> f64 {
    let rows = printed.rows();
    let row = rows.iter().find(|row| row[..2] == [measure, level]).unwrap();
    row[rows[0].iter().position(|name| *name == column).unwrap()].parse().unwrap()
}

#[test]
fn measures_stand_beside_the_control_with_intervals_and_curves() {
    let folder = Folder::new();
    let printed = run("evaluate", &[FAMILIES, "--measure", "cos.3", "--plot", &folder.path("roc")]);
    assert_eq!(
        printed.rows().iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["measure", "length", "cos.3"]
    );
    let [low, auc, high, gain] =
        ["low", "auc", "high", "gain"].map(|c| value(&printed, "cos.3", "1", c));
    assert!(low < auc && auc < high);
    assert!((auc - gain - value(&printed, "length", "1", "auc")).abs() < 2e-4);
    assert!(
        fs::read_to_string(folder.path("roc")).unwrap().contains(&format!("cos.3 (AUC {auc:.3})"))
    );
}

#[test]
fn a_table_of_labels_joins_and_what_is_left_out_is_named() {
    let folder = Folder::new();
    let clean = run("evaluate", &[&folder.file("clean", SMALL)]).out;
    let fasta = SMALL.replace(" x", "").replace(">c y", ">sp|P1|C_HUMAN kinase")
        + ">bare\nMKVLWW\n>short\nMK\n";
    let fasta = folder.file("fasta", fasta);
    let table = "\u{feff}protein;family\r\nd;y\r\nP1;\"y\"\r\na;x\r\nb;x\r\nb;x\r\nstranger;z\r\n";
    let printed = run("evaluate", &[&fasta, "--labels", &folder.file("labels", table)]);
    assert_eq!(printed.out, clean);
    assert!(["bare", "short", "stranger"].iter().all(|id| printed.notes.contains(id)));

    let moved = folder.file("moved", "n,label,id\n1,x,a\n2,x,b\n3,y,P1\n4,y,d\n");
    assert_eq!(run("evaluate", &[&fasta, "--labels", &moved]).out, clean);
    let capital = folder.file("capital", "a,x\nb,x\nP1,y\nd,Y\n");
    assert!(run("evaluate", &[&fasta, "--labels", &capital]).notes.contains("\"Y\" and \"y\""));
    let gaps = folder.file("gaps", "a,x,1\nb,x,2\nP1,y,3\nd,y,4\nbare,#N/A,5\n");
    let printed = run("evaluate", &[&fasta, "--labels", &gaps]);
    assert!(printed.out == clean && printed.notes.contains("took column 2"), "{printed:?}");

    for (table, cause) in [
        ("a\tx\na\ty\n", "line 2"),
        ("p\tx\nq\ty\n", "no row"),
        ("id,length,organism\na,9,mouse\n", "--label-column"),
        ("a RNA ligase\nb RNA helicase\n", "two columns"),
        ("a\tx\nb\tx\n", "one of another"),
    ] {
        assert!(
            refusal("evaluate", &[&fasta, "--labels", &folder.file("bad", table)]).contains(cause)
        );
    }
}

#[test]
fn near_copies_can_be_left_out() {
    let folder = Folder::new();
    let fasta = folder.file("fasta", format!("{SMALL}>copy y\nGSHMDDEDKRPWTNC\n"));
    let printed =
        run("evaluate", &[&fasta, "--reduce", "0.95", "--representatives", &folder.path("kept")]);
    assert_eq!(printed.out, run("evaluate", &[&folder.file("clean", SMALL)]).out);
    assert!(fs::read_to_string(folder.path("kept")).unwrap().ends_with("d\td\ncopy\td\n"));
}

#[test]
fn the_sweep_gives_dauc_and_mauc() {
    let folder = Folder::new();
    let printed =
        run("evaluate", &[&folder.file("fasta", SMALL), "--sweep", "--plot", &folder.path("svg")]);
    assert_eq!(printed.rows().len(), 2 + 921);
    let of = |measure, column| value(&printed, measure, "1", column);
    assert_eq!(of("gsm.4.b40", "dauc"), of("gsm.4.b40", "auc") - of("gsm.4", "auc"));
    assert_eq!([of("cos.1.b62", "mauc"), of("sw.p250.8.8", "auc")], [1.0; 2]);
    let svg = fs::read_to_string(folder.path("svg")).unwrap();
    assert!([">DAUC<", ">MAUC<", ">k = 4<", ">p250<"].iter().all(|text| svg.contains(text)));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_benchmarks_give_the_known_areas() {
    let ck36 = [
        ("gsm.2", 0.792),
        ("cos.1", 0.737),
        ("gsm.3.b100", 0.796),
        ("gsm.4.b100", 0.746),
        ("nw.b45.8.1", 0.843),
    ];
    let mut cases: Vec<_> = ck36.map(|(measure, auc)| ("ck36", measure, vec![auc])).into();
    cases.push(("rs120", "gsm.3.b40", vec![0.698]));
    cases.push(("afproject-low-identity", "google.1", vec![0.595, 0.737, 0.777, 0.845]));
    for (set, measure, areas) in cases {
        let printed = run(
            "evaluate",
            &[&data(&format!("sequences/{set}.fasta")), "--measure", measure, "--bootstrap", "0"],
        );
        for (level, expected) in (1..).zip(areas) {
            let found = value(&printed, measure, &format!("{level}"), "auc");
            assert!((found - expected).abs() <= 0.001, "{set}, {measure}: {found}");
        }
    }
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn the_defaults_keep_their_headline_accuracies() {
    let fasta = data("sequences/afproject-low-identity.fasta");
    let printed =
        run("evaluate", &[&fasta, "--measure", "segment", "--measure", "fold", "--bootstrap", "0"]);
    let nearest = value(&printed, "segment", "3", "nearest");
    let areas = ["1", "2", "3", "4"].map(|level| value(&printed, "fold", level, "auc"));
    assert!((nearest - 0.551).abs() <= 0.001, "{nearest}");
    assert!((areas.iter().sum::<f64>() / 4.0 - 0.787).abs() <= 0.001, "{areas:?}");
}

#[test]
#[ignore = "needs PROTMETRIC_DATA, and downloads 136 MB of weights"]
fn the_language_model_keeps_its_headline_accuracies() {
    let fasta = data("sequences/afproject-low-identity.fasta");
    let measure = "80*esm+segment";
    // Without AVX-512, the dev profile embeds thirty times as slowly.
    let printed =
        run_in("release", "evaluate", &[&fasta, "--measure", measure, "--bootstrap", "0"]);
    let nearest = value(&printed, measure, "3", "nearest");
    let areas = ["1", "2", "3", "4"].map(|level| value(&printed, measure, level, "auc"));
    assert!(nearest >= 0.86 && areas.iter().sum::<f64>() / 4.0 >= 0.895, "{nearest}, {areas:?}");
}
