//! Spreads one assumption, and measures what each of its facts rests on.
//!
//! Facts wait in two queues, and one that is off is taken only when none that is on waits. The spread
//! stops on deriving the opposite of a known fact, which is a *clash*. What is known by then still counts.
//!
//! In a dynamic spread, each candidate that is off is deleted once its links have been followed, so that
//! groups shrink and new strong links appear. Nothing is ever placed. A fact that is on rests on all the
//! other members of the group that gave it.

use std::hint::select_unpredictable;

use super::graph::{Fact, GROUPS, Graph, Group, Node, Tally};
use super::nested::{self, Removal};
use crate::platform::bits::ones;
use crate::puzzle::full::pencil::Pencil;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::puzzle::full) enum Mode {
    /// Dynamic, with the links of one digit.
    Nishio,
    /// The marks never change.
    Static,
    /// From level 1 on, other techniques are tried whenever both queues are empty.
    Dynamic(u8),
}

impl Mode {
    pub(in crate::puzzle::full) fn base(self) -> u8 {
        match self {
            Self::Nishio => 75,
            Self::Static => 80,
            Self::Dynamic(level) => 85 + 5 * level,
        }
    }
}

/// What is known of a candidate: 0 for nothing, and else [`OFF`] or [`ON`] above a [`Reason`].
pub(super) type Knowledge = u16;

/// Each has a bit of its own, so that spreads can be intersected.
pub(super) const OFF: Knowledge = 1 << 14;
pub(super) const ON: Knowledge = 1 << 15;

/// Why a fact is known: for one that is on, its group; for one that is off, the candidate that is on.
type Reason = u16;
const ASSUMED: Reason = OFF - 1;

/// From here on, a reason is the number of a nested step.
const NESTED: Reason = 1 << 12;

#[derive(Default)]
pub(super) struct Spread {
    /// For each candidate.
    pub(super) known: Vec<Knowledge>,
    /// The size of each fact, without its nested steps, or 0 until that has been asked for.
    sizes: Vec<u16>,
    /// The candidates that are off and those that are on.
    queues: [Queue; 2],
    nested: Vec<Removal>,
    /// The candidate that clashed, and what was derived of it last.
    clash: Option<(Node, Knowledge)>,
}

/// Candidates as they were found.
#[derive(Default)]
struct Queue {
    /// It has room for every candidate and one more.
    nodes: Vec<Node>,
    length: usize,
    /// This many have had their links followed.
    taken: usize,
}

/// All that some facts rest on, gathered by [`Spread::trace`].
#[derive(Default)]
pub(super) struct Trace {
    /// For each candidate, the last trace that met it.
    met_in: Vec<u32>,
    number: u32,
    /// The candidates that this trace has met, in order.
    met: Vec<Node>,
    /// No step can win with a fact of this size, so a trace stops there.
    pub(super) too_large: Option<u32>,
    /// The identity and the size of each nested chain that has been met, once each.
    pub(super) chains: Vec<(u64, u32)>,
    /// If they are being kept: the groups that gave the facts that are on, and a hash of all the facts.
    pub(super) details: Option<(Vec<Group>, u64)>,
}

impl Spread {
    pub(super) fn run(&mut self, graph: &Graph, mode: Mode, assumed: Fact) {
        self.known.clear();
        self.known.resize(graph.len(), 0);
        for queue in &mut self.queues {
            queue.nodes.resize(graph.len() + 1, 0);
            (queue.length, queue.taken) = (0, 0);
        }
        self.sizes.clear();
        self.nested.clear();
        self.learn(assumed, ASSUMED);
        let mut tallies = graph.tallies;
        self.clash = match mode {
            Mode::Nishio => self.follow_links::<true, 1>(graph, &mut tallies),
            Mode::Static => self.follow_links::<false, 0>(graph, &mut tallies),
            Mode::Dynamic(_) => self.follow_links::<true, 0>(graph, &mut tallies),
        };
        if let (Mode::Dynamic(level @ 1..), None) = (mode, self.clash) {
            self.follow_nested(graph, level, &mut tallies);
        }
    }

    /// The candidates that are on, or off, as they were found.
    pub(super) fn found(&self, is_on: bool) -> &[Node] {
        let queue = &self.queues[usize::from(is_on)];
        &queue.nodes[..queue.length]
    }

    fn learn(&mut self, Fact { node, is_on }: Fact, reason: Reason) {
        self.known[usize::from(node)] = reason | if is_on { ON } else { OFF };
        let queue = &mut self.queues[usize::from(is_on)];
        queue.nodes[queue.length] = node;
        queue.length += 1;
    }

