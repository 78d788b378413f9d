use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

/// The bytes of a cache line.
pub(crate) const LINE: usize = 64;

/// A buffer that starts a cache line, since a vector that spans two takes twice as long to load.
#[derive(Debug)]
pub struct Aligned<T> {
    memory: Vec<T>,
    start: usize,
    len: usize,
}

impl<T> Default for Aligned<T> {
    fn default() -> Self {
        Self { memory: Vec::new(), start: 0, len: 0 }
    }
}

impl<T: Pod> Aligned<T> {
    /// Gives it a new length, and values that are left over from before or 0.
    #[inline]
    pub fn reuse(&mut self, len: usize) -> &mut [T] {
        let slack = LINE / size_of::<T>();
        if self.memory.len() < len + slack {
            self.memory = vec![T::zeroed(); len + slack];
            self.start = self.memory.as_ptr().align_offset(LINE) % slack;
        }
        self.len = len;
        self
    }
}

impl<T: Pod> From<Vec<T>> for Aligned<T> {
    fn from(values: Vec<T>) -> Self {
        let mut aligned = Self::default();
        aligned.reuse(values.len()).copy_from_slice(&values);
        aligned
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.memory[self.start..][..self.len]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.memory[self.start..][..self.len]
    }
}
