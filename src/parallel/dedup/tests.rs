use std::collections::HashMap;
use std::hash::BuildHasherDefault;

use super::*;
use crate::testing::TestRng;

/// Gives every board the same hash.
#[derive(Default)]
struct Colliding;

impl Hasher for Colliding {
    fn write(&mut self, _: &[u8]) {}
    fn finish(&self) -> u64 {
        0
    }
}

/// Both kinds of entry, in tables that must grow, with both kinds of repeat.
fn assert_agrees_with_a_plain_map<H: BuildHasher + Default>(seed: usize) {
    let size = [Size::of(0, 2), Size::growing(0, 2)][seed % 2];
    let distinct = [Distinct::Exact, Distinct::Symmetry][seed / 2 % 2];
    let mut rng = TestRng::new(seed as u64);
    let mut pool: Vec<Grid> = (0..100).map(|_| rng.grid()).collect();
    pool.extend(pool.clone().iter().map(|grid| rng.equivalent(grid)));
    let grids: Vec<Grid> = (0..1_000).map(|_| pool[rng.below(pool.len())]).collect();
    let recall = |position: Position| grids[position as usize];
    let mut plain = HashMap::new();
    let expected: Vec<Position> = (0..1_000)
        .filter(|&at| *plain.entry(distinct.key(&recall(at))).or_insert(at) != at)
        .collect();

    let (set, mut repeats) = (FirstSeen::<H>::new(distinct, size), Vec::new());
    let mut batches: Vec<_> = (0..).step_by(50).zip(grids.chunks(50)).collect();
    while !batches.is_empty() {
        let (first, batch) = batches.swap_remove(rng.below(batches.len()));
        set.insert(first, batch, recall, &mut ByShard::default(), &mut repeats).unwrap();
    }
    repeats.sort_unstable();
    assert_eq!(repeats, expected);
    for (key, position) in plain {
        assert_eq!(set.earliest(&key, recall), Some(position));
    }
}

#[test]
fn the_earliest_wins_in_any_order_of_batches() {
    (0..60).for_each(assert_agrees_with_a_plain_map::<foldhash::fast::RandomState>);
}

#[test]
fn equal_hashes_do_not_make_boards_equal() {
    (0..4).for_each(assert_agrees_with_a_plain_map::<BuildHasherDefault<Colliding>>);
}

#[test]
fn a_worker_can_go_on_after_a_lack_of_memory() {
    let (grids, mut by_shard, mut repeats) = ([Grid::SMALLEST; 2], ByShard::default(), Vec::new());
    let mut insert = |first, capacity| {
        let set = <FirstSeen<BuildHasherDefault<Colliding>>>::new(
            Distinct::Exact,
            Size { capacity, ..Size::growing(0, 2) },
        );
        set.insert(first, &grids, |_| grids[0], &mut by_shard, &mut repeats)
    };
    assert!(matches!(insert(0, 1 << 55), Err(Error::OutOfMemory { .. })));
    insert(2_000, 0).unwrap();
    assert_eq!(repeats, [2_001]);
}

#[test]
fn the_memory_estimate_matches_the_tables_and_they_are_well_filled() {
    for boards in [10_000, 900_000, 1_000_000, 10_000_000] {
        let (size, mut rng) = (Size::of(boards, 2), TestRng::new(boards));
        let set = <FirstSeen>::new(Distinct::Exact, size);
        let batch: Vec<Grid> = (0..1_000).map(|_| rng.equivalent(&Grid::SMALLEST)).collect();
        set.insert(0, &batch, |at| batch[at as usize], &mut ByShard::default(), &mut Vec::new())
            .unwrap();
        let Tables::Short(shards) = &set.tables else { panic!("{boards} positions are few") };
        let tables = &shards.map.shards()[..size.shards];
        let slots: u64 = tables.iter().map(|shard| shard.read().buckets() as u64).sum();
        assert_eq!(5 * slots, size.bytes());
        assert!(boards < 100_000 || slots < boards * 3 / 2, "{slots} slots for {boards}");
    }
}
