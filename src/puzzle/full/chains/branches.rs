//! Steps that compare the spreads of several assumptions: static and dynamic branches.
//!
//! For each candidate of each cell with two or more, these are gathered:
//!
//! 1. *Contradiction* (dynamic): assume it on, and then off. A clash proves the reverse.
//! 2. *Both ways* (dynamic, in cells of three or more): a fact that follows from on and from off.
//! 3. *House*: where it is the first of its digit's places in a house, a fact that follows from each.
//!
//! After those comes the *cell*: a fact that follows from each of its candidates. Static branches skip
//! cells with two candidates altogether. A step's size is the sum over its branches, and that of each
//! nested chain once. The smallest wins, then the first [`Kind`], and then the first that is found.

use std::collections::HashMap;

use super::graph::{Fact, Graph, Group, Node};
use super::nishio::Nishio;
use super::reach::Reach;
use super::spread::{Mode, Spread, may_agree_below};
use super::spreader::Spreader;
use super::trace::Trace;
use super::{Inference, bonus};
use crate::platform::bits::ones;
use crate::puzzle::cell_set::{HOUSES, PEERS, cells_in, houses_of};
use crate::puzzle::full::Deduction;
use crate::puzzle::full::pencil::has_two;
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
    spreader: Box<Spreader>,
    nishio: Nishio,
    /// For each candidate, its spread when it is on. The last is that of one that is off.
    spreads: Vec<Spread>,
    is_spread: Vec<bool>,
    trace: Trace,
    /// The best step so far, or the best for each set of removals if `keeps_all`.
    found: HashMap<Option<Candidates>, (Rank, Inference), foldhash::fast::RandomState>,
    keeps_all: bool,
    /// The rank that every new step must beat, unless `keeps_all`.
    best: Option<Rank>,
    offers: u32,
}

impl Search {
    pub(in crate::puzzle::full) fn best(
        &mut self,
        reach: &mut Reach,
        mode: Mode,
    ) -> Option<Deduction> {
        if mode == Mode::Nishio {
            return self.nishio.best(reach.graph, &mut self.spreader);
        }
        self.gather(reach, mode, false);
        self.found.remove(&None).map(|(_, found)| found.step)
    }

    /// Every step, the best first. Of those that remove the same candidates, only the best is kept.
    pub(super) fn all(&mut self, reach: &mut Reach, mode: Mode) -> Vec<Inference> {
        self.gather(reach, mode, true);
        let mut found = Vec::from_iter(self.found.drain().map(|(_, found)| found));
        found.sort_unstable_by_key(|(rank, _)| *rank);
        found.into_iter().map(|(_, found)| found).collect()
    }

    fn gather(&mut self, reach: &mut Reach, mode: Mode, keeps_all: bool) {
        let graph = reach.graph;
        (self.best, self.keeps_all) = (None, keeps_all);
        self.found.clear();
        self.spreader.prepare(graph, mode);
        self.spreads.resize_with(self.spreads.len().max(graph.len() + 1), Spread::default);
        self.is_spread.clear();
        self.is_spread.resize(graph.len(), false);
        if mode == Mode::Static {
            self.gather_static(reach);
        } else {
            self.gather_dynamic(graph, mode);
        }
    }

    /// Few groups agree on anything, so this goes by those.
    fn gather_static(&mut self, reach: &mut Reach) {
        let graph = reach.graph;
        let first_member =
            |group: Group| graph.at(graph.members(group).next().expect("it has two"));
        let mut groups = reach.groups_that_agree();
        groups.retain(|&group| graph.size(first_member(group).groups[0]) >= 3);
        groups.sort_unstable_by_key(|&group| {
            let first = first_member(group);
            (first.cell, first.digit, first.groups.iter().position(|&own| own == group))
        });
        for group in groups {
            self.branch(graph, Mode::Static, group);
        }
    }

    fn gather_dynamic(&mut self, graph: &Graph, mode: Mode) {
        let cells = cells_in(graph.pencil.empty).map(|cell| cell as Group);
        for cell in cells.filter(|&cell| graph.size(cell) >= 2) {
            for node in graph.members(cell) {
                self.assume_both_ways(graph, mode, node);
                for kind in ones(graph.houses_led_by(node)) {
                    self.branch(graph, mode, graph.at(node).groups[kind]);
                }
            }
            self.branch(graph, mode, cell);
        }
    }

    fn spread_on(&mut self, graph: &Graph, node: Node) {
        if !std::mem::replace(&mut self.is_spread[usize::from(node)], true) {
            self.spread(graph, node, Fact::on(node));
        }
    }

    fn spread(&mut self, graph: &Graph, number: Node, assumed: Fact) {
        // A fact is larger than what it rests on, and a step has a second one of size two or more.
        let too_large = self.best.map_or(u32::MAX, |(size, ..)| size - 2);
        self.spreader.run(graph, assumed, too_large, &mut self.spreads[usize::from(number)]);
    }

    fn assume_both_ways(&mut self, graph: &Graph, mode: Mode, node: Node) {
        let (candidate, off) = (graph.at(node), graph.len() as Node);
        self.spread_on(graph, node);
        self.offer_clash(graph, mode, node, Fact::off(node));
        let has_both_ways = graph.size(candidate.groups[0]) >= 3;
        let may_clash = candidate.is_true || !graph.knows_solution;
        if !(has_both_ways || may_clash)
            || mode == Mode::Dynamic(0) && !self.may_gain_from_off(graph, node, has_both_ways)
        {
            return;
        }
        self.spread(graph, off, Fact::off(node));
        self.offer_clash(graph, mode, off, Fact::on(node));
        if has_both_ways {
            self.offer_common(graph, mode, Kind::BothWays, &[node, off], None);
        }
    }

