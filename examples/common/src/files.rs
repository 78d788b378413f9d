//! The files that examples write, and the guard that keeps them from overwriting any other.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, bail, ensure};
use protmetric_io::{Output, pairs::write_ids};

/// Endings that promise something other than tab-separated text, Newick or JSON.
const NOT_TEXT: [&str; 10] =
    ["csv", "xls", "xlsx", "parquet", "feather", "npy", "npz", "mtx", "h5", "pkl"];
const NOT_SVG: [&str; 7] = ["png", "pdf", "jpg", "jpeg", "eps", "tif", "tiff"];

/// The regular files of the command line, under their real paths.
struct Files {
    /// The flag that names each.
    flags: BTreeMap<PathBuf, String>,
    /// Those that are meant to be written, and have not been yet.
    to_write: BTreeSet<PathBuf>,
}

fn files() -> MutexGuard<'static, Files> {
    static FILES: Mutex<Files> =
        Mutex::new(Files { flags: BTreeMap::new(), to_write: BTreeSet::new() });
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The real path of a regular file, which need not exist yet. `-` stands for `dash`.
fn real_path(path: &Path, dash: &str) -> Option<PathBuf> {
    let path = if path == Path::new("-") { Path::new(dash) } else { path };
    match fs::metadata(path) {
        Ok(found) => fs::canonicalize(path).ok().filter(|_| found.is_file()),
        Err(_) => Output::target(path).ok(),
    }
}

/// Takes the flags and paths of the command line, and refuses a file to write that two of them name.
pub(crate) fn register(paths: BTreeSet<(String, PathBuf)>) -> Result<()> {
    let mut files = files();
    for (flag, path) in paths {
        let is_output = flag == "--output";
        let dash = if is_output { "/dev/stdout" } else { "/dev/stdin" };
        let Some(real) = real_path(&path, dash) else { continue };
        files.to_write.extend(is_output.then(|| real.clone()));
        let flag =
            if is_output && path == Path::new("-") { "standard output".into() } else { flag };
        if let Some(other) = files.flags.insert(real.clone(), flag.clone()) {
            ensure!(
                !files.to_write.contains(&real),
                "{other} and {flag} are the same file, {}, and one would overwrite the other",
                real.display()
            );
        }
    }
    Ok(())
}

/// Refuses to touch a file that the command line has given another use, as `--out-dir` might.
fn claim(path: &Path) -> Result<()> {
    let (Some(real), mut files) = (real_path(path, "/dev/stdout"), files()) else { return Ok(()) };
    if !files.to_write.remove(&real)
        && let Some(flag) = files.flags.get(&real)
    {
        bail!("{} is also {flag}, and would be overwritten", path.display());
    }
    Ok(())
}

/// Writes a file whole, or not at all.
pub fn save(path: &Path, write: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    claim(path)?;
    let failed = || format!("cannot write {}", path.display());
    let mut output = Output::create(path).with_context(failed)?;
    write(&mut output)?;
    output.finish().with_context(failed)
}

/// Writes a list whole, with a line for each entry.
pub fn save_lines(path: &Path, lines: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
    save(path, |out| Ok(write_ids(out, lines)?))
}

/// Removes what an earlier run wrote and this one does not, lest it pass for a part of the result.
pub fn remove_stale(path: &Path) -> Result<()> {
    claim(path)?;
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// The ending that tells a file's format, in lower case: `npy` for `m.npy.gz`.
pub(crate) fn format_ending(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    name.rsplit_once('.').unwrap_or_default().1.into()
}

/// Refuses a name that promises a format which the text written there would not have.
pub(crate) fn check_is_text(path: &Path) -> Result<()> {
    let ending = format_ending(path);
    ensure!(
        !NOT_TEXT.contains(&&*ending) && !NOT_SVG.contains(&&*ending),
        "this result is not written as .{ending}; tables are tab-separated, so name one .tsv"
    );
    Ok(())
}

/// Parses a path to write. It is tried now, so that a slip in it does not waste the work.
pub fn output_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(!path.is_dir(), "it is a folder");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
    check_is_text(&path)?;
    if let Some(real) = real_path(&path, "/dev/stdout") {
        // An output that is dropped leaves no trace.
        if text != "-" {
            Output::create(&path)?;
        }
        files().to_write.insert(real);
    }
    Ok(path)
}

/// As [`output_path`], for a figure.
pub fn svg_path(text: &str) -> Result<PathBuf> {
    ensure!(
        !NOT_SVG.contains(&&*format_ending(Path::new(text))),
        "figures are SVG; rsvg-convert or Inkscape turns them into other formats"
    );
    output_path(text)
}
