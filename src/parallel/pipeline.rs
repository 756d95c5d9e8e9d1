//! Does work in parallel and hands over the results in order, in bounded memory.
//!
//! A worker takes a spare batch, claims the next job into it, works on it, and hands it to the
//! calling thread, which consumes batches in the order claimed and makes them spare again. There
//! are only a few batches per worker, which bounds the queue and the reordering alike. A worker
//! has its batch *before* it claims a job, so the job that is due next is never short of one.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use super::pool::Pool;

use crate::error::{Error, invalid};
use crate::platform::threads;

/// The most worker threads that may be asked for.
pub const MAX_THREADS: usize = 1024;

/// Enough to keep the workers busy while the consumer waits its turn for a core.
pub(crate) const BATCHES_PER_WORKER: usize = 4;

/// The number of workers to use: the one asked for, or else the cores available.
pub(crate) fn thread_count(asked: Option<usize>) -> Result<usize, Error> {
    match asked {
        None => Ok(threads::cores().min(MAX_THREADS)),
        Some(threads @ 1..=MAX_THREADS) => Ok(threads),
        Some(threads) => {
            Err(invalid!("" [threads] " must be from 1 to {MAX_THREADS}, not {threads}"))
        }
    }
}

/// The same for workers that take turns to read. One reader cannot keep more than 64 busy.
pub(crate) fn reading_workers(asked: Option<usize>) -> Result<usize, Error> {
    Ok(thread_count(asked)?.min(64))
}

/// The threads that a pipeline with this many workers starts.
pub(crate) fn threads_for(workers: usize) -> usize {
    workers + 1
}

/// How long a batch takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    /// Each wake-up takes a core from a worker, so the consumer sleeps until spares run low.
    Quick,
    /// The consumer gets each batch as soon as it can.
    Slow,
    /// The same, but one may take a thousand times as long as the next. So there are many more batches, to
    /// keep the other workers busy meanwhile.
    Uneven,
}

impl Pace {
    /// How many batches there are.
    pub(crate) fn batches(self, workers: usize) -> usize {
        (workers * BATCHES_PER_WORKER).max(if self == Self::Uneven { 256 } else { 0 })
    }
}

pub(crate) struct Pipeline {
    pool: Pool,
}

impl Pipeline {
    pub(crate) fn new(workers: usize) -> Result<Self, Error> {
        Pool::new(workers, "worker").map(|pool| Self { pool })
    }

    /// Runs until `claim`, which is called by one worker at a time, returns false. `work` also
    /// gets scratch space that belongs to its worker.
    ///
    /// The first error, in order, stops the run and is returned. A panic stops it and is resumed.
    pub(crate) fn run<Batch: Default + Send, Scratch: Default>(
        &self,
        pace: Pace,
        claim: impl FnMut(&mut Batch) -> bool + Send,
        work: impl Fn(&mut Batch, &mut Scratch) -> Result<(), Error> + Sync,
        mut consume: impl FnMut(&mut Batch) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let workers = self.pool.current_num_threads();
        let exchange = Exchange::new(workers, pace);
        let jobs = Mutex::new((claim, 0_u64..));
        let worker = || {
            // When one worker leaves, there is no more work or it has panicked: stop the rest.
            let _leave = OnDrop(|| exchange.stop(1));
            let mut scratch = Scratch::default();
            while let Some(mut batch) = exchange.take_spare() {
                let number = jobs.lock().ok().and_then(|mut jobs| {
                    let (claim, numbers) = &mut *jobs;
                    claim(&mut batch).then(|| numbers.next())?
                });
                let Some(number) = number else { break };
                exchange.finish(number, work(&mut batch, &mut scratch).map(|()| batch));
            }
        };
        // The calling thread must never wait in Rayon. If it belongs to a pool of the caller's, it
        // would run the caller's other jobs meanwhile, and those may want a lock that it holds.
        thread::scope(|scope| {
            let stop = OnDrop(|| exchange.stop(0));
            let waiter =
                threads::builder().spawn_scoped(scope, || self.pool.broadcast(|_| worker()));
            let waiter = waiter.map_err(|cause| Error::threads(workers, cause))?;
            let result =
                (0..).map_while(|number| exchange.take_finished(number)).try_for_each(|batch| {
                    let mut batch = batch?;
                    consume(&mut batch).map(|()| exchange.give_back(batch))
                });
            drop(stop);
            waiter.join().map_or_else(|cause| panic::resume_unwind(cause), |_| result)
        })
    }
}

/// Where workers and the consumer hand each other batches.
struct Exchange<Batch> {
    state: Mutex<State<Batch>>,
    pace: Pace,
    wake_worker: Condvar,
    wake_consumer: Condvar,
}

struct State<Batch> {
    /// A stack, so that the batch reused is the one likeliest to be in cache.
    spare: Vec<Batch>,
    finished: BTreeMap<u64, Result<Batch, Error>>,
    workers: usize,
    is_stopped: bool,
}

impl<Batch: Default> Exchange<Batch> {
    fn new(workers: usize, pace: Pace) -> Self {
        let spare = std::iter::repeat_with(Batch::default).take(pace.batches(workers)).collect();
        let state = State { spare, finished: BTreeMap::new(), workers, is_stopped: false };
        Self {
            state: Mutex::new(state),
            pace,
            wake_worker: Condvar::new(),
            wake_consumer: Condvar::new(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State<Batch>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` once stopped.
    fn take_spare(&self) -> Option<Batch> {
        let must_wait = |state: &mut State<Batch>| state.spare.is_empty() && !state.is_stopped;
        let mut state = self.wake_worker.wait_while(self.lock(), must_wait).ok()?;
        if state.is_stopped { None } else { state.spare.pop() }
    }

    fn finish(&self, number: u64, result: Result<Batch, Error>) {
        let mut state = self.lock();
        state.finished.insert(number, result);
        if self.pace != Pace::Quick || state.spare.len() <= state.workers {
            drop(state);
            self.wake_consumer.notify_one();
            // If it must share this core, now is the time: this worker holds no job and no lock
            // that the others would have to wait for.
            thread::yield_now();
        }
    }

    /// `None` if that job will never be finished.
    fn take_finished(&self, number: u64) -> Option<Result<Batch, Error>> {
        let must_wait =
            |state: &mut State<Batch>| state.workers > 0 && !state.finished.contains_key(&number);
        self.wake_consumer.wait_while(self.lock(), must_wait).ok()?.finished.remove(&number)
    }

    fn give_back(&self, batch: Batch) {
        self.lock().spare.push(batch);
        self.wake_worker.notify_one();
    }

    fn stop(&self, workers_leaving: usize) {
        let mut state = self.lock();
        state.is_stopped = true;
        state.workers -= workers_leaving;
        self.wake_worker.notify_all();
        self.wake_consumer.notify_one();
    }
}

/// Runs even during a panic.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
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
            Pace::Quick,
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
                50.. if stage == failing => Err(invalid!("job {job}")),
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
