//! Turns boards and puzzles into bytes.
//!
//! ```text
//! rows -> columns -> format -> envelope -> compression -> the writer of each part
//! ```
//!
//! Boards have formats of a fixed size ([`boards`], [`board_writer`]). For puzzles a [`layout`] is
//! checked and becomes an [`encoder`] of [`row`]s, which may also be [`added`] to a user's own records.
//! Either kind of bytes goes to a [`sink`] for each part of an [`output`]. The sink puts a header or
//! brackets around them, or turns them into Parquet, and may hand them to a [`packer`].

pub(crate) mod added;
pub(crate) mod board_writer;
pub(crate) mod boards;
pub(crate) mod encoder;
pub(crate) mod layout;
pub(crate) mod output;
mod packer;
#[cfg(feature = "parquet")]
mod parquet;
pub(crate) mod row;
pub(crate) mod sink;
mod steps;
