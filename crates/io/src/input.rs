use std::{
    fs::File,
    io::{self, BufRead, BufReader, Cursor, Read},
    path::{Path, PathBuf},
};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use protmetric_pairwise::MemoryWatch;

const GZIP_SIGNATURE: [u8; 2] = [0x1f, 0x8b];

/// A buffered reader of a file's text, decompressed, as UTF-8 with no byte-order mark.
pub type Text = Box<dyn BufRead + Send>;

/// An error, and the file that it is about.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError<E> {
    /// The file.
    pub path: PathBuf,
    /// What went wrong.
    pub cause: E,
}

impl<E> FileError<E> {
    /// Adds a file's name to an error.
    pub fn new(path: impl AsRef<Path>, cause: E) -> Self {
        Self { path: path.as_ref().into(), cause }
    }
}

/// [Opens](open) a file and parses it, adding the file's name to any error.
///
/// # Errors
///
/// Whatever opening or `parse` gives, with the file's name.
pub fn read_file<T, E: From<io::Error>>(
    path: impl AsRef<Path>,
    parse: impl FnOnce(Text) -> Result<T, E>,
) -> Result<T, FileError<E>> {
    open(&path).map_err(E::from).and_then(parse).map_err(|cause| FileError::new(path, cause))
}

/// Opens a text file, or standard input for `-`. It may be [gzipped or in UTF-16](decode).
///
/// # Errors
///
/// If it cannot be opened or read.
pub fn open(path: impl AsRef<Path>) -> io::Result<Text> {
    match path.as_ref() {
        path if path == Path::new("-") => decode(io::stdin()),
        path => decode(File::open(path)?),
    }
}

/// Wraps a reader to decompress gzip and turn UTF-16 into UTF-8, if the first bytes call for it.
///
/// Other bytes pass unchanged, so that a parser can tell where invalid UTF-8 matters. Reading
/// fails with [`io::ErrorKind::OutOfMemory`] before what is kept of the text exhausts the memory.
///
/// # Errors
///
/// If the first bytes cannot be read.
pub fn decode(mut bytes: impl Read + Send + 'static) -> io::Result<Text> {
    let mut start = Vec::new();
    bytes.by_ref().take(2).read_to_end(&mut start)?;
    let packed = start == GZIP_SIGNATURE;
    let bytes = Cursor::new(start).chain(bytes);
    let bytes: Box<dyn Read + Send> =
        if packed { Box::new(Gzip(MultiGzDecoder::new(bytes))) } else { Box::new(bytes) };
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    Ok(Box::new(BufReader::with_capacity(
        1 << 16,
        Watched { text, memory: MemoryWatch::start(), passed: 0 },
    )))
}

/// Fails while there is still memory to say why, if what is kept of a text will not fit.
struct Watched<R> {
    text: R,
    memory: MemoryWatch,
    passed: usize,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const STEP: usize = 1 << 18;
        let length = buffer.len().min(STEP);
        let length = self.text.read(&mut buffer[..length])?;
        let is_due = self.passed % STEP + length >= STEP;
        self.passed += length;
        if is_due && let Err(lack) = self.memory.check() {
            let message = format!(
                "the input is too large: after {:.1} MB of it, the job {lack}",
                self.passed as f64 / 1e6
            );
            return Err(io::Error::new(io::ErrorKind::OutOfMemory, message));
        }
        Ok(length)
    }
}

/// Says that gzip is the cause, where the decoder would say only "unexpected end of file".
struct Gzip<R>(MultiGzDecoder<R>);

impl<R: Read> Read for Gzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| {
            io::Error::new(error.kind(), format!("the gzip data is cut off or damaged ({error})"))
        })
    }
}
