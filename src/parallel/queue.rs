//! Runs jobs on a pool while their owner goes on, and gives back the results in order.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use super::pool::Pool;

/// A pool that several queues share, and how many jobs each may have waiting.
#[derive(Clone)]
pub(crate) struct Helpers {
    pub(crate) pool: Arc<Pool>,
    pub(crate) most_waiting: usize,
}

pub(crate) struct Queue<T> {
    helpers: Helpers,
    waiting: VecDeque<Receiver<io::Result<T>>>,
}

impl<T: Send + 'static> Queue<T> {
    pub(crate) fn new(helpers: Helpers) -> Self {
        Self { helpers, waiting: VecDeque::new() }
    }

    /// Starts a job. If too many are waiting, it then waits for the oldest and gives its result.
    pub(crate) fn push(
        &mut self,
        job: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<Option<T>> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.helpers.pool.spawn_fifo(move || _ = sender.send(job()));
        self.waiting.push_back(receiver);
        if self.waiting.len() > self.helpers.most_waiting { self.pop() } else { Ok(None) }
    }

    /// Waits for the oldest job, if there is one.
    pub(crate) fn pop(&mut self) -> io::Result<Option<T>> {
        self.waiting.pop_front().map(|oldest| oldest.recv().map_err(io::Error::other)?).transpose()
    }
}
