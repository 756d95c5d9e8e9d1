//! Turns boards and puzzles into bytes.
//!
//! ```text
//! row -> typed values -> one format -> envelope -> compression -> the writer of each part
//! ```
//!
//! A [`row`] holds all that is known about one puzzle. Each of the [`columns`] takes a typed
//! [`value`] from it, and one of the [`formats`] spells those values. No format knows a column by
//! name, and no column knows a format. The caller's [`layout`] is checked once, and becomes an
//! [`encoder`] that joins the two. Columns may also be [`added`] to a user's own file.
//!
//! Boards alone have a quicker way, through the [`board_writer`]. Either way the bytes go to a [`sink`]
//! for each part of an [`output`], which adds the format's start and end, and may use a [`packer`].

pub(crate) mod added;
pub(crate) mod board_writer;
pub(crate) mod columns;
pub(crate) mod encoder;
pub(crate) mod formats;
pub(crate) mod layout;
pub(crate) mod output;
mod packer;
pub(crate) mod row;
pub(crate) mod sink;
mod steps_json;
pub(crate) mod value;
