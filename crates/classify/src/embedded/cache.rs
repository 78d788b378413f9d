//! The built-in proteins take most of a minute to embed, so their sketches are kept on disk.

use std::{
    env,
    hash::{DefaultHasher, Hash, Hasher},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use protmetric_alphabet::Sequence;
use protmetric_io::Output;
use protmetric_pairwise::Run;

use super::{BLOCK, Embedded, Sketch};
use crate::Error;

impl Embedded {
    /// [Remembers](Self::remember) the built-in proteins. The file only saves time: if it cannot be
    /// read or written, they are embedded.
    pub fn remember_sample(&self, run: Run<'_>, sample: &[&Sequence]) -> Result<(), Error> {
        let is_known = sample.iter().all(|x| self.recall(x, BLOCK).is_some());
        let path = self.path();
        if !is_known && path.as_ref().and_then(|path| self.read(path, sample)).is_none() {
            self.remember(run, sample, BLOCK)?;
            path.map(|path| self.write(&path, sample));
        }
        Ok(())
    }

    fn path(&self) -> Option<PathBuf> {
        let chosen = env::var_os("XDG_CACHE_HOME").filter(|path| !path.is_empty());
        let caches = chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))?;
        Some(caches.join("protmetric").join(format!("unrelated-{}.bin", self.model.checksum())))
    }

    /// What ends a file that is whole, and is for these proteins as this model embeds them on this
    /// processor. The first protein shows that.
    fn seal(&self, bytes: &[u8], sample: &[&Sequence]) -> [u8; 8] {
        let (mut hasher, first) =
            (DefaultHasher::new(), sample.first().map(|x| self.sketch(x, BLOCK)));
        (bytes, sample, first.as_ref().map(|sketch| &sketch.bytes)).hash(&mut hasher);
        hasher.finish().to_le_bytes()
    }

    fn read(&self, path: &Path, sample: &[&Sequence]) -> Option<()> {
        let mut bytes = Vec::new();
        std::fs::File::open(path).ok()?.read_to_end(&mut bytes).ok()?;
        let (mut rest, _) = bytes.split_last_chunk().filter(|x| *x.1 == self.seal(x.0, sample))?;
        for x in sample {
            let width = self.model.width();
            let bytes = rest.split_off(..Sketch::size(x.len(), width, BLOCK))?;
            self.keep(x, Sketch::of_bytes(bytes.into(), x.len(), width, BLOCK).into());
        }
        Some(())
    }

    fn write(&self, path: &Path, sample: &[&Sequence]) -> io::Result<()> {
        let mut bytes = Vec::new();
        sample.iter().for_each(|x| bytes.extend(&self.sketch(x, BLOCK).bytes));
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = Output::create(path)?;
        file.write_all(&bytes)?;
        file.write_all(&self.seal(&bytes, sample))?;
        file.finish()
    }
}
