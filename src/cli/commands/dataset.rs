//! Runs one of the library's generators, of boards or of puzzles, behind a progress bar.

use std::path::Path;
use std::time::Instant;

use sudoku_mill::internals::Extension;
use sudoku_mill::{Distinct, Error, Generator, Output, Progress, Split, Summary, internals};

use crate::cli::args::numbers::{counted, rough};
use crate::cli::args::options::Dataset;
use crate::cli::messages::failure::Failure;
use crate::cli::messages::progress::Bar;
use crate::cli::messages::say;
use crate::cli::output::destination::{Destination, Request};
use crate::cli::output::manifest::Manifest;
use crate::cli::system::allocator;

/// A run of so many is long enough to gain from huge pages.
const HUGE_PAGE_RECORDS: u64 = 100_000;

/// What a command makes of a seed's boards.
pub trait Product {
    /// The command's name, and what one record is called.
    const COMMAND: Option<&str>;
    const NOUN: &str;

    /// Checks that a run can work, and gives the bytes that it writes at least.
    fn checked_len(&self, boards: Generator) -> Result<u128, Error>;

    fn write(&self, boards: Generator, output: Output) -> Result<Summary, Error>;

    /// Adds its own settings.
    fn describe(&self, manifest: &mut Manifest);
}

impl Dataset {
    pub fn write<P: Product>(&self, path: &Path, product: &P) -> Result<(), Failure> {
        let (started, seed) = (Instant::now(), self.seed.get()?);
        let count = self.count()?;
        if count >= HUGE_PAGE_RECORDS {
            allocator::use_huge_pages();
        }
        let boards = self.generator(seed).count(count);
        let counts = self.writing.split.as_ref().map_or(vec![count], |split| split.counts(count));
        let mut destination = self.open(path, product, boards, &counts)?;

        let bar = Bar::of_boards(self.running.quiet || destination.is_terminal());
        let output =
            destination.output().progress(|Progress { done, total, .. }| bar.show(done, total));
        let summary = product.write(boards, output);
        let summary = summary
            .map_err(|cause| destination.explain(cause, |cause| self.search.explain(cause)))?;
        let names = destination.names();
        destination.commit(&counts, || Ok(self.manifest(product, seed, started)))?;
        drop(bar);
        if !self.running.quiet {
            let line = self.summary_line(
                P::NOUN,
                &summary,
                &files(&names, &counts),
                started.elapsed().as_secs_f64(),
            );
            say(format_args!("{line}, seed {seed}"));
        }
        Ok(())
    }

    /// Without `--count`, the numbers of a split are counts.
    fn count(&self) -> Result<u64, Failure> {
        self.count.or(self.writing.split.as_ref().and_then(Split::total)).ok_or_else(|| {
            Failure::Usage("say how many with --count, or give each part a count, as in --split train=1M,test=10k".into())
        })
    }

    fn generator(&self, seed: u64) -> Generator {
        let generator =
            self.search.generator(seed).skip(self.skip.unwrap_or(0)).first_digit(self.first_digit);
        generator.crlf(self.writing.crlf).threads(self.running.threads).force(self.force)
    }

    fn open(
        &self,
        path: &Path,
        product: &impl Product,
        boards: Generator,
        counts: &[u64],
    ) -> Result<Destination, Failure> {
        let checked_len = |boards| {
            product.checked_len(boards).map_err(|cause| self.search.explain(cause).forcible())
        };
        let bytes = checked_len(boards)?;
        let least_bytes = match counts {
            [_] => vec![bytes],
            _ => counts
                .iter()
                .map(|&count| checked_len(boards.count(count)))
                .collect::<Result<_, _>>()?,
        };
        let (writing, force) = (&self.writing, self.force);
        let destination = Destination::open(Request {
            path,
            writing,
            least_bytes,
            force,
            inputs: None,
            keeps_input: false,
        })?;
        if destination.is_in_memory() && !force && Extension::of(path).compression.is_none() {
            let advice =
                "its folder is in memory (tmpfs), so the file counts too: choose one on a disk";
            internals::check_room_beside(&boards, bytes)
                .map_err(|cause| Failure::running(cause, advice).forcible())?;
        }
        Ok(destination)
    }

    fn manifest<P: Product>(&self, product: &P, seed: u64, started: Instant) -> Manifest {
        let mut manifest = Manifest::new(P::COMMAND, started);
        manifest.number("count", self.count().ok());
        manifest.text("seed", Some(seed));
        manifest.number("skip", self.skip.or(Some(0)));
        manifest.text("method", Some(self.search.method));
        manifest.text("distinct", Some(self.search.distinct));
        manifest.number("first_digit", self.first_digit);
        manifest.switch("crlf", self.writing.crlf);
        product.describe(&mut manifest);
        manifest
    }

    fn summary_line(&self, noun: &str, summary: &Summary, files: &str, seconds: f64) -> String {
        let (boards, rate) =
            (counted(summary.boards, noun), rough(summary.boards as f64 / seconds));
        let mut line = format!("Wrote {boards} to {files} in {seconds:.3} s ({rate} {noun}s/s)");
        if self.search.distinct == Distinct::Symmetry || summary.dropped > 0 {
            line += &format!(", dropped {}", counted(summary.dropped, "repeat"));
        }
        if summary.dropped_among_skipped > 0 {
            line += &format!(" ({} among the skipped boards)", summary.dropped_among_skipped);
        }
        line
    }
}

/// The name of one file, or those of several with their counts.
pub fn files(names: &[String], counts: &[u64]) -> String {
    let with_count = |(name, count)| format!("{name} ({count})");
    if let [name] = names {
        name.clone()
    } else {
        Vec::from_iter(names.iter().zip(counts).map(with_count)).join(", ")
    }
}
