//! Simple chains and cycles, found breadth first from one candidate at a time.
//!
//! There are three passes, each with its own links. In each, every candidate that is not alone in its
//! cell is tried for these, in turn:
//!
//! 1. A *cycle*: assumed on, it comes back on through four or more facts. Any candidate outside the
//!    cycle's cells that sees both an on and an off fact of its digit is removed.
//! 2. A *chain*: assumed on, it is reached off, and is removed. Then the same from off to on.
//!
//! The lowest rating wins, then the smallest size, and then the first that is found.

use std::collections::HashSet;
use std::ops::Range;

use super::graph::{Fact, Graph, Group, Node};
use super::reach::Reach;
use super::{Inference, bonus};
use crate::platform::bits::ones;
use crate::puzzle::cell_set::{CellSet, PEERS};
use crate::puzzle::full::Deduction;

/// The rating of the shortest cycles.
pub(super) const LOWEST: u8 = 65;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pass {
    /// Links of one digit.
    X,
    /// All weak links, and the strong links within cells. It has only cycles.
    Y,
    Xy,
}

impl Pass {
    /// A bit for each kind of group whose strong links it follows: cell, box, row and column.
    pub(super) fn strong_kinds(self) -> u8 {
        [0b1110, 0b0001, 0b1111][self as usize]
    }

    pub(super) fn cycle_base(self) -> u8 {
        if self == Self::Xy { 70 } else { LOWEST }
    }

    pub(super) fn chain_base(self) -> u8 {
        if self == Self::Xy { 70 } else { 66 }
    }
}

/// How a search reached a candidate on: from which one that is on, through which that is off, and by the
/// groups of those two links.
#[derive(Clone, Copy, Default)]
struct Hop {
    from: Node,
    through: Node,
    groups: [Group; 2],
    /// The facts on the path up to here.
    size: u16,
}

/// Searches from one candidate after another. A candidate that is off matters only for the strong links
/// that it has, so the search hops from one that is on to the next.
pub(super) struct Walker<'a> {
    graph: &'a Graph<'a>,
    pass: Pass,
    hops: Vec<Hop>,
    is_reached: Vec<bool>,
    queue: Vec<Node>,
    /// The hops from each candidate that has been reached, with where they lead. Searches share them.
    onward: Vec<(Node, Hop)>,
    spans: Vec<Option<Range<u32>>>,
}

/// The facts of a chain or a cycle, each with the group of the link that gave it.
type Path = Vec<(Fact, Group)>;

impl<'a> Walker<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, pass: Pass) -> Self {
        let (hops, is_reached) = (vec![Hop::default(); graph.len()], vec![false; graph.len()]);
        let (queue, onward) = (Vec::with_capacity(graph.len()), Vec::with_capacity(graph.len()));
        Self { graph, pass, hops, is_reached, queue, onward, spans: vec![None; graph.len()] }
    }

    /// Where the hops from a candidate are among those `onward`, in their order.
    #[inline(always)]
    fn span(&mut self, from: Node) -> Range<u32> {
        let Self { graph, pass, onward, spans, .. } = self;
        let find = || {
            let start = onward.len() as u32;
            let all = graph.at(from).groups.map(|group| graph.occupied[usize::from(group)]);
            for (through, weak) in graph.weak_links(from, all, *pass != Pass::X) {
                let off = graph.at(through);
                for kind in ones(off.strong & pass.strong_kinds()) {
                    let hop = Hop { from, through, groups: [weak, off.groups[kind]], size: 0 };
                    onward.push((graph.partner(off, kind), hop));
                }
            }
            start..onward.len() as u32
        };
        spans[usize::from(from)].get_or_insert_with(find).clone()
    }

    fn restart(&mut self) {
        self.queue.drain(..).for_each(|node| self.is_reached[usize::from(node)] = false);
    }

    #[inline(always)]
    fn reach(&mut self, node: Node, hop: Hop) {
        if !std::mem::replace(&mut self.is_reached[usize::from(node)], true) {
            self.hops[usize::from(node)] = hop;
            self.queue.push(node);
        }
    }

    /// Gives `visit` each hop in its order, with the candidate that it leads to, for as long as paths have
    /// fewer than `longest` facts. `is_wanted` says which candidates may be off on the way.
    #[inline(always)]
    fn walk(
        &mut self,
        longest: u32,
        is_wanted: impl Fn(Node) -> bool,
        mut visit: impl FnMut(&Self, Node, Hop) -> bool,
    ) {
        let mut next = 0;
        while let Some(&from) = self.queue.get(next) {
            let size = self.hops[usize::from(from)].size + 2;
            if u32::from(size) > longest.saturating_add(1) {
                return;
            }
            next += 1;
            for index in self.span(from) {
                let (node, hop) = self.onward[index as usize];
                if is_wanted(hop.through) {
                    if !visit(self, node, Hop { size, ..hop }) {
                        return;
                    }
                    self.reach(node, Hop { size, ..hop });
                }
            }
        }
    }

    /// The path that ends with this hop to this candidate, from its last fact back. It leaves out the
    /// assumption.
    fn path(&self, mut node: Node, mut hop: Hop) -> Path {
        let mut path = Vec::with_capacity(hop.size.into());
        while hop.size > 1 {
            path.push((Fact::on(node), hop.groups[1]));
            path.extend((hop.size > 2).then_some((Fact::off(hop.through), hop.groups[0])));
            (node, hop) = (
                hop.from,
                if hop.size > 2 { self.hops[usize::from(hop.from)] } else { Hop::default() },
            );
        }
        path
    }

    /// Gives each cycle from this candidate that removes anything, and has at most this many facts.
    pub(super) fn cycles(&mut self, source: Node, longest: u32, mut take: impl FnMut(Inference)) {
        let graph = self.graph;
        self.restart();
        self.reach(source, Hop { size: 1, ..Hop::default() });
        // Either all of a cycle's facts are true, or none is.
        let is_wanted =
            |off: Node| !graph.knows_solution || graph.at(off).is_true != graph.at(source).is_true;
        self.walk(longest, is_wanted, |walker, node, hop| {
            if node == source && hop.size > 4 {
                let path = walker.path(node, hop);
                let is_simple = path[2..].iter().all(|&(fact, _)| fact != path[1].0);
                let tenths = walker.pass.cycle_base() + bonus(path.len() as u32);
                if is_simple
                    && let Some(step) =
                        Deduction::new(tenths, graph.pencil, seen_by_cycle(graph, &path))
                {
                    take(inference(graph, step, &path, None));
                }
            }
            true
        });
    }

    /// The shortest chain from this assumption to its opposite, if there is one of at most this many facts.
    pub(super) fn chain(&mut self, assumed: Fact, longest: u32) -> Option<Inference> {
        let (graph, source, mut found) = (self.graph, assumed.node, None);
        let own = graph.at(source);
        self.restart();
        if assumed.is_on {
            self.reach(source, Hop { size: 1, ..Hop::default() });
        } else {
            for kind in ones(own.strong & self.pass.strong_kinds()) {
                let groups = [own.groups[kind]; 2];
                let hop = Hop { from: source, through: source, groups, size: 2 };
                self.reach(graph.partner(own, kind), hop);
            }
        }
        let kinds = usize::from(self.pass == Pass::X)..4;
        let weak_group = |node: Node| {
            kinds
                .clone()
                .map(|kind| (own.groups[kind], kind))
                .find(|&(group, kind)| node != source && graph.at(node).groups[kind] == group)
        };
        self.walk(
            longest - 1,
            |_| true,
            |walker, node, hop| {
                if !assumed.is_on && node == source {
                    found = Some(walker.path(node, hop));
                } else if assumed.is_on
                    && let Some((group, _)) = weak_group(node)
                {
                    found =
                        Some([&[(Fact::off(source), group)], &walker.path(node, hop)[..]].concat());
                }
                found.is_none()
            },
        );
        let path = found.filter(|path| (path.len() as u32) < longest)?;
        let step = graph.concluding(
            self.pass.chain_base() + bonus(path.len() as u32 + 1),
            assumed.opposite(),
        )?;
        Some(inference(graph, step, &path, Some(assumed)))
    }
}

