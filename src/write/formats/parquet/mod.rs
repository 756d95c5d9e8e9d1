//! `parquet`: typed columns, with boards as strings.
//!
//! Each value goes straight into its column, in Parquet's plain encoding. Helpers then compress those
//! columns as `pages`, which the `file` gathers into row groups.

#[cfg(feature = "parquet")]
pub(in crate::write) mod file;
#[cfg(feature = "parquet")]
mod pages;

use super::*;

pub(super) const FORMAT: Definition = Definition {
    name: "parquet",
    extensions: &["parquet", "pq", "parq"],
    is_binary: true,
    boards_help: "One column of strings, solution",
    puzzles_help: "The columns, with boards as strings: the one for data frames",
    shape: Shape::Table,
    has_header: false,
    boards: None,
    #[cfg(feature = "parquet")]
    rows: |style| Ok(Box::new(file::Table::new(style, None)?)),
    #[cfg(not(feature = "parquet"))]
    rows: |_| Err(crate::error::invalid!("writing Parquet needs this crate's feature `parquet`")),
};
