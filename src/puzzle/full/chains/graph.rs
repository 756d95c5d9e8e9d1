//! The candidates, numbered in Explainer's order, and the groups that link them.
//!
//! A *group* is the candidates of one cell, or a digit's places in one house. Just one member of each is
//! true. So any two members are *weakly* linked, and the two of a group with no others *strongly*.

use std::cell::OnceCell;

use crate::board::digits::{ALL, members};
use crate::puzzle::cell_set::{CellSet, HOUSE_CELLS, cells_in, houses_of};
use crate::puzzle::full::pencil::{COLUMNS, Pencil, houses_in_order};
use crate::puzzle::full::sets::Candidates;
use crate::puzzle::full::{Deduction, Solution};

/// A candidate's number, by cell and then by digit.
pub(in crate::puzzle::full) type Node = u16;

/// The cells come first, and then each house's nine digits.
pub(in crate::puzzle::full) type Group = u16;
pub(super) const GROUPS: usize = 81 + 27 * 9;

/// A group's members, as their sum above four bits for their count. With one left, the sum is that one.
#[derive(Clone, Copy)]
pub(super) struct Tally(u16);

impl Tally {
    /// For a group with a member that is on. However many others go, its count is never one.
    pub(super) const SETTLED: Self = Self(0);

    #[inline(always)]
    fn with(self, node: Node) -> Self {
        Self(self.0.wrapping_add(node << 4 | 1))
    }

    #[inline(always)]
    pub(super) fn without(self, node: Node) -> Self {
        Self(self.0.wrapping_sub(node << 4 | 1))
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        usize::from(self.0 & 15)
    }

    #[inline(always)]
    pub(super) fn only(self) -> Node {
        self.0 >> 4
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::puzzle::full) struct Fact {
    pub(in crate::puzzle::full) node: Node,
    pub(in crate::puzzle::full) is_on: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) cell: u8,
    pub(super) digit: u8,
    /// Whether it is in the solution. It is false for all if that is not known.
    pub(super) is_true: bool,
    /// A bit for each of its groups that has just two members.
    pub(super) strong: u8,
    /// Those of its cell, its box, its row and its column.
    pub(super) groups: [Group; 4],
}

pub(in crate::puzzle::full) struct Graph<'a> {
    pub(super) pencil: &'a Pencil,
    pub(super) knows_solution: bool,
    pub(super) candidates: Vec<Candidate>,
    nodes: [[Node; 9]; 81],
    pub(super) tallies: [Tally; GROUPS],
    /// The candidates that have a strong link.
    pub(super) linked: Vec<Node>,
    lists: OnceCell<Lists>,
}

/// The members of each group, and each candidate's weak links in their order.
pub(super) struct Lists {
    members: Vec<([Node; 9], u16)>,
    weak: Vec<Node>,
    /// Where each candidate's weak links start among those.
    starts: Vec<u16>,
}

impl Lists {
    #[inline(always)]
    pub(super) fn weak(&self, node: Node) -> &[Node] {
        &self.weak[self.starts[usize::from(node)].into()..self.starts[usize::from(node) + 1].into()]
    }

    #[inline(always)]
    pub(super) fn members(&self, group: Group) -> &[Node] {
        let (members, count) = &self.members[usize::from(group)];
        &members[..usize::from(*count)]
    }
}

impl<'a> Graph<'a> {
    pub(in crate::puzzle::full) fn new(pencil: &'a Pencil, solution: Option<&Solution>) -> Self {
        let mut graph = Self {
            pencil,
            knows_solution: solution.is_some(),
            candidates: Vec::with_capacity(320),
            nodes: [[0; 9]; 81],
            tallies: [Tally(0); GROUPS],
            linked: Vec::new(),
            lists: OnceCell::new(),
        };
        for cell in cells_in(pencil.empty) {
            let (houses, true_digit) =
                (houses_in_order(cell), solution.map_or(9, |digits| digits[cell]));
            for digit in members(pencil.digits[cell]) {
                let [square, row, column] = houses.map(|house| (81 + 9 * house + digit) as Group);
                let (groups, node) =
                    ([cell as Group, square, row, column], graph.candidates.len() as Node);
                for group in groups.map(usize::from) {
                    graph.tallies[group] = graph.tallies[group].with(node);
                }
                graph.nodes[cell][digit] = node;
                let (cell, digit) = (cell as u8, digit as u8);
                graph.candidates.push(Candidate {
                    cell,
                    digit,
                    is_true: digit == true_digit,
                    strong: 0,
                    groups,
                });
            }
        }
        let (mut linked, mut count) = (vec![0; graph.candidates.len()], 0);
        for (node, candidate) in (0..).zip(&mut graph.candidates) {
            let is_strong =
                |group: &Group| u8::from(graph.tallies[usize::from(*group)].count() == 2);
            candidate.strong =
                candidate.groups.iter().rfold(0, |bits, group| bits << 1 | is_strong(group));
            linked[count] = node;
            count += usize::from(candidate.strong != 0);
        }
        linked.truncate(count);
        Self { linked, ..graph }
    }

