//! The frames that have been cut from a stretch of one input.

use std::ops::Range;

use crate::error::GridError;
use crate::read::cells::record::{Ignored, Place};

/// Where a record is, or half of one whose puzzle and solution follow each other.
pub(crate) struct Frame {
    /// Its part of the text. For Parquet it is empty, and starts at the number of its row in the block.
    pub(crate) bytes: Range<usize>,
    pub(crate) place: Place,
    /// What the framing already knows to be wrong with it.
    pub(crate) fault: Option<GridError>,
    /// How many lines below its start each row of its board stands.
    pub(crate) row_lines: [u8; 9],
    /// Whether it is already known to fit the stencil.
    pub(crate) fits: bool,
}

impl Frame {
    pub(crate) fn new(place: Place, start: usize, length: usize) -> Self {
        Self { bytes: start..start + length, place, fault: None, row_lines: [0; 9], fits: false }
    }
}

/// Some frames that follow each other, and all that was passed over between them.
#[derive(Default)]
pub(crate) struct Frames {
    /// For tables, JSON lines and JSON lists, the file's own text, with all between the frames.
    pub(crate) bytes: Vec<u8>,
    /// For Parquet, the decoded rows in place of that text.
    #[cfg(feature = "parquet")]
    pub(crate) rows: Option<std::sync::Arc<super::parquet::Block>>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) most_frames: usize,
    /// Where a table's header ends in the bytes, and where each repeat of it does.
    pub(crate) header_ends: Vec<usize>,
    pub(crate) ignored: Ignored,
    pub(crate) first_empty_line: Option<u64>,
}

impl Frames {
    /// Adds a frame with this text.
    pub(crate) fn push(&mut self, place: Place, text: &[u8]) -> &mut Frame {
        self.frames.push(Frame::new(place, self.bytes.len(), text.len()));
        self.bytes.extend_from_slice(text);
        self.frames.last_mut().expect("it was just added")
    }

    pub(crate) fn pass_over(&mut self, line: u64) {
        self.ignored.lines += 1;
        self.ignored.first.get_or_insert(Place::Line(line));
    }

    pub(crate) fn text(&self, frame: &Frame) -> &[u8] {
        self.bytes.get(frame.bytes.clone()).unwrap_or_default()
    }
}
