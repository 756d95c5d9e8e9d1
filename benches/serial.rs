//! Measures the share of a run that more cores cannot speed up: the calling thread's. It sets up
//! the set, puts batches in order and writes them. Shares are of CPU time, with one worker.

#[cfg(unix)]
fn main() -> Result<(), sudoku_mill::Error> {
    use std::io::{self, Write};

    use rustix::fs::{FallocateFlags, fallocate};
    use rustix::time::{ClockId, clock_gettime};
    use sudoku_mill::{Generator, Grid, Method};

    const RUNS: usize = 21;
    let milliseconds = || {
        [ClockId::ThreadCPUTime, ClockId::ProcessCPUTime]
            .map(clock_gettime)
            .map(|time| time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6)
    };

    let [before, _] = milliseconds();
    Grid::from_rank(0)?;
    println!("uniform tables, once per process: {:.1} ms", milliseconds()[0] - before);

    for method in [Method::Backtrack, Method::Uniform] {
        for (fate, is_file) in [("discarded", false), ("to a file", true)] {
            let mut runs = Vec::new();
            for _ in 0..RUNS {
                let generator = Generator::new(0).count(1_000_000).method(method).threads(1);
                let mut output: Box<dyn Write> = if is_file {
                    let file = tempfile::tempfile_in(env!("CARGO_TARGET_TMPDIR"))?;
                    // The tool allocates its file ahead, which makes the writes much cheaper.
                    let (flags, bytes) = (FallocateFlags::empty(), generator.output_len() as u64);
                    fallocate(&file, flags, 0, bytes).map_err(io::Error::from)?;
                    Box::new(file)
                } else {
                    Box::new(io::sink())
                };
                let before = milliseconds();
                generator.write(&mut output)?;
                let after = milliseconds();
                runs.push((after[0] - before[0], after[1] - before[1]));
            }
            runs.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
            let (serial, all) = runs[RUNS / 2];
            println!(
                "{method:?}, {fate}: {serial:.1} of {all:.1} ms, {:.1}%",
                100.0 * serial / all
            );
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs the CPU clocks of Unix.");
}
