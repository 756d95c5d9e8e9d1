//! Outputs that are not just a new regular file.

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use crate::sandbox::Sandbox;

#[test]
fn symbolic_links_are_written_through_even_if_they_dangle() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.path("data")).unwrap();
    symlink("data/second", sandbox.path("sudoku.txt")).unwrap();
    symlink("real", sandbox.path("data/second")).unwrap();
    for count in [1, 2] {
        sandbox.run(&format!("-c {count}")).succeeds();
        assert_eq!(sandbox.read("data/real").len(), 163 * count);
        assert!(
            sandbox.path("sudoku.txt").is_symlink() && sandbox.path("data/second").is_symlink()
        );
    }
    symlink("loop", sandbox.path("loop")).unwrap();
    sandbox.run("-c 1 -o loop").expect(1, &["symbolic links"]);
}

#[test]
fn a_fifo_and_a_device_are_written_through() {
    let sandbox = Sandbox::new();
    let run = sandbox.shell(r#"mkfifo pipe; "$0" -c 10k -o pipe & cat pipe; wait $!"#).succeeds();
    assert_eq!(run.stdout.len(), 1_630_000);
    assert!(sandbox.path("pipe").metadata().unwrap().file_type().is_fifo());

    symlink("/dev/null", sandbox.path("null")).unwrap();
    sandbox.run("-c 10k -o null").succeeds();
    assert!(sandbox.path("null").metadata().unwrap().file_type().is_char_device());
}

#[test]
fn dev_stdout_keeps_what_the_shell_appends_to() {
    let sandbox = Sandbox::with_old_file();
    sandbox.shell(r#""$0" -c 1 -o /dev/stdout >> sudoku.txt"#).succeeds();
    let bytes = sandbox.read("sudoku.txt");
    assert!(bytes.starts_with(b"old") && bytes.len() == 3 + 163);
}

#[test]
fn an_inherited_descriptor_shares_its_offset_with_the_shell() {
    let sandbox = Sandbox::new();
    let boards = sandbox.run("-c 2 --seed 1 -o -").stdout;
    let linux = ["/proc/self/fd/1", "/proc/thread-self/fd/7"].into_iter();
    for path in ["/dev/stdout", "/dev/fd/1", "/dev/fd/7"]
        .into_iter()
        .chain(linux.filter(|_| cfg!(target_os = "linux")))
    {
        sandbox
            .shell(&format!(r#"{{ echo head; "$0" -c 2 --seed 1 -o {path}; echo tail; }} >f 7>&1"#))
            .succeeds();
        assert_eq!(sandbox.read("f"), [b"head\n", &boards[..], b"tail\n"].concat(), "{path}");
    }
    sandbox.run("-c 1 -o /dev/fd/99").expect(1, &["descriptor 99 is not open"]);
}

#[test]
fn a_manifest_that_could_not_be_replaced_is_refused_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.shell("echo old >m.json; chmod 666 m.json; chmod +t .").succeeds();
    let run = sandbox.run_unprivileged("-c 1 --manifest m.json");
    // Only root can give the run a manifest that is another user's.
    if rustix::process::geteuid().is_root() {
        run.expect(1, &["m.json", "sticky folder"]);
        assert_eq!(sandbox.names(), ["m.json"]);
    } else {
        run.succeeds();
    }
}

#[test]
fn permissions_follow_the_umask_or_the_old_file() {
    let sandbox = Sandbox::new();
    let mode = |name| sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777;
    sandbox.shell(r#"umask 027; "$0" -c 1 --manifest m.json"#).succeeds();
    assert_eq!([mode("sudoku.txt"), mode("m.json")], [0o640; 2]);
    fs::set_permissions(sandbox.path("sudoku.txt"), Permissions::from_mode(0o606)).unwrap();
    sandbox.shell(r#"umask 027; "$0" -c 1"#).succeeds();
    assert_eq!(mode("sudoku.txt"), 0o606);
}

#[test]
fn a_read_only_file_is_replaced_only_by_a_user_who_could_write_to_it() {
    let sandbox = Sandbox::with_old_file();
    fs::set_permissions(sandbox.path("sudoku.txt"), Permissions::from_mode(0o444)).unwrap();
    sandbox.run_unprivileged("-c 1").expect(1, &["Permission denied"]);
    sandbox.assert_untouched();
    fs::set_permissions(sandbox.path("sudoku.txt"), Permissions::from_mode(0o666)).unwrap();
    sandbox.run_unprivileged("-c 1").succeeds();
}

#[test]
fn the_manifest_cannot_reach_the_output_by_another_name() {
    let sandbox = Sandbox::new();
    symlink("sudoku.txt", sandbox.path("link")).unwrap();
    sandbox.run("-c 1 --manifest link").expect(2, &["same file"]);
    sandbox.shell(r#""$0" -c 1 -o - --manifest link > sudoku.txt"#).expect(2, &["same file"]);
}

#[test]
fn pipes_that_were_left_non_blocking_are_waited_for() {
    use std::io::{Read, Write};

    use rustix::fs::{OFlags, fcntl_setfl};

    let sandbox = Sandbox::new();
    let boards = sandbox.run("-c 50k --seed 1 --format line -o -").stdout;
    let ((input, mut feed), (mut drain, output)) =
        (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    fcntl_setfl(&input, OFlags::NONBLOCK).and(fcntl_setfl(&output, OFlags::NONBLOCK)).unwrap();
    let child = sandbox.command("solve -q").stdin(input).stdout(output).spawn().unwrap();
    let mut solved = Vec::new();
    // The pauses let the first pipe run dry, and the second fill up.
    let pause = || std::thread::sleep(std::time::Duration::from_millis(200));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            pause();
            let _ = feed.write_all(&boards);
            drop(feed);
        });
        (0..3).for_each(|_| pause());
        drain.read_to_end(&mut solved).unwrap();
    });
    crate::sandbox::Outcome::from(child.wait_with_output().unwrap()).succeeds();
    assert!(solved == boards);
}
