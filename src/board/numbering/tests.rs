use super::*;
use crate::simd::runnable_levels;
use crate::testing::{TestRng, symmetric_grids};

/// Felgenhauer and Jarvis's count of all grids.
const PUBLISHED_TOTAL: u128 = 6_670_903_752_021_072_936_960;

fn assert_round_trip(rank: u128) {
    assert_eq!(Grid::from_rank(rank).unwrap().rank(), rank);
}

#[test]
fn the_tables_add_up_to_the_published_total() {
    assert_eq!(u128::from(NUMBERING.patterns) * u128::from(RELABELLINGS), PUBLISHED_TOTAL);
    let completions = || NUMBERING.families.iter().map(|family| 72 * u64::from(family.deals.total));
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
        for grid in (0..2_000).map(|_| rng.disguise(&grid)).chain([grid]) {
            assert_eq!(Grid::from_rank(grid.rank()).unwrap(), grid);
        }
    }
}

#[test]
fn the_staged_path_equals_the_plain_one() {
    let mut rng = TestRng::new(4);
    for level in runnable_levels() {
        for first_digit in [None, Some(1), Some(9)].repeat(10) {
            let uniform = Uniform::new(rng.word(), first_digit);
            let first = rng.word() % 10_u64.pow(18);
            let mut grids = vec![Grid::SMALLEST; rng.below(3_000)];
            dispatch!(level, simd => staged::fill(simd, &uniform, first, &mut grids));
            for (position, grid) in (first..).zip(grids) {
                assert_eq!(grid, uniform.grid(position));
                assert!(first_digit.is_none_or(|digit| grid.cells()[0] == digit));
            }
        }
    }
}

#[test]
fn the_guided_search_finds_the_same_completion_in_every_class() {
    let mut rng = TestRng::new(5);
    for deals in NUMBERING.families.iter().map(|family| &family.deals) {
        let random = (0..50_000).map(|_| rng.below(deals.total as usize) as u32);
        for number in random.chain([0, deals.total - 1]) {
            let (block, within) = deals.find_block(deals.guess_block(number), number);
            assert_eq!(deals.scan_block(&ATLAS, block, within), deals.completion(&ATLAS, number));
        }
    }
}
