//! Takes the batches of a check through the pipeline: first the inputs, and then any references.

use super::batch::{BATCH_BYTES, BATCH_ENTRIES, Batch, Lone};
use super::bias::Tally;
use super::board_store::BoardStore;
use super::leaks::{Sightings, Wanted};
use super::totals::{Seen, Totals};
use super::{Report, Verifier};
use crate::board::distinct::Distinct;
use crate::convert::solved::Solved;
use crate::error::{Error, invalid};
use crate::parallel::dedup::{ByShard, FirstSeen, Size};
use crate::parallel::pipeline::{self, BATCHES_PER_WORKER, Pace, Pipeline};
use crate::platform::memory;

/// Puts the next records into a batch. Says whether there are any more.
pub(super) type Fill<'a> = &'a mut (dyn FnMut(&mut Batch) -> bool + Send);

impl Verifier {
    pub(super) fn run(&self, fill: Fill) -> Result<Report, Error> {
        if self.shared_solutions && self.distinct == Some(Distinct::Symmetry) {
            return Err(invalid!(
                "" [shared_solutions] " does not go with " [distinct] " symmetry, which compares solutions"
            ));
        }
        let workers = pipeline::reading_workers(self.threads)?;
        let in_flight = (workers * BATCHES_PER_WORKER) as u64 * BATCH_BYTES;
        memory::ensure_for_run(
            if self.force { 0 } else { in_flight },
            pipeline::threads_for(workers),
        )?;
        let mut first = Batch::default();
        let mut first = fill(&mut first).then_some(first);
        let expected = first.as_ref().map_or(0, |batch| batch.chunk.expected_records);
        let set = FirstSeen::new(
            self.distinct.unwrap_or_default(),
            Size::growing(expected, workers).force(self.force),
        );
        let seen = Seen { set, board_store: BoardStore::default() };
        let (pipeline, mut totals) = (Pipeline::new(workers)?, Totals::new(self, &seen));

        let (mut positions, mut first_reference) = ((0..).step_by(BATCH_ENTRIES), None);
        let claim = |batch: &mut Batch| {
            let has_more = first_reference.is_none() && fill_after(&mut first, fill, batch);
            if has_more && batch.chunk.is_reference {
                first_reference = Some(std::mem::take(batch));
            }
            batch.first = positions.next().expect("it has no end");
            has_more && first_reference.is_none()
        };
        pipeline.run(
            Pace::Quick,
            claim,
            |batch, scratch| self.examine(&seen, batch, scratch),
            |batch| totals.add(batch),
        )?;
        if self.distinct.is_none() {
            totals.add_disguises(workers)?;
        }
        if let Some(first) = first_reference {
            find_leaks(
                &pipeline,
                Wanted::new(&seen.board_store, workers)?,
                first,
                fill,
                &mut totals,
            )?;
        }
        Ok(totals.finish())
    }

    fn examine(
        &self,
        Seen { set, board_store }: &Seen,
        batch: &mut Batch,
        (solved, by_shard): &mut (Solved, ByShard),
    ) -> Result<(), Error> {
        batch.examine(if self.puzzles { Lone::Puzzle } else { Lone::Solved }, solved)?;
        batch.tally = self.stats.then(|| Tally::of(&batch.found.grids));
        board_store.add(batch)?;
        set.insert(
            batch.first,
            &batch.found.grids,
            |at| board_store.grid(at),
            by_shard,
            &mut batch.repeats,
        )
    }
}

/// Hands out a batch that has been filled already, and then fills the others.
fn fill_after(first: &mut Option<Batch>, fill: Fill, batch: &mut Batch) -> bool {
    first.take().map(|first| *batch = first).is_some() || fill(batch)
}

fn find_leaks(
    pipeline: &Pipeline,
    wanted: Wanted,
    first: Batch,
    fill: Fill,
    totals: &mut Totals,
) -> Result<(), Error> {
    let (mut first, mut sightings) = (Some(first), Sightings::default());
    let claim = |batch: &mut Batch| fill_after(&mut first, fill, batch);
    let work = |batch: &mut Batch, solved: &mut Solved| {
        // An input that could not be opened does not say what it is.
        if !batch.chunk.is_reference && batch.chunk.failure.is_none() {
            return Err(invalid!("references must come after all other inputs"));
        }
        batch.chunk.is_reference = true;
        batch.examine(Lone::Either, solved)?;
        wanted.find(&batch.found, &mut batch.hits);
        Ok(())
    };
    pipeline.run(Pace::Quick, claim, work, |batch| {
        sightings.add(batch);
        totals.add(batch)
    })?;
    wanted.leaks(&sightings).for_each(|(position, first)| totals.add_leak(position, first));
    Ok(())
}
