//! A pool of Rayon's whose threads have all ended by the time that it has been dropped.
//!
//! Rayon only tells them to. Windows kills the threads that are left when a process exits, wherever they are.

use std::ops::Deref;
use std::thread::JoinHandle;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::Error;
use crate::platform::threads;

/// Its fields are dropped in this order.
pub(crate) struct Pool {
    pool: ThreadPool,
    _threads: Joined,
}

struct Joined(Vec<JoinHandle<()>>);

impl Pool {
    /// This many threads, each with this name and its number.
    pub(crate) fn new(count: usize, name: &str) -> Result<Self, Error> {
        let mut started = Joined(Vec::new());
        let start = |thread: ThreadBuilder| {
            let builder = threads::builder().name(format!("{name} {}", thread.index()));
            builder.spawn(|| thread.run()).map(|handle| started.0.push(handle))
        };
        let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(start).build();
        Ok(Self { pool: pool.map_err(|cause| Error::threads(count, cause))?, _threads: started })
    }
}

impl Deref for Pool {
    type Target = ThreadPool;

    fn deref(&self) -> &ThreadPool {
        &self.pool
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| _ = thread.join());
    }
}
