//! The main job: writing boards.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Distinct, Error, Format, Method, Progress, Summary};

use crate::cli::choice::{Choice, Choices};
use crate::cli::digest::Hashing;
use crate::cli::manifest::{self, Recipe};
use crate::cli::numbers::{self, counted, rough};
use crate::cli::output::{self, Care, Output, Target};
use crate::cli::progress::Bar;
use crate::cli::{Failure, Running, say};

#[derive(clap::Args)]
pub struct Args {
    /// How many boards to write: 1000000, 1_000_000, 1,000,000, 1e6, 10k or 1M
    #[arg(short, long, value_name = "N", required = true)]
    #[arg(value_parser = numbers::count, allow_hyphen_values = true)]
    count: Option<u64>,
    /// The file to write or replace; - is standard output
    #[arg(short, long, value_name = "PATH", default_value = "sudoku.txt")]
    output: PathBuf,
    /// The same seed gives the same bytes [default: a random one, which is printed]
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(0..=u64::MAX))]
    seed: Option<u64>,
    /// Leave out the first K boards of the seed's sequence
    #[arg(long, value_name = "K", requires = "seed")]
    #[arg(value_parser = numbers::count, allow_negative_numbers = true)]
    skip: Option<u64>,
    #[command(flatten)]
    choices: Choices,
    /// End lines with CR LF, as Windows does
    #[arg(long)]
    crlf: bool,
    /// Put this digit in every board's top-left cell
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    #[arg(value_parser = numbers::within(1..=9_u8))]
    first_digit: Option<u8>,
    /// Also write JSON with the output's SHA-256 and the arguments that rebuild it
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,
    /// Have the files on the disk before reporting success, in case of a power cut
    #[arg(long)]
    sync: bool,
    /// Start even if memory or disk seems too small
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    running: Running,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        let started = Instant::now();
        let recipe = self.recipe()?;
        let generator = recipe.generator().threads(self.running.threads).force(self.force);
        generator
            .check()
            .map_err(|cause| explain(cause, self.choices, &self.output.display()).forcible())?;
        self.choices.format.warn_unless_fits(&self.output);
        let (mut output, manifest) = self.open(generator.output_len())?;

        let bar = Bar::of_boards(self.running.quiet || output.is_terminal());
        let name = output.to_string();
        let write = |writer: &mut dyn Write| {
            let show = |Progress { done, total, .. }| bar.show(done, total);
            let result = generator.write_with_progress(writer, show);
            result.map_err(|cause| explain(cause, self.choices, &name))
        };
        let summary = if let Some(mut manifest) = manifest {
            let mut hashing =
                Hashing::new(&mut output).map_err(|cause| Failure::writing(&manifest, cause))?;
            let summary = write(&mut hashing).map_err(|failure| no_manifest(failure, &manifest))?;
            let text = manifest::text(&recipe, &summary, &hashing.finish(), started.elapsed());
            let written = manifest.write_all(text.as_bytes());
            written.map_err(|cause| Failure::Write { name: manifest.to_string(), cause })?;
            output::commit([output, manifest])?;
            summary
        } else {
            let summary = write(&mut output)?;
            output::commit([output])?;
            summary
        };
        drop(bar);
        if !self.running.quiet {
            say(summary_line(&recipe, &summary, &name, started.elapsed().as_secs_f64()));
        }
        Ok(())
    }

    fn recipe(&self) -> Result<Recipe, Failure> {
        let (count, skip) = (self.count.expect("clap requires a count"), self.skip.unwrap_or(0));
        let seed = self.seed.map_or_else(getrandom::u64, Ok).map_err(Failure::NoSeed)?;
        let &Self { choices, first_digit, crlf, .. } = self;
        Ok(Recipe { seed, count, skip, choices, first_digit, crlf })
    }

    /// Opens the output and the manifest, so that neither fails once the work is done.
    fn open(&self, bytes: u128) -> Result<(Output, Option<Output>), Failure> {
        let care = Care { sync: self.sync, force: self.force };
        let target = Target::find(&self.output)?;
        let manifest = self.manifest.as_deref().map(Target::find).transpose()?;
        if manifest.as_ref().is_some_and(|manifest| manifest.is_same_as(&target)) {
            return Err(Failure::Usage(format!(
                "--manifest and --output are the same file: {target}"
            )));
        }
        let manifest = manifest.map(|manifest| manifest.open(0, care)).transpose()?;
        let output = target.open(bytes, care)?;
        if self.choices.format == Format::Npy && output.is_terminal() {
            let problem = "--format npy is binary, not for a terminal: use -o FILE or a pipe";
            return Err(Failure::Usage(problem.into()));
        }
        Ok((output, manifest))
    }
}

/// Says why a generator with these choices failed to write to `output`.
pub fn explain(cause: Error, choices: Choices, output: &impl ToString) -> Failure {
    let memory_advice = match (choices.method, choices.distinct) {
        (Method::Uniform, Distinct::Exact) => "ask for fewer threads with -j",
        (_, Distinct::Exact) => "use --method uniform, which needs little memory at any count",
        _ => "ask for fewer boards, or use --method uniform --distinct exact, which needs no set",
    };
    match cause {
        Error::Io(cause) => Failure::writing(output.to_string(), cause),
        cause => Failure::running(cause, memory_advice),
    }
}

/// A script that asked for a manifest must not go on without one, even if the pipe was closed.
fn no_manifest(failure: Failure, manifest: &Output) -> Failure {
    let Failure::ClosedPipe = failure else { return failure };
    Failure::writing(manifest, io::Error::other("the output's pipe was closed before its end"))
}

fn summary_line(recipe: &Recipe, summary: &Summary, output: &str, seconds: f64) -> String {
    let (boards, rate) = (counted(summary.boards, "board"), rough(summary.boards as f64 / seconds));
    let mut line = format!("Wrote {boards} to {output} in {seconds:.3} s ({rate} boards/s)");
    if recipe.choices.distinct == Distinct::Symmetry || summary.dropped > 0 {
        line += &format!(", dropped {}", counted(summary.dropped, "repeat"));
    }
    if summary.dropped_among_skipped > 0 {
        line += &format!(" ({} among the skipped boards)", summary.dropped_among_skipped);
    }
    line + &format!(", seed {}", recipe.seed)
}
