//! NumPy arrays. `scripts/interop.sh` tries those that NumPy itself writes.

use super::{assert_reads, grids, read};

fn npy(description: &str, order: &str, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let header =
        format!("{{'descr': '{description}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()];
    start.concat().into_iter().chain(data).collect()
}

#[test]
fn every_type_shape_and_order_is_read() {
    type Number = fn(u8) -> Vec<u8>;
    let types: [(&str, Number); 7] = [
        ("|i1", |digit| vec![digit]),
        (">u2", |digit| u16::from(digit).to_be_bytes().into()),
        ("<i4", |digit| i32::from(digit).to_le_bytes().into()),
        ("<i8", |digit| i64::from(digit).to_le_bytes().into()),
        ("<f4", |digit| f32::from(digit).to_le_bytes().into()),
        ("<f8", |digit| f64::from(digit).to_le_bytes().into()),
        (">f8", |digit| f64::from(digit).to_be_bytes().into()),
    ];
    // For each number in the file, its board and cell.
    type Order = fn(usize) -> (usize, usize);
    let orders: [(&str, &str, Order); 4] = [
        ("False", "(501, 9, 9)", |at| (at / 81, at % 81)),
        ("False", "(501, 81)", |at| (at / 81, at % 81)),
        ("True", "(501, 81)", |at| (at % 501, at / 501)),
        ("True", "(501, 9, 9)", |at| (at % 501, at / 501 % 9 * 9 + at / 501 / 9)),
    ];
    let grids = grids(501);
    for (description, number) in types {
        for (order, shape, locate) in orders {
            let data = (0..501 * 81)
                .map(locate)
                .flat_map(|(board, cell)| number(grids[board].cells()[cell]));
            assert_reads(npy(description, order, shape, data), &grids, &[]);
        }
    }
}

#[test]
fn a_bad_cell_is_a_fault_at_its_index() {
    let grids = grids(3);
    let mut cells: Vec<u8> = grids.iter().flat_map(|grid| *grid.cells()).collect();
    cells[80] = 0;
    cells[81 + 10] = 200;
    let faults = [
        "index 0: row 9, column 9 is empty",
        "index 1: row 2, column 2 is not a digit from 1 to 9",
    ];
    assert_reads(npy("|u1", "False", "(3, 9, 9)", cells), &grids[2..], &faults);
}

#[test]
fn an_array_that_is_shorter_or_longer_than_its_header_says_is_refused() {
    let grids = grids(2);
    let cells = || grids.iter().flat_map(|grid| *grid.cells());
    let cut = |index, boards| {
        format!(
            "the array is cut off at index {index}: its .npy header claims {boards} boards, more than the file holds"
        )
    };
    let huge = format!("({}, 81)", u64::MAX);
    assert_reads(npy("|u1", "False", "(2, 81)", cells().take(100)), &grids[..1], &[&cut(1, 2)]);
    assert_reads(npy("|u1", "False", &huge, cells()), &grids, &[&cut(2, u64::MAX)]);
    assert_reads(npy("<f8", "True", &huge, cells()), &[], &[&cut(0, u64::MAX)]);
    let extra = "more bytes follow the end of the .npy array";
    assert_reads(npy("|u1", "False", "(1, 81)", cells()), &grids[..1], &[extra]);
}

#[test]
fn a_header_that_is_not_for_boards_says_why() {
    for (file, cause) in [
        (npy("<U81", "False", "(3,)", []), "type \"<U81\""),
        (npy("|O", "False", "(3, 81)", []), "type \"|O\""),
        (npy("|u1", "False", "(3, 9, 8)", []), "shape (3, 9, 8)"),
        (npy("|u1", "False", "(-1, 81)", []), "shape (-1, 81)"),
        (npy("|u1", "0", "(3, 81)", []), "fortran_order"),
        (b"\x93NUMPY\x01\x00\x76".into(), "cut off"),
        (b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF".into(), "4294967295 bytes"),
        (b"\x93NUMPY\x09\x00".into(), "version 9"),
    ] {
        let (_, faults) = read(file);
        assert!(faults.len() == 1 && faults[0].contains(cause), "{faults:?}");
    }
}

#[test]
fn arrays_may_follow_each_other() {
    let grids = grids(3);
    let array =
        |description, shape, board: usize| npy(description, "False", shape, *grids[board].cells());
    let mut file =
        [array("<u1", "(9, 9)", 0), array("u1", "(1, 81)", 1), array("|u1", "(81,)", 2)].concat();
    assert_reads(&file, &grids, &[]);
    *file.last_mut().unwrap() = 0;
    assert_reads(&file, &grids[..2], &["index 2: row 9, column 9 is empty"]);
}

/// Bytes take a fast path, and wider numbers do not.
#[test]
fn bytes_are_read_as_wider_numbers_are() {
    let grids = grids(200);
    let mut cells: Vec<u8> = grids.iter().flat_map(|grid| *grid.cells()).collect();
    (0..cells.len()).step_by(331).for_each(|at| cells[at] = (at % 12) as u8);
    let wide = cells.iter().flat_map(|&cell| [cell, 0]);
    let (fast, plain) =
        (npy("|u1", "False", "(200, 81)", cells.clone()), npy("<u2", "False", "(200, 81)", wide));
    assert!(read(&fast).1.len() > 30 && read(fast) == read(plain));
}

#[test]
fn minus_one_and_nan_are_blanks_and_no_other_number_passes_for_a_cell() {
    let cells = *grids(1)[0].cells();
    let (empty, other) = ("is empty", "is not a digit from 1 to 9");
    let floats = [1.5, -2.0, 257.0, f64::INFINITY, 3.000_000_1]
        .map(|number| ("<f8", number.to_le_bytes().to_vec(), other));
    for (description, first, fault) in floats.into_iter().chain([
        ("|i1", vec![255], empty),
        ("|u1", vec![255], other),
        ("|u1", vec![14], other),
        ("<i2", 257_i16.to_le_bytes().into(), other),
        ("<i8", (-1_i64).to_le_bytes().into(), empty),
        ("<f8", (-1_f64).to_le_bytes().into(), empty),
        ("<f8", f64::NAN.to_le_bytes().into(), empty),
        ("<f2", 0xBC00_u16.to_le_bytes().into(), empty),
        ("<f2", 0x3C01_u16.to_le_bytes().into(), other),
    ]) {
        let size = first.len();
        let rest = cells[1..].iter().flat_map(|&cell| match description {
            "<f8" => f64::from(cell).to_le_bytes().into(),
            "<f2" => half::f16::from(cell).to_le_bytes().into(),
            _ => u64::from(cell).to_le_bytes()[..size].to_vec(),
        });
        let file = npy(description, "False", "(1, 81)", first.into_iter().chain(rest));
        assert_reads(file, &[], &[&format!("index 0: row 1, column 1 {fault}")]);
    }
}
