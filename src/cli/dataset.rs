//! Writes a seeded dataset, of boards or of puzzles, with its manifest, progress bar and summary.

use std::io::{self, Write};
use std::path::Path;
use std::time::Instant;

use sudoku_mill::{Distinct, Error, Generator, Progress, Summary, internals};

use super::digest::Hashing;
use super::manifest::{AnyFormat, PuzzleOptions, Recipe, Text};
use super::numbers::{counted, rough};
use super::options::Dataset;
use super::output::{self, Care, Output, Target};
use super::progress::Bar;
use super::{Failure, allocator, say};

/// A run of so many is long enough to gain from huge pages.
const HUGE_PAGE_RECORDS: u64 = 100_000;

/// One of the library's generators.
pub trait Job {
    /// What one record is called.
    const NOUN: &str;

    /// Checks that the run can work, and gives the bytes that it writes at least.
    fn checked_len(&self) -> Result<u128, Error>;

    fn write_to(
        &self,
        writer: &mut dyn Write,
        progress: &dyn Fn(Progress),
    ) -> Result<Summary, Error>;
}

impl Dataset {
    /// `job` turns the generator of the boards into that of the dataset.
    pub fn write<J: Job>(
        &self,
        path: &Path,
        format: AnyFormat,
        puzzles: Option<PuzzleOptions>,
        job: impl FnOnce(Generator) -> J,
    ) -> Result<(), Failure> {
        let started = Instant::now();
        let recipe = self.recipe(format, puzzles)?;
        if recipe.count >= HUGE_PAGE_RECORDS {
            allocator::use_huge_pages();
        }
        let boards = recipe.generator().threads(self.running.threads).force(self.force);
        let job = job(boards);
        let bytes = job
            .checked_len()
            .map_err(|cause| self.search.explain(cause, &path.display()).forcible())?;
        let (mut output, mut manifest) = self.open(path, bytes)?;
        if output.is_in_memory() && !self.force {
            let advice =
                "its folder is in memory (tmpfs), so the file counts too: choose one on a disk";
            internals::check_room_beside(&boards, bytes)
                .map_err(|cause| Failure::running(cause, advice).forcible())?;
        }
        if format.is_binary() && output.is_terminal() {
            let problem = "--format npy is binary, not for a terminal: use -o FILE or a pipe";
            return Err(Failure::Usage(problem.into()));
        }

        let bar = Bar::of_boards(self.running.quiet || output.is_terminal());
        let name = output.to_string();
        let write = |writer: &mut dyn Write| {
            let show = |Progress { done, total, .. }| bar.show(done, total);
            job.write_to(writer, &show).map_err(|cause| self.search.explain(cause, &name))
        };
        let summary = if let Some(manifest) = &mut manifest {
            let mut hashing =
                Hashing::new(&mut output).map_err(|cause| Failure::writing(&manifest, cause))?;
            let summary = write(&mut hashing).map_err(|failure| no_manifest(failure, manifest))?;
            let text = recipe.manifest(&summary, &hashing.finish(), started.elapsed());
            let written = manifest.write_all(text.as_bytes());
            written.map_err(|cause| Failure::Write { name: manifest.to_string(), cause })?;
            summary
        } else {
            write(&mut output)?
        };
        output::commit([output].into_iter().chain(manifest))?;
        drop(bar);
        if !self.running.quiet {
            say(summary_line(J::NOUN, &recipe, &summary, &name, started.elapsed().as_secs_f64()));
        }
        Ok(())
    }

    fn recipe(&self, format: AnyFormat, puzzles: Option<PuzzleOptions>) -> Result<Recipe, Failure> {
        Ok(Recipe {
            count: self.count.expect("clap requires a count"),
            seed: Text(self.seed.get()?),
            skip: self.skip.unwrap_or(0),
            method: Text(self.search.method),
            distinct: Text(self.search.distinct),
            format,
            first_digit: self.first_digit,
            crlf: self.crlf,
            puzzles,
        })
    }

    /// Opens the output and the manifest, so that neither fails once the work is done.
    fn open(&self, path: &Path, bytes: u128) -> Result<(Output, Option<Output>), Failure> {
        let care = Care { sync: self.sync, force: self.force };
        let target = Target::find(path)?;
        let manifest = self.manifest.as_deref().map(Target::find).transpose()?;
        if manifest.as_ref().is_some_and(|manifest| manifest.is_same_as(&target)) {
            return Err(Failure::Usage(format!(
                "--manifest and --output are the same file: {target}"
            )));
        }
        let manifest = manifest.map(|manifest| manifest.open(0, care)).transpose()?;
        Ok((target.open(bytes, care)?, manifest))
    }
}

/// A script that asked for a manifest must not go on without one, even if the pipe was closed.
fn no_manifest(failure: Failure, manifest: &Output) -> Failure {
    let Failure::ClosedPipe = failure else { return failure };
    Failure::writing(manifest, io::Error::other("the output's pipe was closed before its end"))
}

fn summary_line(
    noun: &str,
    recipe: &Recipe,
    summary: &Summary,
    output: &str,
    seconds: f64,
) -> String {
    let (boards, rate) = (counted(summary.boards, noun), rough(summary.boards as f64 / seconds));
    let mut line = format!("Wrote {boards} to {output} in {seconds:.3} s ({rate} {noun}s/s)");
    if recipe.distinct.0 == Distinct::Symmetry || summary.dropped > 0 {
        line += &format!(", dropped {}", counted(summary.dropped, "repeat"));
    }
    if summary.dropped_among_skipped > 0 {
        line += &format!(" ({} among the skipped boards)", summary.dropped_among_skipped);
    }
    line + &format!(", seed {}", recipe.seed)
}
