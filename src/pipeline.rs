//! Does work in parallel and hands over the results in order, in bounded memory.
//!
//! A worker takes a spare batch, claims the next job into it, works on it, and sends it to the
//! calling thread, which consumes batches in the order claimed and makes them spare again. There
//! are only a few batches per worker, which bounds the queue and the reordering alike. A worker
//! has its batch *before* it claims a job, so the job that is due next is never short of one.

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::Error;

/// The most worker threads that may be asked for.
pub const MAX_THREADS: usize = 1024;

/// Enough to keep the workers busy while the consumer waits its turn for a core.
pub(crate) const BATCHES_PER_WORKER: usize = 4;

/// The number of workers to use: the one asked for, or else the cores available.
pub(crate) fn thread_count(asked: Option<usize>) -> Result<usize, Error> {
    match asked {
        None => Ok(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)),
        Some(threads @ 1..=MAX_THREADS) => Ok(threads),
        Some(threads) => {
            Err(Error::setting(format!("threads must be from 1 to {MAX_THREADS}, not {threads}")))
        }
    }
}

pub(crate) struct Pipeline {
    pool: ThreadPool,
}

impl Pipeline {
    pub(crate) fn new(workers: usize) -> Result<Self, Error> {
        let builder = ThreadPoolBuilder::new().num_threads(workers);
        match builder.thread_name(|worker| format!("worker {worker}")).build() {
            Ok(pool) => Ok(Self { pool }),
            Err(cause) => Err(Error::Threads { threads: workers, cause: cause.to_string() }),
        }
    }

    /// Runs until `claim`, which is called by one worker at a time, returns false. `work` also
    /// gets scratch space that belongs to its worker.
    ///
    /// The first error, in order, stops the run and is returned. A panic stops it and is resumed.
    pub(crate) fn run<Batch: Default + Send, Scratch: Default>(
        &self,
        claim: impl FnMut(&mut Batch) -> bool + Send,
        work: impl Fn(&mut Batch, &mut Scratch) -> Result<(), Error> + Sync,
        consume: impl FnMut(&mut Batch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let workers = self.pool.current_num_threads();
        let spares = Spares::new(workers * BATCHES_PER_WORKER);
        let jobs = Mutex::new((claim, 0_u64..));
        let worker = |finished: Sender<Finished<Batch>>| {
            // When one worker leaves, there is no more work or it has panicked: wake the rest.
            let _stop = StopOnDrop(&spares);
            let mut scratch = Scratch::default();
            while let Some(mut batch) = spares.take() {
                let number = jobs.lock().ok().and_then(|mut jobs| {
                    let (claim, numbers) = &mut *jobs;
                    claim(&mut batch).then(|| numbers.next())?
                });
                let Some(number) = number else { break };
                let result = work(&mut batch, &mut scratch).map(|()| batch);
                // This fails only after the consumer has stopped, and then `take` ends the loop.
                let _ = finished.send((number, result));
            }
        };
        // The consumer runs on this thread, not in the pool, so it cannot starve a lone worker.
        self.pool.in_place_scope(|scope| {
            let _stop = StopOnDrop(&spares);
            let (sender, finished) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, workers) {
                scope.spawn(|_| worker(sender));
            }
            consume_in_order(finished, &spares, consume)
        })
    }
}

type Finished<Batch> = (u64, Result<Batch, Error>);

fn consume_in_order<Batch>(
    finished: Receiver<Finished<Batch>>,
    spares: &Spares<Batch>,
    mut consume: impl FnMut(&mut Batch) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut early, mut due) = (BTreeMap::new(), 0);
    for (number, result) in finished {
        early.insert(number, result);
        while let Some(result) = early.remove(&due) {
            let mut batch = result?;
            consume(&mut batch)?;
            spares.give_back(batch);
            due += 1;
        }
    }
    Ok(())
}

/// A stack, so that the batch reused is the one likeliest to be in cache. `None` once stopped.
struct Spares<Batch> {
    batches: Mutex<Option<Vec<Batch>>>,
    changed: Condvar,
}

impl<Batch> Spares<Batch> {
    fn new(count: usize) -> Self
    where
        Batch: Default,
    {
        let batches = std::iter::repeat_with(Batch::default).take(count).collect();
        Self { batches: Mutex::new(Some(batches)), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, Option<Vec<Batch>>> {
        self.batches.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<Batch> {
        let is_empty =
            |batches: &mut Option<Vec<Batch>>| batches.as_ref().is_some_and(Vec::is_empty);
        self.changed.wait_while(self.lock(), is_empty).ok()?.as_mut()?.pop()
    }

    fn give_back(&self, batch: Batch) {
        if let Some(batches) = &mut *self.lock() {
            batches.push(batch);
        }
        self.changed.notify_one();
    }
}

struct StopOnDrop<'a, Batch>(&'a Spares<Batch>);

impl<Batch> Drop for StopOnDrop<'_, Batch> {
    fn drop(&mut self) {
        *self.0.lock() = None;
        self.0.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// Runs the jobs 0, 1, 2, ... up to `jobs`, calling `hook` with each stage's name and job.
    fn run(
        workers: usize,
        jobs: usize,
        hook: impl Fn(&str, usize) -> Result<(), Error> + Sync,
    ) -> Result<Vec<usize>, Error> {
        let (mut jobs, mut consumed) = (0..jobs, Vec::new());
        Pipeline::new(workers)?.run(
            |batch| {
                jobs.next().is_some_and(|job| {
                    *batch = job;
                    hook("claim", job).is_ok()
                })
            },
            |&mut job, &mut ()| hook("work", job),
            |&mut job| hook("consume", job).map(|()| consumed.push(job)),
        )?;
        Ok(consumed)
    }

    #[test]
    fn results_come_in_order_with_few_in_flight() {
        for workers in [1, 2, 7] {
            let in_flight = AtomicUsize::new(0);
            let consumed = run(workers, 2_000, |stage, job| {
                match stage {
                    "claim" => {
                        assert!(in_flight.fetch_add(1, SeqCst) < workers * BATCHES_PER_WORKER)
                    }
                    "consume" => drop(in_flight.fetch_sub(1, SeqCst)),
                    _ if job % 100 == 0 => std::thread::sleep(std::time::Duration::from_millis(2)),
                    _ => {}
                }
                Ok(())
            });
            assert_eq!(consumed.unwrap(), Vec::from_iter(0..2_000));
        }
    }

    #[test]
    fn the_first_error_ends_an_endless_run() {
        for (workers, failing) in [(1, "work"), (5, "work"), (1, "consume"), (5, "consume")] {
            let result = run(workers, usize::MAX, |stage, job| match job {
                50.. if stage == failing => Err(Error::setting(format!("job {job}"))),
                _ => Ok(()),
            });
            assert_eq!(result.unwrap_err().to_string(), "job 50");
        }
    }

    #[test]
    fn a_panic_in_any_stage_ends_an_endless_run() {
        for workers in [1, 5] {
            for failing in ["claim", "work", "consume"] {
                let hook = |stage: &str, job| {
                    assert!(stage != failing || job != 50, "planned");
                    Ok(())
                };
                let panic = catch_unwind(AssertUnwindSafe(|| run(workers, usize::MAX, hook)));
                assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"planned"));
            }
        }
    }
}
