//! Finds where values of JSON start and end. All that touches the parser is here.

use std::borrow::Cow;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType};

use crate::error::GridError;

/// A member of a list or a map, as the text spells it. In a list its key is empty.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub(super) key: &'a [u8],
    pub(super) value: &'a [u8],
}

impl<'a> Member<'a> {
    pub(crate) fn name(self) -> Cow<'a, str> {
        match unquoted(self.key) {
            Cow::Borrowed(name) => String::from_utf8_lossy(name),
            Cow::Owned(name) => String::from_utf8_lossy(&name).into_owned().into(),
        }
    }
}

/// Python writes NaN.
fn parser(text: &[u8]) -> Jiter<'_> {
    Jiter::new(text).with_allow_inf_nan()
}

/// What is wrong, unless the text has just ended too soon.
fn cause(error: JiterError) -> Option<JsonErrorType> {
    use JsonErrorType::*;
    match error.error_type {
        JiterErrorType::JsonError(
            EofWhileParsingList
            | EofWhileParsingObject
            | EofWhileParsingString
            | EofWhileParsingValue,
        ) => None,
        JiterErrorType::JsonError(cause) => Some(cause),
        JiterErrorType::WrongType { .. } => Some(ExpectedSomeValue),
    }
}

/// The length of the value that a text starts with, or where that is wrong. `None` if the text ends within it.
pub(super) fn value_length(text: &[u8]) -> Result<Option<usize>, (usize, JsonErrorType)> {
    let mut parser = parser(text);
    let Err(error) = parser.next_skip() else { return Ok(Some(parser.current_index())) };
    let index = error.index.min(text.len());
    cause(error).map_or(Ok(None), |cause| Err((index, cause)))
}

/// Gives each member of a list or a map to `take`, as far as the text is valid. Other values have none.
#[inline]
pub(crate) fn each_member<'a>(
    text: &'a [u8],
    mut take: impl FnMut(Member<'a>),
) -> Result<(), GridError> {
    let (mut parser, mut end) = (parser(text), 0);
    let mut walk = || {
        let mut goes_on = match text.first() {
            Some(b'{') => parser.next_object_bytes()?.is_some(),
            Some(b'[') => parser.next_array()?.is_some(),
            _ => parser.next_skip().map(|()| false)?,
        };
        while goes_on {
            let (kind, start) = (parser.peek()?, parser.current_index());
            parser.known_skip(kind)?;
            let lead = &text[end..start];
            let quotes = lead
                .iter()
                .position(|&byte| byte == b'"')
                .zip(lead.iter().rposition(|&byte| byte == b'"'));
            end = parser.current_index();
            take(Member {
                key: quotes.map_or(&[], |(open, close)| &lead[open..=close]),
                value: &text[start..end],
            });
            goes_on = if text[0] == b'{' {
                parser.next_key_bytes()?.is_some()
            } else {
                parser.array_step()?.is_some()
            };
        }
        parser.finish()
    };
    walk().map_err(|error| cause(error).map_or(GridError::Unfinished, |_| GridError::Malformed))
}

/// The text of a string, or else the value as it is spelled.
#[inline]
pub(super) fn unquoted(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', text @ .., b'"'] if memchr::memchr(b'\\', text).is_none() => text.into(),
        [b'"', ..] => {
            parser(value).next_str().map_or(value.into(), |text| text.as_bytes().to_vec().into())
        }
        _ => value.into(),
    }
}
