//! The `tree` example, as users run it.

use std::fs;

use crate::common::{Folder, data, refusal, run};
use protmetric::phylo::Tree;

const SMC: &str = "examples/data/smc.fasta";
const ADDITIVE: &str = "4\na 0 3 7 8\nb 3 0 6 7\nc 7 6 0 3\nd 8 7 3 0\n";

fn tree(arguments: &[&str]) -> Tree {
    run("tree", arguments).out.parse().unwrap()
}

#[test]
fn the_default_and_the_papers_measure_put_each_smc_group_in_its_own_clade() {
    assert_smc_clades(&tree(&[SMC]));
    assert_smc_clades(&tree(&[SMC, "--measure", "gdis.4.b100"]));
}

fn assert_smc_clades(tree: &Tree) {
    for group in
        ["SMC1", "SMC2", "SMC3", "SMC4", "SMC5", "SMC6", "SMC-prokaryotic", "Rad50", "MukB"]
    {
        let members: Vec<_> =
            tree.leaves().map(|leaf| leaf.1).filter(|name| name.starts_with(group)).collect();
        assert!(members.len() >= 5 && tree.rooted_at_outgroup(&members).is_ok(), "{group}");
    }
}

#[test]
fn the_bootstrap_is_seeded_drawn_and_summed_up() {
    let folder = Folder::new();
    let (plot, map) = (folder.path("tree.svg"), folder.path("map.svg"));
    let common = [SMC, "--measure", "gdis.4", "--bootstrap", "10", "--seed", "5"];
    let drawn =
        tree(&[&common[..], &["--plot", &plot, "--heat-map", &map, "--threads", "1"]].concat());
    assert_eq!(drawn, tree(&common));
    assert!(drawn.nodes().iter().any(|node| node.support.is_some_and(|support| support < 50.0)));
    let [plot, map] = [plot, map].map(|path| fs::read_to_string(path).unwrap());
    assert!(plot.contains(">100<") && !plot.contains(">40<") && plot.contains(">Rad50<"));
    assert!(map.contains(">MukB_Q4QK86<"));

    let consensus = tree(&[&common[..], &["--consensus"]].concat());
    let supports: Vec<_> = consensus.nodes().iter().filter_map(|node| node.support).collect();
    assert!(supports.len() > 20 && supports.iter().all(|&support| support > 50.0));
}

#[test]
fn a_written_matrix_gives_the_tree_of_its_sequences() {
    let (folder, direct) = (Folder::new(), tree(&[SMC, "--measure", "gdis.4"]));
    for format in ["tsv", "phylip"] {
        let matrix = folder
            .file(format, run("compare", &[SMC, "--measure", "gdis.4", "--format", format]).out);
        assert_eq!(tree(&["--distances", &matrix]), direct);
    }
    let scores = folder.file("scores", "id\ta\tb\na\t50\t9\nb\t9\t60\n");
    assert!(refusal("tree", &["--distances", &scores]).contains("not distances"));
    let misspelt = folder.file("misspelt", "id\ta\tb\na\t0\t9\nB\t9\t0\n");
    assert!(refusal("tree", &["--distances", &misspelt]).contains("\"B\" does not name both"));
}

#[test]
fn a_branch_is_negative_only_on_request() {
    let folder = Folder::new();
    let matrix = folder.file("matrix", "3\na 0 1 2\nb 1 0 5\nc 2 5 0\n");
    let with = |flags: &[&str]| {
        tree(&[&["--distances", &matrix, "--unrooted"], flags].concat()).to_string()
    };
    assert_eq!([with(&[]), with(&["--clamp"])], ["(a:0,b:2,c:3);"; 2]);
    assert_eq!(with(&["--keep-negative"]), "(a:-1,b:2,c:3);");
}

