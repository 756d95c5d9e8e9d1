//! The real binary, run as people run it, each time in a folder of its own.

#[cfg(target_os = "linux")]
mod acl;
mod adding;
mod augment;
mod bench;
mod delivery;
#[cfg(target_os = "linux")]
mod disk_faults;
#[cfg(unix)]
mod failures;
#[cfg(target_os = "linux")]
mod faulty_system;
mod formats;
mod generate;
mod leaks;
mod manifest;
#[cfg(target_os = "linux")]
mod mounts;
mod puzzles;
mod safe_defaults;
mod samples;
mod sandbox;
mod scoring;
mod solve;
#[cfg(unix)]
mod special_files;
mod splits;
mod steps;
#[cfg(target_os = "linux")]
mod terminal;
mod tips;
mod usage;
mod verify;
#[cfg(windows)]
mod windows;