    /// Empties both queues, or gives the clash. The kinds of group start with that of the cell, so
    /// `FIRST_KIND` is 1 to stay with one digit.
    fn follow_links<const DELETES: bool, const FIRST_KIND: usize>(
        &mut self,
        graph: &Graph,
        tallies: &mut [Tally; GROUPS],
    ) -> Option<(Node, Knowledge)> {
        let (known, [off, on], links) = (&mut self.known[..], &mut self.queues, graph.lists());
        let (offs, mut off_length, mut off_taken) = (&mut off.nodes[..], off.length, off.taken);
        let clash = 'spread: loop {
            while on.taken < on.length {
                let node = on.nodes[on.taken];
                on.taken += 1;
                let groups = graph.at(node).groups;
                groups[FIRST_KIND..]
                    .iter()
                    .for_each(|&group| tallies[usize::from(group)] = Tally::SETTLED);
                let in_cell = FIRST_KIND * (graph.size(groups[0]) - 1);
                for &other in &links.weak(node)[in_cell..] {
                    let before = known[usize::from(other)];
                    if before >= ON {
                        break 'spread Some((other, OFF | node));
                    }
                    // Whether a fact is new cannot be foreseen, so there is no branch on that.
                    known[usize::from(other)] =
                        select_unpredictable(before == 0, OFF | node, before);
                    offs[off_length] = other;
                    off_length += usize::from(before == 0);
                }
            }
            let (mut left, mut singles, mut groups) = ([Tally::SETTLED; 4], 0_u8, [0; 4]);
            while singles == 0 {
                if off_taken == off_length {
                    break 'spread None;
                }
                let node = offs[off_taken];
                off_taken += 1;
                groups = graph.at(node).groups;
                for kind in FIRST_KIND..4 {
                    let tally = &mut tallies[usize::from(groups[kind])];
                    left[kind] = tally.without(node);
                    singles |= u8::from(left[kind].count() == 1) << kind;
                    if DELETES {
                        *tally = left[kind];
                    }
                }
            }
            for kind in ones(singles) {
                let last = left[kind].only();
                let before = known[usize::from(last)];
                if before & OFF != 0 {
                    break 'spread Some((last, ON | groups[kind]));
                }
                known[usize::from(last)] =
                    select_unpredictable(before == 0, ON | groups[kind], before);
                on.nodes[on.length] = last;
                on.length += usize::from(before == 0);
            }
        };
        (off.length, off.taken) = (off_length, off_taken);
        clash
    }

    fn follow_nested(&mut self, graph: &Graph, level: u8, tallies: &mut [Tally; GROUPS]) {
        let (mut working, mut deleted): (Pencil, usize) = (graph.pencil.clone(), 0);
        while self.clash.is_none() {
            for candidate in self.found(false)[deleted..].iter().map(|&node| graph.at(node)) {
                working.remove(candidate.cell.into(), candidate.digit.into());
            }
            deleted = self.found(false).len();
            for removal in nested::steps(graph, &working, level) {
                let (reason, before) =
                    (NESTED + self.nested.len() as Reason, self.found(false).len());
                for &node in &removal.nodes {
                    if self.known[usize::from(node)] == 0 {
                        self.learn(Fact::off(node), reason);
                    }
                }
                self.nested.extend((self.found(false).len() > before).then_some(removal));
            }
            if self.found(false).len() == deleted {
                return;
            }
            self.clash = self.follow_links::<true, 0>(graph, tallies);
        }
    }

    pub(super) fn has_clash(&self) -> bool {
        self.clash.is_some()
    }

    /// Adds up the sizes of the two facts that clashed, and traces both.
    pub(super) fn trace_clash(&self, graph: &Graph, trace: &mut Trace) -> u32 {
        let (node, last) = self.clash.expect("it has one");
        let size = self.trace_from(graph, node, last, trace);
        if trace.too_large.is_some_and(|too_large| size >= too_large) {
            size
        } else {
            size + self.trace(graph, node, trace)
        }
    }

    /// The size of what is known of a candidate, without its nested steps.
    #[inline]
    pub(super) fn size(&mut self, graph: &Graph, node: Node, trace: &mut Trace) -> u32 {
        self.sizes.resize(graph.len(), 0);
        // Many facts that are off share the one that gave them.
        let known = self.known[usize::from(node)];
        let (node, own) = if known < OFF | NESTED { (known ^ OFF, 1) } else { (node, 0) };
        if self.sizes[usize::from(node)] == 0 {
            self.sizes[usize::from(node)] = self.trace(graph, node, trace) as u16;
        }
        u32::from(self.sizes[usize::from(node)]) + own
    }

    /// The same, and adds what it rests on to the trace.
    pub(super) fn trace(&self, graph: &Graph, node: Node, trace: &mut Trace) -> u32 {
        self.trace_from(graph, node, self.known[usize::from(node)], trace)
    }

    fn trace_from(
        &self,
        graph: &Graph,
        mut node: Node,
        mut known: Knowledge,
        trace: &mut Trace,
    ) -> u32 {
        let Trace { met_in, number, met, too_large, chains, details } = trace;
        if met_in.len() < graph.len() {
            met_in.resize(graph.len(), 0);
            met.resize(graph.len() + 1, 0);
        }
        *number += 1;
        let (met_in, met, links) = (&mut met_in[..], &mut met[..], graph.lists());
        let (mut count, mut taken, mut hash) = (0, 0, 0_u64);
        loop {
            let mut meet = |other: Node, counts: bool| {
                let mark = &mut met_in[usize::from(other)];
                met[count] = other;
                count += usize::from(counts & (*mark != *number));
                *mark = select_unpredictable(counts, *number, *mark);
            };
            match known & !(ON | OFF) {
                ASSUMED => {}
                nested @ NESTED.. => {
                    let Removal { needs, chain, .. } = &self.nested[usize::from(nested - NESTED)];
                    needs.iter().for_each(|&other| meet(other, true));
                    chains.extend(chain.filter(|chain| !chains.contains(chain)));
                }
                group if known >= ON => {
                    links.members(group).iter().for_each(|&other| meet(other, other != node));
                    details.iter_mut().for_each(|(groups, _)| groups.push(group));
                }
                other => meet(other, true),
            }
            if details.is_some() {
                hash = hash.wrapping_add(graph.hash(Fact { node, is_on: known >= ON }));
            }
            if taken == count || too_large.is_some_and(|size| count as u32 + 1 >= size) {
                break;
            }
            node = met[taken];
            known = self.known[usize::from(node)];
            taken += 1;
        }
        details.iter_mut().for_each(|(_, all)| *all = crate::rng::mix(*all ^ hash));
        count as u32 + 1
    }
}
