//! Reads and writes the pipes that this process was given.

use std::io::{self, ErrorKind, Read, Write};
use std::time::Duration;

/// A writer that is silent for so long is taken to be waiting for its answer.
const SILENCE: Duration = Duration::from_millis(50);

/// Waits on a pipe that the parent has left non-blocking, as Node and some CI runners do. That flag
/// is shared with the parent, so it is not this process's to change.
pub struct Blocking<T>(pub T);

/// Makes a pipe's first read last until its writer pauses. The reader settles what a file is from
/// that read, and so sees more than one line of a program that writes line by line.
pub struct Gathering<T> {
    pipe: Blocking<T>,
    has_started: bool,
    has_ended: bool,
}

impl<T> Gathering<T> {
    pub fn new(pipe: Blocking<T>) -> Self {
        Self { pipe, has_started: false, has_ended: false }
    }
}

impl<T: Read + Waitable> Read for Gathering<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (mut length, is_first) = (0, !std::mem::replace(&mut self.has_started, true));
        // A terminal ends its input once, and would wait if it were asked again.
        while !self.has_ended && length < bytes.len() {
            let more = self.pipe.read(&mut bytes[length..])?;
            length += more;
            self.has_ended = more == 0;
            if !is_first || !self.pipe.0.wait(false, Some(SILENCE)).unwrap_or(false) {
                break;
            }
        }
        Ok(length)
    }
}

impl<T: Read + Waitable> Read for Blocking<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.retry(false, |source| source.read(bytes))
    }
}

impl<T: Write + Waitable> Write for Blocking<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(true, |sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<T: Waitable> Blocking<T> {
    fn retry(
        &mut self,
        is_writing: bool,
        mut call: impl FnMut(&mut T) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match call(&mut self.0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    _ = self.0.wait(is_writing, None)?
                }
                result => return result,
            }
        }
    }
}

pub trait Waitable {
    /// Says whether it became ready in time.
    fn wait(&self, is_writing: bool, longest: Option<Duration>) -> io::Result<bool>;
}

#[cfg(unix)]
impl<T: std::os::fd::AsFd> Waitable for T {
    fn wait(&self, is_writing: bool, longest: Option<Duration>) -> io::Result<bool> {
        use rustix::event::{PollFd, PollFlags, poll};

        let ready = if is_writing { PollFlags::OUT } else { PollFlags::IN };
        let longest = longest.and_then(|time| time.try_into().ok());
        Ok(poll(&mut [PollFd::new(self, ready)], longest.as_ref())? > 0)
    }
}

#[cfg(not(unix))]
impl<T> Waitable for T {
    fn wait(&self, _: bool, _: Option<Duration>) -> io::Result<bool> {
        Err(ErrorKind::WouldBlock.into())
    }
}
