//! Turns a run that pushes its results into an iterator that pulls them.

use std::sync::mpsc::{self, Receiver};
use std::thread::JoinHandle;
use std::{fmt, io, panic, vec};

use crate::error::Error;
use crate::platform::threads;

/// The pieces that may wait between the run and the iterator.
const WAITING_PIECES: usize = 2;

/// The results of a run, in order, as its workers make them.
///
/// The workers stay a few batches ahead. Dropping the stream stops them, and waits until they have
/// stopped. An error is the last item.
#[must_use = "a stream does nothing useful unless it is iterated over"]
pub struct Stream<T> {
    piece: vec::IntoIter<T>,
    run: Option<Result<Run<T>, Error>>,
}

struct Run<T> {
    pieces: Receiver<Vec<T>>,
    thread: JoinHandle<Result<(), Error>>,
}

/// Hands over a piece, which may be empty. It fails once nobody is listening.
pub(crate) type Sender<'a, T> = &'a dyn Fn(Vec<T>) -> Result<(), Error>;

impl<T: Send + 'static> Stream<T> {
    pub(crate) fn spawn(run: impl FnOnce(Sender<T>) -> Result<(), Error> + Send + 'static) -> Self {
        let (sender, pieces) = mpsc::sync_channel(WAITING_PIECES);
        let send = move |piece| {
            sender.send(piece).map_err(|_| Error::Io(io::ErrorKind::BrokenPipe.into()))
        };
        let thread = threads::builder().spawn(move || run(&send));
        let run =
            thread.map(|thread| Run { pieces, thread }).map_err(|cause| Error::threads(1, cause));
        Self { piece: vec::IntoIter::default(), run: Some(run) }
    }
}

impl<T> Run<T> {
    fn stop(self) -> std::thread::Result<Result<(), Error>> {
        drop(self.pieces);
        self.thread.join()
    }
}

impl<T> Iterator for Stream<T> {
    type Item = Result<T, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.piece.next() {
                return Some(Ok(item));
            }
            let Some(piece) =
                self.run.as_ref()?.as_ref().ok().and_then(|run| run.pieces.recv().ok())
            else {
                let finish =
                    |run: Run<T>| run.stop().unwrap_or_else(|cause| panic::resume_unwind(cause));
                return self.run.take()?.and_then(finish).err().map(Err);
            };
            self.piece = piece.into_iter();
        }
    }
}

impl<T> std::iter::FusedIterator for Stream<T> {}

impl<T> Drop for Stream<T> {
    fn drop(&mut self) {
        if let Some(Ok(run)) = self.run.take() {
            let _ = run.stop();
        }
    }
}

impl<T> fmt::Debug for Stream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn an_error_comes_after_the_items_before_it() {
        let stream = Stream::spawn(|send| send(vec![1, 2]).and(Err(Error::unreadable("lost"))));
        let items = Vec::from_iter(stream.map(|item| item.map_err(|error| error.to_string())));
        assert_eq!(items, [Ok(1), Ok(2), Err("lost".into())]);
    }

    #[test]
    fn an_endless_run_is_over_when_the_stream_has_been_dropped() {
        let token = Arc::new(0);
        let held = token.clone();
        let mut stream = Stream::spawn(move |send| {
            loop {
                send(vec![*held])?;
            }
        });
        assert!(stream.next().is_some());
        drop(stream);
        assert_eq!(Arc::strong_count(&token), 1);
    }
}
