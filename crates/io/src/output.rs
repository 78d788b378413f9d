use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};
use tempfile::TempPath;

/// Buffered writing to a file that takes its name only once it is [finished](Self::finish).
///
/// Until then an old file stays whole, whatever happens. Pipes and devices, which cannot be
/// replaced, are written directly. A file whose name ends in `.gz` is compressed.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("hits.tsv");
///
/// let mut output = protmetric_io::Output::create(&path)?;
/// writeln!(output, "x\ty\tvalue")?;
/// assert!(!path.exists());
/// output.finish()?;
/// assert!(path.exists());
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Output {
    writer: BufWriter<Box<dyn Sink>>,
    /// The draft, which is deleted when dropped, and the name that it will take.
    rename: Option<(TempPath, PathBuf)>,
    closed: bool,
}

/// A writer that may have something left to write at its end.
trait Sink: Write + Send {
    fn end(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for io::Stdout {}

impl Sink for File {}

impl Sink for GzEncoder<File> {
    fn end(&mut self) -> io::Result<()> {
        self.try_finish()
    }
}

impl Output {
    /// Starts a file, or standard output for `-`.
    ///
    /// # Errors
    ///
    /// If the path is a folder, or its folder cannot be written.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new(io::stdout(), None));
        }
        let old = fs::metadata(path).ok();
        // These lead to a file that the shell has opened, perhaps to append to.
        let is_handle =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|h| path.starts_with(h));
        if is_handle || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self::new(File::options().append(true).open(path)?, None));
        }

        // A symbolic link stays one: its target is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        // A killed program leaves its draft, whose name should tell what it was.
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let draft = tempfile::Builder::new()
            .prefix(&format!(".{name:.48}."))
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, draft) = draft.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        let rename = Some((draft, target));
        if path.extension().is_some_and(|ending| ending == "gz") {
            return Ok(Self::new(GzEncoder::new(file, Compression::fast()), rename));
        }
        Ok(Self::new(file, rename))
    }

    fn new(sink: impl Sink + 'static, rename: Option<(TempPath, PathBuf)>) -> Self {
        Self { writer: BufWriter::with_capacity(1 << 16, Box::new(sink)), rename, closed: false }
    }

    /// Whether this will be a regular file, beside which others can be put.
    pub fn is_file(&self) -> bool {
        self.rename.is_some()
    }

    /// Whether a write has failed because its reader has gone, as `head` does. That is no fault.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    #[inline]
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.inspect_err(|error| self.closed |= error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Flushes, and gives the file its name. Dropping an output instead discards it.
    ///
    /// # Errors
    ///
    /// If the last write or the renaming fails.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()?;
        self.writer.get_mut().end()?;
        drop(self.writer);
        self.rename.map_or(Ok(()), |(draft, target)| Ok(draft.persist(target)?))
    }
}

impl Write for Output {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes);
        self.watch(written)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let written = self.writer.write_all(bytes);
        self.watch(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.writer.flush();
        self.watch(flushed)
    }
}

impl std::fmt::Debug for Output {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Output").field("rename", &self.rename).finish_non_exhaustive()
    }
}
