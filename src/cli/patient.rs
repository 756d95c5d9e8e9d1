//! Waits on a pipe that the parent has left non-blocking, as Node and some CI runners do.
//!
//! The flag is shared with the parent, so it is not this process's to change.

use std::io::{self, ErrorKind, Read, Write};

pub struct Patient<T>(pub T);

impl<T: Read + Waitable> Read for Patient<T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.retry(false, |source| source.read(bytes))
    }
}

impl<T: Write + Waitable> Write for Patient<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(true, |sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl<T: Waitable> Patient<T> {
    fn retry(
        &mut self,
        is_writing: bool,
        mut call: impl FnMut(&mut T) -> io::Result<usize>,
    ) -> io::Result<usize> {
        loop {
            match call(&mut self.0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.0.wait(is_writing)?,
                result => return result,
            }
        }
    }
}

pub trait Waitable {
    fn wait(&self, is_writing: bool) -> io::Result<()>;
}

#[cfg(unix)]
impl<T: std::os::fd::AsFd> Waitable for T {
    fn wait(&self, is_writing: bool) -> io::Result<()> {
        use rustix::event::{PollFd, PollFlags, poll};

        let ready = if is_writing { PollFlags::OUT } else { PollFlags::IN };
        Ok(poll(&mut [PollFd::new(self, ready)], None).map(drop)?)
    }
}

#[cfg(not(unix))]
impl<T> Waitable for T {
    fn wait(&self, _: bool) -> io::Result<()> {
        Err(ErrorKind::WouldBlock.into())
    }
}
