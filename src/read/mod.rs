//! Reads records from files as people save them.
//!
//! ```text
//! bytes -> unpack -> sample -> schema -> frames -> (on workers) fields -> cells
//! ```
//!
//! The folders are layers, and each uses only those before it:
//!
//! 1. [`cells`] reads one piece of text as a board.
//! 2. [`fields`] groups the fields of a record, and knows what their names say.
//! 3. [`frames`] cuts a file into records, by its kind.
//! 4. [`schema`] settles from a sample which fields are the puzzle and the solution. After that nothing
//!    is guessed: a frame fits, or it is a fault.
//!
//! On top of those, a [`source`] is unpacked and the [`framer`] hands out its frames a [`chunk`] at a
//! time, so that workers can parse them side by side.

/// Returns the refusal of the whole input, for this reason.
macro_rules! refuse {
    ($($reason:tt)*) => { return Err($crate::error::Error::unreadable(format!($($reason)*))) };
}

mod cells;
mod chunk;
mod early;
mod fields;
mod framer;
mod frames;
mod inputs;
mod reader;
mod schema;
mod source;

pub use self::cells::record::{Ignored, Location, Place};
pub(crate) use self::cells::record::{Reading, Record, solved};
pub(crate) use self::cells::tokens::text as utf8;
pub(crate) use self::chunk::Chunk;
pub(crate) use self::fields::Purpose;
pub(crate) use self::frames::Form;
pub(crate) use self::frames::json::each_member;
pub(crate) use self::frames::npy::NPY_MAGIC;
#[cfg(feature = "parquet")]
pub(crate) use self::frames::parquet::ParquetFile;
pub(crate) use self::frames::text::Table;
pub(crate) use self::inputs::{Inputs, Summaries};
pub use self::reader::{Entry, PuzzleEntry, PuzzleReader, Reader};
pub(crate) use self::schema::Schema;
pub use self::schema::summary::InputSummary;
pub(crate) use self::schema::summary::Remarks;
pub(crate) use self::source::Storage;
pub use self::source::{Source, without_empty_parts};
