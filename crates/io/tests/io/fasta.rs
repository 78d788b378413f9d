//! FASTA as people save it.
#![cfg(feature = "fasta")]

use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use protmetric_io::{
    decode,
    fasta::{self, Record},
};

const CLEAN: &str = ">a first > one\nMKVLAXB*ZU\n>b\nGGHW\n";

fn read(bytes: impl Into<Vec<u8>>) -> Result<Vec<Record>, String> {
    let text = decode(Cursor::new(bytes.into())).unwrap();
    fasta::read(text).map_err(|error| error.to_string())
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn utf16(order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{CLEAN}").encode_utf16().flat_map(order).collect()
}

#[test]
fn ordinary_files_read_as_their_clean_twin() {
    let clean = read(CLEAN).unwrap();
    let mut written = Vec::new();
    fasta::write(&mut written, &clean).unwrap();
    assert_eq!(written, CLEAN.as_bytes());
    assert_eq!((&*clean[0].id, clean[0].label()), ("a", Some("first")));

    let (start, end) = CLEAN.as_bytes().split_at(18);
    for twin in [
        format!("\u{feff}{CLEAN}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', " \n\n").into(),
        CLEAN.trim_end().into(),
        gzip(CLEAN.as_bytes()),
        gzip(&utf16(u16::to_le_bytes)),
        [gzip(start), gzip(end), gzip(b"")].concat(),
        ";note\n> a\tfirst > one\n 1 mkv-la\n;note\n 6 xb*..zu*\n>b\nG\nG\nH\nW*".into(),
    ] {
        assert_eq!(read(&*twin).as_ref(), Ok(&clean), "{}", twin.escape_ascii());
    }
}

#[test]
fn empty_and_repeated_records_are_kept() {
    let records = read(">a\n>b\nMK\n>b\n>c\nV\n>d").unwrap();
    let found = records.iter().map(|record| format!("{}:{}", record.id, record.sequence));
    assert!(found.eq(["a:", "b:MK", "b:", "c:V", "d:"]));
}

#[test]
fn invalid_utf8_is_harmless_only_in_a_description() {
    assert_eq!(read(b">a caf\xe9\nMK").unwrap()[0].id, "a");
    assert!(read(b">caf\xe9\nMK").unwrap_err().contains("line 1: the id"));
}

#[test]
fn errors_name_line_record_and_cause() {
    let packed = gzip(CLEAN.as_bytes());
    for (bytes, message) in [
        (&b""[..], "empty"),
        (b"\n;note\n", "empty"),
        (b"\nMKV\n>a\nMK", "line 2: \"MKV\" comes before any '>' header"),
        (b"@read\nACGT\n+\nIIII", "not FASTA"),
        (b">a\nMK\n>\nV", "line 3: the header has no id"),
        (b">a\nMK\n>b\nMK?V", "line 4, record b: '?' at column 3"),
        (b">a\nMK>b\nV", "line 2, record a: '>'"),
        (b"PK\x03\x04\x14\0", "binary"),
        (&packed[..packed.len() - 4], "gzip data is cut off"),
        (&packed[..20], "gzip data is cut off"),
        (&packed[..5], "gzip data is cut off"),
    ] {
        let error = read(bytes).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
    let error = fasta::read_file("no-such.fasta").unwrap_err().to_string();
    assert!(error.starts_with("no-such.fasta: "), "{error}");
}

#[test]
fn notices_and_annotations_are_not_sequences() {
    for other in [
        ">x\nSequence unavailable",
        ">x\nSEQUENCEUNAVAILABLE",
        ">x\nNo UTR is annotated for this transcript",
        ">ss_pred PSIPRED\nCCHHHEEC",
        ">ss_dssp\nCC~HH?EC",
        ">101M:A:secstr\n  HHHH  GGG",
    ] {
        let text = format!("{other}\n{CLEAN}");
        assert!(read(&*text).unwrap()[0].sequence.is_empty(), "{other}");
        let mut batches = fasta::Batches::new(text.as_bytes(), None).unwrap();
        assert_eq!(batches.next().unwrap().unwrap(), read(CLEAN).unwrap());
        assert_eq!(batches.not_sequences().len(), 1);
    }
}

#[test]
fn dots_are_counted_unless_they_are_gaps_or_final() {
    let dropped = |text: &str| {
        let mut batches = fasta::Batches::new(text.as_bytes(), None).unwrap();
        batches.by_ref().for_each(drop);
        batches.dropped_stops().map(|(count, ids)| (count, ids.join(" ")))
    };
    assert_eq!(dropped(">a\nMK.V.\nLA.\n>b\nMKV.\n>c\nM.K"), Some((3, "a c".into())));
    assert_eq!(dropped(">a\nMK.V"), Some((1, "a".into())));
    assert_eq!(dropped(">a\nMK..V\n>b\n.KLAV"), None);
    assert_eq!(dropped(">a\nMK.-V\n>b\nMK"), None);
}

#[test]
fn control_characters_stay_in_an_id_as_text() {
    let records = read(">a\x1b[1mb\u{9b}c\x7f\x01d\nMK").unwrap();
    assert_eq!((&*records[0].id, &*records[0].description), ("a␛[1mb␛[c␡", "d"));
}
