//! A buffer that can look ahead, and that counts lines.

use std::io::{self, ErrorKind, Read};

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
    is_exhausted: bool,
    /// If the last read brought less than it had room for, where its whole lines end.
    pause: Option<usize>,
    /// A failure ends the input. It waits here until the bytes before it have been read.
    pub(super) failure: Option<Error>,
    /// The line that the unread bytes start on. Whoever takes a line's end counts it.
    pub(super) line: u64,
    source: R,
}

/// The lengths of a line's text, and of that with its end.
#[derive(Clone, Copy)]
pub(super) struct LineSpan {
    pub(super) text: usize,
    pub(super) whole: usize,
}

impl<R> Buffered<R> {
    pub(super) fn new(source: R) -> Self {
        let (buffer, failure, pause) = (Vec::new(), None, None);
        Self { buffer, start: 0, end: 0, is_exhausted: false, pause, failure, line: 1, source }
    }
}

impl Input<'_> {
    /// The unread bytes at hand: at least `wanted`, unless the input ends first.
    #[inline]
    pub(super) fn peek(&mut self, wanted: usize) -> &[u8] {
        while self.end - self.start < wanted && !self.is_exhausted {
            self.read_more();
        }
        self.at_hand()
    }

    #[inline]
    pub(super) fn at_hand(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Whether the bytes at hand are all that is left.
    pub(super) fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    /// Whether the source had no more ready, and all its whole lines are taken.
    #[inline]
    pub(super) fn would_wait(&self) -> bool {
        self.pause.is_some_and(|lines_end| self.start >= lines_end)
    }

    /// Whether the source had no more ready after the last line's end.
    pub(super) fn has_paused(&self) -> bool {
        self.pause == Some(self.end)
    }

    /// Takes bytes that [`Input::peek`] has shown.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize) -> &[u8] {
        self.start += bytes;
        &self.buffer[self.start - bytes..self.start]
    }

    /// The same for text, whose lines it counts.
    pub(super) fn take_text(&mut self, bytes: usize) -> &[u8] {
        self.line += count_lines(&self.at_hand()[..bytes]);
        self.take(bytes)
    }

    /// Takes the line that [`Input::peek_line`] has shown, with its end.
    #[inline]
    pub(super) fn take_line(&mut self, span: LineSpan) -> &[u8] {
        self.line += 1;
        self.take(span.whole)
    }

    /// Brings to hand the line that starts so many bytes on. `None` after the last.
    #[inline]
    pub(super) fn peek_line(&mut self, from: usize) -> Result<Option<LineSpan>, Error> {
        let mut text = from;
        loop {
            let unsearched = &self.peek(text + 1)[text..];
            let end = memchr::memchr2(b'\n', b'\r', unsearched);
            let is_last = end.is_some() || unsearched.is_empty();
            text += end.unwrap_or(unsearched.len());
            if text - from > LONGEST_LINE {
                let line = self.line + count_lines(&self.at_hand()[..from]);
                return Err(Error::unreadable(format!("line {line} is longer than 1 MiB")));
            }
            if is_last {
                break;
            }
        }
        let whole = text + self.line_end_at(text);
        Ok((whole > from).then_some(LineSpan { text, whole }))
    }

    /// It never waits for more once an LF has come.
    #[inline]
    fn line_end_at(&mut self, at: usize) -> usize {
        if self.at_hand().get(at) == Some(&b'\n') {
            return 1;
        }
        let is_known = self.peek(at + 2).get(at + 1) != Some(&b'\r');
        let rest = &self.peek(if is_known { at } else { at + 3 })[at..];
        LINE_ENDS.iter().find(|end| rest.starts_with(end)).map_or(0, |end| end.len())
    }

    #[cold]
    fn read_more(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= std::mem::take(&mut self.start);
        }
        match self.grow().and_then(|()| self.read_once().map_err(Error::from)) {
            Ok(0) => self.is_exhausted = true,
            Ok(bytes) => {
                let last = memchr::memrchr(b'\n', &self.buffer[self.end..][..bytes]);
                self.pause = last.filter(|_| bytes < READ_BYTES).map(|last| self.end + last + 1);
                self.end += bytes;
            }
            Err(error) => {
                self.failure = Some(error);
                self.is_exhausted = true;
            }
        }
    }

    fn grow(&mut self) -> Result<(), Error> {
        let length = self.buffer.len().max(self.end + READ_BYTES);
        if length > self.buffer.capacity() && length > 2 * LONGEST_LINE {
            memory::ensure(length as u64)?;
        }
        memory::resize(&mut self.buffer, length, 0)
    }

    fn read_once(&mut self) -> io::Result<usize> {
        loop {
            match self.source.read(&mut self.buffer[self.end..][..READ_BYTES]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => return result,
            }
        }
    }
}

/// The line ends in a text that has one kind of them.
pub(super) fn count_lines(text: &[u8]) -> u64 {
    let count = |end| memchr::memchr_iter(end, text).count() as u64;
    Some(count(b'\n')).filter(|&lines| lines > 0).unwrap_or_else(|| count(b'\r'))
}
