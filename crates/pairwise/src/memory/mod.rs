//! Refuses work that would not fit in memory, while a refusal is still possible.

mod cgroup;

use std::{fmt, fs, path::Path, sync::LazyLock};

use memmap2::MmapMut;
use sysinfo::System;

/// Address space to leave free, for the small allocations that nobody checks.
const SPARE: usize = 16 << 20;

/// The memory and swap that this process may use.
static CAPACITY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = System::new();
    system.refresh_memory();
    // A platform that does not say gives 0.
    let memory = Some(system.total_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    cgroup::capacity(Path::new("/"), memory, system.total_swap())
});

/// A request for more memory than the machine, container, cluster job or `ulimit -v` allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct OutOfMemory {
    /// The size of the request.
    pub bytes: u128,
}

impl fmt::Display for OutOfMemory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bytes as f64 / 1e6 {
            megabytes @ ..1e3 => write!(f, "needs {:.0} MB", megabytes.ceil())?,
            megabytes => write!(f, "needs {:.1} GB", megabytes / 1e3)?,
        }
        f.write_str(" of memory, more than there is")
    }
}

/// Refuses a size that cannot be held, before anything is allocated.
///
/// The allocator alone cannot tell: systems promise more than they have, and kill the process
/// once it uses the memory.
///
/// # Errors
///
/// If `bytes` is past the memory and swap of the machine or of any control group that holds the
/// process (a container, or a Slurm or systemd job), or past what `ulimit -v` has left.
pub fn check_memory(bytes: u128) -> Result<usize, OutOfMemory> {
    /// Asking the system takes longer than the jobs below this size gain from it.
    const SMALL: usize = SPARE / 4;

    let fits = |&size: &usize| size <= SMALL || (size as u64 <= *CAPACITY && can_reserve(size));
    usize::try_from(bytes).ok().filter(fits).ok_or(OutOfMemory { bytes })
}

fn can_reserve(bytes: usize) -> bool {
    let (bytes, mut trial) = (bytes.saturating_add(SPARE), Vec::<u8>::new());
    // Asking the system leaves the allocator undisturbed, but that may have room of its own.
    let reserved = MmapMut::map_anon(bytes).is_ok() || trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(trial);
    reserved
}

/// Watches work whose size is not known ahead, such as reading a file, as the process grows.
#[derive(Clone, Copy, Debug)]
pub struct MemoryWatch {
    start: u64,
}

impl MemoryWatch {
    /// Starts from what the process holds now.
    pub fn start() -> Self {
        Self { start: resident() }
    }

    /// Checks that the work can go on. Call it every few megabytes of growth.
    ///
    /// # Errors
    ///
    /// If the memory is nearly full, or the address space has no room for what has grown since
    /// the start to double, as vectors do.
    pub fn check(self) -> Result<(), OutOfMemory> {
        let now = resident();
        let growth = now.saturating_sub(self.start);
        let fits = now + growth / 4 <= *CAPACITY && usize::try_from(growth).is_ok_and(can_reserve);
        fits.then_some(()).ok_or(OutOfMemory { bytes: u128::from(now + growth) + SPARE as u128 })
    }
}

/// The bytes that this process holds, or 0 where the platform does not say.
fn resident() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()).unwrap_or(0) * 1024
}
