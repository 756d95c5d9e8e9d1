//! The candidates, numbered in Explainer's order, and the groups that link them.
//!
//! A *group* is the candidates of one cell, or a digit's places in one house. Just one member of each is
//! true. So any two members are *weakly* linked, and the two of a group with no others *strongly*.

use crate::board::digits::{ALL, members};
use crate::platform::bits::ones;
use crate::puzzle::cell_set::{CellSet, cells_in, place_in_box};
use crate::puzzle::full::pencil::{Pencil, Places, count, houses_in_order};
use crate::puzzle::full::sets::Candidates;
use crate::puzzle::full::{Deduction, Solution};

/// A candidate's number, by cell and then by digit.
pub(in crate::puzzle::full) type Node = u16;
pub(super) const MOST_NODES: usize = 81 * 9;

/// The cells come first, and then each house's nine digits.
pub(in crate::puzzle::full) type Group = u16;
pub(super) const GROUPS: usize = 81 + 27 * 9;

/// For each group, the places that have a member. A cell's places are its digits.
pub(super) type Occupied = [Places; GROUPS];

/// Some places in each of a candidate's four groups, with 16 bits for each group.
type Links = u64;

/// For each cell, the places of its peers in its box, and of those outside that in its row and column.
static PEER_PLACES: [Links; 81] = {
    let (mut links, mut cell) = ([0; 81], 0);
    while cell < 81 {
        let in_box = ALL ^ 1 << place_in_box(cell);
        let (in_row, in_column) = (ALL ^ 7 << (cell % 9 / 3 * 3), ALL ^ 7 << (cell / 27 * 3));
        links[cell] =
            (in_box as Links) << 16 | (in_row as Links) << 32 | (in_column as Links) << 48;
        cell += 1;
    }
    links
};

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
    /// Its own place in each of those.
    pub(super) places: [Places; 4],
}

pub(in crate::puzzle::full) struct Graph<'a> {
    pub(super) pencil: &'a Pencil,
    pub(super) knows_solution: bool,
    pub(super) candidates: Vec<Candidate>,
    /// For each group, the member at each place, or [`MOST_NODES`] where it has none.
    nodes: [[Node; 9]; GROUPS],
    pub(super) occupied: Occupied,
    /// The candidates that have a strong link.
    pub(super) linked: Vec<Node>,
}

impl<'a> Graph<'a> {
    pub(in crate::puzzle::full) fn new(pencil: &'a Pencil, solution: Option<&Solution>) -> Self {
        let mut graph = Self {
            pencil,
            knows_solution: solution.is_some(),
            candidates: Vec::with_capacity(320),
            nodes: [[MOST_NODES as Node; 9]; GROUPS],
            occupied: [0; GROUPS],
            linked: Vec::new(),
        };
        graph.occupied[..81].copy_from_slice(&pencil.digits);
        graph.occupied[81..].copy_from_slice(pencil.in_house.as_flattened());
        for cell in cells_in(pencil.empty) {
            let (houses, true_digit) =
                (houses_in_order(cell), solution.map_or(9, |digits| digits[cell]));
            for digit in members(pencil.digits[cell]) {
                let [square, row, column] = houses.map(|house| (81 + 9 * house + digit) as Group);
                let groups = [cell as Group, square, row, column];
                let places = [digit, place_in_box(cell), cell % 9, cell / 9];
                for (group, place) in groups.into_iter().zip(places) {
                    graph.nodes[usize::from(group)][place] = graph.candidates.len() as Node;
                }
                let is_strong = |group: &Group| u8::from(graph.size(*group) == 2);
                graph.candidates.push(Candidate {
                    cell: cell as u8,
                    digit: digit as u8,
                    is_true: digit as u8 == true_digit,
                    strong: groups.iter().rfold(0, |bits, group| bits << 1 | is_strong(group)),
                    groups,
                    places: places.map(|place| 1 << place),
                });
            }
        }
        let (mut linked, mut count) = (vec![0; graph.candidates.len()], 0);
        for (node, candidate) in (0..).zip(&graph.candidates) {
            linked[count] = node;
            count += usize::from(candidate.strong != 0);
        }
        linked.truncate(count);
        graph.linked = linked;
        graph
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
        count(self.occupied[usize::from(group)]) as usize
    }

    /// The member at the first of some places, of which there must be one.
    #[inline(always)]
    pub(super) fn first_at(&self, group: Group, places: Places) -> Node {
        self.nodes[usize::from(group)][places.trailing_zeros() as usize]
    }

    #[inline(always)]
    pub(super) fn members(&self, group: Group) -> impl Iterator<Item = Node> {
        let group = usize::from(group);
        members(self.occupied[group]).map(move |place| self.nodes[group][place])
    }

    /// The same with [`MOST_NODES`] at the empty places, for a loop of a fixed length.
    #[inline(always)]
    pub(super) fn slots(&self, group: Group) -> &[Node; 9] {
        &self.nodes[usize::from(group)]
    }

    /// A bit for each of a candidate's houses in which it is the first of two or more members.
    #[inline(always)]
    pub(super) fn houses_led_by(&self, node: Node) -> u8 {
        let Candidate { groups, places, .. } = self.at(node);
        (1..4).fold(0, |kinds, kind| {
            let others = self.occupied[usize::from(groups[kind])] ^ places[kind];
            kinds | u8::from((others != 0) & (others & (places[kind] - 1) == 0)) << kind
        })
    }

    /// The other member of one of a candidate's groups, which must have two.
    #[inline(always)]
    pub(super) fn partner(&self, candidate: &Candidate, kind: usize) -> Node {
        let group = candidate.groups[kind];
        self.first_at(group, self.occupied[usize::from(group)] ^ candidate.places[kind])
    }

    /// A candidate's weak links to those that are `left`, in their order and each with its group. Those
    /// within its cell are left out unless `in_cell`.
    #[inline(always)]
    pub(super) fn weak_links(
        &self,
        node: Node,
        left: [Places; 4],
        in_cell: bool,
    ) -> impl Iterator<Item = (Node, Group)> + use<'_, 'a> {
        let candidate = self.at(node);
        let links = left.iter().rfold(0, |links, &places| links << 16 | Links::from(places));
        let other_digits = if in_cell { ALL ^ candidate.places[0] } else { 0 };
        let wanted = PEER_PLACES[usize::from(candidate.cell)] | Links::from(other_digits);
        ones(links & wanted).map(move |link| {
            let group = candidate.groups[link / 16];
            (self.nodes[usize::from(group)][link % 16], group)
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
