//! Boards to bytes, and back.

pub(crate) mod layout;
pub(crate) mod read;
pub(crate) mod writer;
