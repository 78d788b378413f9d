//! Starts the examples as users do.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use tempfile::TempDir;

/// An example with its first arguments. It goes through cargo, which never finds a stale program.
pub fn example(name: &str, arguments: &[&str]) -> Command {
    in_profile("dev", name, arguments)
}

fn in_profile(profile: &str, name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--profile", profile, "--example", name, "--"]).args(arguments);
    command.current_dir(root());
    // Cargo describes the package under test in these, and build scripts rerun if they change.
    let described =
        |name: &str| ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|p| name.starts_with(p));
    for (name, _) in std::env::vars().filter(|(name, _)| described(name)) {
        command.env_remove(name);
    }
    command
}

/// What an example printed.
#[derive(Debug)]
pub struct Printed {
    pub out: String,
    pub notes: String,
}

impl Printed {
    /// The cells of each line of standard output.
    pub fn rows(&self) -> Vec<Vec<&str>> {
        self.out.lines().map(|line| line.split('\t').collect()).collect()
    }
}

/// Runs an example that must succeed. Paths start at the workspace's root.
#[track_caller]
pub fn run(name: &str, arguments: &[&str]) -> Printed {
    run_in("dev", name, arguments)
}

/// The same in one of cargo's profiles.
#[track_caller]
pub fn run_in(profile: &str, name: &str, arguments: &[&str]) -> Printed {
    let Output { status, stdout, stderr } = in_profile(profile, name, arguments).output().unwrap();
    let notes = String::from_utf8(stderr).unwrap();
    assert!(status.success(), "{notes}");
    Printed { out: String::from_utf8(stdout).unwrap(), notes }
}

/// The message of an example that must refuse, without a panic and without a result.
#[track_caller]
pub fn refusal(name: &str, arguments: &[&str]) -> String {
    let Output { status, stdout, stderr } = example(name, arguments).output().unwrap();
    let message = String::from_utf8(stderr).unwrap();
    assert!(matches!(status.code(), Some(1 | 2)) && stdout.is_empty(), "{status}: {message}");
    message
}

/// A path in the folder of benchmark data. Tests that call this are ignored by default.
pub fn data(path: &str) -> String {
    let folder = std::env::var("PROTMETRIC_DATA");
    format!("{}/{path}", folder.expect("PROTMETRIC_DATA must name the folder of benchmark data"))
}

/// The workspace's root.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// A folder that lasts as long as a test.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The path of a file in it.
    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    /// Writes a file, and gives its path.
    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}
