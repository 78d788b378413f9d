//! Sparse matrices, as other programs expect them.
#![cfg(feature = "matrix")]

use protmetric_io::sparse;
use sprs::CsMat;

fn counts() -> CsMat<u32> {
    CsMat::new((3, 12), vec![0, 2, 2, 3], vec![0, 11, 1], vec![4, 250, 7])
}

#[test]
fn text_formats_count_from_one_and_keep_empty_rows() {
    for counts in [counts(), counts().to_csc()] {
        let (mut market, mut libsvm) = (Vec::new(), Vec::new());
        sparse::write_matrix_market(&mut market, &counts).unwrap();
        assert!(market.ends_with(b"integer general\n3 12 3\n1 1 4\n1 12 250\n3 2 7\n"));
        sparse::write_libsvm(&mut libsvm, &counts, &[1.0, 0.0, 2.5]).unwrap();
        assert_eq!(libsvm, b"1 1:4 12:250\n0\n2.5 2:7\n");
    }
    assert!(sparse::write_libsvm(Vec::new(), &counts(), &[1.0]).is_err());
}

#[cfg(feature = "npy")]
#[test]
fn npz_holds_the_arrays_of_a_csr_matrix() {
    use npyz::NpyFile;

    let mut bytes = Vec::new();
    sparse::write_npz(&mut bytes, &counts()).unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
    let mut array =
        |name| NpyFile::new(zip.by_name(name).unwrap()).unwrap().into_vec::<i32>().unwrap();
    assert_eq!(array("indptr.npy"), [0, 2, 2, 3]);
    assert_eq!([array("indices.npy"), array("data.npy")], [[0, 11, 1], [4, 250, 7]]);
    let shape = NpyFile::new(zip.by_name("shape.npy").unwrap()).unwrap().into_vec::<i64>();
    assert_eq!(shape.unwrap(), [3, 12]);
    let format = NpyFile::new(zip.by_name("format.npy").unwrap()).unwrap().into_vec::<Vec<u8>>();
    assert_eq!(format.unwrap(), [b"csr"]);
}
