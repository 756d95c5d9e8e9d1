//! Reads records from files as people save them.
//!
//! ```text
//! bytes -> unpack -> sample -> schema -> frames -> (on workers) fields -> cells
//! ```
//!
//! A [`source`] is unpacked, and its start tells the [`framer`] how to cut it into *frames*, one for
//! each record, however damaged that is. The first frames settle a [`schema`], which says which fields
//! are the puzzle and the solution. After that nothing is guessed: a frame fits, or it is a fault.
//! Frames are handed out a [`chunk`] at a time, so that workers can parse them side by side.

/// Returns the refusal of the whole input, for this reason.
macro_rules! refuse {
    ($($reason:tt)*) => { return Err($crate::error::Error::unreadable(format!($($reason)*))) };
}

mod census;
mod chunk;
mod early;
mod framer;
mod input;
mod inputs;
mod json;
mod name;
mod npy;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod reader;
mod record;
mod roles;
mod schema;
mod slots;
mod source;
mod stencil;
mod text;
mod value;

pub(crate) use self::chunk::{Chunk, Remarks};
pub(crate) use self::framer::Form;
pub use self::inputs::InputSummary;
pub(crate) use self::inputs::{Inputs, Summaries};
pub(crate) use self::json::each_member;
pub(crate) use self::reader::Records;
pub use self::reader::{Entry, PuzzleEntry, PuzzleReader, Reader};
pub use self::record::{Ignored, Location, Place};
pub(crate) use self::record::{Reading, Record, solved};
pub use self::source::Source;
pub(crate) use self::source::Storage;
pub(crate) use self::text::Table;
use self::{chunk::Frame, framer::Framing, input::Input, name::Role, source::Options};
use self::{slots::Fields, slots::Slot, text::tokens, value::Kind, value::Value};
