//! Says which of the fields that the tree holds belong to one record, and hands them on.
//!
//! In a *series*, each member is a record, so one without a board is a fault. The boards that stand
//! right in any other container are one record, if [`resolve`] says that they can be.

use super::{Container, Gap, Held, MOST_GAPS, Tree};
use crate::error::{Error, GridError};
use crate::format::read::found::Found;
use crate::format::read::name::Name;
use crate::format::read::record::{Place, Wanted};
use crate::format::read::resolve::{Clash, Roles, are_related, resolve};

impl Tree {
    /// Makes each of the innermost container's own fields a record.
    pub(super) fn split(&mut self) {
        let (number, first) = (self.top().number, self.top().first);
        for held in self.held[first..].iter_mut().filter(|held| held.record == number) {
            self.last_number += 1;
            held.record = self.last_number;
        }
    }

    /// Gives the gaps their faults. An object that starts as a record does is one in any case.
    pub(super) fn fill_gaps(&mut self, has_records: bool) -> Result<(), Error> {
        let container = self.top();
        let (gaps, record_key) = (std::mem::take(&mut container.gaps), container.record_key);
        if has_records && gaps.len() > MOST_GAPS {
            let reason = format!(
                "from line {} on, over {MOST_GAPS} records in a row have no board",
                gaps[0].1
            );
            return Err(Error::unreadable(reason));
        }
        for Gap(at, line, first_key) in gaps.into_iter().rev() {
            if first_key.map_or(has_records, |key| key == record_key && !key.is_empty()) {
                let record = self.new_number();
                self.hold(
                    at.min(self.held.len()),
                    Name::default(),
                    Err(GridError::Missing),
                    line,
                    record,
                );
            }
        }
        Ok(())
    }

    /// Says whether the innermost container's own fields are one record.
    pub(super) fn gather_record(&mut self) -> bool {
        let Container { number, first, series_members, is_filled, .. } = *self.top();
        // The usual record.
        if is_filled == [true; 2] && self.held.len() == first + 2 {
            return true;
        }
        let is_own = |held: &Held| held.record == number;
        let is_unnamed = |held: &Held| held.field.name.role.is_none();
        // A list of as many numbers as there are records is a column, such as their levels.
        let is_column =
            |held: &mut Held| is_own(held) && is_unnamed(held) && held.members == series_members;
        if series_members > 9 {
            self.held.extract_if(first.., is_column).for_each(drop);
        }
        let (held, has_names) = (&mut self.held[first..], is_filled.contains(&true));
        let named = held.iter().filter(|held| is_own(held) && !is_unnamed(held));
        if has_names
            && !held.iter().all(is_own)
            && let Some(&Held { field, .. }) = named.clone().next()
        {
            // Lists of other stages of the same game are extras.
            let is_stage = |held: &Held| {
                !is_own(held)
                    && is_unnamed(held)
                    && held.context.name.role.is_none_or(|_| held.context.scope != number)
            };
            if held
                .iter()
                .filter(|held| is_stage(held))
                .all(|held| are_related(&held.field.reading, &field.reading))
            {
                for stage in held.iter_mut().filter(|held| is_stage(held)) {
                    stage.record = number;
                    stage.field.name = stage.context.name;
                    stage.field.name.role = None;
                }
            }
            held.sort_by_key(|held| !is_own(held));
        }
        self.fields.clear();
        self.fields.extend(held.iter().filter(|held| is_own(held)).map(|held| held.field));
        let chosen = match resolve(&self.fields, Wanted::Both) {
            Ok(Roles::Lone(_)) => 1,
            Ok(Roles::Pair(..)) => 2,
            Err(Clash::Rivals(..) | Clash::Strangers(GridError::TwoBoards)) => return false,
            Err(Clash::Strangers(_)) => 2,
        };
        // Only names make extras.
        has_names || self.fields.len() <= chosen
    }

    pub(super) fn hand_on(&mut self, found: &mut Found) -> Result<(), Error> {
        let line = |held: &Held| held.field.place.line();
        let mut records = self.held.chunk_by(|a, b| a.record == b.record).peekable();
        while let Some(record) = records.next() {
            self.fields.clear();
            self.fields.extend(record.iter().map(|held| held.field));
            if let [only] = &mut self.fields[..]
                && only.name.role.is_none()
                && record[0].context.name.role.is_some()
            {
                only.name = record[0].context.name;
            }
            if let Some(line) = line(&record[0])
                .filter(|&own| records.peek().and_then(|next| line(&next[0])) == Some(own))
            {
                self.fields
                    .iter_mut()
                    .for_each(|field| field.place = Place::SharedLine { line, index: 0 });
            }
            found.add(&self.fields, record[0].context.scope)?;
        }
        self.held.clear();
        self.open.iter_mut().for_each(|container| container.first = 0);
        Ok(())
    }
}
