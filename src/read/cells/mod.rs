//! Reads one piece of text as a board, however its cells are spelled.
//!
//! Text is cut into [`tokens`], which make a [`line`](mod@line), and lines make a [`value`]. A model's
//! answer may also stand in [`prose`]. One or two boards with their place are a [`record`].

pub(crate) mod line;
pub(crate) mod prose;
pub(crate) mod record;
pub(crate) mod tokens;
pub(crate) mod value;
