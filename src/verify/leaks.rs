//! Finds the records whose solutions a reference has, in any disguise.
//!
//! Only the records that are checked are held. Each grid of a reference is passed over unless its
//! signature is among theirs, and only then is it brought to minlex form.

use std::collections::{HashMap, HashSet};

use super::batch::{Batch, Findings};
use super::board_store::BoardStore;
use crate::board::grid::Grid;
use crate::board::symmetry::signature::{self, Signature};
use crate::error::Error;
use crate::parallel::dedup::Position;
use crate::platform::{memory, threads};
use crate::read::{Location, Place};

/// About the most memory that a record takes here.
const RECORD_BYTES: u64 = 320;

/// The solutions to look for, by their classes under symmetry.
pub(super) struct Wanted {
    signatures: HashSet<Signature, foldhash::fast::RandomState>,
    classes: HashMap<Grid, u32, foldhash::fast::RandomState>,
    /// Each record's position and class.
    records: Vec<(Position, u32)>,
}

/// Where the references first have each class that they have.
#[derive(Default)]
pub(super) struct Sightings(HashMap<u32, Location>);

impl Wanted {
    pub(super) fn new(store: &BoardStore, workers: usize) -> Result<Self, Error> {
        let batches = store.batches();
        let count = batches.iter().map(|batch| batch.boards).sum();
        memory::ensure_for_run(count as u64 * RECORD_BYTES, workers)?;
        let (signatures, classes) =
            (HashSet::default(), HashMap::with_capacity_and_hasher(count, Default::default()));
        let mut wanted = Self { signatures, classes, records: Vec::with_capacity(count) };
        for batches in batches.chunks(8 * workers) {
            let forms = threads::map(batches, workers, |batch| {
                Vec::from_iter(store.batch(batch.first).0.iter().map(Grid::minlex))
            });
            for (batch, forms) in batches.iter().zip(forms) {
                signature::each(&forms, |signature| _ = wanted.signatures.insert(signature));
                for (position, form) in (batch.first..).zip(forms) {
                    let next = wanted.classes.len() as u32;
                    wanted.records.push((position, *wanted.classes.entry(form).or_insert(next)));
                }
            }
        }
        Ok(wanted)
    }

    pub(super) fn find(
        &self,
        Findings { grids, starts, .. }: &Findings,
        hits: &mut Vec<(u32, Place)>,
    ) {
        let mut records = grids.iter().zip(starts);
        hits.clear();
        signature::each(grids, |signature| {
            if let Some((grid, &start)) =
                records.next().filter(|_| self.signatures.contains(&signature))
            {
                hits.extend(self.classes.get(&grid.minlex()).map(|&class| (class, start)));
            }
        });
        hits.sort_by_key(|&(_, start)| start);
    }

    /// The position of each record that leaks, and where a reference has its solution.
    pub(super) fn leaks<'a>(
        &'a self,
        seen: &'a Sightings,
    ) -> impl Iterator<Item = (Position, &'a Location)> {
        self.records.iter().filter_map(|(position, class)| Some((*position, seen.0.get(class)?)))
    }
}

impl Sightings {
    pub(super) fn add(&mut self, batch: &Batch) {
        for &(class, place) in &batch.hits {
            self.0.entry(class).or_insert_with(|| batch.chunk.locate(place));
        }
    }
}
