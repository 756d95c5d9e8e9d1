//! The one way from any command to its files: the parts of a split, their compression and digests,
//! and the manifest. All appear together, or none does.

use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use sudoku_mill::internals::Extension;
use sudoku_mill::{Compression, Error, Output, Split};

use super::digest::{Digest, Hasher};
use super::file::{Durability, OutputFile, Target};
use super::manifest::{Manifest, Written};
use super::paths::NewFolders;
use super::{file, paths};
use crate::cli::args::options::Writing;
use crate::cli::inputs::Inputs;
use crate::cli::messages::failure::Failure;

/// What a command is about to write.
pub struct Request<'a> {
    pub path: &'a Path,
    pub writing: &'a Writing,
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
    /// `None` if the output keeps the packing of its input, until it is known what that is.
    compression: Option<Option<Compression>>,
    durability: Durability,
    manifest: Option<OutputFile>,
    /// It comes last, so that it is dropped after the files in those folders.
    folders: NewFolders,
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
    /// Whether some bytes were written again, so that those must be hashed anew.
    went_back: bool,
    has_failed: bool,
}

impl Destination {
    /// Opens every file, so that none fails once the work is done.
    pub fn open(request: Request) -> Result<Self, Failure> {
        let Request { writing, force, .. } = request;
        let paths =
            paths::of_parts(request.path, writing.split.as_ref(), writing.manifest.as_deref())?;
        if let Some(split) = writing.split.as_ref().filter(|_| request.inputs.is_some()) {
            paths::check_no_old_part(request.path, split)?;
        }
        let mut folders = NewFolders::default();
        if writing.split.is_some() {
            paths.iter().chain(&writing.manifest).try_for_each(|path| folders.make_for(path))?;
        }
        let targets = paths.iter().map(|path| Target::find(path)).collect::<Result<Vec<_>, _>>()?;
        let manifest = writing.manifest.as_deref().map(Target::find).transpose()?;
        request.check_apart(&targets, manifest.as_ref())?;

        let compression = request.compression(&targets[0]);
        let may_be_packed = compression != Some(None);

        let durability = match (writing.sync, &manifest) {
            (true, _) => Durability::WithName,
            (false, Some(_)) => Durability::Content,
            (false, None) => Durability::IfReplacing,
        };
        let manifest = manifest.map(|manifest| manifest.open(0, durability, force)).transpose()?;
        let open = |(index, target): (usize, Target)| {
            let bytes = request.least_bytes.get(index).filter(|_| !may_be_packed);
            let file = target.open(bytes.copied().unwrap_or(0), durability, force)?;
            let hasher = |is_needed: bool| {
                is_needed
                    .then(Hasher::new)
                    .transpose()
                    .map_err(|cause| Failure::writing(&file, cause))
            };
            let (content, packed) =
                (hasher(manifest.is_some())?, hasher(manifest.is_some() && may_be_packed)?);
            Ok(Part {
                writer: PartWriter { file, packed, went_back: false, has_failed: false },
                content,
            })
        };
        let parts = targets.into_iter().enumerate().map(open).collect::<Result<_, Failure>>()?;
        Ok(Self { parts, split: writing.split.clone(), compression, durability, manifest, folders })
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
            let is_terminal = writer.file.is_terminal();
            let output = if writer.file.can_go_back()
                && (writer.packed.is_none() || writer.file.is_new_file())
            {
                Output::seekable(writer)
            } else {
                Output::from(writer)
            };
            content.iter_mut().fold(output.terminal(is_terminal), Output::observer)
        });
        let output = match &self.split {
            Some(split) => Output::split(split.clone(), outputs),
            None => outputs.next().expect("there is one part"),
        };
        self.compression.into_iter().fold(output, Output::compression)
    }

    /// Notes how the library has packed the output, where that was left to it.
    pub fn note_compression(&mut self, compression: Option<Compression>) {
        self.compression.get_or_insert(compression);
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

    /// Gives the files their names. They have this many rows each, and `describe` is for a manifest.
    pub fn commit(
        mut self,
        rows: &[u64],
        describe: impl FnOnce() -> Result<Manifest, Failure>,
    ) -> Result<(), Failure> {
        let (mut files, mut written) = (Vec::new(), Vec::new());
        let compression = self.compression.flatten();
        for (Part { mut writer, content }, &count) in self.parts.drain(..).zip(rows) {
            let packed = writer.digest().map_err(|cause| Failure::writing(&writer.file, cause))?;
            let (content, packed) =
                (content.map(Hasher::finish), packed.filter(|_| compression.is_some()));
            written.extend(content.map(|content| Written {
                file: writer.file.to_string(),
                count,
                content,
                packed,
            }));
            files.push(writer.file);
        }
        if let Some(mut file) = self.manifest.take() {
            let text = describe()?.finish(self.split.as_ref(), compression, &written);
            file.write_all(text.as_bytes())
                .map_err(|cause| Failure::Write { name: file.to_string(), cause })?;
            files.push(file);
        }
        if self.durability != Durability::IfReplacing {
            self.folders.sync()?;
        }
        file::commit(files)
    }
}

impl Request<'_> {
    /// The packing that the output's name asks for. A file that columns are added to keeps its own if it
    /// is replaced in place, or if the new name says nothing. That is `None`.
    fn compression(&self, target: &Target) -> Option<Option<Compression>> {
        let extension = Extension::of(self.path);
        let says_plain = extension.format().is_some() || extension.of_content == "txt";
        let is_in_place = self.inputs.is_some_and(|inputs| inputs.name_of(target).is_some());
        let is_kept =
            self.keeps_input && target.is_replaced_whole() && (is_in_place || !says_plain);
        (extension.compression.is_some() || !is_kept).then_some(extension.compression)
    }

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

impl PartWriter {
    fn digest(&mut self) -> io::Result<Option<Digest>> {
        let Some(mut hasher) = self.packed.take() else { return Ok(None) };
        if self.went_back {
            hasher = Hasher::new()?;
            self.file.read_back(&mut hasher)?;
        }
        Ok(Some(hasher.finish()))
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
        self.went_back = true;
        self.file.seek(to)
    }
}
