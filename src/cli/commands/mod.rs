//! One module for each command. Those that generate share [`dataset`], and those that turn files into
//! rows share [`conversion`].

pub mod augment;
pub mod bench;
mod conversion;
mod dataset;
pub mod generate;
pub mod puzzles;
pub mod solve;
pub mod verify;
