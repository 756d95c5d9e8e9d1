//! The one way from any command to its files: the parts of a split, their compression and digests,
//! and the manifest. All appear together, or none does.

use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use sudoku_mill::{Compression, Error, Output, Split};

use super::digest::{Digest, Hasher};
use super::inputs::Inputs;
use super::manifest::{Manifest, Written};
use super::options::Writing;
use super::output::{self, Durability, OutputFile, Target};
use super::{Failure, extension};

const PLACEHOLDER: &str = "{split}";

/// What a command is about to write.
pub struct Request<'a> {
    pub path: &'a Path,
    pub writing: &'a Writing,
    /// The name of its format, if that is not text.
    pub binary_format: Option<String>,
    /// The bytes that each part takes at least before any compression, if that is known.
    pub least_bytes: Vec<u128>,
    /// Whether to start even if the disk seems too full.
    pub force: bool,
    /// What it reads, and whether the output may replace that because it keeps all of it.
    pub inputs: Option<&'a Inputs>,
    pub keeps_input: bool,
}

/// The open files of a run. Dropping it leaves every old file as it was, and no new one.
pub struct Destination {
    parts: Vec<Part>,
    split: Option<Split>,
    compression: Option<Compression>,
    manifest: Option<OutputFile>,
    /// It comes last, so that it is dropped after the files in those folders.
    _folders: NewFolders,
}

struct Part {
    writer: PartWriter,
    /// For a manifest, of the bytes before any compression.
    content: Option<Hasher>,
}

struct PartWriter {
    file: OutputFile,
    /// For a manifest, of the bytes after compression.
    packed: Option<Hasher>,
    has_failed: bool,
}

/// Folders that were made for the run, the innermost first. They go again if they stay empty.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl Destination {
    /// Opens every file, so that none fails once the work is done.
    pub fn open(request: Request) -> Result<Self, Failure> {
        let Request { writing, force, .. } = request;
        let compression = extension::compression(request.path);
        let paths = part_paths(request.path, writing.split.as_ref())?;
        let mut folders = NewFolders::default();
        if writing.split.is_some() {
            paths.iter().chain(&writing.manifest).try_for_each(|path| folders.make_for(path))?;
        }
        let targets = paths.iter().map(|path| Target::find(path)).collect::<Result<Vec<_>, _>>()?;
        let manifest = writing.manifest.as_deref().map(Target::find).transpose()?;
        request.check_apart(&targets, manifest.as_ref())?;

        let durability = match (writing.sync, &manifest) {
            (true, _) => Durability::WithName,
            (false, Some(_)) => Durability::Content,
            (false, None) => Durability::IfReplacing,
        };
        let manifest = manifest.map(|manifest| manifest.open(0, durability, force)).transpose()?;
        let open = |(index, target): (usize, Target)| {
            let bytes = request.least_bytes.get(index).filter(|_| compression.is_none());
            let file = target.open(bytes.copied().unwrap_or(0), durability, force)?;
            let hasher = |is_needed: bool| {
                is_needed
                    .then(Hasher::new)
                    .transpose()
                    .map_err(|cause| Failure::writing(&file, cause))
            };
            let (content, packed) =
                (hasher(manifest.is_some())?, hasher(manifest.is_some() && compression.is_some())?);
            Ok(Part { writer: PartWriter { file, packed, has_failed: false }, content })
        };
        let parts = targets.into_iter().enumerate().map(open).collect::<Result<_, Failure>>()?;
        let destination =
            Self { parts, split: writing.split.clone(), compression, manifest, _folders: folders };
        if let Some(format) = request.binary_format.filter(|_| destination.is_terminal()) {
            return Err(Failure::Usage(format!(
                "--format {format} is binary, not for a terminal: use -o FILE or a pipe"
            )));
        }
        Ok(destination)
    }

    pub fn is_terminal(&self) -> bool {
        self.parts.iter().any(|part| part.writer.file.is_terminal())
    }

    /// Whether its files take memory, and no disk.
    pub fn is_in_memory(&self) -> bool {
        self.parts.iter().all(|part| part.writer.file.is_in_memory())
    }

    /// The name of each file.
    pub fn names(&self) -> Vec<String> {
        self.parts.iter().map(|part| part.writer.file.to_string()).collect()
    }

    /// What the library writes to.
    pub fn output(&mut self) -> Output<'_> {
        let mut outputs = self.parts.iter_mut().map(|Part { writer, content }| {
            let output = if writer.file.can_go_back() {
                Output::seekable(writer)
            } else {
                Output::from(writer)
            };
            content.iter_mut().fold(output, Output::observer)
        });
        let output = match &self.split {
            Some(split) => Output::split(split.clone(), outputs),
            None => outputs.next().expect("there is one part"),
        };
        output.compression(self.compression)
    }

    /// Says why the library failed while it wrote here. `explain` is for causes other than writing.
    pub fn explain(&self, cause: Error, explain: impl FnOnce(Error) -> Failure) -> Failure {
        let Error::Io(cause) = cause else { return explain(cause) };
        let failed =
            self.parts.iter().find(|part| part.writer.has_failed).unwrap_or(&self.parts[0]);
        match (Failure::writing(&failed.writer.file, cause), &self.manifest) {
            // A script that asked for a manifest must not go on without one.
            (Failure::ClosedPipe, Some(manifest)) => Failure::writing(
                manifest,
                io::Error::other("the output's pipe was closed before its end"),
            ),
            (failure, _) => failure,
        }
    }

    /// Gives the files their names. They have so many rows each, and `describe` is for a manifest.
    pub fn commit(
        mut self,
        rows: &[u64],
        describe: impl FnOnce() -> Result<Manifest, Failure>,
    ) -> Result<(), Failure> {
        let (mut files, mut written) = (Vec::new(), Vec::new());
        for (Part { writer, content }, &count) in self.parts.drain(..).zip(rows) {
            let [content, packed]: [Option<Digest>; 2] =
                [content, writer.packed].map(|hasher| hasher.map(Hasher::finish));
            written.extend(content.map(|content| Written {
                file: writer.file.to_string(),
                count,
                content,
                packed,
            }));
            files.push(writer.file);
        }
        if let Some(mut file) = self.manifest.take() {
            let text = describe()?.finish(self.split.as_ref(), self.compression, &written);
            file.write_all(text.as_bytes())
                .map_err(|cause| Failure::Write { name: file.to_string(), cause })?;
            files.push(file);
        }
        output::commit(files)
    }
}

