//! Pair matrices, out and in.
#![cfg(feature = "matrix")]

use protmetric_io::matrix::{self, Error, Format, Labelled, Writer};
use protmetric_pairwise::{Run, Scorer, Sense, Shape, from_fn};

fn read(text: impl AsRef<[u8]>) -> Result<Labelled, Error> {
    matrix::read(text.as_ref(), Sense::Distance)
}

fn awkward(shape: Shape) -> impl Scorer {
    from_fn(shape, Sense::Distance, move |i, j| {
        let twist = if shape.is_symmetric() { 0 } else { i };
        (i.abs_diff(j) + twist) as f64 / 3e7
    })
}

fn write(format: Format, ids: &[&str], scorer: &dyn Scorer) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let shape = scorer.shape();
    let writer = Writer::new(format, &ids[..shape.rows()], &ids[ids.len() - shape.columns()..]);
    writer.write(scorer, &mut bytes).map(|()| bytes)
}

#[test]
fn matrices_and_names_come_back_exactly() {
    let ids = ["RPOC_ECOLI_long_1", "RPOC_ECOLI_long_2", "=1", "#a\"b"];
    for (format, shape) in [
        (Format::Tsv, Shape::Symmetric(4)),
        (Format::Tsv, Shape::Directed(4)),
        (Format::Tsv, Shape::Cross { rows: 1, columns: 3 }),
        (Format::Tsv, Shape::Cross { rows: 3, columns: 1 }),
        (Format::Phylip, Shape::Symmetric(4)),
    ] {
        let back = read(write(format, &ids, &awkward(shape)).unwrap()).unwrap();
        assert_eq!(back.matrix, Run::new().matrix(&awkward(shape)).unwrap());
        assert_eq!(back.row_ids, ids[..shape.rows()]);
        assert_eq!(back.column_ids, ids[4 - shape.columns()..]);
    }
}

#[test]
fn a_matrix_of_several_blocks_comes_back_in_either_precision() {
    let ids = Vec::from_iter((0..150).map(|id| format!("p{id}")));
    let score = |i: usize, j: usize| (i.max(j) * 1000 + i.min(j)) as f64 / 7.0;
    let scorer = from_fn(Shape::Symmetric(ids.len()), Sense::Distance, score);
    let [double, single] = [false, true].map(|is_f32| {
        let mut bytes = Vec::new();
        Writer::new(Format::Tsv, &ids, &ids).in_f32(is_f32).write(&scorer, &mut bytes).unwrap();
        (bytes.len(), read(bytes).unwrap().matrix.to_array())
    });
    assert!(double.1.indexed_iter().all(|((i, j), &found)| found == score(i, j)));
    assert!(single.1.mapv(|x| x as f32) == double.1.mapv(|x| x as f32) && single.0 < double.0);
}

#[test]
fn parts_join_into_the_whole() {
    let (ids, scorer) = (["a", "b", "c"], awkward(Shape::Symmetric(3)));
    let mut joined = Vec::new();
    for (rows, header) in [(0..0, true), (0..2, false), (2..3, false)] {
        Writer::new(Format::Phylip, &ids, &ids)
            .part(rows, header)
            .write(&scorer, &mut joined)
            .unwrap();
    }
    assert_eq!(joined, write(Format::Phylip, &ids, &scorer).unwrap());
    assert!(joined.starts_with(b"    3\na          0 "));
}

#[cfg(feature = "npy")]
#[test]
fn npy_is_a_float64_array() {
    let scorer = awkward(Shape::Cross { rows: 2, columns: 3 });
    let bytes = write(Format::Npy, &["a", "b", "c"], &scorer).unwrap();
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(file.shape(), [2, 3]);
    assert_eq!(
        file.into_vec::<f64>().unwrap(),
        Run::new().matrix::<f64>(&scorer).unwrap().as_slice()
    );
}

