//! Names the leaves of a Parquet schema, and says what each holds.

use parquet::basic::{ConvertedType, LogicalType, Repetition, Type as Physical};
use parquet::file::metadata::ParquetMetaData;
use parquet::schema::types::{ColumnDescriptor, Type as Node};

use crate::read::fields::name;

/// A column whose rows have more bytes or values than this on average is left out of the sample.
const LARGEST_SAMPLED: u64 = 64 << 10;
const LONGEST_SAMPLED: u64 = 1 << 10;

pub(super) struct Leaf {
    /// Its path, without the levels that only make a list: `meta.solution`.
    pub(super) name: String,
    /// The column that it belongs to in a data frame, from 0.
    top: usize,
    pub(super) holds: Holds,
    /// The definition level from which on its innermost list has an element. It is 0 without a list.
    pub(super) element_level: i16,
    /// About how many bytes it takes in a row.
    pub(super) bytes_each: u64,
    pub(super) is_sampled: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Holds {
    Text,
    Truth,
    Signed,
    Unsigned,
    Float,
    /// Integers that stand for themselves divided by this.
    Decimal(f64),
    /// Dates, times and all else that is never a cell.
    Other,
}

impl Leaf {
    pub(super) fn can_be_decoded(&self) -> bool {
        self.holds != Holds::Other
    }
}

pub(super) fn of(metadata: &ParquetMetaData) -> Vec<Leaf> {
    let (schema, mut paths) = (metadata.file_metadata().schema_descr(), Vec::new());
    for (top, node) in schema.root_schema().get_fields().iter().enumerate() {
        walk(node, node.name().into(), false, [0, 0], &mut |name, level| {
            paths.push((name, top, level))
        });
    }
    let rows = metadata.file_metadata().num_rows().max(1) as u64;
    let leaf = |(column, (name, top, element_level)): (usize, (String, usize, i16))| {
        let chunks = metadata.row_groups().iter().map(|group| group.column(column));
        let mean = |amounts: &mut dyn Iterator<Item = i64>| {
            amounts.fold(0, i64::saturating_add).max(0) as u64 / rows
        };
        let values_each = mean(&mut chunks.clone().map(|chunk| chunk.num_values()));
        let bytes_each = mean(&mut chunks.map(|chunk| chunk.uncompressed_size())).max(values_each);
        let holds = holds(&schema.column(column));
        let is_derived = name::is_derived(schema.root_schema().get_fields()[top].name());
        let is_small = bytes_each <= LARGEST_SAMPLED && values_each <= LONGEST_SAMPLED;
        let is_sampled = holds != Holds::Other && is_small && !is_derived;
        Leaf { name, top, holds, element_level, bytes_each, is_sampled }
    };
    paths.into_iter().enumerate().map(leaf).collect()
}

/// Gives each leaf's name and element level to `take`. The levels so far are the definition level,
/// and that of the innermost list. `is_in_list` says that the node's parent is marked as a list.
fn walk(
    node: &Node,
    name: String,
    is_in_list: bool,
    [mut level, mut element_level]: [i16; 2],
    take: &mut dyn FnMut(String, i16),
) {
    let about = node.get_basic_info();
    level += i16::from(about.repetition() != Repetition::REQUIRED);
    if about.repetition() == Repetition::REPEATED {
        element_level = level;
    }
    let Node::GroupType { fields, .. } = node else { return take(name, element_level) };
    let is_list = about.converted_type() == ConvertedType::LIST;
    let is_wrapper = is_list || is_in_list && fields.len() == 1;
    for field in fields {
        let name = if is_wrapper { name.clone() } else { format!("{name}.{}", field.name()) };
        walk(field, name, is_list, [level, element_level], take);
    }
}

fn holds(column: &ColumnDescriptor) -> Holds {
    use ConvertedType::*;
    match (column.physical_type(), column.converted_type(), column.logical_type_ref()) {
        (_, DECIMAL, _) => Holds::Decimal(10_f64.powi(column.type_scale())),
        (_, UINT_8 | UINT_16 | UINT_32 | UINT_64, _) => Holds::Unsigned,
        (Physical::BOOLEAN, ..) => Holds::Truth,
        (Physical::FLOAT | Physical::DOUBLE, ..) | (_, _, Some(LogicalType::Float16)) => {
            Holds::Float
        }
        (Physical::INT32 | Physical::INT64, INT_8 | INT_16 | INT_32 | INT_64, _)
        | (Physical::INT32 | Physical::INT64, NONE, None | Some(LogicalType::Unknown)) => {
            Holds::Signed
        }
        (Physical::BYTE_ARRAY, UTF8 | ENUM | JSON, _)
        | (Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY, NONE, None) => Holds::Text,
        _ => Holds::Other,
    }
}

/// A user counts the columns of a data frame, where a struct is one. This gives the number of that
/// column's leaf, or the name that its leaves start with. `None` if `chosen` is no such number.
pub(super) fn chosen_by_number(leaves: &[Leaf], chosen: &str) -> Option<String> {
    let top = chosen.parse::<usize>().ok()?.checked_sub(1)?;
    let mut own = leaves.iter().enumerate().filter(|(_, leaf)| leaf.top == top);
    match (own.next(), own.next()) {
        _ if leaves.iter().any(|leaf| leaf.name == chosen) => None,
        (Some((only, _)), None) => Some((only + 1).to_string()),
        (Some((_, first)), _) => first.name.split('.').next().map(String::from),
        (None, _) => Some(format!("column {chosen}")),
    }
}