impl Request<'_> {
    /// No two of the files may be one, and none may be an input.
    fn check_apart(&self, targets: &[Target], manifest: Option<&Target>) -> Result<(), Failure> {
        for (index, target) in targets.iter().enumerate() {
            if manifest.is_some_and(|manifest| manifest.is_same_as(target)) {
                return Err(Failure::Usage(format!(
                    "--manifest and --output are the same file: {target}"
                )));
            }
            if let Some(earlier) =
                targets[..index].iter().find(|earlier| earlier.is_same_as(target))
            {
                return Err(Failure::Usage(format!(
                    "the parts {earlier} and {target} are the same file"
                )));
            }
        }
        let guarded =
            targets.iter().filter(|target| !(self.keeps_input && target.is_replaced_whole()));
        for target in guarded.chain(manifest) {
            if let Some(input) = self.inputs.and_then(|inputs| inputs.name_of(target)) {
                return Err(Failure::Usage(format!(
                    "{target} is the same file as the input {input}, which is never replaced or added to\n  \
                     tip: choose another name; or, to put more columns in that file, use solve --add with -o"
                )));
            }
        }
        Ok(())
    }
}

fn part_paths(path: &Path, split: Option<&Split>) -> Result<Vec<PathBuf>, Failure> {
    match (split, path.to_str().filter(|text| text.contains(PLACEHOLDER))) {
        (Some(split), Some(pattern)) => {
            Ok(split.names().map(|name| pattern.replace(PLACEHOLDER, name).into()).collect())
        }
        (None, None) => Ok(vec![path.into()]),
        (Some(_), None) => Err(Failure::Usage(format!(
            "--split needs {PLACEHOLDER} in the output's name, as in -o 'data/{PLACEHOLDER}.parquet'"
        ))),
        (None, Some(_)) => Err(Failure::Usage(format!(
            "the output's name has {PLACEHOLDER}, which needs --split, as in --split train=90,test=10"
        ))),
    }
}

impl NewFolders {
    fn make_for(&mut self, file: &Path) -> Result<(), Failure> {
        let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
        let missing = Vec::from_iter(file.ancestors().skip(1).take_while(is_missing));
        self.0.splice(..0, missing.iter().map(PathBuf::from));
        missing
            .first()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(|cause| Failure::writing(file.display(), cause))
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

impl Write for PartWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.file.write(bytes).inspect_err(|_| self.has_failed = true)?;
        self.packed.iter_mut().try_for_each(|hasher| hasher.write_all(&bytes[..written]))?;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for PartWriter {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
