//! An empty folder to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_sudoku-mill");

/// For a test that cannot run here. Under CI that is a failure. Elsewhere it writes past the test
/// runner's capture, so that it is seen.
#[cfg(target_os = "linux")]
pub fn skip(reason: &str) {
    use std::io::Write;

    assert!(std::env::var_os("CI").is_none(), "under CI this test must run, but {reason}");
    let test = std::thread::current();
    let _ = writeln!(std::io::stderr(), "SKIPPED {}: {reason}", test.name().unwrap_or_default());
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Unpacks just the first member or frame, as many readers do, and checks that nothing follows it.
pub fn unpacked(mut packed: &[u8]) -> Vec<u8> {
    use std::io::Read;

    let mut bytes = Vec::new();
    if packed.starts_with(b"\x1F\x8B") {
        flate2::bufread::GzDecoder::new(&mut packed).read_to_end(&mut bytes).unwrap();
    } else {
        let length = zstd::zstd_safe::get_frame_content_size(packed).unwrap();
        zstd::Decoder::with_buffer(&mut packed)
            .unwrap()
            .single_frame()
            .read_to_end(&mut bytes)
            .unwrap();
        assert_eq!(length, Some(bytes.len() as u64));
    }
    assert!(packed.is_empty(), "a second member or frame follows");
    bytes
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a `sudoku.txt` that [`Sandbox::assert_untouched`] looks for.
    pub fn with_old_file() -> Self {
        let sandbox = Self::new();
        sandbox.write("sudoku.txt", "old");
        sandbox
    }

    #[track_caller]
    pub fn assert_untouched(&self) {
        assert_eq!(self.names(), ["sudoku.txt"]);
        assert_eq!(self.read("sudoku.txt"), b"old");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn names(&self) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names =
            Vec::from_iter(fs::read_dir(&self.0).unwrap().map(Result::unwrap).map(name));
        names.sort();
        names
    }

    /// The arguments are split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Outcome {
        self.command(args).output().unwrap().into()
    }

    /// Runs as a user who is not root, in a folder that everyone may write in.
    #[cfg(unix)]
    pub fn run_unprivileged(&self, args: &str) -> Outcome {
        use std::os::unix::process::CommandExt;

        const NOBODY: u32 = 65_534;
        if !rustix::process::geteuid().is_root() {
            return self.run(args);
        }
        // That user may not be able to reach the build folder.
        let copy = Self::new();
        copy.shell(r#"cp "$0" mill; chmod 755 . mill"#).succeeds();
        self.shell("chmod a+rwx .").succeeds();
        let mut command = self.program(copy.path("mill").to_str().unwrap());
        command.args(args.split_whitespace()).uid(NOBODY).gid(NOBODY).output().unwrap().into()
    }

    /// Runs a script in which `"$0"` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        self.shell_command(script).output().unwrap().into()
    }

    #[cfg(unix)]
    pub fn shell_command(&self, script: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", script, BINARY]);
        command
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("CLICOLOR_FORCE");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        Self { code: status.code(), stdout, stderr: String::from_utf8(stderr).unwrap() }
    }
}

impl Outcome {
    /// Checks the exit code, and that standard error has all of `phrases`.
    #[track_caller]
    pub fn expect(self, code: i32, phrases: &[&str]) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "{phrase:?} is not in {:?}", self.stderr);
        }
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.expect(0, &[])
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.stdout).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.stdout).unwrap()
    }
}
