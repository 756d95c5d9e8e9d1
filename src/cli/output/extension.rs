//! The format that an output's name asks for.

use std::path::Path;

use sudoku_mill::PuzzleFormat;
use sudoku_mill::internals::{Extension, Spelled};

use crate::cli::args::choice::Choice;
use crate::cli::messages::failure::Failure;

/// Kinds of file that no format is. Text under such a name would be a lie.
const FOREIGN: &str = "7z arrow avro br bz2 db doc docx duckdb feather gif h5 hdf5 htm html jpeg \
    jpg lz4 lzma mat npz ods odt orc pdf pickle pkl png pt pth rar rds safetensors sqlite sqlite3 \
    svg tar tfrecord tgz xls xlsx xml xz yaml zip";

/// The format that was chosen, or else the one that the name asks for, if it asks for any.
pub fn format<F: Choice>(chosen: Option<F>, path: &Path) -> Result<Option<F>, Failure> {
    let extension = Extension::of(path);
    if chosen.is_some() || !FOREIGN.split(' ').any(|foreign| foreign == extension.of_content) {
        return Ok(chosen.or(extension.format().and_then(|format| format.spelling().parse().ok())));
    }
    let mut ours = Vec::from_iter(PuzzleFormat::ALL.iter().map(|&format| Extension::usual(format)));
    ours.dedup();
    Err(Failure::Usage(format!(
        "{} asks for a .{} file, which cannot be written\n  \
         tip: end the name in one of .{}, perhaps with .gz or .zst after it; or keep the name, and \
         choose with --format",
        path.display(),
        extension.of_content,
        ours.join(", ."),
    )))
}