    /// Whether assuming a candidate off may give the best step, where there are no nested ones.
    fn may_gain_from_off(&mut self, graph: &Graph, node: Node, has_both_ways: bool) -> bool {
        if graph.at(node).strong == 0 {
            return false;
        }
        let Some(partner) = partner_with_same_spread(graph, node) else { return true };
        self.spread_on(graph, partner);
        let limit = |kind| limit_to_beat(self.best, kind);
        self.spreads[usize::from(partner)].may_clash_below(limit(Kind::Contradiction))
            || has_both_ways
                && may_agree_below(&self.spreads, &[node, partner], limit(Kind::BothWays))
    }

    fn branch(&mut self, graph: &Graph, mode: Mode, group: Group) {
        let mut branches = [0; 9];
        for (branch, node) in branches.iter_mut().zip(graph.members(group)) {
            self.spread_on(graph, node);
            *branch = node;
        }
        let kind = if group < 81 { Kind::Cell } else { Kind::House };
        self.offer_common(graph, mode, kind, &branches[..graph.size(group)], Some(group));
    }

    /// The size that a step of this kind and with this conclusion must be below, to be kept.
    fn limit(&self, graph: &Graph, kind: Kind, conclusion: Fact) -> u32 {
        let rival = match self.keeps_all {
            true => self.found.get(&Some(graph.removed_by(conclusion))).map(|(rank, _)| *rank),
            false => self.best,
        };
        limit_to_beat(rival, kind)
    }

    fn offer_clash(&mut self, graph: &Graph, mode: Mode, number: Node, conclusion: Fact) {
        let spread = &self.spreads[usize::from(number)];
        if let Some(clash) = spread.clash
            && clash.floor < self.limit(graph, Kind::Contradiction, conclusion)
        {
            self.trace.restart();
            self.trace.add_clash(graph, spread, clash);
            self.offer_traced(graph, mode, Kind::Contradiction, conclusion);
        }
    }

    /// Offers each fact that all these spreads have: those that are on first, in the order of the first.
    /// `group` is where they branch.
    fn offer_common(
        &mut self,
        graph: &Graph,
        mode: Mode,
        kind: Kind,
        branches: &[Node],
        group: Option<Group>,
    ) {
        if !may_agree_below(&self.spreads, branches, limit_to_beat(self.best, kind)) {
            return;
        }
        let floor = |fact: Fact| -> Option<u32> {
            branches.iter().rev().map(|&branch| self.spreads[usize::from(branch)].floor(fact)).sum()
        };
        let facts =
            self.spreads[usize::from(branches[0])].derivations.iter().map(|known| known.fact);
        let mut common = Vec::from_iter(facts.filter_map(|fact| Some((fact, floor(fact)?))));
        common.sort_by_key(|(fact, _)| !fact.is_on);
        for (fact, floor) in common {
            if floor < self.limit(graph, kind, fact) {
                self.trace.restart();
                self.trace.groups.extend(group);
                for &branch in branches {
                    self.trace.add(graph, &self.spreads[usize::from(branch)], fact);
                }
                self.offer_traced(graph, mode, kind, fact);
            }
        }
    }

    /// Offers the step whose facts are in the trace.
    fn offer_traced(&mut self, graph: &Graph, mode: Mode, kind: Kind, conclusion: Fact) {
        let size = self.trace.size();
        if size < self.limit(graph, kind, conclusion)
            && let Some(step) = graph.concluding(mode.base() + bonus(size), conclusion)
        {
            self.offers += 1;
            let (rank, key) =
                ((size, kind, self.offers), self.keeps_all.then(|| graph.removed_by(conclusion)));
            self.best = (!self.keeps_all).then_some(rank);
            let (groups, identity) = (self.trace.groups.clone(), self.trace.identity);
            self.found.insert(key, (rank, Inference { step, size, groups, identity }));
        }
    }
}

/// The size that a step of this kind must be below, to go before another.
fn limit_to_beat(rival: Option<Rank>, kind: Kind) -> u32 {
    rival.map_or(u32::MAX, |(size, other, _)| size + u32::from(kind < other))
}

/// The candidate whose being on spreads just as this one's being off does, with no fact any larger.
///
/// That is its strong link's other end, if its other groups keep two members once that is on. Then it
/// makes no difference whether it is deleted first, or among the others that its partner turns off.
fn partner_with_same_spread(graph: &Graph, node: Node) -> Option<Node> {
    let candidate = graph.at(node);
    let partner = graph.partner(candidate, ones(candidate.strong).next()?);
    let (cell, other_cell) = (usize::from(candidate.cell), usize::from(graph.at(partner).cell));
    let is_same = if cell == other_cell {
        candidate.strong == 1
    } else {
        let left = graph.pencil.places[usize::from(candidate.digit)] & !PEERS[other_cell];
        let is_calm =
            |&house: &usize| HOUSES[house] >> other_cell & 1 == 1 || has_two(HOUSES[house] & left);
        houses_of(cell).iter().all(is_calm)
    };
    is_same.then_some(partner)
}
