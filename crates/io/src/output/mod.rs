mod draft;

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use flate2::{Compression, write::GzEncoder};

use self::draft::Draft;

/// Endings that ask for gzip, and those that ask for a compression that we do not write.
const GZIP: [&str; 2] = ["gz", "svgz"];
const OTHER_COMPRESSIONS: [&str; 8] = ["bgz", "bz2", "xz", "zst", "zstd", "lz4", "zip", "7z"];

/// Writes a file atomically: it takes its name only once it is [finished](Self::finish).
///
/// Until then an old file stays whole, and a program that is killed leaves nothing behind. A
/// symbolic link stays one, and its target is written. Pipes, devices and open handles such as
/// `/dev/stdout` are written directly. A name that ends in `.gz` is compressed.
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
    draft: Option<Draft>,
    closed: bool,
}

/// A writer that may have something left to write at its end.
trait Sink: Write + Send {
    fn end(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for io::Stdout {}

impl Sink for io::Stderr {}

impl Sink for File {}

impl<W: Write + Send> Sink for GzEncoder<W> {
    fn end(&mut self) -> io::Result<()> {
        self.try_finish()?;
        self.get_mut().flush()
    }
}

impl Output {
    /// Starts a file, or standard output for `-`.
    ///
    /// # Errors
    ///
    /// If the path is a folder, its folder cannot be written, or its ending names a compression
    /// other than gzip.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        if path == Path::new("-") {
            return Ok(Self::new(io::stdout(), false, None));
        }
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if OTHER_COMPRESSIONS.contains(&&*ending) {
            let message = format!("only gzip is written: end the name in .gz, not .{ending}");
            return Err(io::Error::new(io::ErrorKind::Unsupported, message));
        }
        let (gzip, target) = (GZIP.contains(&&*ending), Self::target(path)?);
        let is_own = |handle| {
            let own = format!("/proc/{}/fd", std::process::id());
            [&own, "/dev/fd"].iter().any(|folder| target == Path::new(folder).join(handle))
        };
        Ok(if is_own("1") {
            Self::new(io::stdout(), gzip, None)
        } else if is_own("2") {
            Self::new(io::stderr(), gzip, None)
        } else if is_handle(&target) || fs::metadata(&target).is_ok_and(|old| !old.is_file()) {
            Self::new(File::options().append(true).open(target)?, gzip, None)
        } else {
            let draft = Draft::new(target)?;
            Self::new(draft.file()?, gzip, Some(draft))
        })
    }

    /// The absolute path that writing to `path` reaches through any links. It need not exist.
    ///
    /// # Errors
    ///
    /// If its folder does not exist, it can only name a folder, or the links form a loop.
    pub fn target(path: impl AsRef<Path>) -> io::Result<PathBuf> {
        const MOST_LINKS: usize = 40;
        let mut path = std::path::absolute(path)?;
        for _ in 0..MOST_LINKS {
            let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
            let parts = path.parent().zip(path.file_name()).filter(|_| !is_folder);
            let (folder, name) = parts.ok_or(io::ErrorKind::IsADirectory)?;
            let folder = fs::canonicalize(folder)?;
            let target = folder.join(name);
            match fs::read_link(&target) {
                Ok(link) if !is_handle(&target) => path = folder.join(link),
                _ => return Ok(target),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }

    fn new(sink: impl Sink + 'static, gzip: bool, draft: Option<Draft>) -> Self {
        let sink: Box<dyn Sink> =
            if gzip { Box::new(GzEncoder::new(sink, Compression::fast())) } else { Box::new(sink) };
        Self { writer: BufWriter::with_capacity(1 << 19, sink), draft, closed: false }
    }

    /// Whether this will be a regular file, beside which others can be put.
    pub fn is_file(&self) -> bool {
        self.draft.is_some()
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
        self.draft.map_or(Ok(()), Draft::publish)
    }
}

/// Whether a resolved path stands for a file that a process has open, perhaps to append to.
fn is_handle(target: &Path) -> bool {
    let in_proc = |folder: &Path| folder.starts_with("/proc") && folder.ends_with("fd");
    target.parent().is_some_and(|folder| in_proc(folder) || folder == Path::new("/dev/fd"))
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
        f.debug_struct("Output").field("draft", &self.draft).finish_non_exhaustive()
    }
}
