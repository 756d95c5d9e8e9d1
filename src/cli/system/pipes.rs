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

/// No pipe is left non-blocking here, so this only has to wait for something to read.
#[cfg(windows)]
impl<T: std::os::windows::io::AsHandle> Waitable for T {
    #[expect(unsafe_code, reason = "no crate in use looks into a pipe without reading it")]
    fn wait(&self, is_writing: bool, longest: Option<Duration>) -> io::Result<bool> {
        use std::os::windows::io::AsRawHandle;
        use std::ptr::null_mut;

        use windows_sys::Win32::System::Pipes::PeekNamedPipe;

        let Some(longest) = longest.filter(|_| !is_writing) else {
            return Err(ErrorKind::WouldBlock.into());
        };
        let (pipe, start, mut waiting) =
            (self.as_handle().as_raw_handle(), std::time::Instant::now(), 0);
        while start.elapsed() < longest {
            // SAFETY: the handle is open, and the call writes only to `waiting`.
            if unsafe { PeekNamedPipe(pipe, null_mut(), 0, null_mut(), &mut waiting, null_mut()) }
                == 0
            {
                return Ok(io::Error::last_os_error().kind() == ErrorKind::BrokenPipe);
            } else if waiting > 0 {
                return Ok(true);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(false)
    }
}
