//! One module for each command.

pub mod augment;
pub mod bench;
pub mod generate;
pub mod puzzles;
pub mod solve;
pub mod verify;
