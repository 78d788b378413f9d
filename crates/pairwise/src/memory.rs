use sysinfo::System;

/// A request for more memory than the machine, or the process's container, can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("needs {:.1} GB of memory, more than there is", *.bytes as f64 / 1e9)]
pub struct OutOfMemory {
    /// The size of the request.
    pub bytes: u128,
}

/// Refuses a size that cannot be held, before anything is allocated.
///
/// The allocator alone cannot tell: systems promise more than they have, and kill the process
/// once it uses the memory.
///
/// # Errors
///
/// If `bytes` is past the memory and swap of the machine or container, or past a limit on the
/// process's address space.
pub fn check_memory(bytes: u128) -> Result<usize, OutOfMemory> {
    /// Asking the system takes longer than the jobs below this size gain from it.
    const SMALL: usize = 1 << 28;

    let fits = |&size: &usize| size <= SMALL || (size as u64 <= capacity() && can_reserve(size));
    usize::try_from(bytes).ok().filter(fits).ok_or(OutOfMemory { bytes })
}

fn capacity() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    match system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory) {
        0 => u64::MAX, // The platform does not say.
        memory => memory + system.total_swap(),
    }
}

fn can_reserve(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let reserved = trial.try_reserve_exact(bytes).is_ok();
    std::hint::black_box(trial);
    reserved
}
