//! Spreads one assumption, and measures what each of its facts rests on.
//!
//! Facts wait in two queues, and one that is off is taken only when none that is on waits. The spread
//! stops on deriving the opposite of a known fact, which is a *clash*. What is known by then still counts.
//!
//! In a dynamic spread, each candidate that is off is deleted once its links have been followed, so that
//! groups shrink and new strong links appear. Nothing is ever placed. A fact that is on rests on all the
//! other members of the group that gave it.

use super::graph::{Fact, GROUPS, Graph, Group, MEMBER, Node, Tally};
use super::nested::{self, Removal};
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

/// What is known of a candidate. Each has a bit of its own, so that spreads can be intersected.
pub(super) const OFF: u8 = 1;
pub(super) const ON: u8 = 2;

/// Why a fact is known: for one that is on, its group; for one that is off, the candidate that is on.
type Reason = u16;
const ASSUMED: Reason = Reason::MAX;

/// From here on, a reason is the number of a nested step.
const NESTED: Reason = 1 << 12;

#[derive(Default)]
pub(super) struct Spread {
    /// For each candidate.
    pub(super) states: Vec<u8>,
    reasons: Vec<Reason>,
    /// The size of each fact, without its nested steps, or 0 until that has been asked for.
    sizes: Vec<u16>,
    /// The candidates that are on and those that are off, as they were found.
    pub(super) on: Vec<Node>,
    pub(super) off: Vec<Node>,
    nested: Vec<Removal>,
    /// The fact that clashed, and why it was derived.
    clash: Option<(Fact, Reason)>,
}

/// All that some facts rest on, gathered by [`Spread::trace`].
#[derive(Default)]
pub(super) struct Trace {
    /// For each candidate, the last trace that met it.
    met_in: Vec<u32>,
    number: u32,
    pending: Vec<Node>,
    /// The identity and the size of each nested chain that has been met, once each.
    pub(super) chains: Vec<(u64, u32)>,
    /// If they are being kept: the groups that gave the facts that are on, and a hash of all the facts.
    pub(super) details: Option<(Vec<Group>, u64)>,
}

impl Spread {
    pub(super) fn run(&mut self, graph: &Graph, mode: Mode, assumed: Fact) {
        self.states.clear();
        self.states.resize(graph.len(), 0);
        self.reasons.resize(graph.len(), ASSUMED);
        self.sizes.clear();
        self.on.clear();
        self.off.clear();
        self.nested.clear();
        self.learn(assumed, ASSUMED);
        let (mut tallies, mut taken) = (graph.tallies, [0; 2]);
        self.clash = match mode {
            Mode::Nishio => self.follow_links::<true, 1>(graph, &mut tallies, &mut taken),
            Mode::Static => self.follow_links::<false, 0>(graph, &mut tallies, &mut taken),
            Mode::Dynamic(_) => self.follow_links::<true, 0>(graph, &mut tallies, &mut taken),
        };
        if let (Mode::Dynamic(level @ 1..), None) = (mode, self.clash) {
            self.follow_nested(graph, level, &mut tallies, &mut taken);
        }
    }

    #[inline(always)]
    fn learn(&mut self, Fact { node, is_on }: Fact, reason: Reason) {
        self.states[usize::from(node)] = if is_on { ON } else { OFF };
        self.reasons[usize::from(node)] = reason;
        if is_on { self.on.push(node) } else { self.off.push(node) }
    }

    /// Empties both queues, or gives the clash. `taken` counts the facts that have left each. The kinds of
    /// group start with that of the cell, so `FIRST_KIND` is 1 to stay with one digit.
    fn follow_links<const DELETES: bool, const FIRST_KIND: usize>(
        &mut self,
        graph: &Graph,
        tallies: &mut [Tally; GROUPS],
        [taken_on, taken_off]: &mut [usize; 2],
    ) -> Option<(Fact, Reason)> {
        loop {
            while let Some(&node) = self.on.get(*taken_on) {
                *taken_on += 1;
                let in_cell = FIRST_KIND * (graph.size(graph.at(node).groups[0]) - 1);
                if let Some(other) = self.turn_off(&graph.weak(node)[in_cell..], node) {
                    return Some((Fact::off(other), node));
                }
            }
            let &node = self.off.get(*taken_off)?;
            *taken_off += 1;
            let (groups, mut left) = (graph.at(node).groups, [0; 4]);
            for kind in FIRST_KIND..4 {
                let tally = &mut tallies[usize::from(groups[kind])];
                left[kind] = tally.wrapping_sub(MEMBER + Tally::from(node));
                if DELETES {
                    *tally = left[kind];
                }
            }
            // Most groups that have just one member left have it on already.
            let mut news = 0_u8;
            for (kind, &left) in left.iter().enumerate().skip(FIRST_KIND) {
                let is_single = left / MEMBER == 1;
                let last = if is_single { left as Node } else { node };
                news |= u8::from(is_single & (self.states[usize::from(last)] != ON)) << kind;
            }
            for kind in crate::platform::bits::ones(news) {
                let last = Fact::on(left[kind] as Node);
                match self.states[usize::from(last.node)] {
                    OFF => return Some((last, groups[kind])),
                    ON => {}
                    _ => self.learn(last, groups[kind]),
                }
            }
        }
    }

