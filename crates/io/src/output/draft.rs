use std::{
    fs::{self, File},
    io::{self, Seek},
    path::{Path, PathBuf},
};

/// A file without a name, in the folder of the one that it will replace.
///
/// The system deletes it however the program ends, so no signal needs a handler.
#[derive(Debug)]
pub(super) struct Draft {
    file: File,
    folder: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub(super) fn new(target: PathBuf) -> io::Result<Self> {
        let folder = target.parent().unwrap_or(&target).to_owned();
        Ok(Self { file: tempfile::tempfile_in(&folder)?, folder, target })
    }

    /// A handle to write through.
    pub(super) fn file(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    /// Puts it in the target's place. Only renaming does that atomically, and needs a name first.
    pub(super) fn publish(self) -> io::Result<()> {
        self.publish_by(link)
    }

    fn publish_by(mut self, link: fn(&File, &Path) -> io::Result<()>) -> io::Result<()> {
        let permissions = fs::metadata(&self.target).ok().map(|old| old.permissions());
        let restrict =
            |file: &File| permissions.clone().map_or(Ok(()), |p| file.set_permissions(p));
        let mut names = tempfile::Builder::new();
        names.prefix(".").suffix(".part");
        restrict(&self.file)?;
        let named = match names.make_in(&self.folder, |name| link(&self.file, name)) {
            Ok(linked) => linked.into_temp_path(),
            // Not every file system can name such a file.
            Err(_) => {
                let mut copy = names.make_in(&self.folder, |name| File::create_new(name))?;
                restrict(copy.as_file())?;
                self.file.rewind()?;
                io::copy(&mut self.file, copy.as_file_mut())?;
                copy.into_temp_path()
            }
        };
        Ok(named.persist(self.target)?)
    }
}

#[cfg(target_os = "linux")]
fn link(file: &File, name: &Path) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, linkat};

    let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, handle, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_draft_that_cannot_be_linked_is_copied() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("result");
        let draft = Draft::new(target.clone()).unwrap();
        draft.file().unwrap().write_all(b"whole").unwrap();
        draft.publish_by(|_, _| Err(io::ErrorKind::Unsupported.into())).unwrap();
        assert_eq!(fs::read_to_string(target).unwrap(), "whole");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
