//! Times solving, digging, rating and explaining as whole processes, beside the `sudoku` crate and qqwing.
//!
//! Usage: `cargo bench --bench puzzles [-- FILE...]`. Each file has one puzzle to a line, and is
//! repeated until it takes a while. Without a file, it solves minimal puzzles of its own.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use sudoku::Sudoku;
use sudoku::strategy::{Strategy, StrategySolver};
use sudoku_mill::{Generator, PuzzleGenerator};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MILL: &str = env!("CARGO_BIN_EXE_sudoku-mill");
const ROUNDS: usize = 11;

/// A file is repeated until the crate takes about so many seconds.
const FILE_SECONDS: f64 = 0.8;

/// A name, the puzzles that it handles, and its command line.
type Job<'a> = (&'a str, usize, Vec<&'a str>);

fn main() -> Result<()> {
    let args = Vec::from_iter(env::args().skip(1).filter(|arg| arg != "--bench"));
    if let [flag, job, input] = &args[..]
        && flag == "--peer"
    {
        return peer(job, input);
    }
    let (this, folder) = (env::current_exe()?, tempfile::tempdir()?);
    let (this, input) = (&*this.to_string_lossy(), folder.path().join("puzzles"));
    let input = &*input.to_string_lossy();
    println!("| job | µs a puzzle | times as fast as the first |\n|---|--:|--:|");

    let own = || -> Result<_> {
        let all = PuzzleGenerator::new(Generator::new(1).count(50_000)).puzzles()?;
        Ok(("minimal", all.iter().map(|dug| format!("{}\n", dug.puzzle)).collect()))
    };
    let sets = args
        .iter()
        .map(|path| Ok((path.as_str(), fs::read_to_string(path)?.trim_end().to_owned() + "\n")));
    for set in sets.chain(args.is_empty().then(own)) {
        let (name, text): (&str, String) = set?;
        let peer = vec![this, "--peer", "solve", input];
        fs::write(input, &text)?;
        let text = text.repeat((FILE_SECONDS / seconds(&peer)?).ceil() as usize);
        fs::write(input, &text)?;
        let count = text.lines().count();
        let solve = |threads| vec![MILL, "solve", "-q", "-j", threads, input];
        println!("| **{name}**, {count} puzzles | | |");
        compare(&[
            ("`sudoku`", count, peer),
            ("`solve`", count, solve("1")),
            ("`solve -j 2`", count, solve("2")),
        ])?;
    }
    if args.is_empty() {
        let dig = |name, count: &'static str, flags: &'static str| -> Result<Job> {
            let command = [MILL, "puzzles", "-q", "-o", "-", "--seed", "1", "-c", count];
            Ok((name, count.parse()?, command.into_iter().chain(flags.split(' ')).collect()))
        };
        let mut jobs = vec![
            ("`sudoku`, `generate_from`", 3_000, vec![this, "--peer", "dig", "3000"]),
            dig("minimal", "100000", "-j 1")?,
            dig("minimal, `-j 2`", "100000", "-j 2")?,
            dig("`--clues 34`", "100000", "-j 1 --clues 34")?,
            dig("`--clues 21`", "200", "-j 1 --clues 21")?,
            dig("`--clues 21 -j 2`", "200", "-j 2 --clues 21")?,
            dig("minimal, with `rating`", "100000", "-j 1 --columns puzzle,solution,rating")?,
            dig("minimal, with `hardness`", "100000", "-j 1 --columns puzzle,solution,hardness")?,
            dig("`--min-hardness 100`", "300", "-j 1 --min-hardness 100")?,
            dig("`--min-hardness 100 -j 2`", "300", "-j 2 --min-hardness 100")?,
            dig("`--difficulty expert`", "5000", "-j 1 --difficulty expert")?,
        ];
        let qqwing = vec!["qqwing", "--generate", "50", "--one-line"];
        jobs.extend(seconds(&qqwing).is_ok().then_some(("qqwing", 50, qqwing)));
        println!("| **digging** | | |");
        compare(&jobs)?;
        println!("| **steps** | | |");
        compare_steps(this, input)?;
    }
    Ok(())
}

/// `input` is a free name for a file.
fn compare_steps(this: &str, input: &str) -> Result<()> {
    let dig = [MILL, "puzzles", "-q", "-j", "1", "--seed", "1", "-c", "20000", "--format", "line"];
    seconds(&[&dig[..], &["-o", input]].concat())?;
    let few = &format!("{input}-few");
    fs::write(few, &fs::read(input)?[..2_000 * 82])?;
    let explain =
        [MILL, "solve", "-q", "-j", "1", "--columns", "steps", "--format", "jsonl", input];
    let mut jobs = vec![
        ("digging them", 20_000, [&dig[..], &["-o", "-"]].concat()),
        ("`solve --columns steps`", 20_000, explain.into()),
        ("`sudoku`, `StrategySolver`", 2_000, vec![this, "--peer", "explain", few]),
    ];
    let qqwing = vec!["sh", "-c", "qqwing --solve --instructions <\"$0\"", few];
    jobs.extend(seconds(&qqwing).is_ok().then_some(("qqwing, `--instructions`", 2_000, qqwing)));
    compare(&jobs)
}

/// Each round runs every job, so that drift hits them all alike.
fn compare(jobs: &[Job]) -> Result<()> {
    let mut times = vec![Vec::new(); jobs.len()];
    for _ in 0..ROUNDS {
        for ((_, puzzles, command), times) in jobs.iter().zip(&mut times) {
            times.push(seconds(command)? * 1e6 / *puzzles as f64);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    for ((name, ..), own) in jobs.iter().zip(&times) {
        println!(
            "| {name} | {:.2} | {:.2} |",
            own[ROUNDS / 2],
            times[0][ROUNDS / 2] / own[ROUNDS / 2]
        );
    }
    Ok(())
}

fn seconds(command: &[&str]) -> Result<f64> {
    let started = Instant::now();
    let status = Command::new(command[0]).args(&command[1..]).stdout(Stdio::null()).status()?;
    if status.success() {
        Ok(started.elapsed().as_secs_f64())
    } else {
        Err(format!("{command:?}: {status}").into())
    }
}

/// The crate, as a process of its own. It proves each solution unique, as `solve` does. Its steps stop
/// where its strategies do, and are counted but not written.
fn peer(job: &str, input: &str) -> Result<()> {
    let mut output = BufWriter::new(io::stdout().lock());
    if job == "solve" {
        for line in fs::read_to_string(input)?.lines() {
            let solution =
                Sudoku::from_str_line(line)?.solution().ok_or("a puzzle is not proper")?;
            writeln!(output, "{}", solution.to_str_line())?;
        }
    } else if job == "explain" {
        use Strategy::*;
        let strategies = [
            NakedSingles,
            HiddenSingles,
            LockedCandidates,
            NakedPairs,
            XWing,
            HiddenPairs,
            NakedTriples,
            Swordfish,
            HiddenTriples,
            XyWing,
            XyzWing,
        ];
        for line in fs::read_to_string(input)?.lines() {
            let solver = StrategySolver::from_sudoku(Sudoku::from_str_line(line)?);
            let (Ok((_, steps)) | Err((_, steps))) = solver.solve(&strategies);
            writeln!(output, "{}", steps.len())?;
        }
    } else {
        for grid in Generator::new(1).count(input.parse()?).threads(1).grids()? {
            writeln!(
                output,
                "{}",
                Sudoku::generate_from(Sudoku::from_bytes(grid.into())?).to_str_line()
            )?;
        }
    }
    Ok(output.flush()?)
}
