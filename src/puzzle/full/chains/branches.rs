//! Steps that compare the spreads of several assumptions: Nishio, and static and dynamic branches.
//!
//! For each candidate of each cell with two or more, these are gathered:
//!
//! 1. *Contradiction* (Nishio, dynamic): assume it on, and then off. A clash proves the reverse.
//! 2. *Both ways* (dynamic, in cells of three or more): a fact that follows from on and from off.
//! 3. *House*: where it is the first of its digit's places in a house, a fact that follows from each.
//!
//! After those comes the *cell*: a fact that follows from each of its candidates. Static branches skip
//! cells with two candidates altogether. A step's size is the sum over its branches, and that of each
//! nested chain once. The smallest wins, then the first [`Kind`], and then the first that is found.

use std::collections::HashMap;

use super::graph::{Fact, Graph, Group, Node};
use super::reach::Reach;
use super::spread::{Knowledge, Mode, OFF, ON, Spread, Trace};
use super::{ByDigit, Inference, bonus};
use crate::puzzle::cell_set::cells_in;
use crate::puzzle::full::Deduction;
use crate::puzzle::full::sets::Candidates;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    BothWays,
    Cell,
    House,
    Contradiction,
}

/// A step's size, its kind, and when it was found.
type Rank = (u32, Kind, u32);

#[derive(Default)]
pub(in crate::puzzle::full) struct Search {
    /// For each candidate, its spread when it is on. The last is that of one that is off.
    spreads: Vec<Spread>,
    is_spread: Vec<bool>,
    /// What the branches of one step all know of each candidate.
    common: Vec<Knowledge>,
    conclusions: Vec<Node>,
    trace: Trace,
    reach: Reach,
    nishio: ByDigit<(u32, u8, Deduction)>,
    /// The best step so far, or the best for each set of removals if `keeps_all`.
    found: HashMap<Option<Candidates>, (Rank, Inference), foldhash::fast::RandomState>,
    best: Option<Rank>,
    keeps_all: bool,
    offers: u32,
}

impl Search {
    pub(in crate::puzzle::full) fn best(&mut self, graph: &Graph, mode: Mode) -> Option<Deduction> {
        if mode == Mode::Nishio {
            return self.best_nishio(graph);
        }
        self.gather(graph, mode, false);
        self.found.remove(&None).map(|(_, found)| found.step)
    }

