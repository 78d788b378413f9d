//! The files that examples write.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use protmetric::io::Output;

/// Writes a file whole, or not at all.
pub fn save(path: &Path, write: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
    let failed = || format!("cannot write {}", path.display());
    let mut output = Output::create(path).with_context(failed)?;
    write(&mut output)?;
    output.finish().with_context(failed)
}

/// Removes what an earlier run wrote and this one does not, lest it pass for a part of the result.
pub fn remove_stale(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// Parses a path that is written last, so that a slip in it does not waste the work.
pub fn output_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    ensure!(!path.is_dir(), "it is a folder");
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    ensure!(folder.is_none_or(Path::is_dir), "its folder does not exist");
    Ok(path)
}

/// As [`output_path`], for a figure.
pub fn svg_path(text: &str) -> Result<PathBuf> {
    let others = [".png", ".pdf", ".jpg", ".jpeg", ".eps", ".tif", ".tiff"];
    let is_other = others.iter().any(|ending| text.to_lowercase().ends_with(ending));
    ensure!(!is_other, "figures are SVG; rsvg-convert or Inkscape turns them into other formats");
    output_path(text)
}
