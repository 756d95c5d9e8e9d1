//! Finds a [`Spread`]. Most of the time for a hard puzzle is spent here.
//!
//! A candidate is deleted as soon as it is off, and not when its turn comes, which keeps the order of the
//! deletions. So only a *trigger*, which leaves some group with one member, has to wait in a queue.

use std::hint::select_unpredictable;

use super::graph::{Fact, GROUPS, Graph, Group, MOST_NODES, Node};
use super::nested::{self, Removal};
use super::spread::{Clash, Derivation, FloorChunk, Mode, Reason, Spread, UNKNOWN};
use crate::board::digits::ALL;
use crate::platform::bits::ones;
use crate::puzzle::full::pencil::{Places, count};

/// The places that a group has left, and above those their number less two. So it turns negative when
/// just one is left.
type Tally = i16;
const ONE_MEMBER: Tally = 1 << 9;

/// Added to a tally, this keeps it from ever turning negative.
const IGNORED: Tally = 16 * ONE_MEMBER;

/// The tally of a group with a member that is on.
const SETTLED: Tally = IGNORED + ALL as Tally;

/// The facts that one rests on, with itself. Facts take the bits in turn, so every 64th shares one, and
/// the count of the bits is only a floor.
type Basis = u64;

const NODES_IN_A_CHUNK: usize = size_of::<FloorChunk>() / 2;

/// The length of a table of candidates. The entry for [`MOST_NODES`], which is no candidate, stays empty.
const ROOM: usize = (MOST_NODES + 1).next_multiple_of(NODES_IN_A_CHUNK);

pub(super) struct Spreader {
    mode: Mode,
    first_tallies: [Tally; GROUPS],
    tallies: [Tally; GROUPS],
    /// For each candidate that is known.
    bases: [Basis; ROOM],
    floors: [[u8; 2]; ROOM],
    derivations: [Derivation; ROOM],
    /// Each with the tallies of its groups just after it was deleted.
    triggers: [(Node, [Tally; 4]); ROOM],
}

/// How far a spread has come. It stands apart from the tables, so that it can stay in registers.
#[derive(Clone, Copy, Default)]
struct Counts {
    facts: usize,
    triggers: usize,
    triggers_taken: usize,
    /// Every trigger after this many is too large to be followed for its own sake.
    small_triggers: usize,
}

impl Default for Spreader {
    fn default() -> Self {
        Self {
            mode: Mode::Static,
            first_tallies: [0; _],
            tallies: [0; _],
            bases: [0; _],
            floors: [[0; 2]; _],
            derivations: [Derivation { fact: Fact::off(0), reason: Reason::Assumed }; _],
            triggers: [(0, [0; 4]); _],
        }
    }
}

impl Spreader {
    /// Gets ready for any number of runs on this graph.
    pub(super) fn prepare(&mut self, graph: &Graph, mode: Mode) {
        self.mode = mode;
        let most = if mode == Mode::Static { 2 } else { 9 };
        for (tally, &places) in self.first_tallies.iter_mut().zip(&graph.occupied) {
            let size = count(places) as Tally;
            let ignored = if (2..=most).contains(&size) { 0 } else { IGNORED };
            *tally = places as Tally + (size - 2) * ONE_MEMBER + ignored;
        }
        if mode == Mode::Nishio {
            self.first_tallies[..81].fill(SETTLED);
        }
    }

    /// It may stop once all that can still come rests on a fact of size `too_large` or more.
    pub(super) fn run(
        &mut self,
        graph: &Graph,
        assumed: Fact,
        too_large: u32,
        spread: &mut Spread,
    ) {
        let nodes = graph.len().next_multiple_of(NODES_IN_A_CHUNK);
        self.floors[..nodes].fill([UNKNOWN; 2]);
        self.tallies = self.first_tallies;
        spread.nested.clear();

        let mut counts = Counts::default();
        let mut end = self.assume(graph, &mut counts, assumed);
        if let Mode::Dynamic(level @ 1..) = self.mode {
            end = end
                .and_then(|()| self.follow_nested(graph, &mut counts, level, &mut spread.nested));
        } else {
            end = end.and_then(|()| self.follow_triggers(graph, &mut counts, too_large));
        }

        spread.clash = end.err();
        self.floors[..nodes].as_flattened().as_chunks().0.clone_into(&mut spread.floors);
        self.derivations[..counts.facts].clone_into(&mut spread.derivations);
    }

    fn assume(&mut self, graph: &Graph, counts: &mut Counts, fact: Fact) -> Result<(), Clash> {
        if fact.is_on {
            self.learn(counts, fact, Reason::Assumed, 0, 1);
            return self.follow_weak_links(graph, counts, fact.node, u32::MAX);
        }
        self.delete(graph, counts, fact.node, Reason::Assumed, 0, 1);
        counts.small_triggers = counts.triggers;
        Ok(())
    }

