//! Work on files that the frame does not wait for.

use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool, block_on, futures::check_ready};

/// Bytes. Work on a smaller file is over within a frame, and is done at once.
pub(super) const SMALL_FILE: usize = 64 << 10;

/// At most one piece of work. Dropping it waits for the work, so that quitting cuts no write short.
#[derive(Debug)]
pub(super) struct Job<T> {
    running: Option<Task<T>>,
    done: Option<T>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, done: None }
    }
}

impl<T: Send + 'static> Job<T> {
    /// Starts `work` on a file of about `bytes`. The job must not be busy.
    pub fn start(&mut self, bytes: usize, work: impl FnOnce() -> T + Send + 'static) {
        if bytes < SMALL_FILE {
            self.done = Some(work());
        } else {
            let pool = AsyncComputeTaskPool::get_or_init(TaskPool::new);
            self.running = Some(pool.spawn(async { work() }));
        }
    }

    /// Whether there is a result still to take.
    pub fn is_busy(&self) -> bool {
        self.running.is_some() || self.done.is_some()
    }

    /// The result, if it has come or `waits` is set.
    pub fn collect(&mut self, waits: bool) -> Option<T> {
        if waits {
            return self.done.take().or_else(|| self.running.take().map(block_on));
        }
        let result = self.done.take().or_else(|| check_ready(self.running.as_mut()?))?;
        self.running = None;
        Some(result)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.running.take().map(block_on);
    }
}
