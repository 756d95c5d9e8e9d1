//! Replacing a file that has an access control list, or should have none.

use std::os::unix::fs::MetadataExt;

use rustix::fs::{XattrFlags, getxattr, setxattr};
use rustix::io::Errno;

use crate::faulty_system::run_failing;
use crate::sandbox::{Sandbox, skip};

const ACCESS: &str = "system.posix_acl_access";

/// The owner and the user `nobody` may write, the group has these rights, and others have none.
fn acl(group: u16) -> Vec<u8> {
    let entries = [(1, 6, !0), (2, 6, 65_534), (4, group, !0), (16, 6, !0), (32, 0, !0)];
    let entry =
        |(tag, rights, id): (u64, u16, u32)| tag | u64::from(rights) << 16 | u64::from(id) << 32;
    [2, 0, 0, 0]
        .into_iter()
        .chain(entries.map(entry).into_iter().flat_map(u64::to_le_bytes))
        .collect()
}

/// `None` if the file system has no ACLs.
fn with_acl(name: &str, attribute: &str, group: u16) -> Option<Sandbox> {
    let sandbox = Sandbox::with_old_file();
    match setxattr(sandbox.path(name), attribute, &acl(group), XattrFlags::empty()) {
        Err(Errno::OPNOTSUPP) => {
            skip("the file system has no ACLs");
            None
        }
        result => result.map(|()| Some(sandbox)).unwrap(),
    }
}

fn acl_of_output(sandbox: &Sandbox) -> Option<Vec<u8>> {
    let mut acl = [0; 100];
    getxattr(sandbox.path("sudoku.txt"), ACCESS, &mut acl).ok().map(|length| acl[..length].into())
}

#[test]
fn it_is_kept_and_another_group_gains_nothing() {
    let Some(sandbox) = with_acl("sudoku.txt", ACCESS, 4) else { return };
    sandbox.run("-c 1").succeeds();
    assert_eq!(acl_of_output(&sandbox), Some(acl(4)));
    sandbox.run_unprivileged("-c 1").succeeds();
    let group = if rustix::process::geteuid().is_root() { 0 } else { 4 };
    assert_eq!(acl_of_output(&sandbox), Some(acl(group)));
}

#[test]
fn if_it_cannot_be_kept_only_the_owner_has_rights() {
    let Some(sandbox) = with_acl("sudoku.txt", ACCESS, 0) else { return };
    run_failing(&[(libc::SYS_fsetxattr, None)], Errno::NOSPC, sandbox.command("-c 1")).succeeds();
    assert_eq!(sandbox.path("sudoku.txt").metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_file_that_had_none_does_not_get_its_folders() {
    let Some(sandbox) = with_acl(".", "system.posix_acl_default", 6) else { return };
    sandbox.run("-c 1").succeeds();
    assert_eq!(acl_of_output(&sandbox), None);
}
