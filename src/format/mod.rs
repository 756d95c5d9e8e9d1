//! Boards and puzzles to bytes, and back.

pub(crate) mod layout;
pub(crate) mod puzzles;
pub(crate) mod read;
pub(crate) mod writer;
