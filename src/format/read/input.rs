//! A buffer that can look ahead, and that counts lines.

use std::io::{self, ErrorKind, Read};

use crate::error::Error;

/// The most bytes in a line of text, a field of a table, or a value in JSON.
pub(super) const LONGEST_PIECE: usize = 1 << 20;

/// Large enough to make each read cheap, small enough to stay in a core's cache.
const READ_BYTES: usize = 128 << 10;

/// Text-mode writes on Windows turn CR LF into the first of these.
const LINE_ENDS: [&[u8]; 4] = [b"\r\r\n", b"\r\n", b"\r", b"\n"];

pub(super) struct Input<R> {
    source: R,
    /// Only `start..end` is unread. The rest is room.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    is_exhausted: bool,
    /// So many of the unread bytes are known to hold no line's end.
    searched: usize,
    /// If the last read brought less than it had room for, where its whole lines end.
    pause: Option<usize>,
    /// A failure ends the input. It waits here until the bytes before it have been read.
    pub(super) failure: Option<io::Error>,
    /// The line that the unread bytes start on. Whoever takes a line's end counts it.
    pub(super) line: u64,
}

impl<R: Read> Input<R> {
    pub(super) fn new(source: R) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_exhausted: false,
            searched: 0,
            pause: None,
            failure: None,
            line: 1,
        }
    }

    /// The unread bytes at hand: at least `wanted`, unless the input ends first.
    #[inline]
    pub(super) fn peek(&mut self, wanted: usize) -> &[u8] {
        while self.end - self.start < wanted && !self.is_exhausted {
            self.read_more();
        }
        &self.buffer[self.start..self.end]
    }

    /// The same, but it does not wait for more once a line's end is at hand.
    #[inline]
    pub(super) fn peek_in_line(&mut self, wanted: usize) -> &[u8] {
        while self.end - self.start < wanted && !self.is_exhausted && !self.peek(0).contains(&b'\n')
        {
            self.read_more();
        }
        self.peek(0)
    }

    /// Whether the source had no more ready, and all its whole lines are taken. It says so once.
    #[inline]
    pub(super) fn has_paused(&mut self) -> bool {
        self.pause.take_if(|lines_end| self.start >= *lines_end).is_some()
    }

    /// Takes bytes that [`Input::peek`] has shown.
    #[inline]
    pub(super) fn take(&mut self, bytes: usize) -> &[u8] {
        self.start += bytes;
        self.searched = 0;
        &self.buffer[self.start - bytes..self.start]
    }

    /// The next line without its end, and the length of that end. `None` after the last.
    pub(super) fn peek_line(&mut self) -> Result<Option<(&[u8], usize)>, Error> {
        let mut length = self.searched;
        while let unsearched @ [next, ..] = &self.peek(length + 1)[length..]
            && !matches!(next, b'\n' | b'\r')
        {
            length += memchr::memchr2(b'\n', b'\r', unsearched).unwrap_or(unsearched.len());
            if length > LONGEST_PIECE {
                return Err(Error::unreadable(format!("line {} is longer than 1 MiB", self.line)));
            }
        }
        self.searched = length;
        let (line, rest) = self.peek_in_line(length + LINE_ENDS[0].len()).split_at(length);
        Ok((length + rest.len() > 0).then(|| (line, line_end(rest))))
    }

    /// The next line's number, and its bytes without its end.
    pub(super) fn take_line(&mut self) -> Result<Option<(u64, &[u8])>, Error> {
        let Some((length, end)) = self.peek_line()?.map(|(line, end)| (line.len(), end)) else {
            return Ok(None);
        };
        self.line += 1;
        Ok(Some((self.line - 1, &self.take(length + end)[..length])))
    }

    /// Takes a line's end, if one is next.
    pub(super) fn take_line_end(&mut self) {
        let end = line_end(self.peek_in_line(LINE_ENDS[0].len()));
        self.line += u64::from(!self.take(end).is_empty());
    }

    #[cold]
    fn read_more(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= std::mem::take(&mut self.start);
        }
        self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        match self.source.read(&mut self.buffer[self.end..][..READ_BYTES]) {
            Ok(0) => self.is_exhausted = true,
            Ok(bytes) => {
                let last = memchr::memrchr(b'\n', &self.buffer[self.end..][..bytes]);
                self.pause = last.filter(|_| bytes < READ_BYTES).map(|last| self.end + last + 1);
                self.end += bytes;
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => {
                self.failure = Some(error);
                self.is_exhausted = true;
            }
        }
    }
}

/// The length of the line end that these bytes start with, or 0.
#[inline]
pub(super) fn line_end(bytes: &[u8]) -> usize {
    LINE_ENDS.iter().find(|end| bytes.starts_with(end)).map_or(0, |end| end.len())
}

/// For a field or a value past the limit.
pub(super) fn too_long(what: &str, line: u64) -> Error {
    Error::unreadable(format!("a {what} on line {line} is longer than 1 MiB"))
}
