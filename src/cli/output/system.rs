//! What each system can do for an output. Every function has a portable twin that does less.

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(not(target_os = "linux"))]
pub use self::not_linux::*;
#[cfg(not(unix))]
pub use self::not_unix::*;
#[cfg(unix)]
pub use self::unix::*;

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt, fchown};

    /// Standard output without its line buffer.
    pub fn stdout() -> io::Result<File> {
        io::stdout().as_fd().try_clone_to_owned().map(File::from)
    }

    /// Whether two names lead to one file or pipe. Two outputs may share a terminal.
    pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
        (a.dev(), a.ino()) == (b.dev(), b.ino()) && !a.file_type().is_char_device()
    }

    /// As far as this user may: only root gives files away.
    pub fn copy_owner(file: &File, old: &Metadata) {
        let _ = fchown(file, None, Some(old.gid()));
        let _ = fchown(file, Some(old.uid()), None);
    }

    /// Some file systems report no size at all.
    pub fn free_space(file: &File) -> Option<u64> {
        let disk = rustix::fs::fstatvfs(file).ok().filter(|disk| disk.f_blocks > 0)?;
        Some(disk.f_bavail.saturating_mul(disk.f_frsize))
    }
}

#[cfg(not(unix))]
mod not_unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::io::AsHandle;

    pub fn stdout() -> io::Result<File> {
        io::stdout().as_handle().try_clone_to_owned().map(File::from)
    }

    pub fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
        false
    }

    pub fn copy_owner(_: &File, _: &Metadata) {}

    pub fn free_space(_: &File) -> Option<u64> {
        None
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, FallocateFlags, FsWord, Mode, OFlags};
    use rustix::io::Errno;

    /// The most that Linux gives an ordinary user by default.
    const PIPE_BYTES: usize = 1 << 20;

    const TMPFS: FsWord = libc::TMPFS_MAGIC as FsWord;

    fn proc_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// A file with no name, if the file system can make one and [`link`] will find it.
    pub fn create_unnamed(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        proc_path(&file).exists().then_some(file)
    }

    /// Gives such a file a name.
    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    /// Sets the length, and takes the blocks too where that is quick. In memory it is not.
    pub fn allocate(file: &File, bytes: u64) -> io::Result<()> {
        if rustix::fs::fstatfs(file).is_ok_and(|disk| disk.f_type == TMPFS) {
            return file.set_len(bytes);
        }
        match rustix::fs::fallocate(file, FallocateFlags::empty(), 0, bytes) {
            Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Lets a whole batch into a pipe at once. Anything else refuses, which is fine.
    pub fn widen_pipe(file: &File) {
        let _ = rustix::pipe::fcntl_setpipe_size(file, PIPE_BYTES);
    }
}

#[cfg(not(target_os = "linux"))]
mod not_linux {
    use std::fs::File;
    use std::io;
    use std::path::Path;

    pub fn create_unnamed(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn allocate(file: &File, bytes: u64) -> io::Result<()> {
        file.set_len(bytes)
    }

    pub fn widen_pipe(_: &File) {}
}
