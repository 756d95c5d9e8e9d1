//! What a seed promises.

use std::collections::HashSet;

use sha2::{Digest, Sha256};
use sudoku_mill::{Distinct, Error, Format, Generator, Grid, MAX_BOARDS, Method, Progress};

const METHODS: [Method; 2] = [Method::Backtrack, Method::Uniform];

fn bytes(generator: Generator) -> Vec<u8> {
    let mut bytes = Vec::new();
    let summary = generator.write(&mut bytes).unwrap();
    assert_eq!([summary.bytes.into(), generator.output_len()], [bytes.len() as u128; 2]);
    bytes
}

/// The first 64 bits of the SHA-256.
fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// These digests are a promise to users. A change that alters one needs a new method or format.
#[test]
fn seeded_output_never_changes() {
    let backtrack = Generator::new(42).count(100_000);
    let uniform = backtrack.method(Method::Uniform);
    let golden = [
        (backtrack, "a69e3ab6e072c34d"),
        (backtrack.crlf(true), "45f0540162484156"),
        (backtrack.format(Format::Line), "b6a08c70a2a156c7"),
        (backtrack.format(Format::Csv), "fc09a8cef3ab4e49"),
        (backtrack.format(Format::Npy), "f321b2acecfaeaab"),
        (backtrack.first_digit(5), "2be04b885bfdb63e"),
        (backtrack.count(300_000).distinct(Distinct::Symmetry), "1f6c1ecfbd000b5a"),
        (Generator::new(u64::MAX).count(1_000), "befccdd5ce045fdf"),
        (uniform, "a0f7d563bb215b6b"),
        (uniform.first_digit(5), "02a6317ade07e5d4"),
        (uniform.skip(MAX_BOARDS - 100_000), "5e6680f34dd830b2"),
        (Generator::new(u64::MAX).count(1_000).method(Method::Uniform), "9a1abcaad36db520"),
    ];
    assert_eq!(
        golden.map(|(generator, _)| digest(&bytes(generator))),
        golden.map(|(_, digest)| digest)
    );
}

#[test]
fn the_rank_order_never_changes() {
    let ranks = (0..1_000).chain((0..100_000).map(|step| step * 66_709_037_520_210_727));
    let cells: Vec<u8> = ranks.flat_map(|rank| *Grid::from_rank(rank).unwrap().cells()).collect();
    assert_eq!(digest(&cells), "2e02aad947038079");
}

#[test]
fn the_thread_count_changes_no_byte() {
    for (method, distinct, dropped) in [
        (Method::Backtrack, Distinct::Exact, 0),
        (Method::Uniform, Distinct::Exact, 0),
        (Method::Backtrack, Distinct::Symmetry, 11),
        (Method::Uniform, Distinct::Symmetry, 10),
    ] {
        let generator = Generator::new(4).count(300_000).method(method).distinct(distinct);
        let expected = bytes(generator.threads(1));
        for threads in [2, 3, 16, 1024] {
            let mut bytes = Vec::new();
            assert_eq!(generator.threads(threads).write(&mut bytes).unwrap().dropped, dropped);
            assert!(bytes == expected, "{generator:?}, {threads}");
        }
    }
}

#[test]
fn progress_counts_up_to_the_boards_that_must_be_made() {
    let generator = Generator::new(4).count(20_000);
    for (generator, total) in [
        (generator, 20_000),
        (generator.skip(30_000), 50_000),
        (generator.skip(30_000).method(Method::Uniform), 20_000),
        (generator.skip(280_000).distinct(Distinct::Symmetry), 300_000),
    ] {
        let mut done = Vec::new();
        let note = |progress: Progress| {
            assert_eq!(progress.total, total);
            done.push(progress.done);
        };
        generator.write(sudoku_mill::Output::from(std::io::sink()).progress(note)).unwrap();
        assert!(done.len() > 2 && done.is_sorted() && done[0] > 0, "{done:?}");
        assert_eq!(done.last(), Some(&total));
    }
}

#[test]
fn any_skip_and_count_give_that_part_of_a_longer_run() {
    for method in METHODS {
        let generator = Generator::new(2).method(method);
        let all = generator.count(10_000).grids().unwrap();
        for (skip, count) in
            [(0, 0), (0, 1), (0, 33), (0, 2_049), (5, 0), (2_047, 2), (4_096, 5_904)]
        {
            let part = generator.skip(skip as u64).count(count as u64).grids().unwrap();
            assert!(part == all[skip..skip + count], "{method:?}, {skip}, {count}");
        }
    }
}

