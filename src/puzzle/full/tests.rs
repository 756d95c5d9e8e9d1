//! Each tuned search against its plain twin, on the marks that rating some puzzles goes through.

use super::chains::branches::Search;
use super::chains::graph::Graph;
use super::chains::reach::Reach;
use super::chains::shortest::Shortest;
use super::chains::spread::Mode;
use super::chains::{plain, simple};
use super::*;
use crate::generate::generator::Generator;
use crate::generate::puzzles::{PuzzleGenerator, SolvedPuzzle};
use crate::puzzle::cell_set::{PEERS, cells_in};
use crate::puzzle::rate::Difficulty;
use crate::puzzle::rate::fast::cells_in_just;

fn puzzles(expert: u64, hard: u64) -> Vec<SolvedPuzzle> {
    let generator = |count| PuzzleGenerator::new(Generator::new(41).count(count));
    let expert = generator(expert).difficulty(Difficulty::Expert).puzzles().unwrap();
    [expert, generator(hard).min_hardness(90).puzzles().unwrap()].concat()
}

fn each_pair(pencil: &Pencil) -> impl Iterator<Item = [usize; 2]> {
    cells_in(pencil.empty).flat_map(|later| {
        cells_in(pencil.empty & ((1 << later) - 1)).map(move |earlier| [later, earlier])
    })
}

/// Gives `check` the marks before each step, that step, and something that it keeps for one puzzle.
fn each_state<Kept: Default>(
    puzzles: Vec<SolvedPuzzle>,
    mut check: impl FnMut(&Pencil, &Solution, Deduction, &mut Kept),
) {
    for dug in puzzles {
        let (mut rater, mut kept) =
            (Rater::new(&dug.puzzle, &dug.solution, u8::MAX), Kept::default());
        loop {
            rater.marks.apply_all_rules();
            let pencil = Pencil::of(&rater.marks);
            let Some(step) = rater.next() else { break };
            check(&pencil, &rater.solution, step, &mut kept);
        }
    }
}

#[test]
fn every_step_removes_something_and_never_a_digit_of_the_solution() {
    let mut ratings = std::collections::BTreeSet::new();
    each_state(puzzles(3_000, 30), |_, solution, step, ()| {
        let is_true = |digit: usize| {
            cells_in(step.removed[digit]).any(|cell| usize::from(solution[cell]) == digit)
        };
        assert!(step.removed != [0; 9] && !(0..9).any(is_true), "{step:?}");
        ratings.insert(step.tenths);
    });
    assert!(ratings.len() > 30, "{ratings:?}");
}

#[test]
fn loops_and_aligned_exclusion_equal_their_searches_without_filters() {
    each_state(puzzles(500, 5), |pencil, _, step, triplets: &mut aligned::Triplets| {
        assert_eq!(loops::best(pencil), loops::best_among(pencil, |cells, _| cells));
        if step.tenths >= aligned::PAIR {
            let pairs = cells_in_just(2, pencil.places);
            let plain = each_pair(pencil)
                .find_map(|pair| aligned::exclude(pencil, aligned::PAIR, pair, pairs));
            assert_eq!(aligned::first_pair(pencil), plain);
            let small = pairs | cells_in_just(3, pencil.places);
            let plain = each_pair(pencil).find_map(|pair @ [a, b]| {
                aligned::first_with_third(
                    pencil,
                    pair,
                    small & (PEERS[a] | PEERS[b]) & !(1 << a | 1 << b),
                    small,
                )
            });
            assert_eq!(triplets.first(pencil), plain);
        }
    });
}

#[test]
fn the_shortest_chain_is_the_first_of_a_search_from_every_candidate() {
    each_state(puzzles(600, 5), |pencil, solution, step, shortest: &mut Shortest| {
        if step.tenths >= 65 {
            let blind = Graph::new(pencil, None);
            let steps = |found: Vec<chains::Inference>| {
                Vec::from_iter(found.iter().map(|found| (found.step, found.size)))
            };
            let plain = steps(simple::all_among(&blind, |_| true, |_| true));
            assert_eq!(steps(simple::all(&mut Reach::new(&blind))), plain);
            let best =
                shortest.find(&mut Reach::new(&Graph::new(pencil, Some(solution))), solution);
            assert_eq!(best, plain.first().map(|&(step, _)| step));
        }
    });
}

#[test]
fn branches_equal_their_plain_twin() {
    each_state(puzzles(60, 2), |pencil, solution, step, search: &mut Search| {
        for mode in
            [Mode::Nishio, Mode::Static, Mode::Dynamic(0)].into_iter().filter(|_| step.tenths >= 75)
        {
            let best = search.best(&mut Reach::new(&Graph::new(pencil, Some(solution))), mode);
            assert_eq!(best, plain::best(pencil, mode), "{mode:?}");
        }
    });
}

#[test]
fn every_nested_level_is_sound() {
    let mut is_tried = false;
    each_state(puzzles(0, 1), |pencil, solution, step, ()| {
        let is_first = step.tenths >= 85 && !std::mem::replace(&mut is_tried, true);
        for level in (1..=4).filter(|_| is_first) {
            let step = Search::default()
                .best(&mut Reach::new(&Graph::new(pencil, Some(solution))), Mode::Dynamic(level))
                .unwrap();
            assert!((0..81).all(|cell| step.removed[usize::from(solution[cell])] >> cell & 1 == 0));
        }
    });
    assert!(is_tried);
}
