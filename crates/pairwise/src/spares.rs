use std::sync::{Mutex, MutexGuard, PoisonError};

/// Buffers that threads borrow and give back, since fresh memory costs more in page faults than
/// most scores do.
#[derive(Debug)]
pub struct Spares<T>(Mutex<Vec<T>>);

impl<T> Spares<T> {
    /// One that was given back, if there is any.
    pub fn take(&self) -> Option<T> {
        self.all().pop()
    }

    /// Keeps one for the next borrower.
    pub fn give(&self, spare: T) {
        self.all().push(spare);
    }

    fn all(&self) -> MutexGuard<'_, Vec<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for Spares<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