#[test]
fn roots_and_references_go_by_name() {
    let folder = Folder::new();
    let (matrix, reference) = (
        folder.file("matrix", ADDITIVE),
        folder.file("reference", "(('sp|a|A_HUMAN',c),(b,(d,e)));"),
    );
    let printed =
        run("tree", &["--distances", &matrix, "--outgroup", "d", "--reference", &reference]);
    let rooted: Tree = printed.out.parse().unwrap();
    assert!(rooted.children(0).any(|child| rooted.nodes()[child].name.as_deref() == Some("d")));
    assert!(
        printed.notes.contains("on the 4 leaves")
            && printed.notes.contains("distance 2, normalised 1.0000")
    );
    assert!(refusal("tree", &["--distances", &matrix, "--outgroup", "z"]).contains("\"z\""));
    for (plot, cause) in [("nowhere/tree.svg", "folder"), ("tree.png", "SVG")] {
        assert!(refusal("tree", &["--distances", &matrix, "--plot", plot]).contains(cause));
    }
}

#[test]
fn many_dotted_labels_are_coloured_by_a_higher_level() {
    let folder = Folder::new();
    let records = protmetric::fasta::read_file(crate::common::root().join(SMC)).unwrap();
    let label =
        |(n, r): (usize, &protmetric::fasta::Record)| format!("{}\tfold.{}.{n}\n", r.id, n % 3);
    let labels = folder.file("labels", records.iter().enumerate().map(label).collect::<String>());
    run("tree", &[SMC, "--measure", "cos.3", "--labels", &labels, "--plot", &folder.path("svg")]);
    assert_eq!(fs::read_to_string(folder.path("svg")).unwrap().matches(">fold.").count(), 3);
}

#[test]
fn few_and_odd_sequences_have_trees() {
    let folder = Folder::new();
    let records =
        [">it's(1),a:b\nMKVLAAGHWCDE\n", ">two\nMKVLAAGHWCDE\n", ">three\nMKVLAPGHWCDE\n"];
    for count in 1..=3 {
        let fasta = folder.file("few", records[..count].concat() + ">empty\n");
        let printed = run(
            "tree",
            &[&fasta, "--bootstrap", "3", "--consensus", "--plot", &folder.path("svg")],
        );
        let tree: Tree = printed.out.parse().unwrap();
        assert!(
            tree.leaves().count() == count && tree.leaves().any(|leaf| leaf.1 == "it's(1),a:b")
        );
        assert!(printed.notes.contains("empty"));
    }
    assert!(refusal("tree", &[&folder.file("twice", records[1].repeat(2))]).contains("\"two\""));
}

#[test]
#[ignore = "needs PROTMETRIC_DATA"]
fn swisstree_families_resemble_their_references() {
    let mean = |flags: &[&str]| {
        let normalised = |family| {
            let [fasta, newick] =
                ["fasta", "nwk"].map(|kind| data(&format!("swisstree/ST{family:03}.{kind}")));
            let reference = fs::read_to_string(newick).unwrap().parse().unwrap();
            let tree = tree(&[&[&*fasta], flags].concat());
            assert!(tree.nodes().iter().all(|node| node.length.unwrap_or(0.0) >= 0.0));
            tree.robinson_foulds(&reference).unwrap().normalised()
        };
        [1, 2, 3, 5, 7, 9, 11].map(normalised).iter().sum::<f64>() / 7.0
    };
    // MAFFT with FastTree has 0.2424.
    for (flags, expected) in [
        (&[][..], 0.2418),
        (&["--measure", "divergence"], 0.2555),
        (&["--measure", "gdis.4"], 0.308),
    ] {
        let mean = mean(flags);
        assert!((mean - expected).abs() < 0.001, "{flags:?}: {mean}");
    }
}

#[test]
fn the_splits_are_those_of_phylips_neighbor() {
    let arguments = [SMC, "--measure", "js.3", "--reference", "examples/tests/data/neighbor.nwk"];
    assert!(run("tree", &arguments).notes.contains("distance 0, normalised 0.0000; 70 splits"));
}