    /// Learns that these are off, as far as they are not known, and gives the first that is on.
    #[inline(always)]
    fn turn_off(&mut self, nodes: &[Node], reason: Reason) -> Option<Node> {
        // Whether a fact is new cannot be foreseen, so this is written without a branch on that.
        let (mut new, mut count, mut clash) = ([0; 32], 0, None);
        for &node in nodes {
            let state = &mut self.states[usize::from(node)];
            if *state == ON {
                clash = Some(node);
                break;
            }
            new[count % 32] = node;
            count += usize::from(std::mem::replace(state, OFF) == 0);
        }
        for &node in &new[..count] {
            self.reasons[usize::from(node)] = reason;
            self.off.push(node);
        }
        clash
    }

    fn follow_nested(
        &mut self,
        graph: &Graph,
        level: u8,
        tallies: &mut [Tally; GROUPS],
        taken: &mut [usize; 2],
    ) {
        let (mut working, mut deleted): (Pencil, usize) = (graph.pencil.clone(), 0);
        while self.clash.is_none() {
            for candidate in self.off[deleted..].iter().map(|&node| graph.at(node)) {
                working.remove(candidate.cell.into(), candidate.digit.into());
            }
            deleted = self.off.len();
            for removal in nested::steps(graph, &working, level) {
                let (reason, before) = (NESTED + self.nested.len() as Reason, self.off.len());
                for &node in &removal.nodes {
                    if self.states[usize::from(node)] == 0 {
                        self.learn(Fact::off(node), reason);
                    }
                }
                self.nested.extend((self.off.len() > before).then_some(removal));
            }
            if self.off.len() == deleted {
                return;
            }
            self.clash = self.follow_links::<true, 0>(graph, tallies, taken);
        }
    }

    pub(super) fn has_clash(&self) -> bool {
        self.clash.is_some()
    }

    /// Adds up the sizes of the two facts that clashed, and traces both.
    pub(super) fn trace_clash(&self, graph: &Graph, trace: &mut Trace) -> u32 {
        let (fact, reason) = self.clash.expect("it has one");
        self.trace_from(graph, fact, reason, trace) + self.trace(graph, fact.node, trace)
    }

    /// The size of what is known of a candidate, without its nested steps.
    #[inline]
    pub(super) fn size(&mut self, graph: &Graph, node: Node, trace: &mut Trace) -> u32 {
        self.sizes.resize(graph.len(), 0);
        // Many facts that are off share the one that gave them.
        let reason = self.reasons[usize::from(node)];
        let is_linked = self.states[usize::from(node)] == OFF && reason < NESTED;
        let (node, own) = if is_linked { (reason, 1) } else { (node, 0) };
        if self.sizes[usize::from(node)] == 0 {
            self.sizes[usize::from(node)] = self.trace(graph, node, trace) as u16;
        }
        u32::from(self.sizes[usize::from(node)]) + own
    }

    /// The same, and adds what it rests on to the trace.
    pub(super) fn trace(&self, graph: &Graph, node: Node, trace: &mut Trace) -> u32 {
        let fact = Fact { node, is_on: self.states[usize::from(node)] == ON };
        self.trace_from(graph, fact, self.reasons[usize::from(node)], trace)
    }

    fn trace_from(
        &self,
        graph: &Graph,
        mut fact: Fact,
        mut reason: Reason,
        trace: &mut Trace,
    ) -> u32 {
        trace.met_in.resize(graph.len().max(trace.met_in.len()), 0);
        trace.number += 1;
        let (mut size, mut hash) = (1, 0_u64);
        loop {
            match reason {
                ASSUMED => {}
                NESTED.. => {
                    let Removal { needs, chain, .. } = &self.nested[usize::from(reason - NESTED)];
                    needs.iter().for_each(|&node| trace.meet(node));
                    trace.chains.extend(chain.filter(|chain| !trace.chains.contains(chain)));
                }
                group if fact.is_on => {
                    graph
                        .members(group)
                        .iter()
                        .filter(|&&node| node != fact.node)
                        .for_each(|&node| trace.meet(node));
                    trace.details.iter_mut().for_each(|(groups, _)| groups.push(group));
                }
                node => trace.meet(node),
            }
            if trace.details.is_some() {
                hash = hash.wrapping_add(graph.hash(fact));
            }
            let Some(node) = trace.pending.pop() else { break };
            (fact, reason) = (
                Fact { node, is_on: self.states[usize::from(node)] == ON },
                self.reasons[usize::from(node)],
            );
            size += 1;
        }
        trace.details.iter_mut().for_each(|(_, all)| *all = crate::rng::mix(*all ^ hash));
        size
    }
}

impl Trace {
    #[inline(always)]
    fn meet(&mut self, node: Node) {
        if std::mem::replace(&mut self.met_in[usize::from(node)], self.number) != self.number {
            self.pending.push(node);
        }
    }
}