#[test]
fn the_iterator_gives_the_same_boards_and_can_be_dropped_early() {
    for method in METHODS {
        let generator = Generator::new(4)
            .method(method)
            .distinct(Distinct::Symmetry)
            .skip(100_000)
            .count(200_000);
        let grids = generator.grids().unwrap();
        assert!(generator.iter().map(Result::unwrap).eq(grids.iter().copied()));
        assert!(
            generator
                .count(9_000_000)
                .iter()
                .take(3)
                .map(Result::unwrap)
                .eq(grids[..3].iter().copied())
        );
    }
    let mut refused = Generator::new(4).threads(0).iter();
    assert!(matches!(refused.next(), Some(Err(Error::InvalidSetting { .. }))));
    assert!(refused.next().is_none());
}

#[test]
fn boards_are_solved_and_neighbouring_seeds_share_none() {
    let mut seen = HashSet::new();
    for method in METHODS {
        for seed in [0, 1, 2, 42, 43, u64::MAX] {
            for grid in Generator::new(seed).method(method).count(30_000).grids().unwrap() {
                assert_eq!(Grid::try_from(*grid.cells()), Ok(grid));
                assert!(seen.insert(grid));
            }
        }
    }
}

#[test]
fn a_first_digit_is_on_every_board_and_they_stay_distinct() {
    for (method, digit) in METHODS.into_iter().flat_map(|method| (1..=9).map(move |d| (method, d)))
    {
        let grids =
            Generator::new(3).method(method).first_digit(digit).count(5_000).grids().unwrap();
        assert!(grids.iter().all(|grid| grid.cells()[0] == digit));
        assert_eq!(grids.iter().collect::<HashSet<_>>().len(), 5_000);
    }
}

#[test]
fn symmetry_drops_just_the_real_equivalent_pairs() {
    for (method, first_digit) in [(Method::Backtrack, None), (Method::Uniform, Some(7))] {
        let exact = Generator::new(4).method(method).first_digit(first_digit).count(300_000);
        let (mut expected, mut classes) = (exact.grids().unwrap(), HashSet::new());
        expected.retain(|grid| classes.insert(grid.minlex()));
        let dropped = 300_000 - expected.len() as u64;
        assert!((2..30).contains(&dropped), "about 8 pairs are expected, not {dropped}");

        let symmetry = exact.distinct(Distinct::Symmetry).count(expected.len() as u64);
        assert!(symmetry.grids().unwrap() == expected);
        assert_eq!(symmetry.write(std::io::sink()).unwrap().dropped, dropped);
        assert!(symmetry.skip(299_000).count(500).grids().unwrap() == expected[299_000..299_500]);
    }
}

#[test]
fn the_backtrackers_grids_come_back_from_their_ranks() {
    for grid in Generator::new(5).count(20_000).grids().unwrap() {
        assert_eq!(Grid::from_rank(grid.rank()).unwrap(), grid);
    }
}

#[test]
fn a_bad_setting_is_an_error_that_names_it() {
    let generator = Generator::new(6);
    for (generator, name) in [
        (generator.first_digit(0), "first digit"),
        (generator.first_digit(10), "first digit"),
        (generator.threads(0), "threads"),
        (generator.threads(1025), "threads"),
        (generator.format(Format::Npy).crlf(true), "crlf"),
        (generator.skip(MAX_BOARDS), "10^18"),
        (generator.skip(u64::MAX).count(u64::MAX), "10^18"),
    ] {
        let error = generator.write(std::io::sink()).unwrap_err();
        assert!(
            matches!(error, Error::InvalidSetting { .. }) && error.to_string().contains(name),
            "{error}"
        );
    }
}

#[test]
fn a_count_that_cannot_fit_in_memory_is_an_error() {
    let too_many = Generator::new(7).method(Method::Uniform).count(MAX_BOARDS);
    assert!(matches!(too_many.grids(), Err(Error::OutOfMemory { .. })));
    assert!(too_many.check().is_ok());
}

#[test]
fn what_is_impossible_is_refused_whatever_the_memory() {
    let (exact, symmetry) = (Generator::new(8), Generator::new(8).distinct(Distinct::Symmetry));
    for (generator, most, cause) in [
        (exact, 1 << 36, "at most 2^36 boards"),
        (symmetry, 5_472_730_538, "only 5472730538 boards"),
        (symmetry.method(Method::Uniform), 5_472_730_538, "only 5472730538 boards"),
    ] {
        assert!(generator.count(most).force(true).check().is_ok());
        for too_many in [generator.count(most + 1), generator.skip(most)] {
            let error = too_many.check().unwrap_err();
            assert!(matches!(error, Error::InvalidSetting { .. }), "{error}");
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}
