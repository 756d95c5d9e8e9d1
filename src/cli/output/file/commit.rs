//! Gives finished outputs their names: all of them, or none.
//!
//! All that is slow or likely to fail comes first, while the old files are untouched and a signal
//! can still end the run. Then come the renames, and if one fails those before it are undone.
//!
//! Only SIGKILL or a power cut can come between two renames. Then one file is new and the other old,
//! and hidden files beside them hold the rest.

use std::io;

use super::system::sync;
use super::temp_file::{Finished, Old, TempFile};
use super::{OutputFile, system};
use crate::cli::messages::failure::Failure;
use crate::cli::system::signals;

pub fn commit(outputs: impl IntoIterator<Item = OutputFile>) -> Result<(), Failure> {
    let outputs = Vec::from_iter(outputs);
    // A file may have appeared under its name while it was being written.
    let would_replace =
        |output: &OutputFile| output.temp_file.as_ref().is_some_and(TempFile::would_replace);
    for output in outputs.iter().filter(|output| output.must_sync || would_replace(output)) {
        sync(&output.file).map_err(|cause| Failure::writing(output, cause))?;
    }
    let mut files = Vec::new();
    for OutputFile { name, file, temp_file, .. } in outputs {
        let finished = match temp_file {
            Some(temp_file) => temp_file.finish(file, sync).map(Some),
            None => system::close(file).map(|()| None),
        };
        let finished = finished.map_err(|cause| Failure::writing(&name, cause))?;
        files.extend(finished.map(|file| (name, file)));
    }
    // The output goes first, so that a manifest never appears before it. But all files but the last
    // keep their old content under a second name, and that must not cost a copy of a large output.
    if files.first().is_some_and(|(_, file)| file.is_costly_to_keep()) {
        files.reverse();
    }
    rename_all(&mut files)?;
    for (name, file) in &files {
        file.folder_to_sync().map_or(Ok(()), sync).map_err(|cause| {
            let state = format!("it is in place, but its folder could not be synced: {cause}");
            Failure::writing(name, io::Error::other(state))
        })?;
    }
    Ok(())
}

fn rename_all(files: &mut [(String, Finished)]) -> Result<(), Failure> {
    let Some((_, all_but_last)) = files.split_last() else { return Ok(()) };
    let mut olds: Vec<Old> = all_but_last.iter().map(|(_, file)| file.keep_old()).collect();
    let _signals_wait = signals::hold();
    for next in 0..files.len() {
        let Err(cause) = files[next].1.rename() else { continue };
        let mut state = format!("{cause}\n  {} is as it was", files[next].0);
        for ((name, file), old) in files[..next].iter().zip(&mut olds) {
            state += &match file.undo(old) {
                Ok(()) => format!("\n  {name} is as it was"),
                Err(cause) => {
                    format!("\n  {name} is new and complete; that could not be undone: {cause}")
                }
            };
        }
        return Err(Failure::writing(&files[next].0, io::Error::new(cause.kind(), state)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;
    use crate::cli::output::file::{Durability, Target};

    /// A sync that fails stands in for one that is slow: either way it must not wait for the lock.
    #[cfg(target_os = "linux")]
    #[test]
    fn signals_are_not_held_during_a_sync() {
        let cannot_be_synced = rustix::fs::open(".", rustix::fs::OFlags::PATH, 0.into()).unwrap();
        let output = OutputFile {
            name: "f".into(),
            file: cannot_be_synced.into(),
            temp_file: None,
            must_sync: true,
            written: 0,
            written_back: 0,
        };
        let (_as_a_signal_would, (sender, receiver)) =
            (signals::hold(), std::sync::mpsc::channel());
        std::thread::spawn(move || sender.send(commit([output]).is_err()));
        assert_eq!(receiver.recv_timeout(std::time::Duration::from_secs(600)), Ok(true));
    }

    #[test]
    fn a_second_rename_that_fails_undoes_the_first() {
        for old in [None, Some("old")] {
            let folder = tempfile::tempdir().unwrap();
            let [boards, manifest] = ["boards", "manifest"].map(|name| folder.path().join(name));
            old.inspect(|old| fs::write(&boards, old).unwrap());
            let outputs = [&boards, &manifest].map(|path| {
                let mut output =
                    Target::find(path).unwrap().open(3, Durability::IfReplacing, false).unwrap();
                output.write_all(b"new").map(|()| output).unwrap()
            });
            fs::create_dir(&manifest).unwrap();
            let message = commit(outputs).unwrap_err().to_string();
            assert!(message.contains("boards is as it was"), "{message}");
            assert_eq!(fs::read_to_string(&boards).ok().as_deref(), old);
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1 + old.iter().len());
        }
    }
}
