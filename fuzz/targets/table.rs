//! Tables: any bytes are read or refused, and an escaped id reads back as itself.
#![no_main]

use protmetric::io::table;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for row in table::read(bytes).unwrap_or_default() {
        assert!(!row.number(1).is_ok_and(f64::is_nan));
        if let Some(id) = row.id(0).ok().filter(|id| !id.contains(char::is_control)) {
            let written = format!("x\ty\n{}\t1\n", table::escape(id));
            assert_eq!(table::read(written.as_bytes()).unwrap()[1].id(0).unwrap(), id);
        }
    }
});