/// For each digit, the cells outside a cycle that see both an on and an off fact of that digit.
fn seen_by_cycle(graph: &Graph, path: &Path) -> impl Iterator<Item = (u16, CellSet)> {
    let (mut seen, mut cells) = ([[0; 2]; 9], 0);
    for (fact, _) in path {
        let candidate = graph.at(fact.node);
        seen[usize::from(candidate.digit)][usize::from(fact.is_on)] |=
            PEERS[usize::from(candidate.cell)];
        cells |= (1 as CellSet) << candidate.cell;
    }
    (0..9).zip(seen).map(move |(digit, [off, on])| (1 << digit, off & on & !cells))
}

/// A cycle has no assumption, and holds both ways round, so it relies on the groups of all its links.
fn inference(graph: &Graph, step: Deduction, path: &Path, assumed: Option<Fact>) -> Inference {
    let facts = path.iter().map(|&(fact, _)| fact).chain(assumed);
    let links = path.iter().filter(|(fact, _)| fact.is_on || assumed.is_none());
    Inference {
        step,
        size: facts.clone().count() as u32,
        groups: links.map(|&(_, group)| group).collect(),
        identity: facts.fold(0, |sum, fact| graph.hash(fact).wrapping_add(sum)),
    }
}

/// Every step, the best first. Of those that remove the same candidates, only the best is kept.
pub(in crate::puzzle::full) fn all(reach: &mut Reach) -> Vec<Inference> {
    let (graph, suspects) = (reach.graph, reach.suspects());
    all_among(
        graph,
        |fact| suspects.may_start_chain(graph, fact),
        |node| suspects.may_be_on_cycle(node),
    )
}

/// The same, for chains from just some assumptions and cycles from just some candidates.
pub(in crate::puzzle::full) fn all_among(
    graph: &Graph,
    may_start_chain: impl Fn(Fact) -> bool,
    may_be_on_cycle: impl Fn(Node) -> bool,
) -> Vec<Inference> {
    let mut steps = Vec::new();
    for pass in [Pass::X, Pass::Y, Pass::Xy] {
        let mut walker = Walker::new(graph, pass);
        for node in
            (0..graph.len() as Node).filter(|&node| graph.size(graph.at(node).groups[0]) > 1)
        {
            if graph.at(node).strong & pass.strong_kinds() != 0 && may_be_on_cycle(node) {
                walker.cycles(node, u32::MAX, |cycle| steps.push(cycle));
            }
            let assumptions = [Fact::on(node), Fact::off(node)].into_iter();
            let assumptions = assumptions.filter(|&fact| pass != Pass::Y && may_start_chain(fact));
            steps.extend(assumptions.filter_map(|fact| walker.chain(fact, u32::MAX)));
        }
    }
    steps.sort_by_key(|found| (found.step.tenths, found.size));
    let mut seen = HashSet::<_, foldhash::fast::RandomState>::default();
    steps.retain(|found| seen.insert(found.step.removed));
    steps
}