    /// A nested step may be small however late it comes, so here no trigger is too large.
    fn follow_nested(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        level: u8,
        used: &mut Vec<Removal>,
    ) -> Result<(), Clash> {
        let (mut working, mut seen) = (graph.pencil.clone(), 0);
        while seen < counts.facts {
            counts.small_triggers = counts.triggers;
            self.follow_triggers(graph, counts, u32::MAX)?;
            for new in self.derivations[seen..counts.facts].iter().filter(|new| !new.fact.is_on) {
                let candidate = graph.at(new.fact.node);
                working.remove(candidate.cell.into(), candidate.digit.into());
            }
            seen = counts.facts;
            for removal in nested::steps(graph, &working, level) {
                let (reason, basis) =
                    (Reason::Nested(used.len() as u16), self.basis_of(&removal.needs));
                let facts_before = counts.facts;
                for &node in &removal.nodes {
                    if self.floors[usize::from(node)] == [UNKNOWN; 2] {
                        self.delete(graph, counts, node, reason, basis, basis.count_ones() + 1);
                    }
                }
                used.extend((counts.facts > facts_before).then_some(removal));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn follow_triggers(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        too_large: u32,
    ) -> Result<(), Clash> {
        let (mut own, mut end) = (*counts, Ok(()));
        while end.is_ok() && own.triggers_taken < own.small_triggers {
            end = self.follow_next_trigger(graph, &mut own, too_large);
        }
        *counts = own;
        end
    }

    /// All that one trigger turns on is known before the links of any of those are followed.
    #[inline(always)]
    fn follow_next_trigger(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        too_large: u32,
    ) -> Result<(), Clash> {
        const SIGNS: u64 = 0x8000_8000_8000_8000;
        let (trigger, tallies) = &self.triggers[counts.triggers_taken];
        counts.triggers_taken += 1;
        let groups = &graph.at(*trigger).groups;
        let tallies = tallies.iter().rfold(0, |all, &tally| all << 16 | u64::from(tally as u16));
        let first_new = counts.facts;
        for kind in ones(tallies & SIGNS).map(|sign| sign / 16) {
            let last = graph.first_at(groups[kind], (tallies >> (16 * kind)) as Places);
            self.turn_on(graph, counts, last, groups[kind])?;
        }
        for new in first_new..counts.facts {
            self.follow_weak_links(graph, counts, self.derivations[new].fact.node, too_large)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn turn_on(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        last: Node,
        group: Group,
    ) -> Result<(), Clash> {
        let (fact, reason) = (Fact::on(last), Reason::Last(group));
        if self.floor(fact) == UNKNOWN {
            self.bases[usize::from(last)] = 0;
            let basis = self.basis_of(graph.slots(group));
            let floor = basis.count_ones() + 1;
            self.check(fact, reason, floor)?;
            self.learn(counts, fact, reason, basis, floor);
        }
        Ok(())
    }

    #[inline(always)]
    fn follow_weak_links(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        node: Node,
        too_large: u32,
    ) -> Result<(), Clash> {
        let mut left = [0; 4];
        for (left, &group) in left.iter_mut().zip(&graph.at(node).groups) {
            *left = std::mem::replace(&mut self.tallies[usize::from(group)], SETTLED) as Places;
        }
        let (reason, basis) = (Reason::Link(node), self.bases[usize::from(node)]);
        let floor = u32::from(self.floor(Fact::on(node))) + 1;
        for (other, _) in graph.weak_links(node, left, self.mode != Mode::Nishio) {
            self.check(Fact::off(other), reason, floor)?;
            self.delete(graph, counts, other, reason, basis, floor);
        }
        counts.small_triggers =
            select_unpredictable(floor < too_large, counts.triggers, counts.small_triggers);
        Ok(())
    }

    #[inline(always)]
    fn delete(
        &mut self,
        graph: &Graph,
        counts: &mut Counts,
        node: Node,
        reason: Reason,
        rests_on: Basis,
        floor: u32,
    ) {
        let (candidate, mut tallies) = (graph.at(node), [0; 4]);
        for (kind, after) in tallies.iter_mut().enumerate() {
            let tally = &mut self.tallies[usize::from(candidate.groups[kind])];
            *after = *tally - (candidate.places[kind] as Tally + ONE_MEMBER);
            *tally = *after;
        }
        // Whether it is a trigger cannot be foreseen, so there is no branch on that.
        self.triggers[counts.triggers] = (node, tallies);
        counts.triggers += usize::from(tallies[0] | tallies[1] | tallies[2] | tallies[3] < 0);
        self.learn(counts, Fact::off(node), reason, rests_on, floor);
    }

    #[inline(always)]
    fn learn(
        &mut self,
        counts: &mut Counts,
        fact: Fact,
        reason: Reason,
        rests_on: Basis,
        floor: u32,
    ) {
        self.bases[usize::from(fact.node)] = rests_on | 1 << (counts.facts % 64);
        self.floors[usize::from(fact.node)][usize::from(fact.is_on)] = floor as u8;
        self.derivations[counts.facts] = Derivation { fact, reason };
        counts.facts += 1;
    }

    /// Gives the clash if the opposite of a new fact is known.
    #[inline(always)]
    fn check(&self, fact: Fact, reason: Reason, floor: u32) -> Result<(), Clash> {
        match self.floor(fact.opposite()) {
            UNKNOWN => Ok(()),
            other => Err(Clash {
                derivation: Derivation { fact, reason },
                floor: floor + u32::from(other),
            }),
        }
    }

    #[inline(always)]
    fn floor(&self, fact: Fact) -> u8 {
        self.floors[usize::from(fact.node)][usize::from(fact.is_on)]
    }

    #[inline(always)]
    fn basis_of(&self, nodes: &[Node]) -> Basis {
        nodes.iter().fold(0, |all, &node| all | self.bases[usize::from(node)])
    }
}
