//! Turns a benchmark's times into a table or JSON.

use std::fmt;

use serde_json::{Value, json};

use super::Args;
use super::machine::Machine;
use crate::cli::choice::Choice;
use crate::cli::numbers::{counted, rough};

/// The length of the fastest row's bar.
const BAR_WIDTH: f64 = 20.0;

/// The seconds of each run, in ascending order.
#[derive(Default)]
pub struct Times(Vec<f64>);

impl Times {
    pub fn add(&mut self, seconds: f64) {
        self.0.insert(self.0.partition_point(|&other| other < seconds), seconds);
    }

    fn median(&self) -> f64 {
        (self.0[(self.0.len() - 1) / 2] + self.0[self.0.len() / 2]) / 2.0
    }

    fn range(&self) -> (f64, f64) {
        (self.0[0], self.0[self.0.len() - 1])
    }

    /// The slowest less the fastest, in percent of the median.
    fn spread(&self) -> f64 {
        let (fastest, slowest) = self.range();
        100.0 * (slowest - fastest) / self.median()
    }
}

pub struct Results<'a> {
    pub args: &'a Args,
    pub machine: Machine,
    pub bytes: u64,
    pub sha256: String,
    /// By thread count, ascending. The first is the base for speed-ups.
    pub rows: Vec<(usize, Times)>,
    /// A plain write of as many bytes.
    pub floor: Option<Times>,
}

struct Row<'a> {
    threads: usize,
    times: &'a Times,
    rate: f64,
    speedup: f64,
    efficiency: f64,
    is_oversubscribed: bool,
}

impl Results<'_> {
    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        let (base_threads, base) = &self.rows[0];
        self.rows.iter().map(move |&(threads, ref times)| {
            let speedup = base.median() / times.median();
            Row {
                threads,
                times,
                rate: self.args.count as f64 / times.median(),
                speedup,
                efficiency: speedup * *base_threads as f64 / threads as f64,
                is_oversubscribed: threads > self.machine.cores,
            }
        })
    }

    pub fn to_json(&self) -> Value {
        let run = |row: Row| {
            json!({
                "threads": row.threads,
                "seconds": row.times.median(),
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
            "method": self.args.choices.method.name(),
            "distinct": self.args.choices.distinct.name(),
            "format": self.args.choices.format.name(),
            "bytes": self.bytes,
            "sha256": self.sha256,
            "floor_seconds": self.floor.as_ref().map(Times::median),
            "runs": self.rows().map(run).collect::<Value>(),
        })
    }

    fn write_heading(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Machine { cpu, cores, kernel }, Args { count, choices, runs, dir, .. }) =
            (&self.machine, self.args);
        writeln!(f, "CPU: {cpu}, {}, vector kernel {kernel}", counted(*cores as u64, "core"))?;
        let (method, distinct, format) =
            (choices.method.name(), choices.distinct.name(), choices.format.name());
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
        writeln!(f, "threads   seconds  spread  boards/s  speed-up  efficiency")?;
        let timing = |times: &Times| format!("{:9.4} {:6.0}%", times.median(), times.spread());
        let best = self.rows().map(|row| row.rate).fold(0.0, f64::max);
        for Row { threads, times, rate, speedup, efficiency, is_oversubscribed } in self.rows() {
            let (mark, timing) = (if is_oversubscribed { '*' } else { ' ' }, timing(times));
            let bar = "█".repeat((BAR_WIDTH * rate / best).round().max(1.0) as usize);
            let (rate, percent) = (rough(rate), 100.0 * efficiency);
            writeln!(
                f,
                "{threads:7}{mark}{timing} {rate:>9} {speedup:8.2}x {percent:10.0}%  {bar}"
            )?;
        }
        if let Some(floor) = &self.floor {
            writeln!(f, "  floor {}  a plain write of {} bytes", timing(floor), self.bytes)?;
        }
        if self.rows().any(|row| row.is_oversubscribed) {
            writeln!(f, "      * more threads than cores")?;
        }
        write!(f, "\nEvery thread count gave the same bytes.")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_and_spread_do_not_depend_on_the_order_of_runs() {
        let mut times = Times::default();
        [5.0, 1.0, 2.0].into_iter().for_each(|seconds| times.add(seconds));
        assert_eq!((times.median(), times.spread()), (2.0, 200.0));
        times.add(4.0);
        assert_eq!(times.median(), 3.0);
    }
}
