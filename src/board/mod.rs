//! A solved grid and its mathematics: the rules, its symmetries, and its number among all grids.

pub(crate) mod digits;
pub(crate) mod distinct;
pub(crate) mod grid;
pub(crate) mod numbering;
pub(crate) mod perm;
pub(crate) mod rules;
pub(crate) mod split;
pub(crate) mod symmetry;
