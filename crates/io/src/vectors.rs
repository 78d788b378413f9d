//! Reads and writes dense vectors, such as embeddings, in NumPy's npy format.
//!
//! The file holds a two-dimensional array with a row for each item, of any type of float or
//! integer, in either byte order and layout. The ids stand in `NAME.ids` beside it, one to a line.
//!
//! ```python
//! numpy.save("embeddings.npy", array)
//! pathlib.Path("embeddings.npy.ids").write_text("\n".join(ids))
//! ```

use std::{
    io::{self, BufRead, Read, Write},
    path::{Path, PathBuf},
};

use ndarray::ArrayView2;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};
use protmetric_dense::Vector;
use protmetric_pairwise::{OutOfMemory, check_memory};

use crate::{FileError, Lines};

/// Vectors and their ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vectors {
    /// An id for each vector.
    pub ids: Vec<String>,
    /// The rows of the array.
    pub vectors: Vec<Vector>,
}

/// Why a file does not hold vectors. Rows count from 0, as in NumPy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("this is not an npy file, as numpy.save writes one ({0})")]
    NotNpy(String),
    #[error("this is a zip or npz archive; write the one array of vectors with numpy.save")]
    Archive,
    #[error("the array has the type {0}, where plain floats or integers are needed")]
    Type(String),
    #[error("the array has the shape {0:?}, where a row of numbers for each item is needed")]
    Shape(Vec<u64>),
    #[error("the file ends before its {rows} rows of {columns} do")]
    CutOff { rows: usize, columns: usize },
    #[error("more follows the array; numpy.save must be called once, on all the rows")]
    Trailing,
    #[error("the array {0}")]
    Memory(#[from] OutOfMemory),
    #[error("row {row}: {cause}")]
    Row { row: usize, cause: protmetric_dense::Error },
    #[error("{0}; it must list the id of each row of the array, one to a line")]
    NoIds(io::Error),
    #[error("line {0}: the id is not valid UTF-8")]
    IdEncoding(usize),
    #[error("there are {ids} ids for the {rows} rows of the array")]
    IdCount { ids: usize, rows: usize },
}

/// The file that holds the ids of an npy file: `x.npy.ids` for `x.npy`.
pub fn ids_path(npy: impl AsRef<Path>) -> PathBuf {
    npy.as_ref().with_added_extension("ids")
}

/// The vectors of an npy file, which may be gzipped, with the ids [beside it](ids_path).
///
/// # Errors
///
/// As for [`read`], or if the ids are missing or not one for each row.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vectors, FileError<Error>> {
    let vectors = crate::read_file(&path, read)?;
    let (path, rows) = (ids_path(path), vectors.len());
    match crate::open(&path).map_err(Error::NoIds).and_then(read_ids) {
        Ok(ids) if ids.len() == rows => Ok(Vectors { ids, vectors }),
        Ok(ids) => Err(FileError::new(path, Error::IdCount { ids: ids.len(), rows })),
        Err(cause) => Err(FileError::new(path, cause)),
    }
}

/// The rows of an array in npy format.
///
/// # Errors
///
/// If it is not a whole two-dimensional array of finite numbers, or does not fit in memory.
pub fn read(mut bytes: impl BufRead) -> Result<Vec<Vector>, Error> {
    if bytes.fill_buf()?.starts_with(b"PK") {
        return Err(Error::Archive);
    }
    let header = NpyHeader::from_reader(&mut bytes).map_err(|e| Error::NotNpy(e.to_string()))?;
    let (size, decode) =
        decoder(&header.dtype()).ok_or_else(|| Error::Type(header.dtype().descr()))?;
    let &[rows @ 1..=u64::MAX, columns @ 1..=u64::MAX] = header.shape() else {
        return Err(Error::Shape(header.shape().into()));
    };
    // Stored by columns, the whole array is needed for any row.
    let by_columns = header.order() == Order::Fortran;
    let cells = u128::from(rows) * u128::from(columns);
    check_memory(cells.saturating_mul(if by_columns { 16 + size as u128 } else { 8 }))?;
    let (rows, columns) = (rows as usize, columns as usize);

    let (mut raw, mut values) = (Vec::new(), Vec::new());
    let mut next = |count: usize, values: &mut Vec<f64>| {
        raw.clear();
        if bytes.by_ref().take((count * size) as u64).read_to_end(&mut raw)? < count * size {
            return Err(Error::CutOff { rows, columns });
        }
        values.clear();
        decode(&mut raw, values);
        Ok(())
    };
    if by_columns {
        next(rows * columns, &mut values)?;
    }
    let vectors = (0..rows).map(|row| {
        let vector = if by_columns {
            Vector::new(values[row..].iter().step_by(rows).copied())
        } else {
            next(columns, &mut values)?;
            Vector::new(values.iter().copied())
        };
        vector.map_err(|cause| Error::Row { row, cause })
    });
    let vectors = vectors.collect::<Result<_, _>>()?;
    if bytes.fill_buf()?.is_empty() { Ok(vectors) } else { Err(Error::Trailing) }
}

