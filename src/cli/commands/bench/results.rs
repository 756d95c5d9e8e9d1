//! Turns a benchmark's times into a table or JSON.

use std::fmt;

use serde_json::{Value, json};

use super::Args;
use super::machine::Machine;
use super::times::Times;
use crate::cli::choice::Choice;
use crate::cli::numbers::{counted, rough};

/// The length of the fastest row's bar.
const BAR_WIDTH: f64 = 16.0;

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
    pub machine: Machine,
    pub bytes: u64,
    pub sha256: String,
    /// By thread count, ascending. The first is the base for speed-ups.
    pub rows: Vec<Measured>,
    /// A plain write of as many bytes.
    pub floor: Option<Times>,
}

struct Row<'a> {
    threads: usize,
    workers: usize,
    cpu_seconds: Option<f64>,
    times: &'a Times,
    rate: f64,
    speedup: f64,
    efficiency: f64,
    is_oversubscribed: bool,
}

impl Results<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let Measured { threads: base_threads, wall: base, .. } = &self.rows[0];
        self.rows.iter().map(move |&Measured { threads, workers, wall: ref times, ref cpu }| {
            let speedup = base.median() / times.median();
            Row {
                threads,
                workers,
                cpu_seconds: (!cpu.is_empty()).then(|| cpu.median()),
                times,
                rate: self.args.count as f64 / times.median(),
                speedup,
                efficiency: speedup * *base_threads as f64 / threads as f64,
                is_oversubscribed: threads > self.machine.cores,
            }
        })
    }

    /// Why some rows should not be trusted, and what helps.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        type Test = fn(&Measured) -> bool;
        let doubts: [(Test, &str); 3] = [
            (
                |row| row.workers < row.threads,
                "the count is too small for so many threads, so fewer workers ran; raise --count",
            ),
            (|row| row.wall.are_too_short(), "the runs are too short to trust; raise --count"),
            (
                |row| !row.wall.are_too_short() && row.wall.are_too_spread(),
                "the runs are too spread to trust; raise --runs",
            ),
        ];
        doubts.into_iter().filter_map(|(applies, doubt)| {
            let rows = Vec::from_iter(
                self.rows.iter().filter(|row| applies(row)).map(|row| row.threads.to_string()),
            );
            (!rows.is_empty()).then(|| format!("warning: at -j {} {doubt}", rows.join(",")))
        })
    }

    pub fn to_json(&self) -> Value {
        let run = |row: Row| {
            json!({
                "threads": row.threads,
                "workers": row.workers,
                "seconds": row.times.median(),
                "cpu_seconds": row.cpu_seconds,
                "min_seconds": row.times.range().0,
                "max_seconds": row.times.range().1,
                "boards_per_second": row.rate,
                "speedup": row.speedup,
                "efficiency": row.efficiency,
                "oversubscribed": row.is_oversubscribed,
            })
        };
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "cpu": self.machine.cpu,
            "cores": self.machine.cores,
            "kernel": self.machine.kernel,
            "count": self.args.count,
            "method": self.args.search.method.name(),
            "distinct": self.args.search.distinct.name(),
            "format": self.args.format.name(),
            "bytes": self.bytes,
            "sha256": self.sha256,
            "floor_seconds": self.floor.as_ref().map(Times::median),
            "runs": self.rows().map(run).collect::<Value>(),
        })
    }

    fn write_heading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Machine { cpu, cores, kernel }, Args { count, search, format, runs, dir, .. }) =
            (&self.machine, self.args);
        writeln!(f, "CPU: {cpu}, {}, vector kernel {kernel}", counted(*cores as u64, "core"))?;
        let (method, distinct, format) =
            (search.method.name(), search.distinct.name(), format.name());
        let fate = if dir.is_some() {
            format!("written {}", self.args.place())
        } else {
            "discarded".into()
        };
        writeln!(f, "Job: {}, {method}, {distinct}, {format}, {fate}", counted(*count, "board"))?;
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
        writeln!(f, "threads workers  seconds  spread  CPU s  boards/s  speed-up  efficiency")?;
        let timing = |times: &Times| format!("{:8.4} {:6.0}%", times.median(), times.spread());
        let best = self.rows().map(|row| row.rate).fold(0.0, f64::max);
        for Row {
            threads,
            workers,
            cpu_seconds,
            times,
            rate,
            speedup,
            efficiency,
            is_oversubscribed,
        } in self.rows()
        {
            let (mark, timing) = (if is_oversubscribed { '*' } else { ' ' }, timing(times));
            let bar = "█".repeat((BAR_WIDTH * rate / best).round().max(1.0) as usize);
            let cpu = cpu_seconds.map_or("-".into(), |seconds| format!("{seconds:.3}"));
            let (rate, percent) = (rough(rate), 100.0 * efficiency);
            writeln!(
                f,
                "{threads:7}{mark}{workers:7} {timing} {cpu:>6} {rate:>9} {speedup:8.2}x {percent:10.0}%  {bar}"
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
        if self.rows().any(|row| row.is_oversubscribed) {
            writeln!(f, "      * more threads than cores")?;
        }
        write!(f, "\nEvery thread count gave the same bytes.")
    }
}
