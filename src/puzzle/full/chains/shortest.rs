//! Finds the best simple chain or cycle, without searching from every candidate.
//!
//! It is the fast twin of the first step of [`all`](super::simple::all). Chains are measured for all
//! candidates at once. What a cycle removes also has a chain, so the best chain bounds the cycles.

use super::cycle_screen::{CycleScreen, Truth};
use super::graph::{Fact, Graph, Node};
use super::reach::Reach;
use super::simple::{Pass, Walker};
use super::{ByDigit, bonus};
use crate::platform::bits::ones;
use crate::puzzle::cell_set::{CellSet, PEERS, cells_in};
use crate::puzzle::full::{Deduction, Solution};

/// No path has more facts.
const LONGEST: u32 = 256;

#[derive(Default)]
pub(in crate::puzzle::full) struct Shortest {
    of_one_digit: ByDigit<Found>,
    screen: CycleScreen,
}

#[derive(Clone, Copy)]
struct Found {
    rank: Rank,
    step: Deduction,
}

/// What orders the steps. After the size, it is the order in which a plain search finds them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    tenths: u8,
    size: u32,
    pass: Pass,
    cell: u8,
    digit: u8,
    is_chain: bool,
}

impl Found {
    fn new(
        graph: &Graph,
        pass: Pass,
        source: Node,
        size: u32,
        is_chain: bool,
        step: Deduction,
    ) -> Self {
        let (cell, digit) = (graph.at(source).cell, graph.at(source).digit);
        Self { rank: Rank { tenths: step.tenths, size, pass, cell, digit, is_chain }, step }
    }

    /// The chain from the wrong assumption about this candidate.
    fn chain(graph: &Graph, pass: Pass, node: Node, size: u32) -> Option<Self> {
        let step = graph.concluding(
            pass.chain_base() + bonus(size),
            Fact { node, is_on: graph.at(node).is_true },
        )?;
        Some(Self::new(graph, pass, node, size, true, step))
    }
}

fn better(best: Option<Found>, other: Option<Found>) -> Option<Found> {
    best.into_iter().chain(other).min_by_key(|found| found.rank)
}

impl Shortest {
    pub(in crate::puzzle::full) fn find(
        &mut self,
        reach: &mut Reach,
        solution: &Solution,
    ) -> Option<Deduction> {
        let (graph, Self { of_one_digit, screen }) = (reach.graph, self);
        let truth = &Truth::of(graph, solution);
        let search = |digit: usize| {
            let chain = chain_of_one_digit(graph, digit, truth.cells[digit])?;
            let linked = graph
                .linked
                .iter()
                .copied()
                .filter(|&node| usize::from(graph.at(node).digit) == digit);
            with_cycles(Some(chain), graph, Pass::X, |longest| {
                screen.suspects(graph, truth, Pass::X, linked, longest)
            })
        };
        let mut best =
            of_one_digit.update(graph.pencil, search).min_by_key(|found| found.rank).copied();
        let mut suspects = |pass, longest| {
            screen.suspects(graph, truth, pass, graph.linked.iter().copied(), longest)
        };
        let may_lose =
            |best: Option<Found>| best.is_none_or(|best| best.rank.tenths >= Pass::Xy.chain_base());
        if may_lose(best) {
            let (size, wrong) = reach.shortest_chains()?;
            best = better(best, first_chain(graph, size, &wrong));
        }
        best = with_cycles(best, graph, Pass::Y, |longest| suspects(Pass::Y, longest));
        if may_lose(best) {
            best = with_cycles(best, graph, Pass::Xy, |longest| suspects(Pass::Xy, longest));
        }
        best.map(|found| found.step)
    }
}

