//! Adds keys to each object of JSON lines, or of a JSON list.

use super::{check_name, text_before};
use crate::error::Error;
use crate::read::{self, Chunk};
use crate::write::columns::Values;
use crate::write::formats::jsonl::Members;
use crate::write::formats::{Rows, Style};

pub(super) struct Extender {
    new: Members,
    style: Style,
}

impl Extender {
    pub(super) fn new(style: Style) -> Self {
        Self { new: Members::new(&style), style }
    }
}

impl super::Extender for Extender {
    fn add(
        &self,
        chunk: &Chunk,
        index: usize,
        values: Values,
        Rows { bytes, .. }: &mut Rows,
    ) -> Result<(), Error> {
        bytes.extend_from_slice(&chunk.bytes[text_before(chunk, index)]);
        let (record, mut clash) = (chunk.text(&chunk.frames[index]), None);
        let walk = read::each_member(&read::utf8(record.trim_ascii()), |member| {
            clash = clash.take().or(check_name(&member.name(), &self.style).err());
        });
        clash.map_or(Ok(()), Err)?;
        // A record that is no valid object has no place for more keys, and stays as it is.
        let Some(members) = record.trim_ascii_end().strip_suffix(b"}").filter(|_| walk.is_ok())
        else {
            bytes.extend_from_slice(record);
            return Ok(());
        };
        let members = members.trim_ascii_end();
        bytes.extend_from_slice(members);
        bytes.extend((!members.ends_with(b"{")).then_some(b','));
        self.new.add(values, bytes);
        bytes.extend_from_slice(&record[members.len()..]);
        Ok(())
    }

    fn end_chunk(&self, chunk: &Chunk, rows: &mut Rows) {
        rows.bytes.extend_from_slice(&chunk.bytes[text_before(chunk, chunk.len())]);
    }
}
