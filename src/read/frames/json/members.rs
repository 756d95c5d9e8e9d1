//! Finds where values of JSON start and end. All that touches the parser is here.

use std::borrow::Cow;
use std::cell::RefCell;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType::*};

use crate::error::GridError;

/// A member of a list or a map, as the text spells it. In a list its key is empty.
#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub(super) key: &'a str,
    pub(crate) value: &'a str,
}

/// Why a text does not start with a value.
#[derive(PartialEq, Eq)]
pub(super) enum Flaw {
    CutOff,
    TooDeep,
    InvalidAt(usize),
}

impl<'a> Member<'a> {
    pub(crate) fn name(self) -> Cow<'a, str> {
        unquoted(self.key)
    }
}

/// Python writes NaN.
fn parser(text: &[u8]) -> Jiter<'_> {
    Jiter::new(text).with_allow_inf_nan()
}

fn flaw(error: JiterError) -> Flaw {
    match error.error_type {
        JiterErrorType::JsonError(EofWhileParsingList | EofWhileParsingObject) => Flaw::CutOff,
        JiterErrorType::JsonError(EofWhileParsingString | EofWhileParsingValue) => Flaw::CutOff,
        JiterErrorType::JsonError(RecursionLimitExceeded) => Flaw::TooDeep,
        _ => Flaw::InvalidAt(error.index),
    }
}

/// The length of the value that a text starts with.
pub(super) fn value_length(text: &[u8]) -> Result<usize, Flaw> {
    let mut parser = parser(text);
    parser.next_skip().map(|()| parser.current_index()).map_err(flaw)
}

/// Gives each member of a list or a map to `take`, as far as the text is valid. Other values have none.
pub(crate) fn each_member<'a>(
    text: &'a str,
    mut take: impl FnMut(Member<'a>),
) -> Result<(), GridError> {
    let mut parser = parser(text.as_bytes());
    let walked = walk(&mut parser, text, |parser| parser.next_skip(), &mut take);
    walked.and_then(|()| parser.finish()).map_err(|error| {
        if flaw(error) == Flaw::CutOff { GridError::Unfinished } else { GridError::Malformed }
    })
}

/// The same for valid text. Each of the first `opened` members comes after its inner members, and `take`
/// is told whether a member is an inner one. That saves a second pass over a long member.
pub(super) fn each_member_and_inner<'a>(
    text: &'a str,
    mut opened: usize,
    take: impl FnMut(Member<'a>, bool),
) {
    let take = RefCell::new(take);
    let pass = |parser: &mut Jiter<'a>| match opened.checked_sub(1) {
        Some(left) => {
            opened = left;
            walk(parser, text, |parser| parser.next_skip(), |inner| take.borrow_mut()(inner, true))
        }
        None => parser.next_skip(),
    };
    let _ =
        walk(&mut parser(text.as_bytes()), text, pass, |member| take.borrow_mut()(member, false));
}

/// Goes through the value that the parser stands at. `pass` takes it past the value of one member.
#[inline]
fn walk<'a>(
    parser: &mut Jiter<'a>,
    text: &'a str,
    mut pass: impl FnMut(&mut Jiter<'a>) -> Result<(), JiterError>,
    mut take: impl FnMut(Member<'a>),
) -> Result<(), JiterError> {
    let mut end = parser.current_index();
    let mut goes_on = match text.as_bytes().get(end) {
        Some(b'{') => parser.next_object_bytes()?.is_some(),
        Some(b'[') => parser.next_array()?.is_some(),
        _ => parser.next_skip().map(|()| false)?,
    };
    while goes_on {
        let start = parser.peek().map(|_| parser.current_index())?;
        pass(parser)?;
        let key = text[end..start].trim_matches(|symbol| symbol != '"');
        end = parser.current_index();
        take(Member { key, value: &text[start..end] });
        goes_on = match key {
            "" => parser.array_step()?.is_some(),
            _ => parser.next_key_bytes()?.is_some(),
        };
    }
    Ok(())
}

/// The members of text that is not long.
pub(super) fn members(text: &str) -> Vec<Member<'_>> {
    let mut members = Vec::new();
    let _ = each_member(text, |member| members.push(member));
    members
}

/// The text of a string, or else the value as it is spelled.
pub(super) fn unquoted(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if memchr::memchr(b'\\', text.as_bytes()).is_none() => text.into(),
        Some(text) => parser(value.as_bytes()).next_str().unwrap_or(text).to_owned().into(),
        None => value.into(),
    }
}
