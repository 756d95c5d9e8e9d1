//! Outputs on file systems that a test must mount for itself.

use crate::sandbox::{Outcome, Sandbox, skip};

/// Runs a script with mounts of its own, once `mount` has worked.
fn with_mounts(sandbox: &Sandbox, mount: &str, script: &str) -> Option<Outcome> {
    let run = |script| {
        sandbox.write("script", format!("set -e; {mount}; {script}"));
        sandbox.shell(r#"unshare --mount --map-root-user sh -c "$(cat script)" "$0""#)
    };
    let can_mount = run("true").code == Some(0);
    if !can_mount {
        skip("it cannot mount a file system");
    }
    can_mount.then(|| run(script))
}

#[test]
fn a_path_into_another_process_stays_in_its_mounts() {
    let sandbox = Sandbox::new();
    // The shell keeps the first mount, and the program gets a second on top of it.
    let script = r#"unshare --mount sh -c 'mount -t tmpfs none d; "$0" -c 2 -o /proc/$1/root$PWD/d/f; ls d' "$0" $$; wc -c <d/f"#;
    let Some(run) = with_mounts(&sandbox, "mkdir -p d; mount -t tmpfs none d", script) else {
        return;
    };
    assert_eq!(run.succeeds().text(), "326\n");
}

#[test]
fn a_file_in_memory_counts_against_the_memory() {
    let (sandbox, mount) = (Sandbox::new(), "mkdir -p d; mount -t tmpfs -o size=900t none d");
    let Some(run) =
        with_mounts(&sandbox, mount, r#"exec timeout 5 "$0" -c 1T --method uniform -o d/f"#)
    else {
        return;
    };
    run.expect(1, &["not enough memory", "tmpfs", "--force"]);
}

#[test]
fn an_old_file_in_a_lower_layer_is_replaced_without_being_copied() {
    // The upper layer has no room for the old file.
    let mount = "mkdir -p lower top d; head -c 3000000 /dev/zero >lower/f; mount -t tmpfs -o size=1m none top; \
                 mkdir top/u top/w; mount -t overlay -o lowerdir=lower,upperdir=top/u,workdir=top/w none d";
    let script = r#""$0" -c 2 -o d/f --manifest d/m; wc -c <d/f; ls -A d"#;
    let Some(run) = with_mounts(&Sandbox::new(), mount, script) else { return };
    assert_eq!(run.succeeds().text(), "326\nf\nm\n");
}
