//! Tables: any bytes are read or refused, and an escaped id reads back as itself.
#![no_main]

use protmetric::io::{labels, pairs, profiles, scores, table};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let find = |id: &str| ["a", "b", "1"].iter().position(|known| *known == id);
    let _ = labels::read(bytes, &["a", "P12345-2", "1abc_A"], labels::LABEL, None);
    let _ = pairs::read(bytes, None, [&find, &find]);
    let _ = profiles::read(bytes, |id| find(id).is_some());
    let _ = scores::read(bytes, &scores::Options::default(), find);
    for row in table::read(bytes).unwrap_or_default() {
        assert!(!row.number(1).is_ok_and(f64::is_nan));
        if let Some(id) = row.id(0).ok().filter(|id| !id.contains(char::is_control)) {
            let written = format!("x\ty\n{}\t1\n", table::escape(id));
            assert_eq!(table::read(written.as_bytes()).unwrap()[1].id(0).unwrap(), id);
        }
    }
});
