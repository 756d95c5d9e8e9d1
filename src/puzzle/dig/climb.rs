//! Climbs from a grid's minimal puzzle to one of a given [hardness].
//!
//! ```text
//! dig 0    the grid's usual minimal puzzle; queue it, with its hardness as its key
//! dig k    take the queued puzzle with the highest key (of equals, the latest), and lower its key
//!          by 1; add two of the grid's cells; dig the old clues, and last the two new ones, all in
//!          orders fixed by (seed, grid, k); queue the result if it is not queued yet, and its
//!          hardness is at most 20 below the key that was taken
//! puzzle   the first dig with the hardness asked for
//! ```
//!
//! That decides the bytes that a seed gives. Lowering the key gets the climb off a false summit.
//!
//! Most digs leave the order of the queue as it was. So when climbs are fewer than lanes, each makes
//! several digs at once on that bet, and drops those that started from the wrong puzzle.

use std::collections::{BTreeSet, HashSet};

use super::dice::Key;
use super::lanes::{self, Attempt, Start};
use super::rivals::Rivals;
use super::{Digger, Dug, puzzle_of};
use crate::board::grid::Grid;
use crate::puzzle::cell_set::{ALL_CELLS, CellSet, cells_in};
use crate::puzzle::rate::hardness;

/// The last guard against a climb that would never end. It also bounds the queue.
pub(super) const MOST_DIGS: u32 = 1_000_000;

/// How far below the key that was taken a result may be, and still be queued.
pub(super) const SLACK: i32 = 20;

/// Enough digs at once to keep the lanes busy, and the most that one climb bets on.
const ROUND_DIGS: usize = 32;
const LONGEST_BET: usize = 12;

/// A key, and the place of its puzzle among those queued.
type Entry = (i32, usize);

struct Climb {
    grid: usize,
    key: Key,
    digs: u32,
    queue: BTreeSet<Entry>,
    queued: Vec<CellSet>,
    is_queued: HashSet<CellSet, foldhash::fast::RandomState>,
    /// For each dig that is under way, the puzzle that it starts from. Dig 0 has none.
    bets: Vec<Option<usize>>,
}

pub(super) fn run(digger: &Digger, grids: &[Grid], goal: u32) -> Vec<Dug> {
    let mut results = vec![Dug { puzzle: None, attempts: digger.most_attempts }; grids.len()];
    let mut rivals = Vec::from_iter(grids.iter().map(|_| Rivals::default()));
    let new_climb = |(index, grid)| Climb::new(index, Key::new(digger.seed, grid));
    let mut climbs = Vec::from_iter(grids.iter().enumerate().map(new_climb));
    while !climbs.is_empty() {
        let each = ROUND_DIGS.div_ceil(climbs.len()).min(LONGEST_BET);
        let mut attempts = Vec::new();
        climbs.iter_mut().for_each(|climb| climb.bet(each, &mut attempts));
        let dug = lanes::dig(digger.level, grids, &digger.orbits, &attempts, &mut rivals);
        let mut rest = &dug[..];
        climbs.retain_mut(|climb| {
            let own = rest.split_off(..climb.bets.len()).expect("each bet has its dig");
            let summit = climb.take_in(digger, &grids[climb.grid], own, goal);
            if let Some(clues) = summit {
                results[climb.grid] = Dug {
                    puzzle: Some(puzzle_of(&grids[climb.grid], clues)),
                    attempts: climb.digs,
                };
                rivals[climb.grid] = Rivals::default();
            }
            summit.is_none() && climb.digs < digger.most_attempts
        });
    }
    results
}

impl Climb {
    fn new(grid: usize, key: Key) -> Self {
        Self {
            grid,
            key,
            digs: 0,
            queue: BTreeSet::new(),
            queued: Vec::new(),
            is_queued: HashSet::default(),
            bets: Vec::new(),
        }
    }

    /// Adds the next this many digs, as they will be if none of them is queued.
    fn bet(&mut self, digs: usize, attempts: &mut Vec<Attempt>) {
        self.bets.clear();
        if self.digs == 0 {
            self.bets.push(None);
            let (dice, start) = (self.key.attempt_dice(0), Start::Grid { target: 0 });
            return attempts.push(Attempt { grid: self.grid, dice, start });
        }
        let mut highest = Vec::from_iter(self.queue.iter().rev().take(digs).copied());
        for dig in self.digs..self.digs + digs as u32 {
            let Some((key, parent)) = highest.iter_mut().max() else { return };
            *key -= 1;
            self.bets.push(Some(*parent));
            let (mut dice, clues) = (self.key.attempt_dice(dig), self.queued[*parent]);
            let mut blanks = Vec::from_iter(cells_in(ALL_CELLS ^ clues).map(|cell| cell as u8));
            let added =
                [(); 2].map(|()| dice.draw(&mut blanks).expect("a minimal puzzle has blanks"));
            attempts.push(Attempt { grid: self.grid, dice, start: Start::Puzzle { clues, added } });
        }
    }

    /// Takes in the results of the bets that hold. Gives the first that reaches the goal.
    fn take_in(
        &mut self,
        digger: &Digger,
        grid: &Grid,
        dug: &[CellSet],
        goal: u32,
    ) -> Option<CellSet> {
        for (&bet, &clues) in self.bets.iter().zip(dug) {
            if self.queue.last().map(|&(_, parent)| parent) != bet
                || self.digs == digger.most_attempts
            {
                return None;
            }
            self.digs += 1;
            let taken = self.queue.pop_last();
            self.queue.extend(taken.map(|(key, parent)| (key - 1, parent)));
            if self.is_queued.contains(&clues) {
                continue;
            }
            let floor = taken.map_or(0, |(key, _)| (key - SLACK).max(0)) as u32;
            match hardness::at_least(floor, digger.level, &puzzle_of(grid, clues), grid) {
                Some(hardness) if hardness >= goal => return Some(clues),
                Some(hardness) => {
                    self.queue.insert((hardness as i32, self.queued.len()));
                    self.queued.push(clues);
                    self.is_queued.insert(clues);
                }
                None => {}
            }
        }
        None
    }
}
