use std::{
    fmt,
    marker::PhantomData,
    ops::{Deref, DerefMut},
};

use bytemuck::Pod;
use memmap2::MmapMut;

use crate::{OutOfMemory, check_memory};

/// A large table, which starts as zeros on a page boundary.
///
/// It asks the system for huge pages: on small ones, faults and address translation cost more
/// than most measures do.
pub struct Pages<T> {
    bytes: MmapMut,
    element: PhantomData<T>,
}

impl<T: Pod> Pages<T> {
    /// So many zeros.
    ///
    /// # Errors
    ///
    /// If they do not fit in memory.
    pub fn zeros(count: u128) -> Result<Self, OutOfMemory> {
        let size = count.saturating_mul(size_of::<T>() as u128);
        let bytes =
            MmapMut::map_anon(check_memory(size)?).map_err(|_| OutOfMemory { bytes: size })?;
        // It is a hint, and may be refused.
        #[cfg(target_os = "linux")]
        let _ = bytes.advise(memmap2::Advice::HugePage);
        Ok(Self { bytes, element: PhantomData })
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes)
    }
}

impl<T> fmt::Debug for Pages<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pages").field("bytes", &self.bytes.len()).finish()
    }
}
