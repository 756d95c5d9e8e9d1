//! A buffer that can look ahead, and that counts lines.

use std::io::{ErrorKind, Read};

use crate::error::Error;
use crate::platform::memory;

/// The most bytes in a line of text.
pub(super) const LONGEST_LINE: usize = 1 << 20;

/// The most bytes in a row of a table, or in a record of JSON.
pub(super) const LONGEST_RECORD: usize = 16 << 20;

/// The most bytes of a file that must be held in memory.
pub(super) const LONGEST_HELD: usize = 1 << 30;

/// Large enough to make each read cheap, small enough to stay in a core's cache.
const READ_BYTES: usize = 128 << 10;

/// Text-mode writes on Windows turn CR LF into the first of these.
const LINE_ENDS: [&[u8]; 4] = [b"\r\r\n", b"\r\n", b"\r", b"\n"];

/// The framings take this, so that they are compiled once for all kinds of source.
pub(super) type Input<'a> = Buffered<dyn Read + 'a>;

pub(super) struct Buffered<R: ?Sized> {
    /// Only `start..end` is unread. The rest is room.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Whether the bytes at hand are all that is left.
    pub(super) is_exhausted: bool,
    /// Whether the last read brought less than it had room for, so that the next may wait.
    pub(super) has_paused: bool,
    /// A failure ends the input. It waits here until the bytes before it have been read.
    pub(super) failure: Option<Error>,
    /// The line that the unread bytes start on. Whoever takes a line's end counts it.
    pub(super) line: u64,
    /// How many bytes came before those in the buffer.
    dropped: u64,
    source: R,
}

/// Where a line's text ends among the bytes at hand, and where the next line starts.
#[derive(Clone, Copy)]
pub(super) struct LineSpan {
    pub(super) text: usize,
    pub(super) whole: usize,
}

impl<R> Buffered<R> {
    pub(super) fn new(source: R) -> Self {
        let (buffer, is_exhausted, has_paused, failure) = Default::default();
        Self {
            buffer,
            start: 0,
            end: 0,
            is_exhausted,
            has_paused,
            failure,
            line: 1,
            dropped: 0,
            source,
        }
    }
}

impl Input<'_> {
    /// The unread bytes at hand: at least `wanted`, unless the input ends first.
    #[inline]
    pub(super) fn peek(&mut self, wanted: usize) -> &[u8] {
        while self.end - self.start < wanted && !self.is_exhausted {
            self.failure = self.read_more().err();
            self.is_exhausted |= self.failure.is_some();
        }
        self.at_hand()
    }

    #[inline]
    pub(super) fn at_hand(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(super) fn bytes_taken(&self) -> u64 {
        self.dropped + self.start as u64
    }

    /// Whether all whole lines have been taken, and the source has no more ready.
    pub(super) fn would_wait(&self) -> bool {
        let is_at_new_line = || self.buffer[..self.start].ends_with(b"\n");
        let has_no_line =
            || self.start == self.end || is_at_new_line() && !self.at_hand().contains(&b'\n');
        self.has_paused && !self.is_exhausted && has_no_line()
    }

    /// Takes bytes that [`Input::peek`] has shown, and that end so many lines.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize, lines: u64) -> &[u8] {
        self.start += bytes;
        self.line += lines;
        &self.buffer[self.start - bytes..self.start]
    }

    /// Brings to hand the line that starts so many bytes on. `None` after the last. It never waits
    /// for more once an LF has come.
    #[inline]
    pub(super) fn peek_line(&mut self, from: usize) -> Result<Option<LineSpan>, Error> {
        let (mut text, mut has_ended) = (from, false);
        while !has_ended {
            let unsearched = &self.peek(text + 1)[text..];
            let end = memchr::memchr2(b'\n', b'\r', unsearched);
            has_ended = end.is_some() || unsearched.is_empty();
            text += end.unwrap_or(unsearched.len());
            if text - from > LONGEST_LINE {
                let line = self.line + count_lines(&self.at_hand()[..from]);
                return Err(Error::unreadable(format!("line {line} is longer than 1 MiB")));
            }
        }
        if self.at_hand().get(text) == Some(&b'\n') {
            return Ok(Some(LineSpan { text, whole: text + 1 }));
        }
        let is_known = self.peek(text + 2).get(text + 1) != Some(&b'\r');
        let rest = &self.peek(if is_known { text } else { text + 3 })[text..];
        let end = LINE_ENDS.iter().find(|end| rest.starts_with(end)).map_or(0, |end| end.len());
        Ok((text + end > from).then_some(LineSpan { text, whole: text + end }))
    }

    #[cold]
    fn read_more(&mut self) -> Result<(), Error> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.dropped += self.start as u64;
            self.end -= std::mem::take(&mut self.start);
        }
        let length = self.buffer.len().max(self.end + READ_BYTES);
        if length > self.buffer.capacity() && length > 2 * LONGEST_LINE {
            memory::ensure(length as u64)?;
        }
        memory::resize(&mut self.buffer, length, 0)?;
        let bytes = match self.source.read(&mut self.buffer[self.end..][..READ_BYTES]) {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            result => result?,
        };
        self.end += bytes;
        (self.is_exhausted, self.has_paused) = (bytes == 0, bytes < READ_BYTES);
        Ok(())
    }
}

/// The line ends in a text that has one kind of them.
pub(super) fn count_lines(text: &[u8]) -> u64 {
    let count = |end| memchr::memchr_iter(end, text).count() as u64;
    Some(count(b'\n')).filter(|&lines| lines > 0).unwrap_or_else(|| count(b'\r'))
}

/// Files that were joined each keep their byte order mark.
#[inline]
pub(super) fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text)
}