/// Writes the rows of an array in npy format. Their ids belong [beside the file](ids_path).
///
/// # Errors
///
/// If writing fails.
pub fn write(out: impl Write, vectors: ArrayView2<'_, f32>) -> io::Result<()> {
    let shape = [vectors.nrows() as u64, vectors.ncols() as u64];
    let mut array = WriteOptions::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
    array.extend(vectors.iter().copied())?;
    array.finish()
}

type Decode = Box<dyn Fn(&mut [u8], &mut Vec<f64>)>;

/// The bytes of one number of a type, and what turns many into floats.
fn decoder(dtype: &DType) -> Option<(usize, Decode)> {
    fn of<const N: usize>(
        swap: bool,
        number: impl Fn([u8; N]) -> f64 + 'static,
    ) -> (usize, Decode) {
        let decode = move |raw: &mut [u8], values: &mut Vec<f64>| {
            let numbers = raw.as_chunks_mut::<N>().0;
            if swap {
                numbers.iter_mut().for_each(|bytes| bytes.reverse());
            }
            values.extend(numbers.iter().map(|&bytes| number(bytes)));
        };
        (N, Box::new(decode))
    }
    let DType::Plain(kind) = dtype else { return None };
    let swap = kind.endianness() == Endianness::Big;
    Some(match (kind.type_char(), kind.size_field()) {
        (TypeChar::Float, 2) => of(swap, |bytes| half(u16::from_le_bytes(bytes))),
        (TypeChar::Float, 4) => of(swap, |bytes| f32::from_le_bytes(bytes).into()),
        (TypeChar::Float, 8) => of(swap, f64::from_le_bytes),
        (TypeChar::Int, 1) => of(swap, |bytes| i8::from_le_bytes(bytes).into()),
        (TypeChar::Int, 2) => of(swap, |bytes| i16::from_le_bytes(bytes).into()),
        (TypeChar::Int, 4) => of(swap, |bytes| i32::from_le_bytes(bytes).into()),
        (TypeChar::Int, 8) => of(swap, |bytes| i64::from_le_bytes(bytes) as f64),
        (TypeChar::Uint | TypeChar::Bool, 1) => of(swap, |[byte]| byte.into()),
        (TypeChar::Uint, 2) => of(swap, |bytes| u16::from_le_bytes(bytes).into()),
        (TypeChar::Uint, 4) => of(swap, |bytes| u32::from_le_bytes(bytes).into()),
        (TypeChar::Uint, 8) => of(swap, |bytes| u64::from_le_bytes(bytes) as f64),
        _ => return None,
    })
}

/// A half-precision float: a single one with a shorter exponent, whose bias is 112 less.
fn half(bits: u16) -> f64 {
    let (sign, rest) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7fff) << 13);
    let not_finite = if bits & 0x7c00 == 0x7c00 { 0x7f80_0000 } else { 0 };
    f64::from(f32::from_bits(sign | not_finite | rest)) * 2_f64.powi(112)
}

/// A line is an id, or a row of a table that starts with one, or a FASTA header.
fn read_ids(text: impl BufRead) -> Result<Vec<String>, Error> {
    let (mut lines, mut ids) = (Lines::new(text), Vec::new());
    while let Some((line, text)) = lines.next_line()? {
        let id = match text.trim_ascii() {
            [] => continue,
            [b'>', header @ ..] => header.trim_ascii().split(u8::is_ascii_whitespace).next(),
            row => row.split(|&byte| byte == b'\t').next(),
        };
        let id = str::from_utf8(id.unwrap_or_default()).map_err(|_| Error::IdEncoding(line))?;
        ids.push(id.trim().into());
    }
    Ok(ids)
}
