//! What each system can do for an output. Every function has a portable twin that does less.

#[cfg(target_os = "linux")]
pub use self::linux::*;
#[cfg(not(target_os = "linux"))]
pub use self::not_linux::*;
#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io::{self, Seek};
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt};
    use std::path::Path;

    use rustix::fs::{Access, AtFlags, CWD, OFlags};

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

    /// Whether it is a terminal, or a device such as `/dev/null`.
    pub fn is_device(file: &Metadata) -> bool {
        file.file_type().is_char_device()
    }

    /// Whether a path is known by its name alone to be a device, which then has no metadata.
    pub fn names_a_device(_: &Path) -> bool {
        false
    }

    /// A pipe cannot, and nor can a file that is appended to.
    pub fn can_go_back(mut file: &File) -> bool {
        let appends =
            rustix::fs::fcntl_getfl(file).is_ok_and(|flags| flags.contains(OFlags::APPEND));
        file.stream_position().is_ok()
            && !(appends && file.metadata().is_ok_and(|file| file.is_file()))
    }

    /// Asks without opening it, which would make overlayfs copy all of it.
    pub fn check_writable(path: &Path) -> io::Result<()> {
        Ok(rustix::fs::accessat(CWD, path, Access::WRITE_OK, AtFlags::EACCESS)?)
    }

    /// Pipes and terminals have nothing to sync. Nor have some file systems, which say so with an error.
    pub fn sync(file: &File) -> io::Result<()> {
        let kind = file.metadata()?.file_type();
        if kind.is_fifo() || kind.is_socket() || kind.is_char_device() {
            return Ok(());
        }
        let is_refusal = |error: &io::Error| {
            error.raw_os_error().is_some_and(|code| {
                [libc::EINVAL, libc::ENOSYS, libc::ENOTSUP, libc::EOPNOTSUPP].contains(&code)
            })
        };
        // On macOS the first also empties the drive's cache, which fewer file systems can do.
        let result = file.sync_all().or_else(|error| {
            if is_refusal(&error) { Ok(rustix::fs::fsync(file)?) } else { Err(error) }
        });
        result.or_else(|error| if is_refusal(&error) { Ok(()) } else { Err(error) })
    }

    pub fn create_new(path: &Path, mode: u32) -> io::Result<File> {
        File::options().read(true).write(true).create_new(true).mode(mode).open(path)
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
}

#[cfg(windows)]
mod windows {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::windows::io::AsHandle;
    use std::path::{Component, Path, Prefix};

    pub fn stdout() -> io::Result<File> {
        io::stdout().as_handle().try_clone_to_owned().map(File::from)
    }

    pub fn is_device(file: &Metadata) -> bool {
        !file.is_file()
    }

    /// `NUL`, `CON` and a named pipe become `\\.\NUL` and so on. `\\.\C:` is the start of a drive's files.
    pub fn names_a_device(path: &Path) -> bool {
        std::path::absolute(path).is_ok_and(|path| match path.components().next() {
            Some(Component::Prefix(prefix)) => {
                matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
            }
            _ => false,
        })
    }

    pub fn can_go_back(file: &File) -> bool {
        sudoku_mill::internals::length_on_disk(file).is_some()
    }

    pub fn check_writable(path: &Path) -> io::Result<()> {
        File::options().write(true).open(path).map(drop)
    }

    pub fn sync(file: &File) -> io::Result<()> {
        if can_go_back(file) { file.sync_all() } else { Ok(()) }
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
    const BTRFS: FsWord = libc::BTRFS_SUPER_MAGIC as FsWord;
    const OVERLAYFS: FsWord = libc::OVERLAYFS_SUPER_MAGIC as FsWord;

    pub fn is_in_memory(file: &File) -> bool {
        rustix::fs::fstatfs(file).is_ok_and(|disk| disk.f_type == TMPFS)
    }

    /// Whether a second name for a file in this folder may cost a copy of all of it.
    pub fn links_by_copying(folder: &Path) -> bool {
        rustix::fs::statfs(folder).is_ok_and(|disk| disk.f_type == OVERLAYFS)
    }

    /// In memory it is slow, and on btrfs it turns compression off for the file.
    pub(super) fn gains_from_allocating(kind: FsWord) -> bool {
        kind != TMPFS && kind != BTRFS
    }

    fn proc_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    /// A file with no name, if the file system can make one and [`link`] will find it.
    pub fn create_unnamed(folder: &Path, mode: u32) -> Option<File> {
        let file = File::options()
            .read(true)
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
        } else if old.is_some_and(|old| has(old, StatxAttributes::APPEND)) {
            Some("it is append-only")
        } else {
            let is_mounted = old.is_some_and(|old| has(old, StatxAttributes::MOUNT_ROOT));
            is_mounted.then_some("it is a mount point, which cannot be replaced: mount its folder")
        }
    }

    /// Sets the length, and takes the blocks too where that helps.
    pub fn allocate(file: &File, bytes: u64) -> io::Result<()> {
        if rustix::fs::fstatfs(file).is_ok_and(|disk| !gains_from_allocating(disk.f_type)) {
            return file.set_len(bytes);
        }
        match rustix::fs::fallocate(file, FallocateFlags::empty(), 0, bytes) {
            Err(error @ (Errno::NOSPC | Errno::DQUOT | Errno::FBIG)) => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Has the kernel start to write these bytes to the disk, without waiting for that.
    #[expect(unsafe_code, reason = "no crate in use wraps this call")]
    pub fn start_write_back(file: &File, bytes: std::ops::Range<u64>) {
        let (start, length) = (bytes.start as _, (bytes.end - bytes.start) as _);
        // SAFETY: the descriptor is open, and the call touches no memory. A failure shows in the sync.
        unsafe {
            libc::sync_file_range(file.as_raw_fd(), start, length, libc::SYNC_FILE_RANGE_WRITE)
        };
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

    pub fn is_in_memory(_: &File) -> bool {
        false
    }

    pub fn links_by_copying(_: &Path) -> bool {
        false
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

    pub fn start_write_back(_: &File, _: std::ops::Range<u64>) {}

    pub fn widen_pipe(_: &File) {}
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn no_blocks_are_taken_ahead_in_memory_or_on_btrfs() {
        let kinds = [libc::EXT4_SUPER_MAGIC, libc::TMPFS_MAGIC, libc::BTRFS_SUPER_MAGIC];
        assert_eq!(
            kinds.map(|kind| super::linux::gains_from_allocating(kind as _)),
            [true, false, false]
        );
    }
}