    /// Every step, the best first. Of those that remove the same candidates, only the best is kept.
    pub(super) fn all(&mut self, graph: &Graph, mode: Mode) -> Vec<Inference> {
        self.gather(graph, mode, true);
        let mut found = Vec::from_iter(self.found.drain().map(|(_, found)| found));
        found.sort_unstable_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn best_nishio(&mut self, graph: &Graph) -> Option<Deduction> {
        let (mut spread, trace) = (Spread::default(), &mut self.trace);
        trace.too_large = None;
        let search = |digit: usize| {
            let clashes = cells_in(graph.pencil.places[digit]).filter_map(|cell| {
                let node = graph.node(cell, digit);
                let truth = Fact { node, is_on: graph.at(node).is_true };
                spread.run(graph, Mode::Nishio, truth.opposite());
                spread.has_clash().then(|| (spread.trace_clash(graph, trace), cell as u8, truth))
            });
            let (size, cell, truth) = clashes.min_by_key(|&(size, ..)| size)?;
            Some((size, cell, graph.concluding(Mode::Nishio.base() + bonus(size), truth)?))
        };
        let best =
            self.nishio.update(graph.pencil, search).min_by_key(|(size, cell, _)| (size, cell));
        best.map(|&(.., step)| step)
    }

    fn gather(&mut self, graph: &Graph, mode: Mode, keeps_all: bool) {
        (self.best, self.keeps_all, self.trace.too_large) = (None, keeps_all, None);
        self.found.clear();
        self.spreads.resize_with(self.spreads.len().max(graph.len() + 1), Spread::default);
        self.is_spread.clear();
        self.is_spread.resize(graph.len(), false);
        let agree = (mode == Mode::Static).then(|| self.reach.groups_that_agree(graph));
        let may_agree = |group: Group| agree.as_ref().is_none_or(|agree| agree[usize::from(group)]);
        let fewest = if mode == Mode::Static { 3 } else { 2 };
        for cell in cells_in(graph.pencil.empty)
            .map(|cell| cell as Group)
            .filter(|&cell| graph.size(cell) >= fewest)
        {
            for &node in graph.members(cell) {
                if mode != Mode::Static {
                    self.assume_both_ways(graph, mode, node);
                }
                for &house in &graph.at(node).groups[1..] {
                    if may_agree(house) && graph.size(house) >= 2 && graph.members(house)[0] == node
                    {
                        self.branch(graph, mode, Kind::House, house);
                    }
                }
            }
            if may_agree(cell) {
                self.branch(graph, mode, Kind::Cell, cell);
            }
        }
    }

    fn spread_on(&mut self, graph: &Graph, mode: Mode, node: Node) {
        if !std::mem::replace(&mut self.is_spread[usize::from(node)], true) {
            self.spreads[usize::from(node)].run(graph, mode, Fact::on(node));
        }
    }

    fn assume_both_ways(&mut self, graph: &Graph, mode: Mode, node: Node) {
        let (candidate, off) = (graph.at(node), graph.len() as Node);
        self.spread_on(graph, mode, node);
        self.offer_clash(graph, mode, node, Fact::off(node));
        // Without a strong link or a nested step, nothing follows from a candidate being off.
        let is_dead_end = mode == Mode::Dynamic(0) && candidate.strong == 0;
        let has_both_ways = graph.size(candidate.groups[0]) >= 3;
        let may_clash = candidate.is_true || !graph.knows_solution;
        if is_dead_end || !(has_both_ways || may_clash) {
            return;
        }
        self.spreads[usize::from(off)].run(graph, mode, Fact::off(node));
        self.offer_clash(graph, mode, off, Fact::on(node));
        if has_both_ways {
            self.offer_common(graph, mode, Kind::BothWays, &[node, off], None);
        }
    }

    fn branch(&mut self, graph: &Graph, mode: Mode, kind: Kind, group: Group) {
        graph.members(group).iter().for_each(|&node| self.spread_on(graph, mode, node));
        self.offer_common(graph, mode, kind, graph.members(group), Some(group));
    }

    /// The size that a step of this kind and with this conclusion must be below, to be kept.
    fn limit(&self, graph: &Graph, kind: Kind, conclusion: Fact) -> u32 {
        let rival = match self.keeps_all {
            true => self.found.get(&Some(graph.removed_by(conclusion))).map(|(rank, _)| *rank),
            false => self.best,
        };
        rival.map_or(u32::MAX, |(size, other, _)| size + u32::from(kind < other))
    }

    fn offer_clash(&mut self, graph: &Graph, mode: Mode, spread: Node, conclusion: Fact) {
        if self.spreads[usize::from(spread)].has_clash() {
            self.offer(graph, mode, Kind::Contradiction, conclusion, None, |spreads, trace| {
                spreads[usize::from(spread)].trace_clash(graph, trace)
            });
        }
    }

    /// Offers each fact that all these spreads have: those that are on first, in the order of the first.
    fn offer_common(
        &mut self,
        graph: &Graph,
        mode: Mode,
        kind: Kind,
        branches: &[Node],
        group: Option<Group>,
    ) {
        let first = usize::from(branches[0]);
        self.common.clone_from(&self.spreads[first].known);
        for &branch in &branches[1..] {
            self.common
                .iter_mut()
                .zip(&self.spreads[usize::from(branch)].known)
                .for_each(|(all, own)| *all &= own);
        }
        let states = self.common.iter().fold(0, |any, state| any | state);
        for (state, is_on) in
            [(ON, true), (OFF, false)].into_iter().filter(|(state, _)| states & state != 0)
        {
            let own = self.spreads[first].found(is_on).iter();
            self.conclusions.clear();
            self.conclusions
                .extend(own.filter(|&&node| self.common[usize::from(node)] & state != 0));
            for index in 0..self.conclusions.len() {
                let node = self.conclusions[index];
                let (conclusion, mut size) = (Fact { node, is_on }, 0);
                let limit = self.limit(graph, kind, conclusion);
                let is_small = branches.iter().all(|&branch| {
                    size += self.spreads[usize::from(branch)].size(graph, node, &mut self.trace);
                    size < limit
                });
                if is_small {
                    self.offer(graph, mode, kind, conclusion, group, |spreads, trace| {
                        branches
                            .iter()
                            .map(|&branch| spreads[usize::from(branch)].trace(graph, node, trace))
                            .sum()
                    });
                }
            }
        }
    }

    /// `trace_all` traces the step's facts and adds up their sizes. `group` is where it branches.
    fn offer(
        &mut self,
        graph: &Graph,
        mode: Mode,
        kind: Kind,
        conclusion: Fact,
        group: Option<Group>,
        trace_all: impl FnOnce(&[Spread], &mut Trace) -> u32,
    ) {
        self.trace.chains.clear();
        self.trace.details = self.keeps_all.then(|| (Vec::from_iter(group), 0));
        let size = trace_all(&self.spreads, &mut self.trace)
            + self.trace.chains.iter().map(|(_, size)| size).sum::<u32>();
        let (groups, identity) = self.trace.details.take().unwrap_or_default();
        if size < self.limit(graph, kind, conclusion)
            && let Some(step) = graph.concluding(mode.base() + bonus(size), conclusion)
        {
            self.offers += 1;
            let (rank, key) =
                ((size, kind, self.offers), self.keeps_all.then(|| graph.removed_by(conclusion)));
            self.best = Some(rank);
            self.trace.too_large = (!self.keeps_all).then_some(size + 1);
            self.found.insert(key, (rank, Inference { step, size, groups, identity }));
        }
    }
}
