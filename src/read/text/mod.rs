//! Plain text: a record in each of the [`rows`] of a table, or [`blocks`] of nine lines.
//!
//! One board to a line is a table too. A [`survey`] of the sample finds a table's [`dialect`] and
//! header. [`line`](mod@line) and [`tokens`] say what a line of text holds.

pub(super) mod blocks;
pub(super) mod dialect;
pub(super) mod line;
pub(super) mod rows;
pub(super) mod survey;
pub(super) mod tokens;
