//! Steps as JSON.

use crate::error::Unit;
use crate::puzzle::steps::{Action, Candidate, Step};
use crate::spelling::Spelled;

pub(super) fn add_json(step: &Step, bytes: &mut Vec<u8>) {
    let tenths = step.rating.tenths();
    bytes.extend_from_slice(b"{\"technique\":\"");
    bytes.extend_from_slice(step.technique.spelling().as_bytes());
    bytes.extend_from_slice(b"\",\"rating\":");
    bytes.extend_from_slice(&[b'0' + tenths / 10, b'.', b'0' + tenths % 10]);
    match &step.action {
        Action::Place(placed) => {
            bytes.extend_from_slice(b",\"place\":");
            add_candidate(placed, bytes);
        }
        Action::Remove(removed) => add_list(b",\"remove\":", removed, bytes),
    }
    if !step.because.is_empty() {
        add_list(b",\"because\":", &step.because, bytes);
    }
    if let Some(house) = step.house {
        let (letter, number) = match house {
            Unit::Row(number) => (b'r', number),
            Unit::Column(number) => (b'c', number),
            Unit::Box(number) => (b'b', number),
        };
        bytes.extend_from_slice(b",\"house\":");
        bytes.extend_from_slice(&[b'"', letter, b'0' + number, b'"']);
    }
    bytes.push(b'}');
}

fn add_list(key: &[u8], candidates: &[Candidate], bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(key);
    for (index, candidate) in candidates.iter().enumerate() {
        bytes.push(if index == 0 { b'[' } else { b',' });
        add_candidate(candidate, bytes);
    }
    bytes.push(b']');
}

fn add_candidate(&Candidate { row, column, digit }: &Candidate, bytes: &mut Vec<u8>) {
    bytes.extend_from_slice(&[b'[', b'0' + row, b',', b'0' + column, b',', b'0' + digit, b']']);
}
