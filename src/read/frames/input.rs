//! A buffer that can look ahead, and that counts lines.

use std::io::{ErrorKind, Read};

use crate::error::Error;
use crate::platform::memory;

/// The most bytes in a line, in a row or a record of JSON, and in a file that must be held in memory.
pub(crate) const LONGEST_LINE: usize = 1 << 20;
pub(crate) const LONGEST_RECORD: usize = 16 << 20;
pub(crate) const LONGEST_HELD: usize = 1 << 30;

/// Large enough to make each read cheap, small enough to stay in a core's cache.
const READ_BYTES: usize = 128 << 10;

/// The framings take this, so that they are compiled once for all kinds of source.
pub(crate) type Input<'a> = Buffered<dyn Read + 'a>;

pub(crate) struct Buffered<R: ?Sized> {
    /// Only `start..end` is unread. The rest is room.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes the last read brought, and how many have been taken in all.
    last_read: Option<usize>,
    pub(crate) taken: u64,
    /// The line that the unread bytes start on.
    pub(crate) line: u64,
    source: R,
}

/// Where a line's text ends among the bytes at hand, and where the next line starts.
#[derive(Clone, Copy)]
pub(crate) struct LineSpan {
    pub(crate) text: usize,
    pub(crate) whole: usize,
}

impl<R> Buffered<R> {
    pub(crate) fn new(source: R) -> Self {
        Self { buffer: Vec::new(), start: 0, end: 0, last_read: None, taken: 0, line: 1, source }
    }
}

impl Input<'_> {
    pub(crate) fn at_hand(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Whether the bytes at hand are all that is left.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.last_read == Some(0)
    }

    /// Whether the last read brought less than it had room for, so that the next may wait.
    pub(crate) fn has_paused(&self) -> bool {
        matches!(self.last_read, Some(1..READ_BYTES))
    }

    /// Whether it has paused, and all its whole lines have been taken.
    pub(crate) fn would_wait(&self) -> bool {
        let is_at_new_line = self.start == self.end || self.buffer[..self.start].ends_with(b"\n");
        self.has_paused() && is_at_new_line && !self.at_hand().contains(&b'\n')
    }

    /// The unread bytes at hand: at least `wanted`, unless the input ends first.
    #[inline]
    pub(crate) fn peek(&mut self, wanted: usize) -> Result<&[u8], Error> {
        while self.end - self.start < wanted && !self.is_exhausted() {
            self.read_more()?;
        }
        Ok(self.at_hand())
    }

    /// Takes bytes that [`Input::peek`] has shown, and that end this many lines.
    pub(crate) fn take(&mut self, bytes: usize, lines: u64) -> &[u8] {
        self.start += bytes;
        self.taken += bytes as u64;
        self.line += lines;
        &self.buffer[self.start - bytes..self.start]
    }

    /// Brings to hand the line that starts this many bytes on. It never waits for more once an LF has come.
    pub(crate) fn peek_line(&mut self, from: usize) -> Result<Option<LineSpan>, Error> {
        let mut text = from;
        while let unsearched @ [first, ..] = &self.peek(text + 1)?[text..]
            && !matches!(first, b'\n' | b'\r')
        {
            text += memchr::memchr2(b'\n', b'\r', unsearched).unwrap_or(unsearched.len());
            if text - from > LONGEST_LINE {
                let line = self.line + count_lines(&self.at_hand()[..from]);
                refuse!("line {line} is longer than 1 MiB");
            }
        }
        // Text-mode writes on Windows turn CR LF into CR CR LF.
        for end in text..text + 3 {
            match self.peek(end + 1)?.get(end) {
                Some(b'\n') => return Ok(Some(LineSpan { text, whole: end + 1 })),
                Some(b'\r') => {}
                _ => break,
            }
        }
        let whole = self.at_hand().len().min(text + 1);
        Ok((whole > from).then_some(LineSpan { text, whole }))
    }

    #[cold]
    fn read_more(&mut self) -> Result<(), Error> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= std::mem::take(&mut self.start);
        }
        let length = self.buffer.len().max(self.end + READ_BYTES);
        if length > self.buffer.capacity().max(2 * LONGEST_LINE) {
            memory::ensure(length as u64)?;
        }
        memory::resize(&mut self.buffer, length, 0)?;
        match self.source.read(&mut self.buffer[self.end..][..READ_BYTES]) {
            Ok(bytes) => (self.end, self.last_read) = (self.end + bytes, Some(bytes)),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// The line ends in a text that has one kind of them.
pub(crate) fn count_lines(text: &[u8]) -> u64 {
    let end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
    memchr::memchr_iter(end, text).count() as u64
}
