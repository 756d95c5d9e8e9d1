//! Checks that some files are just those that their manifests list.
//!
//! A file is known by its digest, so it may have been moved, renamed or unpacked.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use sudoku_mill::{Fault, Report};

use crate::cli::args::numbers::counted;
use crate::cli::output::digest::Digest;

/// The manifest of a hundred parts, made from many thousand inputs, is smaller.
const LARGEST_MANIFEST: u64 = 64 << 20;

/// The keys that the manifests of every release have. That of a split has them for each of its parts.
#[derive(Deserialize)]
struct Entry {
    file: Option<String>,
    count: u64,
    sha256: Option<String>,
    unpacked_sha256: Option<String>,
    #[serde(default)]
    parts: Vec<Entry>,
}

/// One way in which the files are not those of the manifests.
pub struct Mismatch {
    /// `missing`, `unlisted`, `count` or `unreadable`.
    pub kind: &'static str,
    pub file: String,
    pub message: String,
}

/// `files` are the names and digests of the report's first inputs. A file that is listed with no records
/// may have none, so that fault is taken from the report.
pub fn check(
    manifests: &[PathBuf],
    files: Vec<(String, io::Result<Digest>)>,
    report: &mut Report,
) -> Vec<Mismatch> {
    let (mut listed, mut mismatches) = (Vec::new(), Vec::new());
    for path in manifests {
        let name = path.display().to_string();
        match entries(path) {
            Ok(entries) => listed.extend(entries.into_iter().map(|entry| (name.clone(), entry))),
            Err(cause) => {
                let message = format!("cannot read the manifest {name}: {cause}");
                mismatches.push(Mismatch { kind: "unreadable", file: name, message });
            }
        }
    }
    if !mismatches.is_empty() {
        return mismatches;
    }
    // A file that could not be opened has no summary, and is a fault already.
    let digests = files.into_iter().filter_map(|(name, digest)| Some((name, digest.ok()?)));
    for (name, digest) in digests {
        let shown = if name == "-" { crate::cli::inputs::STDIN } else { &name };
        let records =
            report.inputs.iter().find(|input| input.name == shown).map(|input| input.records);
        let Some(at) = listed.iter().position(|(_, entry)| entry.has(&digest)) else {
            let message = format!("{shown} is not listed in any manifest, or has been changed");
            mismatches.push(Mismatch { kind: "unlisted", file: name, message });
            continue;
        };
        let (manifest, Entry { count, .. }) = listed.remove(at);
        report.faults.retain(
            |fault| !matches!(fault, Fault::Empty { name, .. } if name == shown && count == 0),
        );
        if let Some(records) = records.filter(|&records| records != count) {
            let message =
                format!("{shown} has {}, but {manifest} says {count}", counted(records, "record"));
            mismatches.push(Mismatch { kind: "count", file: name, message });
        }
    }
    mismatches.extend(listed.into_iter().map(|(manifest, Entry { file, count, .. })| {
        let what = file.unwrap_or_else(|| format!("a file of {}", counted(count, "record")));
        let message =
            format!("{manifest} lists {what}, and no file that was given has its SHA-256");
        Mismatch { kind: "missing", file: manifest, message }
    }));
    mismatches
}

fn entries(path: &Path) -> io::Result<Vec<Entry>> {
    let (file, mut text) = (File::open(path)?.take(LARGEST_MANIFEST + 1), String::new());
    encoding_rs_io::DecodeReaderBytes::new(file).read_to_string(&mut text)?;
    if text.len() as u64 > LARGEST_MANIFEST {
        return Err(io::Error::other("it is longer than 64 MiB"));
    }
    let whole: Entry = serde_json::from_str(&text)?;
    let entries = if whole.parts.is_empty() { vec![whole] } else { whole.parts };
    match entries.iter().all(|entry| entry.sha256.is_some()) {
        true => Ok(entries),
        false => Err(io::Error::other("it has no sha256")),
    }
}

impl Entry {
    fn has(&self, digest: &Digest) -> bool {
        self.sha256
            .iter()
            .chain(&self.unpacked_sha256)
            .any(|own| own.eq_ignore_ascii_case(&digest.sha256))
    }
}