#[test]
fn every_layout_gives_the_same_matrix() {
    for (text, first) in [
        ("id\ta\tb\tc\na\t0\t1\t2\nb\t1\t0\t3\nc\t2\t3\t0", "a"),
        ("Distances\n\n,a,b,c\r\na,0,1,2\r\nb,1,0,3\r\nc,2,3,0\r\n", "a"),
        ("\"a\" \"b\" \"c\"\n\"a\" 0 1 2\n\"b\" 1 0 3\n\"c\" 2 3 0", "a"),
        ("id;c;a;b\na;2,0;0;1\nb;3;1;0\nc;0;2;3", "a"),
        ("id\ta\tb\tc\na\nb\t1\t\t\nc\t2\t3", "a"),
        ("id\ta\tb\tc\na\t0\nb\t1\t0\nc\t2\t3\t0", "a"),
        ("id\ta\tb\tc\na\t0\t0.99999999\t2\nb\t1.00000001\t0\t3\nc\t2\t3\t0", "a"),
        ("  3\na  0 1\n   2\nb  1 0\n3\nc\n 2 3 0\n", "a"),
        ("3\r\na\r\nb 1\r\nc 2 3\r\n", "a"),
        ("3\na 1 2\nb 3\nc\n", "a"),
        ("3\na 0 1\n 2\nb 0 3\nc 0\n", "a"),
        ("3\nStrain 1   1 2\nStrain 2     3\nStrain 3", "Strain 1"),
        ("id,a,b,c\na,,1,2\nb,,,3\nc,,,", "a"),
        ("id,a,b,c\na,0,1,2\nb,,0,3\nc,,,0", "a"),
        ("3\n7 0\n8 1 0\n9 2 3 0", "7"),
        ("3\nE. coli 120.0 1.0 2.0\nStrain 2  1.0 0.0 3.0\nABCDEFGHIJ2.0 3.0 0.0", "E. coli 12"),
        ("3\nStrain 1\nStrain 2  1\nStrain 3  2 3", "Strain 1"),
    ] {
        let read = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(read.matrix.as_slice(), [0.0, 1.0, 0.0, 2.0, 3.0, 0.0], "{text}");
        assert_eq!(read.row_ids[0], first);
    }
}

#[test]
fn reading_errors_name_the_cell() {
    for (text, message) in [
        ("id\ta\tb\na\t0\tNaN\nb\t1\t0", "line 2, row a, column b: \"NaN\""),
        ("id\ta\tb\na\t0\t1\nb\t1", "line 3: row b has 1 values, where 2"),
        ("id\ta\ta\na\t0\t1\na\t1\t0", "the same id"),
        ("3\na 0 1 2\nb 1 0 nan\nc 2 3 0", "line 3, row b, column 3: \"nan\""),
        ("3\na 0 1 2\nb 1 0\nc 2 3 0", "line 3: row b has 2 values, where 3"),
        ("3\na 0 1 2\nb 1 0 3", "has 2 rows, where its header gives 3"),
        ("99999999999\na 0 1", "row a has 2 values"),
        (">a\nMKV\n>b\nMKL", "not a matrix"),
        ("3\nname one\nname two  5\n          2 3", "line 4"),
        ("3\na 0 1 -1.0\nb 1 0 3\nc -1.0 3 0", "row a, column c: -1 is no distance"),
        ("3\na 1 2\nb -1\nc", "row b, column c: -1"),
        ("id,a,b\na\nb,-0.5", "row b, column a: -0.5"),
        ("id,a,b,c\na,0,1,2\nb,,0,3\nc,2,,0", "line 4: row c"),
        ("0", "not a matrix"),
        ("", "empty"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn writing_refuses_what_could_not_be_read_back() {
    let (square, directed) = (awkward(Shape::Symmetric(2)), awkward(Shape::Directed(2)));
    assert!(matches!(write(Format::Tsv, &["a", "a"], &square), Err(Error::Duplicate(_))));
    let phylip = |ids, scorer| write(Format::Phylip, ids, scorer);
    assert!(matches!(phylip(&["a", "b"], &directed), Err(Error::NotSymmetricDistance)));
    assert!(matches!(phylip(&["a", "Escherichia coli"], &square), Err(Error::Name(_))));
    let far = from_fn(Shape::Symmetric(2), Sense::Distance, |_, _| f64::INFINITY);
    assert!(matches!(phylip(&["a", "b"], &far), Err(Error::Infinite { .. })));
}
