//! The real binary, run as people run it, each time in a folder of its own.

mod bench;
#[cfg(unix)]
mod failures;
#[cfg(target_os = "linux")]
mod faulty_system;
mod generate;
mod manifest;
mod sandbox;
#[cfg(unix)]
mod special_files;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;
mod verify;
