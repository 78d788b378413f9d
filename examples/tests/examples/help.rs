//! What the examples say about themselves.

use std::fs;

use crate::common::{root, run};

#[test]
fn every_help_has_an_example() {
    let files =
        fs::read_dir(root().join("examples")).unwrap().map(|file| file.unwrap().file_name());
    let names = files.filter_map(|file| file.to_str()?.strip_suffix(".rs").map(String::from));
    let others = [
        "compare",
        "classify train",
        "classify predict",
        "classify motifs",
        "profile build",
        "profile search",
    ];
    for command in names.chain(others.map(String::from)) {
        let words = Vec::from_iter(command.split(' ').chain(["--help"]));
        let help = run(words[0], &words[1..]).out;
        assert!(help.contains(&format!("Example: {command} ")), "{help}");
    }
}

#[test]
fn measures_are_listed_with_their_ranges() {
    for (example, name, kind) in [
        ("compare", "cos.3", "distance 0 to 0.693"),
        ("tree", "cosine", "similarity -1 to 1"),
        ("function", "blend", "similarity -0.5 to 1"),
        ("enrich", "laplacian", "distance 0 to inf"),
    ] {
        let list = run(example, &["--list-measures"]).out;
        let lines = list.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" "));
        assert_eq!(
            lines.filter(|line| line.starts_with(&format!("{name} {kind} "))).count(),
            1,
            "{list}"
        );
    }
}
