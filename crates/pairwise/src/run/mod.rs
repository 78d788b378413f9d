//! Threads, progress and cancellation, and the collectors built on them.

mod hits;
mod listed;
mod matrix;
mod mirrored;
mod screened;
mod search;
mod stream;
mod sweep;

use std::{
    fmt,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::{Error, Scorer};

/// How far a run has come, in pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The pairs scored so far.
    pub done: u64,
    /// The pairs that the run will score.
    pub total: u64,
}

/// Computes and collects a scorer's scores on the current rayon pool, with optional progress
/// reports and cancellation.
///
/// ```
/// use protmetric_pairwise::{Error, Progress, Run, Sense, Shape, from_fn};
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// let scorer = from_fn(Shape::Directed(2000), Sense::Distance, |i, j| i.abs_diff(j) as f64);
/// let stop = AtomicBool::new(false);
/// let watch = |now: Progress| stop.store(now.done > now.total / 100, Ordering::Relaxed);
///
/// let run = Run::new().on_progress(&watch).cancel_on(&stop);
/// assert_eq!(run.matrix::<f32>(&scorer), Err(Error::Cancelled));
/// ```
#[derive(Clone, Copy, Default)]
pub struct Run<'a> {
    progress: Option<&'a (dyn Fn(Progress) + Sync)>,
    cancel: Option<&'a AtomicBool>,
}

impl<'a> Run<'a> {
    /// A run that reports nothing and cannot be cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Calls `report` after each block of pairs, from any thread.
    #[must_use]
    pub fn on_progress(self, report: &'a (dyn Fn(Progress) + Sync)) -> Self {
        Self { progress: Some(report), ..self }
    }

    /// Ends with [`Error::Cancelled`] once `flag` is set. It is read after each block of pairs.
    #[must_use]
    pub fn cancel_on(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Tells the watcher how far work outside the collectors has come.
    ///
    /// # Errors
    ///
    /// If the run is cancelled.
    pub fn report(self, now: Progress) -> Result<(), Error> {
        self.progress.inspect(|report| report(now));
        self.check_cancelled()
    }

    /// Lets work outside the collectors stop early.
    ///
    /// # Errors
    ///
    /// If the run is cancelled.
    pub fn check_cancelled(self) -> Result<(), Error> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    fn meter(self, scorer: &'a dyn Scorer, pairs: u64) -> Meter<'a> {
        Meter { run: self, scorer, done: AtomicU64::new(0), total: pairs }
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("cancel", &self.cancel).finish_non_exhaustive()
    }
}

/// Counts the pairs of one run.
struct Meter<'a> {
    run: Run<'a>,
    scorer: &'a dyn Scorer,
    done: AtomicU64,
    total: u64,
}

impl Meter<'_> {
    /// Vets and counts fresh scores. `pair` tells the row and column of each.
    fn accept(&self, scores: &[f64], pair: impl Fn(usize) -> (usize, usize)) -> Result<(), Error> {
        self.vet(scores, pair)?;
        self.advance(scores.len())
    }

    fn vet(&self, scores: &[f64], pair: impl Fn(usize) -> (usize, usize)) -> Result<(), Error> {
        if scores.iter().fold(false, |any, score| any | score.is_nan()) {
            let (row, column) = pair(scores.iter().take_while(|score| !score.is_nan()).count());
            return Err(self.scorer.failure().unwrap_or(Error::NotANumber { row, column }));
        }
        Ok(())
    }

    fn advance(&self, pairs: usize) -> Result<(), Error> {
        if let Some(report) = self.run.progress {
            let pairs = pairs as u64;
            report(Progress {
                done: self.done.fetch_add(pairs, Relaxed) + pairs,
                total: self.total,
            });
        }
        self.run.check_cancelled()
    }
}
