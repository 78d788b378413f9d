//! Arrays as NumPy saves them.
#![cfg(feature = "npy")]

use std::fs;

use protmetric_io::vectors;

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': {shape}, }}");
    [b"\x93NUMPY\x01\0\x76\0", format!("{header:117}\n").as_bytes(), data].concat()
}

fn read(bytes: &[u8]) -> Result<Vec<Vec<f64>>, String> {
    let vectors = vectors::read(bytes).map_err(|error| error.to_string())?;
    Ok(vectors.iter().map(|vector| vector.to_vec()).collect())
}

#[test]
fn every_type_and_layout_reads_alike() {
    let values = [1_i8, -2, 0, 3];
    for (descr, fortran, data) in [
        ("<f4", "False", values.map(|v| f32::from(v).to_le_bytes()).concat()),
        (">f8", "False", values.map(|v| f64::from(v).to_be_bytes()).concat()),
        ("<f2", "False", [0x3c00, 0xc000, 0, 0x4200].map(u16::to_le_bytes).concat()),
        ("<i8", "False", values.map(|v| i64::from(v).to_le_bytes()).concat()),
        ("|i1", "True", vec![1, 0, 254, 3]),
    ] {
        assert_eq!(read(&npy(descr, fortran, "(2, 2)", &data)).unwrap(), [[1., -2.], [0., 3.]]);
    }
}

#[test]
fn errors_name_the_cause() {
    for (bytes, message) in [
        (b">a\nMKV\n".to_vec(), "not an npy file"),
        (b"PK\x03\x04".to_vec(), "npz"),
        (npy("<U3", "False", "(1, 1)", &[0; 12]), "<U3"),
        (npy("|u1", "False", "(4,)", &[0; 4]), "shape [4]"),
        (npy("|u1", "False", "(0, 4)", &[]), "shape [0, 4]"),
        (npy("|u1", "False", "(2, 2)", &[0; 3]), "ends before its 2 rows"),
        (npy("|u1", "False", "(1, 2)", &[0; 3]), "more follows"),
        (npy("|u1", "False", "(4000000000, 4000000)", &[]), "memory"),
        (npy("<f2", "False", "(2, 1)", &[0, 0, 0, 0x7e]), "row 1: column 0 is NaN"),
    ] {
        let error = read(&bytes).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_ids_stand_beside_the_array() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("x.npy");
    fs::write(&path, npy("|u1", "False", "(3, 1)", &[1, 2, 3])).unwrap();
    let error = || vectors::read_file(&path).unwrap_err().to_string();
    assert!(error().contains("x.npy.ids: ") && error().contains("one to a line"));
    fs::write(vectors::ids_path(&path), "a\nb\n").unwrap();
    assert!(error().contains("2 ids for the 3 rows"));
    fs::write(vectors::ids_path(&path), "\u{feff}gene a\r\n\r\nb\tkinase\r\n>c kinase").unwrap();
    assert_eq!(vectors::read_file(&path).unwrap().ids, ["gene a", "b", "c"]);
}
