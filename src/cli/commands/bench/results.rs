//! Turns a benchmark's times into a table or JSON.

use std::fmt;

use serde::Serialize;
use sudoku_mill::PuzzleFormat;

use super::Args;
use super::machine::Machine;
use super::times::Times;
use crate::cli::args::numbers::{counted, rough, spelled_span};

/// The length of the fastest row's bar.
const BAR_WIDTH: f64 = 7.0;

/// Workers that get less than this share of the time on their cores were kept from them.
const BUSY_SHARE: f64 = 0.7;

/// The runs at one thread count.
pub struct Measured {
    pub threads: usize,
    /// Those that a run really starts.
    pub workers: usize,
    pub wall: Times,
    /// Of all threads together. Empty where the system does not tell.
    pub cpu: Times,
}

pub struct Results<'a> {
    pub args: &'a Args,
    pub count: u64,
    pub machine: Machine,
    pub bytes: u64,
    pub sha256: String,
    /// By thread count, ascending. The first is the base for speed-ups.
    pub rows: Vec<Measured>,
    /// A plain write of as many bytes.
    pub floor: Option<Times>,
}

/// What `--json` prints. The keys come in the order of the fields. Both are promises to users.
#[derive(Serialize)]
pub struct Summary<'a> {
    version: &'a str,
    cpu: &'a str,
    cores: usize,
    kernel: &'a str,
    count: u64,
    method: String,
    distinct: String,
    format: String,
    #[serde(flatten)]
    puzzles: Option<Puzzles>,
    bytes: u64,
    sha256: &'a str,
    floor_seconds: Option<f64>,
    runs: Vec<Row>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Puzzles {
    puzzles: bool,
    clues: Option<String>,
    difficulty: Option<String>,
    rating: Option<String>,
    min_hardness: Option<u32>,
}

#[derive(Serialize)]
struct Row {
    threads: usize,
    workers: usize,
    seconds: f64,
    cpu_seconds: Option<f64>,
    min_seconds: f64,
    max_seconds: f64,
    boards_per_second: f64,
    speedup: f64,
    efficiency: f64,
    oversubscribed: bool,
}

impl Measured {
    /// Whether the workers got far less CPU time than the clock offered them.
    fn was_kept_waiting(&self, cores: usize) -> bool {
        let offered = self.wall.median() * self.workers.min(cores) as f64;
        !self.cpu.is_empty()
            && !self.wall.are_too_short()
            && self.cpu.median() < BUSY_SHARE * offered
    }
}

