//! NumPy's npz: a zip archive of npy files.

use std::io::{self, Write};

use npyz::{DType, WriteOptions, WriterBuilder};
use zip::{
    CompressionMethod, ZipWriter,
    write::{SimpleFileOptions, StreamWriter},
};

pub(super) struct Archive<W: Write>(ZipWriter<StreamWriter<W>>);

impl<W: Write> Archive<W> {
    pub(super) fn new(out: W) -> Self {
        Self(ZipWriter::new_stream(out))
    }

    /// Adds an array of signed integers that are wide enough for `largest`.
    pub(super) fn integers<T: Copy>(
        &mut self,
        name: &str,
        values: &[T],
        largest: usize,
        widen: impl Fn(T) -> u64,
    ) -> io::Result<()> {
        let is_narrow = i32::try_from(largest).is_ok();
        self.start(name, if is_narrow { "<i4" } else { "<i8" }, &[values.len() as u64])?;
        values.chunks(1 << 15).try_for_each(|values| {
            let values = values.iter().map(|&value| widen(value));
            self.0.write_all(&match is_narrow {
                true => Vec::from_iter(values.map(|v| (v as u32).to_le_bytes())).into_flattened(),
                false => Vec::from_iter(values.map(u64::to_le_bytes)).into_flattened(),
            })
        })
    }

    /// Adds one string of bytes.
    pub(super) fn text(&mut self, name: &str, text: &str) -> io::Result<()> {
        self.start(name, &format!("|S{}", text.len()), &[])?;
        self.0.write_all(text.as_bytes())
    }

    fn start(&mut self, name: &str, kind: &str, shape: &[u64]) -> io::Result<()> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0.start_file(format!("{name}.npy"), options.large_file(true))?;
        let kind = DType::Plain(kind.parse().map_err(io::Error::other)?);
        let header = WriteOptions::new_header_only().dtype(kind).shape(shape);
        self.0.write_all(&header.writer(Vec::new()).write_header_only()?)
    }

    pub(super) fn finish(self) -> io::Result<()> {
        Ok(self.0.finish().map(drop)?)
    }
}