    pub(super) fn len(&self) -> usize {
        self.candidates.len()
    }

    #[inline(always)]
    pub(super) fn at(&self, node: Node) -> &Candidate {
        &self.candidates[usize::from(node)]
    }

    /// The candidate must be there.
    #[inline(always)]
    pub(super) fn node(&self, cell: usize, digit: usize) -> Node {
        self.nodes[cell][digit]
    }

    /// The numbers of those of some candidates that are there, in order.
    pub(super) fn nodes_of(&self, (digits, cells): Candidates) -> impl Iterator<Item = Node> {
        let cells = members(digits).fold(0, |open, digit| open | self.pencil.places[digit] & cells);
        cells_in(cells).flat_map(move |cell| {
            members(self.pencil.digits[cell] & digits).map(move |digit| self.node(cell, digit))
        })
    }

    #[inline(always)]
    pub(super) fn size(&self, group: Group) -> usize {
        self.tallies[usize::from(group)].count()
    }

    /// The other member of a group with two.
    #[inline(always)]
    pub(super) fn partner(&self, node: Node, group: Group) -> Node {
        self.tallies[usize::from(group)].without(node).only()
    }

    /// Visits the weak links of a candidate in their order, each with its group. Those within its cell are
    /// left out unless `in_cell`.
    #[inline(always)]
    pub(super) fn each_weak(&self, node: Node, in_cell: bool, mut visit: impl FnMut(Node, Group)) {
        let &Candidate { cell, digit, groups, .. } = self.at(node);
        let (cell, digit) = (usize::from(cell), usize::from(digit));
        if in_cell {
            members(self.pencil.digits[cell] ^ 1 << digit)
                .for_each(|other| visit(self.node(cell, other), groups[0]));
        }
        // A line's places in the box have been visited by then.
        let [row, column, square] = houses_of(cell);
        let own = [
            1 << (row % 3 * 3 + column % 3),
            7 << ((column - COLUMNS) / 3 * 3),
            7 << (row / 3 * 3),
        ];
        for (kind, house) in [square, row, column].into_iter().enumerate() {
            for place in members(self.pencil.in_house[house][digit] & !own[kind]) {
                visit(self.node(HOUSE_CELLS[house][place].into(), digit), groups[kind + 1]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn members(&self, group: Group) -> &[Node] {
        self.lists().members(group)
    }

    /// The links as lists, which are quicker for a search that follows them many times.
    #[inline(always)]
    pub(super) fn lists(&self) -> &Lists {
        self.lists.get_or_init(|| {
            let mut members = vec![([0; 9], 0); GROUPS];
            for (node, candidate) in (0..).zip(&self.candidates) {
                for group in candidate.groups {
                    let (members, count) = &mut members[usize::from(group)];
                    members[usize::from(*count)] = node;
                    *count += 1;
                }
            }
            // A candidate has at most 8 links in its cell and 20 to its peers.
            let (mut weak, mut starts, mut length) =
                (vec![0; 28 * self.len()], vec![0; self.len() + 1], 0);
            for node in 0..self.len() {
                self.each_weak(node as Node, true, |other, _| {
                    weak[length] = other;
                    length += 1;
                });
                starts[node + 1] = length as u16;
            }
            Lists { members, weak, starts }
        })
    }

    /// The candidates that concluding a fact removes.
    pub(super) fn removed_by(&self, Fact { node, is_on }: Fact) -> Candidates {
        let &Candidate { cell, digit, .. } = self.at(node);
        let digits = if is_on { ALL ^ 1 << digit } else { 1 << digit };
        (digits & self.pencil.digits[usize::from(cell)], (1 as CellSet) << cell)
    }

    /// `None` if it removes nothing.
    pub(super) fn concluding(&self, tenths: u8, fact: Fact) -> Option<Deduction> {
        Deduction::new(tenths, self.pencil, [self.removed_by(fact)])
    }

    /// A hash of a fact that is the same in the graphs of other marks.
    pub(super) fn hash(&self, Fact { node, is_on }: Fact) -> u64 {
        let &Candidate { cell, digit, .. } = self.at(node);
        crate::rng::mix(u64::from_le_bytes([cell, digit, is_on.into(), 1, 0, 0, 0, 0]))
    }
}

impl Fact {
    pub(in crate::puzzle::full) fn on(node: Node) -> Self {
        Self { node, is_on: true }
    }

    pub(in crate::puzzle::full) fn off(node: Node) -> Self {
        Self { node, is_on: false }
    }

    pub(super) fn opposite(self) -> Self {
        Self { is_on: !self.is_on, ..self }
    }
}
