//! Follows the links from all candidates at once.
//!
//! Each fact has a set of *sources*: the candidates that lead to it when they are assumed on. One pass over
//! the groups takes every source a link further. A source that reaches some candidate both on and off
//! also reaches itself off, as a link holds backwards for the opposite facts. So a search for chains meets
//! halfway.

use fearless_simd::{dispatch, prelude::*, u64x4};

use super::graph::{Fact, GROUPS, Graph, Group, Node};
use crate::platform::bits::ones;
use crate::platform::simd::best_level;

/// This many sources go at a time, which is nearly always all of them.
const AT_A_TIME: usize = 256;

type Sources = [u64; 4];
const NONE: Sources = [0; 4];

pub(in crate::puzzle::full) struct Reach<'a> {
    pub(super) graph: &'a Graph<'a>,
    /// The first of the current sources, once there are any. A search goes on from where the last stopped.
    first: Option<usize>,
    /// For each candidate, the sources that reach it on, those that have only just done so, and those
    /// that reach it off.
    on: Vec<Sources>,
    newly_on: Vec<Sources>,
    off: Vec<Sources>,
    /// For each group, the sources that reach one of its members on, and those that reach several.
    groups: Vec<[Sources; 2]>,
    /// Each strong link, both ways round.
    links: Vec<[Node; 2]>,
}

/// Which searches may find anything.
pub(super) struct Suspects {
    refutes_itself: Vec<bool>,
    /// Whether any source reaches it both on and off.
    is_in_conflict: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub(in crate::puzzle::full) fn new(graph: &'a Graph<'a>) -> Self {
        let (on, newly_on, off, groups, links) = Default::default();
        Self { graph, first: None, on, newly_on, off, groups, links }
    }

    /// Starts with the sources from `first` on, and follows their weak links.
    fn start(&mut self, first: usize) {
        let graph = self.graph;
        self.first = Some(first);
        for sets in [&mut self.on, &mut self.newly_on, &mut self.off] {
            sets.clear();
            sets.resize(graph.len(), NONE);
        }
        self.groups.clear();
        self.groups.resize(GROUPS, [NONE; 2]);
        let sources = self.on.iter_mut().zip(&graph.candidates).skip(first).take(AT_A_TIME);
        for (bit, (on, candidate)) in sources.enumerate() {
            on[bit / 64] = 1 << (bit % 64);
            candidate
                .groups
                .iter()
                .for_each(|&group| self.groups[usize::from(group)][0][bit / 64] |= 1 << (bit % 64));
        }
        self.links.resize(4 * graph.linked.len(), [0; 2]);
        let mut count = 0;
        for &node in &graph.linked {
            let candidate = graph.at(node);
            for kind in ones(candidate.strong) {
                self.links[count] = [node, graph.partner(candidate, kind)];
                count += 1;
            }
        }
        self.links.truncate(count);
        self.follow_weak_links(&[], &graph.linked);
    }

    /// Takes the sources that have just reached some candidates on into their groups, and then finds
    /// those that reach some candidates off. Gives the sources that reach any of those both ways.
    fn follow_weak_links(&mut self, from: &[Node], to: &[Node]) -> Sources {
        let graph = self.graph;
        dispatch!(best_level(), simd => {
            for &node in from {
                let new = u64x4::load_array(simd, std::mem::take(&mut self.newly_on[usize::from(node)]));
                for group in graph.at(node).groups {
                    let [once, twice] = &mut self.groups[usize::from(group)];
                    let before = u64x4::load_array(simd, *once);
                    *twice = (before & new | u64x4::load_array(simd, *twice)).to_array();
                    *once = (before | new).to_array();
                }
            }
            let mut both_ways = u64x4::splat(simd, 0);
            for &node in to {
                let (mut once, mut twice) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
                for group in graph.at(node).groups {
                    once |= u64x4::load_array(simd, self.groups[usize::from(group)][0]);
                    twice |= u64x4::load_array(simd, self.groups[usize::from(group)][1]);
                }
                let on = u64x4::load_array(simd, self.on[usize::from(node)]);
                let off = twice | once & !on;
                self.off[usize::from(node)] = off.to_array();
                both_ways |= on & off;
            }
            both_ways.to_array()
        })
    }

    /// Gives the sources that now reach any candidate both ways, and whether any source got further.
    fn follow_strong_links(&mut self) -> (Sources, bool) {
        dispatch!(best_level(), simd => {
            let (mut both_ways, mut any_new) = (u64x4::splat(simd, 0), u64x4::splat(simd, 0));
            for [node, partner] in self.links.iter().map(|link| link.map(usize::from)) {
                let on = u64x4::load_array(simd, self.on[node]);
                let new = u64x4::load_array(simd, self.off[partner]) & !on;
                self.on[node] = (on | new).to_array();
                self.newly_on[node] = (u64x4::load_array(simd, self.newly_on[node]) | new).to_array();
                both_ways |= new & u64x4::load_array(simd, self.off[node]);
                any_new |= new;
            }
            (both_ways.to_array(), any_new.to_array() != NONE)
        })
    }

