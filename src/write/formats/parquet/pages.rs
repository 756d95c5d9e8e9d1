//! Spells each type in Parquet's plain encoding, and packs a column's values into a page.

use std::cell::RefCell;
use std::io;

use parquet::basic::Encoding;
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use zstd::bulk::Compressor;

use crate::write::formats::ColumnValues;
use crate::write::packer::zstd_parameters;
use crate::write::value::{Blank, Field, Type, Value};

/// The definition level of a list's element: neither the list nor the element is null.
const ELEMENT: u8 = 3;

/// A page with its header, and what a column's metadata must add up.
pub(super) struct PackedPage {
    pub(super) bytes: Vec<u8>,
    pub(super) unpacked_length: usize,
    pub(super) values: usize,
}

/// A field in the language of Parquet's schemas.
pub(super) fn declaration(&Field { name, value_type }: &Field) -> String {
    match value_type {
        Type::Board | Type::Word | Type::Json => format!("optional binary {name} (STRING);"),
        Type::Integer => format!("optional int64 {name};"),
        Type::Flag => format!("optional boolean {name};"),
        Type::Decimal => format!("optional double {name};"),
        Type::List => {
            format!(
                "optional group {name} (LIST) {{ repeated group list {{ optional int32 element; }} }}"
            )
        }
    }
}

#[inline(always)]
pub(super) fn add_value(
    value: Option<Value>,
    blank: Blank,
    ColumnValues { bytes, ends }: &mut ColumnValues,
) {
    match value {
        None => {}
        Some(Value::Integer(number)) => bytes.extend_from_slice(&number.to_le_bytes()),
        Some(Value::Decimal(tenths)) => {
            bytes.extend_from_slice(&(f64::from(tenths) / 10.0).to_le_bytes())
        }
        // Eight of these become one byte when their page is packed.
        Some(Value::Flag(is_true)) => bytes.push(is_true.into()),
        Some(Value::List(numbers)) => {
            bytes.extend(numbers.iter().flat_map(|&number| i32::from(number).to_le_bytes()));
        }
        Some(text) => with_length(
            bytes,
            #[inline(always)]
            |bytes| text.add_text(blank, b' ', bytes),
        ),
    }
    ends.push(bytes.len());
}

/// Adds what `add` does, with its length in four bytes before it.
#[inline(always)]
fn with_length(bytes: &mut Vec<u8>, add: impl FnOnce(&mut Vec<u8>)) {
    let start = bytes.len();
    bytes.extend_from_slice(&[0; 4]);
    add(bytes);
    let length = (bytes.len() - start - 4) as u32;
    bytes[start..start + 4].copy_from_slice(&length.to_le_bytes());
}

pub(super) fn pack(value_type: Type, column: &ColumnValues) -> io::Result<PackedPage> {
    thread_local! {
        static ROOM: RefCell<(Vec<u8>, Compressor<'static>)> = RefCell::default();
    }
    let (values, unpacked_length, packed) = ROOM.with_borrow_mut(|(body, compressor)| {
        body.clear();
        let values = add_levels(value_type, &column.ends, body);
        if value_type == Type::Flag {
            body.extend(
                column
                    .bytes
                    .chunks(8)
                    .map(|flags| flags.iter().rfold(0, |bits, flag| bits << 1 | flag)),
            );
        } else {
            body.extend_from_slice(&column.bytes);
        }
        for parameter in zstd_parameters(value_type == Type::Board) {
            compressor.set_parameter(parameter)?;
        }
        compressor.compress(body).map(|packed| (values, body.len(), packed))
    })?;
    let (packed_length, mut bytes) = (packed.len(), TrackedWrite::new(Vec::new()));
    let page = Page::DataPage {
        buf: packed.into(),
        num_values: values as u32,
        encoding: Encoding::PLAIN,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    };
    SerializedPageWriter::new(&mut bytes).write_page(CompressedPage::new(page, unpacked_length))?;
    let bytes = bytes.into_inner()?;
    Ok(PackedPage { unpacked_length: unpacked_length + bytes.len() - packed_length, bytes, values })
}

/// Adds the levels that say where lists start, and then those that say which values are null. Gives
/// the number of values, in which each element of a list counts.
fn add_levels(value_type: Type, ends: &[usize], bytes: &mut Vec<u8>) -> usize {
    let starts = [0].iter().chain(ends);
    let are_known = Vec::from_iter(starts.zip(ends).map(|(start, end)| start < end));
    let (known_level, each) = if value_type == Type::List { (ELEMENT, 81) } else { (1, 1) };
    if value_type == Type::List {
        with_length(bytes, |bytes| {
            for &is_known in &are_known {
                add_run(0, 1, bytes);
                if is_known {
                    add_run(1, each - 1, bytes);
                }
            }
        });
    }
    let mut values = 0;
    with_length(bytes, |bytes| {
        for run in are_known.chunk_by(|a, b| a == b) {
            let (level, count) =
                if run[0] { (known_level, each * run.len()) } else { (0, run.len()) };
            add_run(level, count, bytes);
            values += count;
        }
    });
    values
}

/// A run of equal levels is twice its length, seven bits at a time, and then the level.
fn add_run(level: u8, count: usize, bytes: &mut Vec<u8>) {
    let mut rest = 2 * count;
    while rest >= 0x80 {
        bytes.push(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.extend_from_slice(&[rest as u8, level]);
}
