//! The `bench` command: times the real pipeline at several thread counts.

mod machine;
mod results;
mod times;
mod workload;

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Instant;

use sudoku_mill::{Error, Format};

use self::machine::Machine;
use self::results::{Measured, Results};
use self::times::Times;
use self::workload::Workload;
use crate::cli::args::choice::Choice;
use crate::cli::args::numbers;
use crate::cli::args::options::{Digging, Search};
use crate::cli::messages::failure::Failure;
use crate::cli::messages::progress::Bar;
use crate::cli::messages::{print, print_json, say};
use crate::cli::output::digest::Hasher;
use crate::cli::output::file::{Durability, Target};

/// The size of each plain write.
const FLOOR_CHUNK: usize = 1 << 20;

const EXAMPLES: &str = "\
Examples:
  sudoku-mill bench
  sudoku-mill bench --threads 1-4,8 -c 10M --method uniform
  sudoku-mill bench --puzzles --difficulty expert
  sudoku-mill bench --dir /mnt/disk --json";

const NOTES: &str = "\
Runs are interleaved, after one warm-up, and every thread count must give the same bytes. Speed-up \
is over the smallest. It warns of runs that are too short or too spread, and of a busy machine.

With --json, each of the runs has threads, workers, seconds (the median), cpu_seconds, \
boards_per_second, speedup and efficiency.";

#[derive(clap::Args)]
#[command(before_long_help = EXAMPLES, after_long_help = NOTES)]
#[command(mut_group("Digging", |group| group.args(["clues", "difficulty", "rating", "min_hardness"]).requires("puzzles")))]
pub struct Args {
    /// Thread counts, such as 1,2,4 or 1-4,8
    ///
    /// The default is the powers of two up to the cores available, and that number.
    #[arg(short = 'j', long, value_name = "LIST", value_delimiter = ',')]
    #[arg(value_parser = numbers::span(1..=sudoku_mill::MAX_THREADS), allow_negative_numbers = true)]
    threads: Vec<RangeInclusive<usize>>,
    /// Boards in each run [default: 1M, or a second of puzzles]
    #[arg(short, long, value_name = "N")]
    #[arg(value_parser = numbers::count, allow_negative_numbers = true)]
    count: Option<u64>,
    /// Time digging, which is bound by the CPU and not the write
    #[arg(long, conflicts_with = "format")]
    puzzles: bool,
    #[command(flatten)]
    digging: Digging,
    #[command(flatten)]
    search: Search,
    /// How boards are written
    #[arg(long, value_name = "F", default_value_t, value_parser = Format::parser())]
    format: Format,
    /// Timed runs at each thread count
    #[arg(long, value_name = "R", default_value_t = 9)]
    #[arg(value_parser = numbers::within(1..=1_000_000_u32), allow_negative_numbers = true)]
    runs: u32,
    /// Write real files in this folder
    ///
    /// A plain write of as many bytes is timed too. By default the output is discarded.
    #[arg(long)]
    dir: Option<PathBuf>,
    /// Print the results and warnings as one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(&self) -> Result<(), Failure> {
        if self.count == Some(0) {
            return Err(Failure::Usage("--count must be at least 1 to time anything".into()));
        }
        let machine = Machine::detect();
        let thread_counts = thread_counts(&self.threads, machine.cores);
        let explain = |cause| match cause {
            Error::Io(cause) => Failure::writing(self.place(), cause),
            cause => self.search.explain(cause),
        };
        let workload =
            Workload::new(self, thread_counts[thread_counts.len() - 1]).map_err(explain)?;
        let bytes = workload.bytes;

        // The warm-up, the timed runs, and a last run at each thread count for its digest.
        let (bar, runs) =
            (Bar::of_runs(), 1 + (u64::from(self.runs) + 1) * thread_counts.len() as u64);
        bar.show(0, runs);
        let run = |threads, output: &mut dyn Write| {
            workload.write(threads, output).map(|()| bar.advance(1)).map_err(explain)
        };
        self.time(bytes, |output| run(thread_counts[thread_counts.len() - 1], output))?;
        let mut rows = Vec::from_iter(thread_counts.iter().map(|&threads| {
            let workers = workload.workers(threads).unwrap_or(threads);
            Measured { threads, workers, wall: Times::default(), cpu: Times::default() }
        }));
        let mut floor = self.dir.as_ref().map(|_| Times::default());
        // Each round visits every thread count, so that drift hits them all alike.
        for _ in 0..self.runs {
            for row in &mut rows {
                let (wall, cpu) = self.time(bytes, |output| run(row.threads, output))?;
                row.wall.add(wall);
                cpu.inspect(|&cpu| row.cpu.add(cpu));
            }
            if let Some(floor) = &mut floor {
                let failure = |cause| Failure::writing(self.place(), cause);
                floor.add(
                    self.time(bytes, |output| write_plainly(bytes, output).map_err(failure))?.0,
                );
            }
        }
        let sha256 = common_digest(&thread_counts, run)?;
        drop(bar);