impl Results<'_> {
    fn rows(&self) -> impl Iterator<Item = Row> {
        let Measured { threads: base_threads, wall: base, .. } = &self.rows[0];
        self.rows.iter().map(move |&Measured { threads, workers, ref wall, ref cpu }| {
            let speedup = base.median() / wall.median();
            Row {
                threads,
                workers,
                seconds: wall.median(),
                cpu_seconds: (!cpu.is_empty()).then(|| cpu.median()),
                min_seconds: wall.range().0,
                max_seconds: wall.range().1,
                boards_per_second: self.count as f64 / wall.median(),
                speedup,
                efficiency: speedup * *base_threads as f64 / threads as f64,
                oversubscribed: threads > self.machine.cores,
            }
        })
    }

    /// Why some rows should not be trusted, and what helps.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        type Test = fn(&Results, &Measured) -> bool;
        let doubts: [(Test, &str); 4] = [
            (
                // Workers that wait for a disk are not kept from their cores.
                |all, row| all.args.dir.is_none() && row.was_kept_waiting(all.machine.cores),
                "the workers got far less CPU than the time offered, so the machine was busy",
            ),
            (
                |_, row| row.workers < row.threads,
                "the count is too small for so many threads, so fewer workers ran; raise --count",
            ),
            (|_, row| row.wall.are_too_short(), "the runs are too short to trust; raise --count"),
            (
                |_, row| !row.wall.are_too_short() && row.wall.are_too_spread(),
                "the runs are too spread to trust; raise --runs",
            ),
        ];
        doubts.into_iter().filter_map(|(applies, doubt)| {
            let rows = Vec::from_iter(
                self.rows
                    .iter()
                    .filter(|row| applies(self, row))
                    .map(|row| row.threads.to_string()),
            );
            (!rows.is_empty()).then(|| format!("at -j {} {doubt}", rows.join(",")))
        })
    }

    pub fn summary(&self) -> Summary<'_> {
        let Args { search, digging, .. } = self.args;
        Summary {
            version: env!("CARGO_PKG_VERSION"),
            cpu: &self.machine.cpu,
            cores: self.machine.cores,
            kernel: self.machine.kernel,
            count: self.count,
            method: search.method.to_string(),
            distinct: search.distinct.to_string(),
            format: self.format(),
            puzzles: self.args.puzzles.then(|| Puzzles {
                puzzles: true,
                clues: digging.clues.as_ref().map(spelled_span),
                difficulty: self.levels(),
                rating: digging.rating.as_ref().map(spelled_span),
                min_hardness: digging.min_hardness,
            }),
            bytes: self.bytes,
            sha256: &self.sha256,
            floor_seconds: self.floor.as_ref().map(Times::median),
            runs: self.rows().collect(),
            warnings: self.warnings().collect(),
        }
    }

    fn format(&self) -> String {
        if self.args.puzzles { PuzzleFormat::Csv.to_string() } else { self.args.format.to_string() }
    }

    fn levels(&self) -> Option<String> {
        let levels = Vec::from_iter(self.args.digging.difficulty.iter().map(ToString::to_string));
        (!levels.is_empty()).then(|| levels.join(","))
    }

    fn noun(&self) -> &'static str {
        if self.args.puzzles { "puzzle" } else { "board" }
    }

    fn write_heading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Machine { cpu, cores, kernel }, Args { search, digging, runs, dir, .. }) =
            (&self.machine, self.args);
        writeln!(
            f,
            "CPU: {cpu:.75}\n     {}, vector kernel {kernel}",
            counted(*cores as u64, "core")
        )?;
        let fate = if dir.is_some() { "written to files" } else { "discarded" };
        let (count, format) = (counted(self.count, self.noun()), self.format());
        writeln!(f, "Job: {count}, {}, {}, {format}, {fate}", search.method, search.distinct)?;
        let asked = [
            digging.clues.as_ref().map(spelled_span).map(|clues| format!("{clues} clues")),
            self.levels(),
            digging.rating.as_ref().map(|range| format!("rated {}", spelled_span(range))),
            digging.min_hardness.map(|hardness| format!("hardness {hardness} or more")),
        ];
        let asked = Vec::from_iter(asked.into_iter().flatten());
        if !asked.is_empty() {
            writeln!(f, "     {}", asked.join(", "))?;
        }
        writeln!(
            f,
            "Median of {}; spread is slowest less fastest\n",
            counted((*runs).into(), "run")
        )
    }
}

impl fmt::Display for Results<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_heading(f)?;
        let unit = format!("{}s/s", self.noun());
        writeln!(f, "threads workers  seconds  spread  CPU s {unit:>9}  speed-up efficiency")?;
        let timing = |times: &Times| format!("{:8.4} {:6.0}%", times.median(), times.spread());
        let best = self.rows().map(|row| row.boards_per_second).fold(0.0, f64::max);
        for (row, Measured { threads, workers, wall, .. }) in self.rows().zip(&self.rows) {
            let (mark, timing) = (if row.oversubscribed { '*' } else { ' ' }, timing(wall));
            let bar =
                "█".repeat((BAR_WIDTH * row.boards_per_second / best).round().max(1.0) as usize);
            let cpu = row.cpu_seconds.map_or("-".into(), |seconds| format!("{seconds:.3}"));
            let (rate, speedup, percent) =
                (rough(row.boards_per_second), row.speedup, 100.0 * row.efficiency);
            writeln!(
                f,
                "{threads:7}{mark}{workers:7} {timing} {cpu:>6} {rate:>9} {speedup:8.2}x {percent:9.0}% {bar}"
            )?;
        }
        if let Some(floor) = &self.floor {
            writeln!(
                f,
                "  floor         {}  a plain write of {} bytes",
                timing(floor),
                self.bytes
            )?;
        }
        if self.rows().any(|row| row.oversubscribed) {
            writeln!(f, "      * more threads than cores")?;
        }
        write!(f, "\nEvery thread count gave the same bytes.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_was_busy_if_the_workers_got_far_less_than_their_cores_offered() {
        let was_busy = |workers, cpu_seconds| {
            let (mut wall, mut cpu) = (Times::default(), Times::default());
            wall.add(1.0);
            cpu.add(cpu_seconds);
            Measured { threads: workers, workers, wall, cpu }.was_kept_waiting(4)
        };
        assert!(was_busy(1, 0.5) && was_busy(4, 2.0));
        assert!(!was_busy(1, 0.95) && !was_busy(4, 3.7) && !was_busy(16, 3.7));
    }
}
