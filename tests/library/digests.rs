//! Digests of runs large enough to catch a shortcut that is wrong once in 100,000 times.
//!
//! They are a promise to users. `.ci/run` checks them all, at each vector level that the machine has.

use sha2::{Digest, Sha256};
use sudoku_mill::{
    Augmenter, Column, Difficulty, Format, Generator, Method, PuzzleFormat, PuzzleGenerator,
    PuzzleLayout, Split, Symmetry,
};

/// The first 64 bits of the SHA-256.
fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

fn puzzles(count: u64) -> PuzzleGenerator {
    PuzzleGenerator::new(Generator::new(19).count(count))
        .layout(PuzzleLayout::new(PuzzleFormat::Line))
}

#[track_caller]
fn assert_digests<const N: usize>(golden: [(PuzzleGenerator, &str); N]) {
    let digest_of = |(generator, _): &(PuzzleGenerator, _)| {
        let mut bytes = Vec::new();
        generator.write(&mut bytes).unwrap();
        digest(&bytes)
    };
    assert_eq!(golden.each_ref().map(digest_of), golden.map(|(_, digest)| digest));
}

#[test]
fn a_million_boards_never_change() {
    for (method, golden) in
        [(Method::Backtrack, "aad0f6f454e48d33"), (Method::Uniform, "36650f36279f8c69")]
    {
        let mut bytes = Vec::new();
        Generator::new(19)
            .count(1_000_000)
            .method(method)
            .format(Format::Npy)
            .write(&mut bytes)
            .unwrap();
        assert_eq!(digest(&bytes), golden);
    }
}

#[test]
#[ignore = "it is slow, and left to CI"]
fn a_million_minimal_puzzles_never_change() {
    assert_digests([(puzzles(1_000_000), "2eaecc7a2fa68697")]);
}

#[test]
#[ignore = "it is slow, and left to CI"]
fn puzzles_of_each_symmetry_level_and_some_counts_of_clues_never_change() {
    assert_digests([
        (puzzles(50_000).symmetry(Symmetry::Rotate180), "51b2038bb31d33fa"),
        (puzzles(50_000).symmetry(Symmetry::Rotate90), "3cd31d2f8c76de8c"),
        (puzzles(50_000).symmetry(Symmetry::Mirror), "6e9445c60ef714ef"),
        (puzzles(50_000).symmetry(Symmetry::Flip), "ac401496472edd2f"),
        (puzzles(1_000).difficulty(Difficulty::Easy), "638a692f3f840a6e"),
        (puzzles(20_000).difficulty(Difficulty::Medium), "74c1b5b5019dfbc6"),
        (puzzles(20_000).difficulty(Difficulty::Hard), "387b978b60ed06d5"),
        (puzzles(20_000).difficulty(Difficulty::Expert), "cc5e043d111e3e8b"),
        (puzzles(100).clues(21..=21), "5b17415e0f5976bd"),
        (puzzles(1_000).clues(22..=22), "8cbd3c7333257ee3"),
        (puzzles(20_000).clues(24..=24), "0f34994b500757b8"),
        (puzzles(50_000).clues(30..=30), "bf59455c602829ec"),
        (puzzles(50_000).clues(25..=80), "4660617f4d25ba2a"),
        (puzzles(5_000).clues(26..=40).symmetry(Symmetry::Rotate180), "b9be7a45709da81b"),
        (puzzles(2_000).clues(30..=30).difficulty(Difficulty::Expert), "af8df87e29cde74e"),
    ]);
}

#[test]
#[ignore = "it is slow, and left to CI"]
fn hardness_and_hard_puzzles_never_change() {
    let hardness = PuzzleLayout::new(PuzzleFormat::Csv).columns([Column::Hardness]);
    assert_digests([
        (puzzles(100_000).layout(hardness), "756524d91ae9b92d"),
        (puzzles(5_000).min_hardness(1), "51c9775d0cb90e59"),
        (puzzles(1_000).min_hardness(60), "e93f6267c73786d7"),
        (puzzles(200).min_hardness(100), "7ed464c5b4a07c8c"),
        (puzzles(30).min_hardness(120), "24c20299aaf3c15e"),
    ]);
}

#[test]
#[ignore = "it is slow, and left to CI"]
fn full_ratings_and_puzzles_dug_for_them_never_change() {
    let rated = |count, first: &str, last: &str| {
        puzzles(count).rating(first.parse().unwrap()..=last.parse().unwrap())
    };
    assert_digests([
        (rated(100, "3.2", "3.2"), "790ae65c20ef95e2"),
        (rated(50, "8.5", "11.9"), "cf2a54316d382af7"),
        (rated(100, "6.5", "7.0").clues(28..=32).symmetry(Symmetry::Rotate180), "9f1aa4d272109c3e"),
    ]);
}

#[test]
fn steps_and_canonical_forms_never_change_at_any_thread_count() {
    for threads in [1, 3] {
        let columns = |count, columns: &[Column]| {
            PuzzleGenerator::new(Generator::new(19).count(count).threads(threads))
                .layout(PuzzleLayout::new(PuzzleFormat::Jsonl).columns(columns.to_vec()))
        };
        assert_digests([
            (columns(10_000, &[Column::Steps, Column::Order]), "870818f59d288939"),
            (columns(20, &[Column::Steps]).min_hardness(90), "ee1e8e64ed453db2"),
            (columns(10_000, &[Column::Canonical]), "445946dad453eaed"),
        ]);
    }
}

#[test]
fn the_parts_of_a_split_never_change() {
    let grids = Generator::new(19).count(200_000).grids().unwrap();
    for (split, golden) in [
        ("train=80,valid=10,test=10", "b037bbc14fe740c1"),
        ("old-train=80,old-valid=10,old-test=10", "d45c8b21923ef2bc"),
    ] {
        let split: Split = split.parse().unwrap();
        assert_eq!(
            digest(&Vec::from_iter(grids.iter().map(|grid| split.part_of(grid) as u8))),
            golden
        );
    }
}

#[test]
fn copies_never_change() {
    let mut sources = Vec::new();
    puzzles(1_000).write(&mut sources).unwrap();
    let columns = [Column::Id, Column::Source, Column::Puzzle, Column::Solution, Column::Clues];
    let augmenter = Augmenter::new(21).copies(100);
    for (augmenter, golden) in [
        (augmenter.clone(), "82a3f8cd0aa24089"),
        (augmenter.clone().clues(17..=34), "8337047426d02163"),
        (
            augmenter
                .clues(30..=81)
                .layout(PuzzleLayout::new(PuzzleFormat::Jsonl).columns(columns)),
            "c29350be1ff0f099",
        ),
    ] {
        let mut bytes = Vec::new();
        augmenter.augment([("sources", Ok(&sources[..]))], &mut bytes).unwrap();
        assert_eq!(digest(&bytes), golden);
    }
}
