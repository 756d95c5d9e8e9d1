//! The columns `steps` and `order`, and `--format steps`. The library's tests check their logic.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const EXPERTS: &str = "puzzles -c 40 --seed 3 --difficulty expert";

#[test]
fn the_order_numbers_the_blanks_as_the_steps_fill_them() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{EXPERTS} --columns puzzle,steps,order -o p.json")).succeeds();
    sandbox.run(&format!("{EXPERTS} --columns puzzle,solution,order -o p.npy")).succeeds();
    let (records, array) = (sandbox.json("p.json"), sandbox.read("p.npy"));
    assert!(array[..128].escape_ascii().to_string().contains("(40, 3, 9, 9)"));
    for (record, planes) in records.as_array().unwrap().iter().zip(array[128..].chunks(243)) {
        let mut order = [0_u8; 81];
        let placed =
            record["steps"].as_array().unwrap().iter().filter_map(|step| step.get("place"));
        for (number, candidate) in (1..).zip(placed) {
            let [row, column, digit]: [u8; 3] = serde_json::from_value(candidate.clone()).unwrap();
            let cell = usize::from(9 * row + column - 10);
            assert_eq!([planes[cell], planes[81 + cell]], [0, digit]);
            order[cell] = number;
        }
        assert_eq!((&record["order"], &planes[162..]), (&json!(order[..]), &order[..]));
    }
    sandbox.run("verify --count 40 p.npy").succeeds();
}

#[test]
fn a_step_has_the_keys_of_its_technique() {
    let run = Sandbox::new().run(&format!("{EXPERTS} --columns steps --format json -o -"));
    let records = run.succeeds().json();
    let steps = Vec::from_iter(
        records.as_array().unwrap().iter().flat_map(|record| record["steps"].as_array().unwrap()),
    );
    for (technique, keys) in [
        ("hidden_single", "house place rating technique"),
        ("naked_single", "place rating technique"),
        ("direct_hidden_pair", "because house place rating technique"),
        ("pointing", "because house rating remove technique"),
        ("contradiction", "because rating remove technique"),
    ] {
        let step = steps.iter().find(|step| step["technique"] == technique).unwrap();
        let mut found = Vec::from_iter(step.as_object().unwrap().keys().map(String::as_str));
        found.sort_unstable();
        assert_eq!(found.join(" "), keys);
    }
}

#[test]
fn a_table_has_the_steps_as_json_text_and_none_without_one_solution() {
    let sandbox = Sandbox::new();
    let puzzle = sandbox.run("puzzles -c 1 --seed 3 --format line -o -").succeeds();
    sandbox.write("f", format!("{}{:.<81}\n", puzzle.text(), "1"));
    let solve = |format| {
        sandbox.run(&format!("solve f --columns steps,order --format {format}")).expect(3, &[])
    };
    let (records, table) = (solve("json").json(), solve("csv --no-header"));
    let [row, empty] = Vec::from_iter(table.text().lines())[..] else { panic!("{table:?}") };
    let (steps, order) = row[1..].rsplit_once("\",").unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&steps.replace("\"\"", "\"")).unwrap(),
        records[0]["steps"]
    );
    assert_eq!(format!("[{}]", order.replace(' ', ",")), records[0]["order"].to_string());
    assert_eq!((empty, &records[1]), (",", &json!({"steps": null, "order": null})));
}

#[test]
fn the_format_for_people_has_the_puzzle_its_numbered_steps_and_the_solution() {
    let sandbox = Sandbox::new();
    let written = |job: &str, format| {
        sandbox.run(&format!("{job} -c 1 --seed 3 --format {format} -o -")).succeeds()
    };
    let (puzzle, solution) = (written("puzzles", "pretty"), written("", "pretty"));
    let explained = written("puzzles", "steps");
    let steps = explained
        .text()
        .strip_prefix(puzzle.text())
        .unwrap()
        .strip_suffix(solution.text())
        .unwrap();
    assert!(steps.lines().count() > 50);
    for (number, line) in (1..).zip(steps.trim_end().lines()) {
        assert!(line.starts_with(&format!("{number}. ")) && line.ends_with('.'), "{line}");
    }
}
