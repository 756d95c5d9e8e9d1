use super::*;
use crate::testing::{TestRng, symmetric_grids};

/// Felgenhauer and Jarvis's count of all grids.
const PUBLISHED_TOTAL: u128 = 6_670_903_752_021_072_936_960;

fn assert_round_trip(rank: u128) {
    assert_eq!(Grid::from_rank(rank).unwrap().rank(), rank);
}

#[test]
fn the_tables_add_up_to_the_published_total() {
    assert_eq!(u128::from(NUMBERING.patterns) * u128::from(RELABELLINGS), PUBLISHED_TOTAL);
    let completions =
        || NUMBERING.families.iter().map(|family| 72 * u64::from(family.completions.total));
    assert_eq!(completions().min(), Some(6_831_977_472));
    assert_eq!(completions().max(), Some(7_802_998_272));
}

#[test]
fn random_ranks_come_back() {
    let mut rng = TestRng::new(2);
    for _ in 0..50_000 {
        assert_round_trip(
            (u128::from(rng.word()) << 64 | u128::from(rng.word())) % PUBLISHED_TOTAL,
        );
    }
}

#[test]
fn ranks_come_back_at_both_ends_and_at_every_class_boundary() {
    for labels in [0, 1, 40_320, RELABELLINGS - 1] {
        let first = u128::from(labels) * u128::from(NUMBERING.patterns);
        for family in &NUMBERING.families {
            assert_round_trip(first + u128::from(family.patterns.start));
            assert_round_trip(first + u128::from(family.patterns.end - 1));
        }
    }
}

#[test]
fn there_is_no_grid_past_the_last() {
    for rank in [PUBLISHED_TOTAL, u128::MAX] {
        let message = Grid::from_rank(rank).unwrap_err().to_string();
        assert!(message.contains(&(PUBLISHED_TOTAL - 1).to_string()), "{message}");
    }
}

#[test]
fn highly_symmetric_grids_come_back() {
    let mut rng = TestRng::new(3);
    for grid in symmetric_grids() {
        for grid in (0..2_000).map(|_| rng.equivalent(&grid)).chain([grid]) {
            assert_eq!(Grid::from_rank(grid.rank()).unwrap(), grid);
        }
    }
}

#[test]
fn the_guided_search_finds_the_same_completion_in_every_class() {
    let mut rng = TestRng::new(5);
    for completions in NUMBERING.families.iter().map(|family| &family.completions) {
        let random = (0..50_000).map(|_| rng.below(completions.total as usize) as u32);
        for number in random.chain([0, completions.total - 1]) {
            let (block, within) = completions.find_block(completions.guess_block(number), number);
            assert_eq!(completions.scan_block(block, within), completions.completion(number));
        }
    }
}
