//! What the copies of puzzles promise. The `sudoku` crate is the judge of uniqueness.

use std::collections::HashSet;
use std::io::Cursor;

use sudoku_mill::{
    Augmenter, Column, Error, Generator, Grid, Puzzle, PuzzleFormat, PuzzleGenerator, PuzzleLayout,
    SolvedPuzzle,
};

fn sources(count: u64) -> Vec<SolvedPuzzle> {
    PuzzleGenerator::new(Generator::new(21).count(count)).puzzles().unwrap()
}

fn text(sources: &[SolvedPuzzle]) -> String {
    sources.iter().map(|source| format!("{}\n", source.puzzle)).collect()
}

/// The fields of each row.
fn rows(augmenter: &Augmenter, text: &str, columns: &[Column]) -> Vec<Vec<String>> {
    let layout = PuzzleLayout::new(PuzzleFormat::Csv).columns(columns.to_vec()).header(false);
    let mut bytes = Vec::new();
    augmenter.clone().layout(layout).augment([("f", Ok(text.as_bytes()))], &mut bytes).unwrap();
    let fields = |row: &str| row.split(',').map(String::from).collect();
    String::from_utf8(bytes).unwrap().lines().map(fields).collect()
}

fn puzzles(augmenter: &Augmenter, text: &str) -> Vec<Puzzle> {
    rows(augmenter, text, &[Column::Puzzle]).iter().map(|row| row[0].parse().unwrap()).collect()
}

#[test]
fn a_copy_is_its_source_in_disguise() {
    use Column::{Hardness, Rating, Solution, Source};
    let sources = sources(60);
    for clues in [None, Some(17..=34)] {
        let augmenter = Augmenter::new(1).copies(20).clues(clues.clone());
        let rows = rows(
            &augmenter,
            &text(&sources),
            &[Source, Column::Puzzle, Solution, Rating, Hardness],
        );
        assert_eq!(rows.iter().map(|row| &row[2]).collect::<HashSet<_>>().len(), 60 * 20);
        for row in rows {
            let source = sources[row[0].parse::<usize>().unwrap()];
            let (puzzle, solution): (Puzzle, Grid) =
                (row[1].parse().unwrap(), row[2].parse().unwrap());
            let judged = sudoku::Sudoku::from_bytes(*puzzle.cells()).unwrap().solution();
            assert_eq!(judged.unwrap().to_bytes(), *solution.cells());
            assert!(solution != source.solution && solution.minlex() == source.solution.minlex());

            let measures = |puzzle: Puzzle| {
                (puzzle.clues(), puzzle.rating().unwrap(), puzzle.hardness().unwrap())
            };
            let (count, rating, hardness) = measures(puzzle);
            assert_eq!(row[3..], [rating.to_string(), hardness.to_string()]);
            match clues {
                None => assert_eq!(measures(puzzle), measures(source.puzzle)),
                Some(_) => assert!((source.puzzle.clues()..=34).contains(&count)),
            }
        }
    }
}

#[test]
fn a_copy_depends_on_neither_the_threads_nor_the_other_copies_and_records() {
    let (sources, augmenter) = (sources(2_100), Augmenter::new(2).clues(17..=40));
    let all = puzzles(&augmenter.clone().copies(2_500).threads(1), &text(&sources[..5]));
    for (copies, threads) in [(1, 3), (7, 2), (1_024, 64), (1_025, 2), (2_500, 5)] {
        let fewer = puzzles(
            &augmenter.clone().copies(copies as u64).threads(threads),
            &text(&sources[..4]),
        );
        assert!(
            fewer.chunks(copies).eq(all.chunks(2_500).take(4).map(|own| &own[..copies])),
            "{copies}"
        );
    }
    // Every 100th record gives no copies.
    let text =
        String::from_iter(sources.chunks(100).map(|some| text(some) + &".".repeat(81) + "\n"));
    for (copies, threads) in [(1, 1), (1, 7), (3, 7)] {
        let rows = rows(
            &augmenter.clone().copies(copies).threads(threads),
            &text,
            &[Column::Id, Column::Source],
        );
        let expected = (0..2_100 * copies)
            .map(|id| vec![id.to_string(), (id / copies + id / copies / 100).to_string()]);
        assert!(rows.into_iter().eq(expected), "{copies}, {threads}");
    }
}

/// Fails if any count is over five standard deviations from their mean.
#[track_caller]
fn assert_even(counts: impl Iterator<Item = usize>) {
    let counts = Vec::from_iter(counts);
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    assert!(
        counts.iter().all(|&count| (count as f64 - mean).abs() < 5.0 * mean.sqrt()),
        "{counts:?}"
    );
}

#[test]
fn no_cell_digit_transposition_or_count_of_clues_is_favoured() {
    let (source, augmenter) = (sources(1), Augmenter::new(3).copies(40_000));
    for clues in [None, Some(17..=34)] {
        let copies = puzzles(&augmenter.clone().clues(clues.clone()), &text(&source));
        let count =
            |test: &dyn Fn(&Puzzle) -> bool| copies.iter().filter(|copy| test(copy)).count();
        assert_even((0..81).map(|cell| count(&|copy| copy.cells()[cell] != 0)));
        assert_even((1..=9).map(|digit| count(&|copy| copy.cells()[40] == digit)));
        let most = clues.map_or(source[0].puzzle.clues(), |_| 34);
        assert_even(
            (source[0].puzzle.clues()..=most).map(|clues| count(&|copy| copy.clues() == clues)),
        );
    }
    // A blank row stays one, unless the copy is transposed.
    let blank_row = format!("{}{}\n", ".".repeat(9), &source[0].solution.to_string()[9..]);
    let upright =
        puzzles(&augmenter, &blank_row).iter().filter(|copy| copy.rows().contains(&[0; 9])).count();
    assert_even([upright, 40_000 - upright].into_iter());
}

#[test]
fn an_array_needs_a_writer_that_can_seek() {
    let text = text(&sources(3));
    let augmenter = Augmenter::new(4).copies(5).layout(PuzzleLayout::new(PuzzleFormat::Npy));
    let refused = augmenter.augment([("f", Ok(text.as_bytes()))], Vec::new());
    assert!(matches!(refused, Err(Error::InvalidSetting { .. })));

    let (mut array, mut last) = (Cursor::new(Vec::new()), None);
    let inputs = [("f", Ok(text.as_bytes()))];
    let note = |progress: sudoku_mill::Progress| last = Some((progress.done, progress.total));
    augmenter.augment(inputs, sudoku_mill::Output::seekable(&mut array).progress(note)).unwrap();
    assert_eq!((array.position(), last), (128 + 15 * 162, Some((15, 15))));
    assert!(array.get_ref().escape_ascii().to_string().contains("(15, 2, 9, 9)"));
}
