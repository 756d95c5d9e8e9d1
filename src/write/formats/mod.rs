//! Every format, each defined once in a file of its own, and the two public lists of them.

pub(super) mod csv;
mod grid;
mod json;
pub(super) mod jsonl;
mod line;
mod npy;
pub(super) mod parquet;
mod pretty;
mod steps;
#[cfg(test)]
mod tests;
mod traits;
mod tsv;

use std::path::Path;

pub(crate) use self::traits::*;
use crate::compression::Compression;
use crate::spelling::{Spelled, spell};

/// How boards are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Nine lines of nine digits split by spaces, then an empty line.
    #[default]
    Grid,
    /// 81 digits on one line.
    Line,
    /// A header `r1c1,...,r9c9`, then 81 one-digit columns for each board.
    Csv,
    /// A NumPy array of `uint8` with shape (N, 9, 9).
    Npy,
    /// For people: the boxes drawn in `+`, `-` and `|`, then an empty line.
    Pretty,
    /// A header `solution`, then 81 digits on each line.
    Tsv,
    /// A JSON object on each line, with the key `solution`.
    Jsonl,
    /// One JSON list of such objects.
    Json,
    /// One column of strings, `solution`. It needs the feature `parquet`. A later release writes the
    /// same rows, but perhaps not the same bytes.
    Parquet,
}

/// How puzzles and their solutions are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PuzzleFormat {
    /// A header, then a line of [`Column`](crate::Column)s for each puzzle.
    Csv,
    /// A JSON object of columns on each line.
    Jsonl,
    /// One board on a line: the puzzle if it was dug or copied, or the solution if it was solved.
    Line,
    /// The same in nine lines, as [`Format::Grid`] writes it.
    Grid,
    /// A NumPy array of `uint8` with shape (N, 2, 9, 9): the puzzle, with 0 for a blank, and then
    /// its solution, which is all zeros if there is none. [`Column::Order`](crate::Column::Order) may
    /// be a third plane. Where N is known only at the end, it needs a
    /// [seekable](crate::Output::seekable) output.
    Npy,
    /// The board that a line has, drawn as [`Format::Pretty`] draws it.
    Pretty,
    /// CSV with tabs for commas.
    Tsv,
    /// One JSON list, with an object of columns for each puzzle.
    Json,
    /// A table of typed columns, with boards as strings. It needs the feature `parquet`. A later release
    /// writes the same rows, but perhaps not the same bytes.
    Parquet,
    /// For people: the puzzle, its numbered [`Step`](crate::Step)s in words, and its solution.
    Steps,
}

/// Ties each value of a public list to the file that defines it.
macro_rules! formats {
    ($list:ident, $help:ident: $($value:ident => $module:ident),+) => {
        spell!($list { $($value = $module::FORMAT.name => $module::FORMAT.$help),+ });

        impl $list {
            pub(crate) fn definition(self) -> &'static Definition {
                match self { $(Self::$value => &$module::FORMAT),+ }
            }
        }
    };
}

formats!(Format, boards_help:
    Grid => grid, Line => line, Pretty => pretty, Csv => csv, Tsv => tsv, Jsonl => jsonl,
    Json => json, Parquet => parquet, Npy => npy
);

formats!(PuzzleFormat, puzzles_help:
    Csv => csv, Tsv => tsv, Jsonl => jsonl, Json => json, Parquet => parquet, Npy => npy,
    Line => line, Grid => grid, Pretty => pretty, Steps => steps
);

impl PuzzleFormat {
    /// Whether it can have any [`Column`](crate::Column)s.
    pub fn has_columns(self) -> bool {
        self.definition().shape == Shape::Table
    }
}

/// What the end of a file's name says about it, in any letter case.
pub struct Extension {
    /// For `.gz`, `.zst` or `.zstd`.
    pub compression: Option<Compression>,
    /// The extension before that, in small letters. It may be empty.
    pub of_content: String,
}

impl Extension {
    /// That of this path.
    pub fn of(path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, compression) = match name.rsplit_once('.') {
            Some((name, "gz")) => (name, Some(Compression::Gzip)),
            Some((name, "zst" | "zstd")) => (name, Some(Compression::Zstd)),
            _ => (&name[..], None),
        };
        Self { compression, of_content: name.rsplit_once('.').unwrap_or_default().1.into() }
    }

    /// The format that it asks for, if any.
    pub fn format(&self) -> Option<PuzzleFormat> {
        PuzzleFormat::ALL.iter().copied().find(|format| {
            let Definition { name, extensions, .. } = format.definition();
            *name == self.of_content || extensions.contains(&&*self.of_content)
        })
    }

    /// The usual extension of a format.
    pub fn usual(format: PuzzleFormat) -> &'static str {
        format.definition().extensions.first().unwrap_or(&"txt")
    }
}
