use bytemuck::Pod;

use crate::postings::Walk;

/// One thread's working memory. Keep it between blocks.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    zeros: Vec<u64>,
    pub(crate) walk: Walk,
}

impl Scratch {
    /// Zeros, aligned to a cache line. The borrower must leave zeros behind.
    pub(crate) fn zeros<T: Pod>(&mut self, count: usize) -> &mut [T] {
        const LINE: usize = 64;
        let bytes = count * size_of::<T>();
        if size_of_val(&*self.zeros) < bytes + LINE {
            self.zeros = vec![0; (bytes + LINE).div_ceil(size_of::<u64>())];
        }
        let all: &mut [u8] = bytemuck::cast_slice_mut(&mut self.zeros);
        let start = all.as_ptr().addr().wrapping_neg() % LINE;
        bytemuck::cast_slice_mut(&mut all[start..start + bytes])
    }
}