    fn nodes_in(&self, sources: Sources) -> impl Iterator<Item = Node> + use<> {
        let first = self.first.unwrap_or_default();
        (0..4).flat_map(move |word| {
            ones(sources[word]).map(move |bit| (first + 64 * word + bit) as Node)
        })
    }

    /// The size of the shortest chains from on to off, and the candidates that have one, in order.
    pub(super) fn shortest_chains(&mut self) -> Option<(u32, Vec<Node>)> {
        let graph = self.graph;
        let mut best: Option<(u32, Vec<Node>)> = None;
        for first in (0..graph.len()).step_by(AT_A_TIME) {
            self.start(first);
            let (mut size, mut found, mut goes_on) = (2, NONE, true);
            while found == NONE && goes_on {
                size += 2;
                if size % 4 == 0 {
                    (found, goes_on) = self.follow_strong_links();
                } else {
                    found = self.follow_weak_links(&graph.linked, &graph.linked);
                }
            }
            match &mut best {
                Some((shortest, nodes)) if *shortest == size => nodes.extend(self.nodes_in(found)),
                Some((shortest, _)) if *shortest < size => {}
                _ if found != NONE => best = Some((size, self.nodes_in(found).collect())),
                _ => {}
            }
        }
        best
    }

    /// Follows the links as far as they go, and calls `look` once for each lot of sources.
    fn follow_to_the_end(&mut self, mut look: impl FnMut(&Self)) {
        let graph = self.graph;
        let all = Vec::from_iter(0..graph.len() as Node);
        for first in (0..graph.len()).step_by(AT_A_TIME) {
            if self.first == Some(first) {
                self.follow_weak_links(&graph.linked, &graph.linked);
            } else {
                self.start(first);
            }
            while self.follow_strong_links().1 {
                self.follow_weak_links(&graph.linked, &graph.linked);
            }
            self.follow_weak_links(&[], &all);
            look(self);
        }
    }

    /// The groups of two or more for which some candidate is off whichever member is on. A member leads
    /// to a candidate being off just if that candidate leads to the member being off.
    pub(super) fn groups_that_agree(&mut self) -> Vec<Group> {
        let (graph, mut agree) = (self.graph, [false; GROUPS]);
        self.follow_to_the_end(|reach| {
            let mut common = [[!0_u64; 4]; GROUPS];
            for (candidate, off) in graph.candidates.iter().zip(&reach.off) {
                for group in candidate.groups.map(usize::from) {
                    common[group] = std::array::from_fn(|word| common[group][word] & off[word]);
                }
            }
            agree.iter_mut().zip(&common).for_each(|(agrees, common)| *agrees |= *common != NONE);
        });
        let agrees = |&group: &Group| agree[usize::from(group)] & (graph.size(group) >= 2);
        (0..GROUPS as Group).filter(agrees).collect()
    }

    pub(super) fn suspects(&mut self) -> Suspects {
        let (mut refutes_itself, mut is_in_conflict) =
            (vec![false; self.graph.len()], vec![false; self.graph.len()]);
        self.follow_to_the_end(|reach| {
            let mut all = NONE;
            for (node, (on, off)) in reach.on.iter().zip(&reach.off).enumerate() {
                let both_ways: Sources = std::array::from_fn(|word| on[word] & off[word]);
                is_in_conflict[node] |= both_ways != NONE;
                all = std::array::from_fn(|word| all[word] | both_ways[word]);
            }
            reach.nodes_in(all).for_each(|node| refutes_itself[usize::from(node)] = true);
        });
        Suspects { refutes_itself, is_in_conflict }
    }
}

impl Suspects {
    /// A candidate that is on even if it is assumed off has a strong link to one that refutes itself.
    pub(super) fn may_start_chain(&self, graph: &Graph, Fact { node, is_on }: Fact) -> bool {
        let candidate = graph.at(node);
        let mut partners = ones(candidate.strong).map(|kind| graph.partner(candidate, kind));
        if is_on {
            self.refutes_itself[usize::from(node)]
        } else {
            partners.any(|other| self.refutes_itself[usize::from(other)])
        }
    }

    /// What a cycle removes leads to all of the cycle's candidates both ways.
    pub(super) fn may_be_on_cycle(&self, node: Node) -> bool {
        self.is_in_conflict[usize::from(node)]
    }
}
