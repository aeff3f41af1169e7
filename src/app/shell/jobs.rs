//! Background jobs that the window polls without blocking.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::app::App;
use crate::app::background::JobHandle;
use crate::base::{Progress, Result};

type Callback = Box<dyn FnOnce(&mut App)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobMode {
    /// Shows no indicator.
    Silent,
    /// Blocks other file commands until it completes.
    Exclusive,
    /// Shows a progress bar, and can be cancelled.
    Cancellable,
}

pub struct PendingJob {
    pub(super) label: &'static str,
    pub(super) mode: JobMode,
    pub(super) started_at: Instant,
    pub(super) progress: Arc<Progress>,
    poll: Box<dyn FnMut() -> Option<Callback>>,
}

impl App {
    pub(super) fn spawn_job<V: Send + 'static>(
        &mut self,
        label: &'static str,
        mode: JobMode,
        job: impl FnOnce(&Progress) -> Result<V> + Send + 'static,
        callback: impl FnOnce(&mut Self, Result<V>) + 'static,
    ) {
        let handle = JobHandle::spawn(&self.context, job);
        let (progress, mut callback) = (handle.progress.clone(), Some(callback));
        let poll = move || -> Option<Callback> {
            let (result, callback) = (handle.poll_result(Duration::ZERO)?, callback.take()?);
            Some(Box::new(move |app| callback(app, result)))
        };
        self.pending_jobs.push(PendingJob { label, mode, started_at: Instant::now(), progress, poll: Box::new(poll) });
    }

    pub(in crate::app) fn poll_jobs(&mut self) {
        let mut callbacks = Vec::new();
        self.pending_jobs.retain_mut(|job| {
            let Some(callback) = (job.poll)() else { return true };
            callbacks.push(callback);
            false
        });
        for callback in callbacks {
            callback(self);
        }
    }

    pub(super) fn is_exporting(&self) -> bool {
        self.pending_jobs.iter().any(|job| job.mode == JobMode::Cancellable)
    }

    pub(super) fn has_exclusive_job(&self) -> bool {
        self.pending_jobs.iter().any(|job| job.mode == JobMode::Exclusive)
    }
}
