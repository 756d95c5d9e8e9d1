//! The real binary, run as people run it, each time in a folder of its own.

#[cfg(target_os = "linux")]
mod acl;
mod augment;
mod bench;
#[cfg(target_os = "linux")]
mod disk_faults;
#[cfg(unix)]
mod failures;
#[cfg(target_os = "linux")]
mod faulty_system;
mod generate;
mod manifest;
#[cfg(target_os = "linux")]
mod mounts;
mod puzzles;
mod sandbox;
mod solve;
#[cfg(unix)]
mod special_files;
#[cfg(target_os = "linux")]
mod terminal;
mod tips;
mod usage;
mod verify;
