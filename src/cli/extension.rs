//! What the end of an output's name asks for, in any letter case.

use std::path::Path;

use sudoku_mill::Compression;

use super::Failure;
use super::choice::Choice;

/// Other spellings of our formats.
const ALIASES: [(&str, &str); 4] =
    [("ndjson", "jsonl"), ("tab", "tsv"), ("pq", "parquet"), ("parq", "parquet")];

/// Kinds of file that no format is. Text under such a name would be a lie.
const FOREIGN: &str = "7z arrow avro br bz2 db doc docx duckdb feather gif h5 hdf5 htm html jpeg \
    jpg lz4 lzma mat npz ods odt orc pdf pickle pkl png pt pth rar rds safetensors sqlite sqlite3 \
    svg tar tfrecord tgz xls xlsx xml xz yaml zip";

/// Its last extension and the name before that, in small letters.
fn split_last(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn compression(path: &Path) -> Option<Compression> {
    match split_last(&lowercase_name(path)).1 {
        "gz" => Some(Compression::Gzip),
        "zst" | "zstd" => Some(Compression::Zstd),
        _ => None,
    }
}

/// The extension before any of compression.
pub fn of_content(path: &Path) -> String {
    let name = lowercase_name(path);
    let (_, extension) =
        split_last(if compression(path).is_some() { split_last(&name).0 } else { &name });
    ALIASES
        .iter()
        .find(|(alias, _)| *alias == extension)
        .map_or(extension, |(_, format)| format)
        .into()
}

/// The format that was chosen, or else the one that the name asks for, if it asks for any.
pub fn format<F: Choice>(chosen: Option<F>, path: &Path) -> Result<Option<F>, Failure> {
    let extension = of_content(path);
    if chosen.is_some() || !FOREIGN.split(' ').any(|foreign| foreign == extension) {
        return Ok(chosen.or(extension.parse().ok()));
    }
    Err(Failure::Usage(format!(
        "{} asks for a .{extension} file, which cannot be written\n  \
         tip: end the name in .txt, .csv, .tsv, .jsonl, .json, .parquet or .npy, perhaps with .gz or .zst \
         after it; or keep the name, and choose with --format",
        path.display()
    )))
}
