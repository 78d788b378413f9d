//! The `enrich` example, as users run it.

use std::fs::{exists, read_to_string};

use crate::common::{Folder, Printed, refusal, run};

const ONTOLOGY: [&str; 2] = ["--ontology", "examples/data/go-function.obo"];
const GENES: &str = "examples/data/genes.txt";

fn on_sample(arguments: &[&str]) -> Printed {
    run(
        "enrich",
        &[&ONTOLOGY, &["--annotations", "examples/data/human.gaf"][..], arguments].concat(),
    )
}

#[test]
fn a_list_gives_its_terms_and_their_table_gives_the_same_groups() {
    let (folder, anhydrase) = (Folder::new(), "carbonate dehydratase activity");
    let plot = folder.path("terms.svg");
    let printed = on_sample(&["--ids", GENES, "--plot", &plot]);
    let rows = printed.rows();
    assert_eq!(rows[0][..5], ["term", "name", "namespace", "p", "q"]);
    let row = rows.iter().find(|row| row[1] == anhydrase).unwrap();
    assert_eq!((&row[6..10], row[11]), (&["10", "30", "13", "253"][..], anhydrase));
    assert!(read_to_string(&plot).unwrap().contains(anhydrase));

    let again = on_sample(&["--terms", &folder.file("terms", &printed.out)]);
    assert!(
        again
            .rows()
            .iter()
            .map(|row| (row[0], row[4]))
            .eq(rows.iter().map(|row| (row[0], row[10])))
    );
    let bare = run("enrich", &[&ONTOLOGY[..], &["--terms", &folder.path("terms")]].concat());
    assert_eq!(bare.rows().len(), rows.len());

    // Against itself, a list has nothing to show, and the old figure must not pass for its own.
    let nothing = on_sample(&["--ids", GENES, "--background", GENES, "--plot", &plot]);
    assert!(nothing.rows().len() == 1 && !exists(&plot).unwrap());
}

#[test]
fn a_slim_limits_the_tests_or_takes_the_annotations() {
    let folder = Folder::new();
    let slim = folder.file("slim", "GO:0016829\nGO:0016301\n");
    assert_eq!(on_sample(&["--slim", &slim, "--ids", GENES, "--fdr", "1"]).rows().len(), 3);
    assert!(on_sample(&["--slim", &slim]).out.contains("P00918\tGO:0016829\n"));
    let arguments =
        [&ONTOLOGY[..], &["--annotations", "examples/data/human.gaf", "--slim", "goslim"]];
    assert!(refusal("enrich", &arguments.concat()).contains("no subset"));
}