        let results = Results {
            args: self,
            count: workload.count,
            machine,
            bytes: bytes as u64,
            sha256,
            rows,
            floor,
        };
        if self.json {
            print_json(results.summary())?
        } else {
            print(&results)?
        }
        results.warnings().for_each(|warning| say(format!("warning: {warning}")));
        Ok(())
    }

    /// The seconds that `write` takes, by the clock and of CPU. Opening the file counts, and
    /// removing it does not.
    fn time(
        &self,
        bytes: u128,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
    ) -> Result<(f64, Option<f64>), Failure> {
        let (started, cpu_before) = (Instant::now(), machine::cpu_seconds());
        let mut output: Box<dyn Write> = match &self.dir {
            Some(folder) => {
                Box::new(Target::scratch(folder)?.open(bytes, Durability::IfReplacing, false)?)
            }
            None => Box::new(io::sink()),
        };
        write(&mut output)?;
        let cpu = machine::cpu_seconds().zip(cpu_before).map(|(after, before)| after - before);
        Ok((started.elapsed().as_secs_f64(), cpu))
    }

    /// Where the output goes, for messages.
    fn place(&self) -> String {
        self.dir.as_ref().map_or("nowhere".into(), |folder| format!("in {}", folder.display()))
    }
}

fn write_plainly(bytes: u128, output: &mut dyn Write) -> io::Result<()> {
    let chunk = vec![b'1'; FLOOR_CHUNK];
    for done in (0..bytes).step_by(FLOOR_CHUNK) {
        output.write_all(&chunk[..(bytes - done).min(FLOOR_CHUNK as u128) as usize])?;
    }
    Ok(())
}

/// In ascending order, each once.
fn thread_counts(asked: &[RangeInclusive<usize>], cores: usize) -> Vec<usize> {
    let mut counts = Vec::from_iter(asked.iter().cloned().flatten());
    if counts.is_empty() {
        let most = cores.min(sudoku_mill::MAX_THREADS);
        counts.extend((0..=most.ilog2()).map(|power| 1 << power).chain([most]));
    }
    counts.sort_unstable();
    counts.dedup();
    counts
}

/// The SHA-256 that every thread count gives.
fn common_digest(
    thread_counts: &[usize],
    write: impl Fn(usize, &mut dyn Write) -> Result<(), Failure>,
) -> Result<String, Failure> {
    let digest = |threads| {
        let mut output = Hasher::new().map_err(|cause| Failure::writing("a digest", cause))?;
        write(threads, &mut output).map(|()| output.finish().sha256)
    };
    let first = digest(thread_counts[0])?;
    for &threads in &thread_counts[1..] {
        if digest(threads)? != first {
            return Err(Failure::OutputsDiffer(thread_counts[0], threads));
        }
    }
    Ok(first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_is_powers_of_two_and_the_core_count() {
        assert_eq!(thread_counts(&[], 1), [1]);
        assert_eq!(thread_counts(&[], 8), [1, 2, 4, 8]);
        assert_eq!(thread_counts(&[], 12), [1, 2, 4, 8, 12]);
        assert_eq!(thread_counts(&[4..=4, 2..=4], 12), [2, 3, 4]);
    }

    #[test]
    fn a_thread_count_that_gives_other_bytes_is_a_failure() {
        let write = |threads: usize, output: &mut dyn Write| {
            write!(output, "{}", threads / 4).map_err(|cause| Failure::writing("", cause))
        };
        assert!(common_digest(&[1, 2], write).is_ok());
        let failure = common_digest(&[1, 2, 4], write).unwrap_err();
        assert!(failure.to_string().starts_with("1 and 4 threads gave different bytes"));
    }
}
