//! The paths of a split's parts, and the folders that are made for them.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use sudoku_mill::Split;

use super::file;
use crate::cli::messages::failure::Failure;
use crate::cli::system::signals;

const PLACEHOLDER: &str = "{split}";

fn pattern_in(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| text.contains(PLACEHOLDER))
}

pub fn of_parts(
    path: &Path,
    split: Option<&Split>,
    manifest: Option<&Path>,
) -> Result<Vec<PathBuf>, Failure> {
    let problem = match (split, pattern_in(path)) {
        _ if manifest.and_then(pattern_in).is_some() => {
            format!(
                "one manifest lists all the parts, so --manifest cannot have {PLACEHOLDER} in its name"
            )
        }
        (Some(split), Some(pattern)) => {
            return Ok(split
                .names()
                .map(|name| pattern.replace(PLACEHOLDER, name).into())
                .collect());
        }
        (Some(split), None) if !split.is_one_part() => {
            format!(
                "--split needs {PLACEHOLDER} in the output's name, as in -o 'data/{PLACEHOLDER}.parquet'"
            )
        }
        (None, Some(_)) => {
            format!(
                "the output's name has {PLACEHOLDER}, which needs --split, as in --split train=90,test=10"
            )
        }
        (_, None) => return Ok(vec![path.into()]),
    };
    Err(Failure::Usage(problem))
}

/// Refuses to write beside a part of an earlier run, such as a `valid.csv`, that this run leaves alone.
/// The parts of a user's file move with the shares, so that one may overlap the new ones.
pub fn check_no_old_part(path: &Path, split: &Split) -> Result<(), Failure> {
    let Some(pattern) = pattern_in(path).filter(|_| split.has_known_names()) else { return Ok(()) };
    // The name may be in any letter case, so the folder that has it is listed.
    let before = pattern.split(PLACEHOLDER).next().unwrap_or_default();
    let (folder, prefix) =
        before.split_at(before.rfind(std::path::is_separator).map_or(0, |at| at + 1));
    let named = |name: &str| PathBuf::from(pattern.replace(PLACEHOLDER, name));
    let is_replaced = |old: &Path| {
        split.names().any(|name| same_file::is_same_file(named(name), old).unwrap_or(false))
    };
    for entry in fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten() {
        let entry = entry.file_name().to_string_lossy().into_owned();
        let spelled = |known: &str| {
            entry
                .get(prefix.len()..)?
                .get(..known.len())
                .filter(|name| name.eq_ignore_ascii_case(known))
        };
        let mut parts = Split::known_names().filter_map(spelled).map(named);
        if let Some(old) = parts.find(|old| old.is_file() && !is_replaced(old)) {
            return Err(Failure::Usage(format!(
                "{} is a part that this run does not write, and it may overlap the new ones\n  \
                 tip: remove it, add its name to --split, or choose another folder",
                old.display()
            )));
        }
    }
    Ok(())
}

/// Folders that were made for the run, the outermost first. They go again if they stay empty, also
/// after a signal.
#[derive(Default)]
pub struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn make_for(&mut self, file: &Path) -> Result<(), Failure> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing = Vec::from_iter(file.ancestors().skip(1).take_while(is_missing));
        let mut leftovers = signals::hold();
        self.0.extend(missing.iter().rev().map(PathBuf::from));
        leftovers.extend(missing.iter().rev().map(PathBuf::from));
        let made = missing.first().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|cause| Failure::writing(file.display(), cause))
    }

    /// Puts their names on the disk. Only Unix can open a folder for that.
    pub fn sync(&self) -> Result<(), Failure> {
        self.0.iter().filter(|_| cfg!(unix)).try_for_each(|folder| {
            let parent = File::open(folder.join(".."));
            parent
                .and_then(|parent| file::sync(&parent))
                .map_err(|cause| Failure::writing(folder.display(), cause))
        })
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}
