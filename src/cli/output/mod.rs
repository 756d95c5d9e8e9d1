//! The way from a command to its files.
//!
//! A [`destination`] opens a [`file`](mod@file) for each part, at the [`paths`] that the pattern gives.
//! The [`extension`] picks the format, and a [`manifest`] records each file's [`digest`].

pub mod destination;
pub mod digest;
pub mod extension;
pub mod file;
pub mod manifest;
mod paths;
