//! Finds the few candidates from which a search for cycles is worth its time.
//!
//! A cycle takes turns between true candidates and wrong ones. So it is a cycle of cells, in which an
//! *edge* leads from one cell's true digit through a wrong candidate, by a strong link, to another's. To
//! remove anything, it must have a wrong candidate and a true one of the same digit that both see a third.

use super::graph::{Graph, Node};
use super::simple::Pass;
use crate::platform::bits::ones;
use crate::puzzle::cell_set::{CellSet, PEERS, cells_in};

#[derive(Default)]
pub(super) struct CycleScreen {
    edges: Vec<Edge>,
    /// For each number of edges and each cell: the cells that it leads to, and those that lead to it.
    within: Vec<[[CellSet; 2]; 81]>,
}

#[derive(Clone, Copy, Default)]
struct Edge {
    from: u8,
    to: u8,
    through: Node,
}

/// The true candidates: the cells of each digit, and the cell of each group.
pub(super) struct Truth {
    pub(super) cells: [CellSet; 9],
    cell_in_group: [u8; super::graph::GROUPS],
}

impl Truth {
    pub(super) fn of(graph: &Graph, solution: &[u8; 81]) -> Self {
        let mut truth = Self { cells: [0; 9], cell_in_group: [0; _] };
        for cell in cells_in(graph.pencil.empty) {
            let digit = usize::from(solution[cell]);
            truth.cells[digit] |= 1 << cell;
            graph
                .at(graph.node(cell, digit))
                .groups
                .iter()
                .for_each(|&group| truth.cell_in_group[usize::from(group)] = cell as u8);
        }
        truth
    }
}

impl CycleScreen {
    /// In order, the candidates that may be on a cycle of at most `longest` facts that removes anything.
    /// Only the strong links of the candidates in `linked` are followed.
    pub(super) fn suspects(
        &mut self,
        graph: &Graph,
        truth: &Truth,
        pass: Pass,
        linked: impl Iterator<Item = Node>,
        longest: u32,
    ) -> Vec<Node> {
        self.find_edges(graph, truth, pass, linked);
        let other_edges = (longest / 2 - 1) as usize;
        let last = self.find_distances(other_edges);
        let mut cells = 0;
        for &Edge { from, to, through } in &self.edges {
            let [ahead, behind] = [(to, 0), (from, 1)].map(|(cell, way)| {
                let within = &self.within;
                move |edges: usize| within[edges.min(last)][usize::from(cell)][way]
            });
            if ahead(other_edges) >> from & 1 == 0 {
                continue;
            }
            let on_cycles = (0..=other_edges.min(last))
                .fold(0, |all, edges| all | ahead(edges) & behind(other_edges - edges));
            let (cell, digit) =
                (usize::from(graph.at(through).cell), usize::from(graph.at(through).digit));
            let seen = PEERS[cell]
                & graph.pencil.places[digit]
                & !truth.cells[digit]
                & !(1 << from | 1 << to);
            if cells_in(on_cycles & truth.cells[digit]).any(|other| PEERS[other] & seen != 0) {
                cells |= on_cycles;
            }
        }
        let mut nodes = Vec::new();
        if cells != 0 {
            let inner =
                self.edges.iter().filter(|edge| (cells >> edge.from) & (cells >> edge.to) & 1 == 1);
            nodes.extend(inner.map(|edge| edge.through));
            for (digit, own) in truth.cells.iter().enumerate() {
                nodes.extend(cells_in(cells & own).map(|cell| graph.node(cell, digit)));
            }
            nodes.sort_unstable();
            nodes.dedup();
        }
        nodes
    }

    fn find_edges(
        &mut self,
        graph: &Graph,
        truth: &Truth,
        pass: Pass,
        linked: impl Iterator<Item = Node>,
    ) {
        self.edges.clear();
        let mut entered: CellSet = 0;
        for through in linked {
            let candidate = graph.at(through);
            let kinds = if candidate.is_true { 0 } else { candidate.strong & pass.strong_kinds() };
            let cells = candidate.groups.map(|group| truth.cell_in_group[usize::from(group)]);
            // A box's true cell may be that of the row or the column too.
            let is_repeat = |kind: usize| kind > 1 && cells[kind] == cells[1];
            for kind in ones(kinds).filter(|&kind| !(is_repeat(kind) && kinds & 0b10 != 0)) {
                let (to, mut edges, mut count) = (cells[kind], [Edge::default(); 4], 0);
                for (weak, &from) in cells.iter().enumerate() {
                    edges[count] = Edge { from, to, through };
                    count += usize::from(
                        from != to && !is_repeat(weak) && (weak > 0 || pass != Pass::X),
                    );
                }
                let length = self.edges.len() + count;
                self.edges.extend_from_slice(&edges);
                self.edges.truncate(length);
                entered |= 1 << to;
            }
        }
        let mut count = 0;
        for index in 0..self.edges.len() {
            let edge = self.edges[index];
            self.edges[count] = edge;
            count += (entered >> edge.from & 1) as usize;
        }
        self.edges.truncate(count);
    }

    /// Fills in the cells within each number of edges, up to `most` or until no more come. Gives the last
    /// such number.
    fn find_distances(&mut self, most: usize) -> usize {
        if self.within.is_empty() {
            self.within.push(std::array::from_fn(|cell| [1 << cell; 2]));
        }
        self.within.truncate(1);
        for edges in 0..most {
            self.within.extend_from_within(edges..);
            let [.., before, after] = &mut self.within[..] else { unreachable!() };
            for &Edge { from, to, .. } in &self.edges {
                after[usize::from(from)][0] |= before[usize::from(to)][0];
                after[usize::from(to)][1] |= before[usize::from(from)][1];
            }
            if before == after {
                return edges;
            }
        }
        most
    }
}
