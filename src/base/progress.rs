use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::{Error, ErrorKind, Result};

/// Progress and cancellation state of a long-running job, shared between the worker and its observers.
#[derive(Debug, Default)]
pub struct Progress {
    completed_steps: AtomicUsize,
    total_steps: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Resets the progress for a job of `total` steps.
    pub fn start(&self, total: usize) {
        self.total_steps.store(total, Relaxed);
        self.completed_steps.store(0, Relaxed);
    }

    /// Adds `step_count` completed steps. Returns an error if the job is cancelled.
    pub fn advance(&self, step_count: usize) -> Result<()> {
        ensure!(!self.is_cancelled(), Error::new(ErrorKind::Cancelled, "Cancelled."));
        self.completed_steps.fetch_add(step_count, Relaxed);
        Ok(())
    }

    /// Requests cancellation, which takes effect at the next step.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Returns `true` if cancellation has been requested.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Returns the completed and total step counts.
    pub fn step_counts(&self) -> (usize, usize) {
        (self.completed_steps.load(Relaxed), self.total_steps.load(Relaxed))
    }
}
