//! The text layer: tables, joins and atomic writes.

use std::{fs, io::Write};

use protmetric_io::{DuplicateId, Ids, Lines, Output, table};

fn cells(text: impl AsRef<[u8]>) -> Vec<Vec<String>> {
    let rows = table::read(text.as_ref()).unwrap();
    rows.iter().map(|row| row.cells().map(String::from).collect()).collect()
}

#[test]
fn a_line_ending_may_straddle_the_buffer() {
    let mut lines = Lines::new(std::io::BufReader::with_capacity(1, &b"ab\r\nc\r\r\nd\x1b"[..]));
    for (number, line) in (1..).zip(["ab", "c", "", "d␛"]) {
        assert_eq!(lines.next_line().unwrap(), Some((number, line.as_bytes())));
    }
    assert_eq!(lines.next_line().unwrap(), None);
}

#[test]
fn tables_read_alike_however_they_are_saved() {
    for text in [
        "P1\tkinase A\nP2\tGO:1,GO:2\n",
        "# note\r\n\r\nP1 ; kinase A;;\r\n;;\r\nP2;GO:1,GO:2",
        "\"P1\",\"kinase A\"\nP2, \"GO:1,GO:2\" \n",
        "  P1   \"kinase A\"\n  P2   \"GO:1,GO:2\"\n",
    ] {
        assert_eq!(cells(text), [["P1", "kinase A"], ["P2", "GO:1,GO:2"]], "{text}");
    }
    assert_eq!(cells("Labels, 2027\na;x\nb;y")[1], ["a", "x"]);
}

#[test]
fn table_errors_name_line_and_cause() {
    let error = |text: &str| table::read(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(error("a\tb\nc\t\"d\ne\tf"), "line 2: a quote is not closed on its line");
    assert!(error("# only a note\n").contains("empty"));

    let rows = table::read(&b"caf\xe9\t0,25\t1,234\tNaN"[..]).unwrap();
    assert!(matches!(rows[0].id(0), Err(table::Error::IdEncoding { line: 1, .. })));
    assert_eq!(rows[0].number(1).unwrap(), 0.25);
    assert!(matches!(rows[0].number(2), Err(table::Error::Number { column: 2, .. })));
    assert!(matches!(rows[0].number(3), Err(table::Error::Number { column: 3, .. })));
    assert!(matches!(rows[0].cell(4), Err(table::Error::Missing { column: 4, .. })));
}

#[test]
fn users_text_stays_text_and_reads_back() {
    let texts = ["#1", "=A1", "+x", "-x", "@x", "'=A1", "'quoted'", "a\tb", "5\"", "\"=x"];
    let escaped = texts.map(table::escape);
    assert!(escaped.iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!(cells(escaped.join("\t")), [texts]);
}

#[test]
fn ids_join_only_when_it_is_clear_which_is_meant() {
    let ids = Ids::new(["sp|P1|A_HUMAN", "tr|P1|B_HUMAN", "UniProtKB:P2", "gi|7|x"]).unwrap();
    let found = ["P1", "tr|P1|B_HUMAN", "A_HUMAN", "P2", "7"].map(|id| ids.find(id));
    assert_eq!(found, [None, Some(1), Some(0), Some(2), None]);
    assert_eq!(Ids::new(["a", "b", "a"]), Err(DuplicateId { id: "a".into(), first: 0, second: 2 }));
}

#[test]
fn an_unfinished_output_leaves_the_old_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.tsv");
    fs::write(&path, "old").unwrap();

    let mut output = Output::create(&path).unwrap();
    output.write_all(&[b'x'; 200_000]).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    drop(output);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_keeps_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let (target, link) = (folder.path().join("target"), folder.path().join("link"));
    std::os::unix::fs::symlink("target", &link).unwrap();

    // The target is made by the first, and replaced by the second.
    for text in ["old", "new"] {
        let mut output = Output::create(&link).unwrap();
        output.write_all(text.as_bytes()).unwrap();
        output.finish().unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&target).unwrap(), text);
    }
}

#[test]
fn a_name_in_gz_is_compressed_and_reads_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hits.tsv.gz");
    let mut output = Output::create(&path).unwrap();
    output.write_all(b"a\tb\n").unwrap();
    output.finish().unwrap();
    assert!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
    assert_eq!(std::io::read_to_string(protmetric_io::open(&path).unwrap()).unwrap(), "a\tb\n");
}
