//! Gives a new file the owner, permissions and ACL of the one that it replaces.
//!
//! Where some of that cannot be done, nobody gains a right that the old file did not give.

use std::fs::{File, Metadata};
use std::path::Path;

#[cfg(not(unix))]
pub fn copy(_: &Path, old: &Metadata, new: &File) {
    let _ = new.set_permissions(old.permissions());
}

#[cfg(unix)]
pub fn copy(path: &Path, old: &Metadata, new: &File) {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    const OWNER: u32 = 0o700;
    // Only root gives files away, and only a member gives one to a group.
    let keeps_group = fchown(new, None, Some(old.gid())).is_ok();
    let keeps_owner = fchown(new, Some(old.uid()), None).is_ok();
    let mode = match acl::copy(path, new, keeps_group) {
        // An ACL brings its mode with it.
        Ok(true) => return,
        // An entry may have shut out someone whom the mode lets in.
        Err(_) => old.mode() & OWNER,
        Ok(false) if keeps_group && keeps_owner => old.mode(),
        Ok(false) if keeps_group => old.mode() & 0o777,
        // People move into the group and out of it, so both get only what both had.
        Ok(false) => {
            let common = old.mode() & old.mode() >> 3 & 0o7;
            old.mode() & OWNER | common << 3 | common
        }
    };
    // File systems that have no permissions refuse this.
    let _ = new.set_permissions(PermissionsExt::from_mode(mode));
}

#[cfg(target_os = "linux")]
mod acl {
    use rustix::fs::{XattrFlags, fremovexattr, fsetxattr, getxattr};
    use rustix::io::{Errno, Result};

    use super::{File, Path};

    const ATTRIBUTE: &str = "system.posix_acl_access";
    const LONGEST_ATTRIBUTE: usize = 1 << 16;

    /// The attribute is a version, then entries that start with a tag and rights, two bytes each.
    const VERSION_BYTES: usize = 4;
    const RIGHTS: usize = 2;
    const OWNING_GROUP: u8 = 0x04;
    const OTHERS: u8 = 0x20;

    /// Says whether there was one.
    pub fn copy(old: &Path, new: &File, keeps_group: bool) -> Result<bool> {
        let mut acl = vec![0; LONGEST_ATTRIBUTE];
        let length = match getxattr(old, ATTRIBUTE, &mut acl) {
            // The new file may have inherited one from its folder.
            Err(Errno::NODATA | Errno::OPNOTSUPP) => {
                return match fremovexattr(new, ATTRIBUTE) {
                    Err(Errno::NODATA | Errno::OPNOTSUPP) => Ok(false),
                    result => result.map(|()| false),
                };
            }
            result => result?,
        };
        if !keeps_group {
            level_groups(acl[VERSION_BYTES..length.max(VERSION_BYTES)].as_chunks_mut().0);
        }
        fsetxattr(new, ATTRIBUTE, &acl[..length], XattrFlags::empty()).map(|()| true)
    }

    /// Leaves the owning group and others only what they, every named group and the mask all had.
    fn level_groups(entries: &mut [[u8; 8]]) {
        let groups = entries.iter().filter(|entry| entry[0] >= OWNING_GROUP);
        let common = groups.fold(0o7, |rights, entry| rights & entry[RIGHTS]);
        for entry in entries.iter_mut().filter(|entry| matches!(entry[0], OWNING_GROUP | OTHERS)) {
            entry[RIGHTS] = common;
        }
    }
}

/// Other systems keep no ACL in the mode's bits, so the mode alone widens nothing.
#[cfg(all(unix, not(target_os = "linux")))]
mod acl {
    pub fn copy(_: &super::Path, _: &super::File, _: bool) -> std::io::Result<bool> {
        Ok(false)
    }
}
