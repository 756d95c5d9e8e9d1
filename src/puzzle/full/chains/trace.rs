//! Follows a spread's reasons back from some facts, to find their exact sizes and all that they rest on.

use super::graph::{Fact, Graph, Group, MOST_NODES};
use super::nested::Removal;
use super::spread::{Clash, Derivation, Reason, Spread};

/// All that the facts of one step rest on.
#[derive(Default)]
pub(super) struct Trace {
    /// The sizes of the facts, added up.
    facts: u32,
    /// The identity and the size of each nested chain that has been met, once each.
    chains: Vec<(u64, u32)>,
    /// The groups that gave the facts that are on.
    pub(super) groups: Vec<Group>,
    /// A hash of all the facts.
    pub(super) identity: u64,
}

impl Trace {
    pub(super) fn restart(&mut self) {
        (self.facts, self.identity) = (0, 0);
        self.chains.clear();
        self.groups.clear();
    }

    pub(super) fn size(&self) -> u32 {
        self.facts + self.chains.iter().map(|(_, size)| size).sum::<u32>()
    }

    pub(super) fn add(&mut self, graph: &Graph, spread: &Spread, fact: Fact) {
        let position = spread.derivations.iter().position(|known| known.fact == fact);
        let position = position.expect("the spread knows the fact");
        self.add_derivation(graph, spread, spread.derivations[position], position);
    }

    pub(super) fn add_clash(&mut self, graph: &Graph, spread: &Spread, clash: Clash) {
        self.add_derivation(graph, spread, clash.derivation, spread.derivations.len());
        self.add(graph, spread, clash.derivation.fact.opposite());
    }

    /// Adds a fact that was derived after this many others.
    fn add_derivation(&mut self, graph: &Graph, spread: &Spread, last: Derivation, earlier: usize) {
        let (mut is_needed, mut hash) = ([false; MOST_NODES], 0_u64);
        let (mut next, mut earlier) = (Some(&last), spread.derivations[..earlier].iter());
        while let Some(&Derivation { fact, reason }) = next {
            let mut need = |node| is_needed[usize::from(node)] = true;
            match reason {
                Reason::Assumed => {}
                Reason::Link(node) => need(node),
                Reason::Last(group) => {
                    graph.members(group).filter(|&node| node != fact.node).for_each(need);
                    self.groups.push(group);
                }
                Reason::Nested(number) => {
                    let Removal { needs, chain, .. } = &spread.nested[usize::from(number)];
                    needs.iter().copied().for_each(need);
                    self.chains.extend(chain.filter(|chain| !self.chains.contains(chain)));
                }
            }
            self.facts += 1;
            hash = hash.wrapping_add(graph.hash(fact));
            next = earlier.rfind(|known| is_needed[usize::from(known.fact.node)]);
        }
        self.identity = crate::rng::mix(self.identity ^ hash);
    }
}
