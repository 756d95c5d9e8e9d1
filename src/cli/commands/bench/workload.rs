//! What a benchmark times: boards, or puzzles dug from them.

use std::io::{self, Write};
use std::time::Instant;

use sudoku_mill::{Error, Generator};

use super::Args;

/// Any seed would do. A fixed one makes the digest comparable between machines.
const SEED: u64 = 0;

const BOARDS: u64 = 1_000_000;

/// A sample of puzzles that takes so many seconds tells how many take one.
const SAMPLE_SECONDS: f64 = 0.1;

pub struct Workload<'a> {
    args: &'a Args,
    pub count: u64,
    pub bytes: u128,
}

impl<'a> Workload<'a> {
    /// Checks that it can work on so many threads.
    pub fn new(args: &'a Args, most_threads: usize) -> Result<Self, Error> {
        let mut workload = Self { args, count: args.count.unwrap_or(BOARDS), bytes: 0 };
        if args.puzzles && args.count.is_none() {
            workload.fill_a_second()?;
        }
        let boards = workload.boards(most_threads);
        workload.bytes = if args.puzzles {
            let puzzles = args.digging.generator(boards);
            puzzles.check().and_then(|()| puzzles.least_output_len())?
        } else {
            boards.check().map(|()| boards.output_len())?
        };
        Ok(workload)
    }

    pub fn write(&self, threads: usize, output: &mut dyn Write) -> Result<(), Error> {
        let boards = self.boards(threads);
        let summary = if self.args.puzzles {
            self.args.digging.generator(boards).write(output)
        } else {
            boards.write(output)
        };
        summary.map(drop)
    }

    pub fn workers(&self, threads: usize) -> Result<usize, Error> {
        let boards = self.boards(threads);
        if self.args.puzzles {
            self.args.digging.generator(boards).workers()
        } else {
            boards.workers()
        }
    }

    fn boards(&self, threads: usize) -> Generator {
        self.args.search.generator(SEED).format(self.args.format).count(self.count).threads(threads)
    }

    /// Sets a round count that one thread digs in about a second.
    fn fill_a_second(&mut self) -> Result<(), Error> {
        self.count = 1;
        let mut seconds = 0.0;
        while seconds < SAMPLE_SECONDS {
            self.count *= 4;
            let started = Instant::now();
            self.write(1, &mut io::sink())?;
            seconds = started.elapsed().as_secs_f64();
        }
        let count = (self.count as f64 / seconds).ceil() as u64;
        let unit = 10_u64.pow(count.ilog10());
        self.count = (count + unit / 2) / unit * unit;
        Ok(())
    }
}
