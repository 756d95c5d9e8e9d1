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
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
    use std::path::Path;

    /// Standard output without its line buffer.
    pub fn stdout() -> io::Result<File> {
        io::stdout().as_fd().try_clone_to_owned().map(File::from)
    }

    /// A second handle on a descriptor that this process was given, with the same offset.
    #[expect(unsafe_code, reason = "a descriptor can be had by its number in no other way")]
    pub fn inherited(descriptor: u32) -> io::Result<File> {
        let descriptor = descriptor.try_into().map_err(io::Error::other)?;
        // SAFETY: it was seen to be open before this process opened any file, so nothing here owns
        // it or will close it.
        unsafe { BorrowedFd::borrow_raw(descriptor) }.try_clone_to_owned().map(File::from)
    }

    /// Whether two names lead to one file or pipe. Two outputs may share a terminal.
    pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
        (a.dev(), a.ino()) == (b.dev(), b.ino()) && !a.file_type().is_char_device()
    }

    pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
        File::options().write(true).create_new(true).mode(mode).open(path)
    }

    /// A network file system may report a full disk only now.
    pub fn close(file: File) -> io::Result<()> {
        Ok(nix::unistd::close(file)?)
    }

    /// Fails if a file could be made in `folder`, but is known not to be allowed its final name.
    pub fn check_renaming(folder: &Path, old: Option<(&Path, &Metadata)>) -> io::Result<()> {
        const STICKY: u32 = 0o1000;
        let (user, about_folder) = (rustix::process::geteuid(), folder.metadata()?);
        let is_foreign = |file: &Metadata| !user.is_root() && file.uid() != user.as_raw();
        let is_guarded = about_folder.mode() & STICKY != 0 && is_foreign(&about_folder);
        let obstacle = match old {
            Some((_, old)) if is_guarded && is_foreign(old) => Some(
                "it belongs to another user, and in a sticky folder only its owner may replace it",
            ),
            _ => super::obstacle_to_renaming(folder, old.map(|(path, _)| path)),
        };
        obstacle.map_or(Ok(()), |obstacle| Err(io::Error::other(obstacle)))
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
    use std::path::Path;

    pub fn stdout() -> io::Result<File> {
        io::stdout().as_handle().try_clone_to_owned().map(File::from)
    }

    pub fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
        false
    }

    pub fn inherited(_: u32) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn create_new(path: &Path, _: u32) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn close(_: File) -> io::Result<()> {
        Ok(())
    }

    pub fn check_renaming(_: &Path, _: Option<(&Path, &Metadata)>) -> io::Result<()> {
        Ok(())
    }

    pub fn free_space(_: &File) -> Option<u64> {
        None
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::File;
    use std::io;
    use std::os::fd::AsRawFd;
    use std::os::unix::fs::OpenOptionsExt;
    use std::path::{Path, PathBuf};

    use rustix::fs::{AtFlags, CWD, FallocateFlags, FsWord, StatxAttributes, StatxFlags};
    use rustix::io::Errno;

    /// The most that Linux gives an ordinary user by default.
    const PIPE_BYTES: usize = 1 << 20;

    const TMPFS: FsWord = libc::TMPFS_MAGIC as FsWord;

    fn proc_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// A file with no name, if the file system can make one and [`link`] will find it.
    pub fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
        let file = File::options()
            .write(true)
            .custom_flags(libc::O_TMPFILE)
            .mode(mode)
            .open(folder)
            .ok()?;
        proc_path(&file).exists().then_some(file)
    }

    /// Gives such a file a name.
    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, proc_path(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    pub fn obstacle_to_renaming(folder: &Path, old: Option<&Path>) -> Option<&'static str> {
        let has = |path, attribute| {
            let about = rustix::fs::statx(CWD, path, AtFlags::empty(), StatxFlags::empty());
            about.is_ok_and(|about| about.stx_attributes.contains(attribute))
        };
        if has(folder, StatxAttributes::APPEND) {
            Some("its folder is append-only")
        } else {
            let is_mounted = old.is_some_and(|old| has(old, StatxAttributes::MOUNT_ROOT));
            is_mounted.then_some("it is a mount point, which cannot be replaced: mount its folder")
        }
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

    pub fn create_unnamed(_: &Path, _: u32) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    #[cfg(unix)]
    pub fn obstacle_to_renaming(_: &Path, _: Option<&Path>) -> Option<&'static str> {
        None
    }

    pub fn allocate(file: &File, bytes: u64) -> io::Result<()> {
        file.set_len(bytes)
    }

    pub fn widen_pipe(_: &File) {}
}
