//! Finds out what an output path leads to, before anything is touched.

use std::fmt;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::temp_file::TempFile;
use super::{Durability, OutputFile, STDOUT, system};
use crate::cli::messages::failure::{Failure, is_a_folder};

pub struct Target {
    name: String,
    kind: Kind,
    /// What is there now.
    existing: Option<Metadata>,
}

#[derive(PartialEq)]
enum Kind {
    Stdout,
    /// A descriptor that this process was given, such as `/dev/stdout`. Opening its path would
    /// give another offset, and what the shell writes next would overwrite the boards.
    Inherited(u32),
    /// A FIFO, a device, or a file that another process has open.
    Stream(PathBuf),
    /// A regular file, present or not, at the end of any symbolic links.
    File(PathBuf),
}

impl Target {
    /// `-` is standard output. Find every target before any file is opened.
    pub fn find(path: &Path) -> Result<Self, Failure> {
        if path.as_os_str() == "-" {
            let existing = system::stdout().and_then(|stdout| stdout.metadata()).ok();
            return Ok(Self { name: STDOUT.into(), kind: Kind::Stdout, existing });
        }
        let name = path.display().to_string();
        match look_at(path) {
            Ok((kind, existing)) => Ok(Self { name, kind, existing }),
            Err(cause) => Err(Failure::writing(name, cause)),
        }
    }

    /// A file in `folder` that is never committed, and so never seen.
    pub fn scratch(folder: &Path) -> Result<Self, Failure> {
        let name = format!("in {}", folder.display());
        match real_folder(folder) {
            Ok(folder) => {
                Ok(Self { name, kind: Kind::File(folder.join("scratch")), existing: None })
            }
            Err(cause) => Err(Failure::writing(name, cause)),
        }
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            // These systems do not tell capitals from small letters, also in a name that is still free.
            (Kind::File(a), Kind::File(b)) if cfg!(any(windows, target_os = "macos")) => {
                a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
                    || other.handle().is_some_and(|other| self.is(&other))
            }
            (a, b) => a == b || other.handle().is_some_and(|other| self.is(&other)),
        }
    }

    /// Whether it leads to that very file or pipe.
    pub fn is(&self, file: &Handle) -> bool {
        self.handle().is_some_and(|own| own == *file)
    }

    /// What is there now, unless that is a terminal or a device, which several outputs may share.
    /// A FIFO is not opened, as that would wait for its other end.
    fn handle(&self) -> Option<Handle> {
        self.existing.as_ref().filter(|existing| !system::is_device(existing))?;
        match &self.kind {
            Kind::Stdout => Handle::from_file(system::stdout().ok()?).ok(),
            Kind::Inherited(descriptor) => {
                Handle::from_file(system::inherited(*descriptor).ok()?).ok()
            }
            Kind::Stream(path) | Kind::File(path) => {
                path.is_file().then(|| Handle::from_path(path).ok())?
            }
        }
    }

    /// Whether what is there stays untouched until a new file takes its name.
    pub fn is_replaced_whole(&self) -> bool {
        matches!(self.kind, Kind::File(_))
    }

    /// For a file, this also makes sure of the space for this many bytes, unless it is forced.
    pub fn open(
        self,
        bytes: u128,
        durability: Durability,
        force: bool,
    ) -> Result<OutputFile, Failure> {
        let open = || match &self.kind {
            Kind::Stdout => Ok((system::stdout()?, None)),
            Kind::Inherited(descriptor) => Ok((system::inherited(*descriptor)?, None)),
            Kind::Stream(path) => Ok((File::options().append(true).open(path)?, None)),
            Kind::File(path) => {
                let (file, temp_file) = TempFile::create(path, self.existing.as_ref(), durability)?;
                temp_file.reserve(&file, bytes, force).map(|()| (file, Some(temp_file)))
            }
        };
        let (file, temp_file) = open().map_err(|cause| Failure::writing(&self, cause))?;
        system::widen_pipe(&file);
        let is_replacing = self.is_replaced_whole() && self.existing.is_some();
        let must_sync = is_replacing || durability != Durability::IfReplacing;
        Ok(OutputFile { name: self.name, file, temp_file, must_sync, written: 0, written_back: 0 })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

fn look_at(path: &Path) -> io::Result<(Kind, Option<Metadata>)> {
    if system::names_a_device(path) {
        return Ok((Kind::Stream(path.into()), None));
    }
    // This also fails on a loop of links, so following them below comes to an end.
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        result => Some(result?),
    };
    if existing.as_ref().is_some_and(Metadata::is_dir) {
        return Err(is_a_folder());
    }
    let is_special = existing.as_ref().is_some_and(|existing| !existing.is_file());
    let kind = match follow_links(path) {
        Ok(Kind::Inherited(descriptor)) if existing.is_none() => {
            return Err(io::Error::other(format!("descriptor {descriptor} is not open")));
        }
        Ok(Kind::File(_)) | Err(_) if is_special => {
            Kind::Stream(path.canonicalize().unwrap_or(path.into()))
        }
        kind => kind?,
    };
    Ok((kind, existing))
}

fn follow_links(path: &Path) -> io::Result<Kind> {
    // `Path` overlooks a final `/` or `/.`, which say that a folder is meant.
    let is_last = |name: &&std::ffi::OsStr| {
        path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes())
    };
    let name = path.file_name().filter(is_last).ok_or_else(is_a_folder)?;
    let folder = real_folder(path.parent().unwrap_or(path))?;
    let path = folder.join(name);
    let is_real = folder.canonicalize().is_ok_and(|real| real == folder);
    if is_real && (folder.starts_with("/proc") || folder.starts_with("/dev/fd")) {
        let this_process = Path::new("/proc/self").canonicalize().unwrap_or("/dev".into());
        let is_ours = folder.starts_with(this_process) && folder.ends_with("fd");
        let descriptor = name.to_str().and_then(|name| name.parse().ok()).filter(|_| is_ours);
        return Ok(descriptor.map_or(Kind::Stream(path), Kind::Inherited));
    }
    match fs::read_link(&path) {
        Ok(link) => follow_links(&folder.join(link)),
        Err(_) => Ok(Kind::File(path)),
    }
}

/// Its path with no links, unless that is another folder. `/proc/PID/root` reads as a link to `/`,
/// but leads into that process's own mounts.
fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    let given = std::path::absolute(Path::new(".").join(folder))?;
    given.metadata().map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            io::Error::new(error.kind(), format!("the folder {} does not exist", folder.display()))
        }
        _ => error,
    })?;
    // A folder that may be written but not read cannot be compared.
    let is_meant = |real: &PathBuf| {
        same_file::is_same_file(real, &given).unwrap_or_else(|_| !given.starts_with("/proc"))
    };
    Ok(given.canonicalize().ok().filter(is_meant).unwrap_or(given))
}