/// The best of a step and the cycles of a pass. `suspects` gives the sources for a bound on their size.
fn with_cycles(
    mut best: Option<Found>,
    graph: &Graph,
    pass: Pass,
    suspects: impl FnOnce(u32) -> Vec<Node>,
) -> Option<Found> {
    let longest = |best: Option<Found>, source: Node| {
        let Some(Found { rank, .. }) = best else { return Some(LONGEST) };
        let (cell, digit) = (graph.at(source).cell, graph.at(source).digit);
        let can_win = |&size: &u32| {
            Rank {
                tenths: pass.cycle_base() + bonus(size),
                size,
                pass,
                cell,
                digit,
                is_chain: false,
            } < rank
        };
        // Cycles of four facts are pairs and X-wings, which have been applied.
        (6..LONGEST).step_by(2).take_while(can_win).last()
    };
    let sources = longest(best, 0).map(suspects).unwrap_or_default();
    if sources.is_empty() {
        return best;
    }
    let mut walker = Walker::new(graph, pass);
    for source in
        sources.into_iter().filter(|&node| graph.at(node).strong & pass.strong_kinds() != 0)
    {
        let Some(bound) = longest(best, source) else { break };
        walker.cycles(source, bound, |cycle| {
            best =
                better(best, Some(Found::new(graph, pass, source, cycle.size, false, cycle.step)));
        });
    }
    best
}

/// The first of the shortest chains, given the wrong candidates that have one. A true candidate that
/// has one has a strong link to one of those.
fn first_chain(graph: &Graph, size: u32, wrong: &[Node]) -> Option<Found> {
    let partners = |&node: &Node| {
        let candidate = graph.at(node);
        ones(candidate.strong).map(move |kind| graph.partner(candidate, kind))
    };
    let mut earlier =
        Vec::from_iter(wrong.iter().flat_map(partners).filter(|&node| node < wrong[0]));
    earlier.sort_unstable();
    // Its chain starts and ends with two different such links, or one of those would have a shorter one.
    let mut twice = earlier
        .chunk_by(|a, b| a == b)
        .filter(|same| same.len() > 1)
        .map(|same| same[0])
        .peekable();
    let first = twice.peek().is_some().then(|| Walker::new(graph, Pass::Xy));
    let first = first
        .and_then(|mut walker| twice.find(|&node| walker.chain(Fact::off(node), size).is_some()));
    Found::chain(graph, Pass::Xy, first.unwrap_or(wrong[0]), size)
}

/// The first of the shortest chains of one digit, found on sets of cells.
fn chain_of_one_digit(graph: &Graph, digit: usize, true_cells: CellSet) -> Option<Found> {
    let (places, mut partners, mut linked) = (graph.pencil.places[digit], [0; 81], 0);
    for cell in cells_in(true_cells) {
        let node = graph.node(cell, digit);
        let candidate = graph.at(node);
        for kind in ones(candidate.strong & Pass::X.strong_kinds()) {
            let other = usize::from(graph.at(graph.partner(candidate, kind)).cell);
            partners[cell] |= (1 as CellSet) << other;
            partners[other] |= (1 as CellSet) << cell;
            linked |= (1 as CellSet) << cell | 1 << other;
        }
    }
    if linked.count_ones() < 3 {
        return None;
    }
    // For each cell, those that are on once it is, by a weak link and a strong one.
    let mut next = [0; 81];
    cells_in(linked)
        .for_each(|off| cells_in(PEERS[off] & places).for_each(|cell| next[cell] |= partners[off]));
    let (mut best, mut shortest) = (None, LONGEST);
    for cell in cells_in(places) {
        let (mut on, goal) = if true_cells >> cell & 1 == 1 {
            (partners[cell], 1 << cell)
        } else {
            (1 << cell, PEERS[cell])
        };
        let (mut reached, mut size) = (on, 2);
        while on != 0 && on & goal == 0 && size + 2 < shortest {
            on = cells_in(on).fold(0, |all, cell| all | next[cell]) & !reached;
            reached |= on;
            size += 2;
        }
        if on & goal != 0 {
            (best, shortest) = (Some(cell), size);
        }
    }
    Found::chain(graph, Pass::X, graph.node(best?, digit), shortest)
}
