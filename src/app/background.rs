//! Background jobs, and memoised values that are recomputed only when their inputs change.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::base::{Progress, Result, catch_panic};
use crate::roster::Roster;
use crate::storage::log_error;

/// A handle to a background job. Dropping it cancels the job.
pub struct JobHandle<V> {
    pub progress: Arc<Progress>,
    receiver: Receiver<Result<V>>,
}

impl<V: Send + 'static> JobHandle<V> {
    pub fn spawn(context: &egui::Context, job: impl FnOnce(&Progress) -> Result<V> + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let (progress, context) = (Arc::<Progress>::default(), context.clone());
        let job_progress = progress.clone();
        std::thread::spawn(move || {
            let result = catch_panic(|| job(&job_progress)).inspect_err(|error| log_error("a background job", error));
            if sender.send(result).is_ok() {
                context.request_repaint();
            }
        });
        Self { progress, receiver }
    }

    pub fn poll_result(&self, timeout: Duration) -> Option<Result<V>> {
        match self.receiver.recv_timeout(timeout) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(user_error!("The background job terminated without a result.")))
            }
        }
    }
}

impl<V> Drop for JobHandle<V> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// Caches a background job's result for the latest key. Blocks up to 5 ms on a new job, so that fast jobs cause no
/// flicker.
pub struct AsyncMemo<K, V> {
    key: Option<K>,
    job: Option<JobHandle<V>>,
    value: Option<Result<V>>,
}

impl<K, V> Default for AsyncMemo<K, V> {
    fn default() -> Self {
        Self { key: None, job: None, value: None }
    }
}

impl<K: PartialEq + Clone + Send + 'static, V: Send + 'static> AsyncMemo<K, V> {
    /// Returns the result for `key`, or `None` while the job is running.
    pub fn get(
        &mut self,
        context: &egui::Context,
        key: &K,
        compute: fn(K, &Progress) -> Result<V>,
    ) -> Option<&Result<V>> {
        let mut timeout = Duration::ZERO;
        if self.key.as_ref() != Some(key) {
            let input = self.key.insert(key.clone()).clone();
            (self.job, self.value) = (Some(JobHandle::spawn(context, move |progress| compute(input, progress))), None);
            timeout = Duration::from_millis(5);
        }
        if let Some(value) = self.job.as_ref().and_then(|job| job.poll_result(timeout)) {
            (self.job, self.value) = (None, Some(value));
        }
        self.value.as_ref()
    }
}

/// Caches the last computed value with its key.
pub struct Memo<K, V>(Option<(K, V)>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&mut self, key: K, compute: impl FnOnce() -> V) -> &V {
        if self.0.as_ref().is_some_and(|(cached_key, _)| *cached_key != key) {
            self.0 = None;
        }
        &self.0.get_or_insert_with(|| (key, compute())).1
    }
}

/// A cache key that compares by pointer identity.
#[derive(Clone)]
pub struct Snapshot<T = Roster>(pub Arc<T>);

impl<T> PartialEq for Snapshot<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Snapshot<T> {
    pub fn new(value: &Arc<T>) -> Self {
        Self(value.clone())
    }
}
