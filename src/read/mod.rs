//! Reads records from files as people save them.
//!
//! ```text
//! bytes -> unpack -> sample -> schema -> frames -> (on workers) fields -> cells
//! ```
//!
//! A [`source`] is unpacked, and its start settles its [`framing`]: [`text`], [`json`], [`npy`] or
//! Parquet. The framing cuts it into *frames*, one for each record, however damaged that is. Every
//! frame is a row of a table or a value of JSON, or is rewritten as one.
//!
//! The first frames settle a [`schema`], which says which [`fields`] are the puzzle and the solution.
//! After that nothing is guessed: a frame fits, or it is a fault. Frames are handed out a [`chunk`] at
//! a time, so that workers can parse them side by side.

mod chunk;
mod fields;
mod framing;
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
mod shortcut;
mod source;
mod text;
mod value;

pub(crate) use self::chunk::{Chunk, Remarks};
pub(crate) use self::framing::Container;
pub use self::inputs::InputSummary;
pub(crate) use self::inputs::{Inputs, Summaries};
pub(crate) use self::json::each_member;
pub(crate) use self::reader::Records;
pub use self::reader::{Entry, PuzzleEntry, PuzzleReader, Reader};
pub use self::record::{Ignored, Location, Place};
pub(crate) use self::record::{Reading, Record, solved};
pub use self::source::Source;
