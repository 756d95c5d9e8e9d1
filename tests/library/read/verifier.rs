//! The parallel verifier, against a plain loop.

use std::collections::HashMap;
use std::io::{self, Read};

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use sudoku_mill::{Distinct, Error, Fault, Format, Generator, Grid, Reader, Verifier};

use super::grids;

/// The counts of boards, invalid ones and repeats, and every fault.
fn plain(files: &[(String, String)], distinct: Distinct) -> ([u64; 3], Vec<String>) {
    let ([mut boards, mut invalid, mut repeats], mut faults) = ([0; 3], Vec::new());
    let mut seen = HashMap::new();
    for (name, text) in files {
        for entry in Reader::new(text.as_bytes()).map(Result::unwrap) {
            boards += 1;
            let here = format!("{name}, {}", entry.place);
            let key = |grid: Grid| if distinct == Distinct::Exact { grid } else { grid.minlex() };
            match entry.board.map(|grid| seen.entry(key(grid)).or_insert(here.clone())) {
                Ok(first) if *first == here => {}
                Ok(first) => {
                    repeats += 1;
                    faults.push(format!("{here}: repeats {first}"));
                }
                Err(error) => {
                    invalid += 1;
                    faults.push(format!("{here}: {error}"));
                }
            }
        }
    }
    ([boards, invalid, repeats], faults)
}

#[test]
fn the_report_equals_a_plain_loops_at_any_thread_count() {
    let (mut rng, grids) = (SplitMix64::seed_from_u64(1), grids(40_000));
    let mut below = |bound: usize| rng.next_u64() as usize % bound;
    for (rarity, distinct) in
        [4, 300, 3_000].map(|n| [(n, Distinct::Exact), (n, Distinct::Symmetry)]).concat()
    {
        let mut lines = grids.iter().map(|grid| {
            let other = grids[below(grids.len())];
            match below(rarity) {
                0 => format!("{other}\n"),
                1 => {
                    format!("{}\n", Grid::try_from(other.cells().map(|digit| 10 - digit)).unwrap())
                }
                2 => format!("{other:.80}\n"),
                _ => format!("{grid}\n"),
            }
        });
        let sizes = [2_048, 0, 1, 17_000, 20_000].into_iter().enumerate();
        let files = Vec::from_iter(
            sizes.map(|(n, size)| (format!("f{n}"), lines.by_ref().take(size).collect::<String>())),
        );
        let (counts, faults) = plain(&files, distinct);
        assert!(counts[1] > 0 && counts[2] > 0);
        for threads in [1, 2, 8] {
            let inputs = files.iter().map(|(name, text)| (name, Ok(text.as_bytes())));
            let verifier = Verifier::new().distinct(distinct).allow_empty(true);
            let report = verifier.threads(threads).verify(inputs).unwrap();
            assert_eq!([report.boards, report.invalid, report.duplicates], counts);
            let plainly =
                |fault: &Fault| fault.to_string().replace(", as a disguised copy of it", "");
            let shown = Vec::from_iter(report.faults.iter().map(plainly));
            assert_eq!(shown, faults[..faults.len().min(20)]);
        }
    }
}

#[test]
fn an_unreadable_input_is_always_named_and_the_rest_are_checked() {
    let repeats = format!("{}\n", grids(1)[0]).repeat(30);
    let inputs = [
        ("a", Ok(repeats.as_bytes())),
        ("b", Err(io::Error::other("lost"))),
        ("c", Ok(repeats.as_bytes())),
    ];
    let report = Verifier::new().verify(inputs).unwrap();
    assert_eq!(
        (report.boards, report.duplicates, report.unreadable, report.faults.len()),
        (60, 59, 1, 21)
    );
    assert_eq!(report.faults[20].to_string(), "cannot read b: lost");
}

/// A disk that has gone away.
struct Failing;

impl Read for Failing {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("lost"))
    }
}

#[test]
fn a_source_that_fails_part_way_gives_boards_from_before_and_then_its_error() {
    let grids = grids(5_000);
    for format in [Format::Grid, Format::Line, Format::Csv, Format::Npy] {
        let mut file = Vec::new();
        Generator::new(99).count(5_000).format(format).write(&mut file).unwrap();
        let source = || file[..file.len() / 2 + 7].chain(Failing);

        let mut items = Vec::from_iter(Reader::new(source()));
        assert!(matches!(items.pop(), Some(Err(Error::Io(error))) if error.to_string() == "lost"));
        let read = Vec::from_iter(items.into_iter().filter_map(|item| item.unwrap().board.ok()));
        assert!(read.len() > 2_490 && grids.starts_with(&read), "{format:?}: {}", read.len());

        let report = Verifier::new().verify([("f", Ok(source()))]).unwrap();
        assert_eq!(report.faults.last().unwrap().to_string(), "cannot read f: lost");
    }
}
