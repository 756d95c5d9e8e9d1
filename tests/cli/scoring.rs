//! `--puzzle-column` and `--solution-column`, and the score of a model's answers.

use serde_json::json;
use sudoku_mill::{Generator, PuzzleGenerator, SolvedPuzzle};

use crate::sandbox::Sandbox;

/// Four puzzles of 51 blanks, with answers: right, wrong in one blank, unreadable and right.
fn answered() -> [(SolvedPuzzle, String); 4] {
    let all = PuzzleGenerator::new(Generator::new(5).count(4)).clues(30..=30).puzzles().unwrap();
    let mut answers = Vec::from_iter(all.iter().map(|dug| dug.solution.to_string()));
    let blank = all[1].puzzle.cells().iter().position(|&cell| cell == 0).unwrap();
    let wrong = all[1].solution.cells()[blank] % 9 + 1;
    answers[1].replace_range(blank..=blank, &wrong.to_string());
    answers[2] = "no idea".into();
    std::array::from_fn(|index| (all[index], answers[index].clone()))
}

fn with_predictions() -> Sandbox {
    let (sandbox, all) = (Sandbox::new(), answered());
    let rows =
        all.iter().map(|(dug, answer)| format!("{},{},{answer}\n", dug.puzzle, dug.solution));
    sandbox.write("p.csv", format!("input,target,prediction\n{}", String::from_iter(rows)));
    let object = |(dug, answer): &(SolvedPuzzle, String)| {
        format!(
            "{}\n",
            json!({"metadata": {"start": dug.puzzle.to_string()}, "prediction": answer})
        )
    };
    sandbox.write("p.jsonl", String::from_iter(all.iter().map(object)));
    sandbox.write(
        "puzzles",
        String::from_iter(all.iter().map(|(dug, _)| format!("{}\n", dug.puzzle))),
    );
    sandbox
        .write("answers", String::from_iter(all.iter().map(|(_, answer)| format!("{answer}\n"))));
    sandbox
}

#[test]
fn answers_are_scored_by_puzzle_and_by_blank() {
    let sandbox = with_predictions();
    for files in [
        "p.csv --solution-column prediction",
        "p.csv --puzzle-column 1 --solution-column 3",
        "p.jsonl --puzzle-column metadata.start --solution-column prediction",
        "puzzles --solutions answers",
    ] {
        let summary = "Solved 2 of 4 puzzles (50.0%), and filled 152 of 204 blanks rightly (74.5%)";
        let report = sandbox.run(&format!("verify --json {files}")).expect(1, &[summary]).json();
        assert_eq!(["solved", "blanks", "blanks_right"].map(|key| &report[key]), [2, 204, 152]);
    }
}

#[test]
fn two_fields_for_one_role_are_refused_until_a_flag_settles_them() {
    let sandbox = with_predictions();
    for job in ["verify", "solve", "augment"] {
        let run = |flags| sandbox.run(&format!("{job} p.csv {flags}"));
        run("").expect(1, &["\"target\" and \"prediction\"", "--solution-column"]);
        run("--solution-column target").expect(0, &["solution \"target\"", "\"prediction\""]);
        let names = "\"input\", \"target\", \"prediction\"";
        run("--puzzle-column quiz").expect(2, &["--puzzle-column \"quiz\"", names]);
        run("--solution-column 4").expect(2, &[names]);
    }
}

#[test]
fn another_number_of_answers_is_said_first_with_the_empty_line() {
    let sandbox = with_predictions();
    sandbox.write("answers", sandbox.text("answers").replace("no idea", ""));
    let said = sandbox.run("verify puzzles --solutions answers").expect(1, &[]).stderr;
    assert!(said.contains("There is no score") && !said.contains("Solved"), "{said}");
    assert!(
        said.starts_with("answers has 3 records, but puzzles has 4; its line 3 is empty"),
        "{said}"
    );
}

/// Six answers to one puzzle of 51 blanks: three right in prose, one right, one wrong and one with none.
fn samples() -> (SolvedPuzzle, [String; 6]) {
    let [_, (dug, wrong), ..] = answered();
    let (puzzle, solution) = (dug.puzzle, dug.solution);
    let rows = dug.solution.rows().map(|row| format!("{row:?}")).join("\n");
    let answers = [
        format!("<answer>{solution}</answer>"),
        format!("The puzzle is {puzzle}, so first {wrong}. No, wait: {solution}."),
        format!("Here, \"at last\", it is:\n{rows}\nDone."),
        solution.to_string(),
        format!("The answer is {wrong}"),
        "I give up".into(),
    ];
    (dug, answers)
}

#[test]
fn answers_in_prose_score_alike_in_verify_and_for_each_record() {
    let (sandbox, (dug, answers)) = (Sandbox::new(), samples());
    let puzzle = dug.puzzle.to_string();
    let lines = |line: &dyn Fn(&String) -> String| {
        String::from_iter(answers.iter().map(|answer| line(answer) + "\n"))
    };
    sandbox.write(
        "r.jsonl",
        lines(&|answer| json!({"puzzle": puzzle, "response": answer}).to_string()),
    );
    let row = |answer: &String| format!("{puzzle},\"{}\"", answer.replace('"', "\"\""));
    sandbox.write("r.csv", format!("puzzle,response\n{}", lines(&row)));
    sandbox.write("puzzles", lines(&|_| puzzle.clone()));
    sandbox.write("answers", lines(&|answer| answer.replace('\n', " ")));
    for files in [
        "r.jsonl --solution-column response",
        "r.csv --solution-column response",
        "puzzles --solutions answers",
        "puzzles --solutions r.jsonl",
        "puzzles --solutions r.csv --solution-column response",
    ] {
        let run = sandbox.run(&format!("verify --json {files}"));
        let report = run.expect(1, &["4 answers found in prose, 1 record with none"]).json();
        let keys = ["solved", "blanks", "blanks_right", "answers_in_prose", "unanswered"];
        assert_eq!(keys.map(|key| &report[key]), [4, 306, 254, 4, 1], "{files}");
    }
    let scores = "correct,blanks_right\ntrue,51\ntrue,51\ntrue,51\ntrue,51\nfalse,50\nfalse,0\n";
    let run = sandbox.run("solve r.csv --solution-column response --columns correct,blanks_right");
    assert_eq!(run.succeeds().text(), scores);
    sandbox.run("solve puzzles --columns correct").expect(2, &["--solution-column"]);
    sandbox.run("puzzles -c 1 --columns correct").expect(2, &["only for solve"]);
}

#[test]
fn any_solution_of_a_puzzle_with_several_is_correct() {
    let (sandbox, (dug, _)) = (Sandbox::new(), samples());
    sandbox.write("f", format!("puzzle,answer\n{:.<81.9},{}\n", dug.solution, dug.solution));
    let report = sandbox.run("verify --json f").expect(1, &["several solutions"]).json();
    assert_eq!([&report["solved"], &report["blanks_right"]], [1, 72]);
    let run = sandbox.run("solve f --columns correct,blanks_right --limit 2 --no-header");
    assert_eq!(run.succeeds().text(), "true,72\n");
}

#[test]
fn there_is_no_score_for_other_ids_or_without_a_puzzle() {
    let (sandbox, all) = (Sandbox::new(), answered());
    let table = |header: &str, order: [usize; 4], value: &dyn Fn(&SolvedPuzzle) -> String| {
        header.to_owned()
            + &String::from_iter(order.map(|id| format!("\n{id},{}", value(&all[id].0))))
    };
    sandbox.write("p", table("id,puzzle", [0, 1, 2, 3], &|dug| dug.puzzle.to_string()));
    sandbox.write("a", table("ID,output", [0, 2, 1, 3], &|dug| dug.solution.to_string()));
    let cause = "a, line 3 has the id \"2\", but p, line 3 has \"1\"";
    let report =
        sandbox.run("verify --json p --solutions a").expect(1, &[cause, "no score"]).json();
    assert!(report.get("solved").is_none());
    let run =
        sandbox.run("verify --json a --solution-column output").expect(0, &["no puzzle to score"]);
    assert!(run.json().get("solved").is_none());
}

#[test]
fn a_models_answer_beside_the_solution_makes_verify_ask() {
    let (sandbox, (dug, answers)) = (Sandbox::new(), samples());
    let row = |answer| format!("{},{},{answer}\n", dug.puzzle, dug.solution);
    for (name, answer) in [("prediction", &answers[3]), ("Model_Output", &answers[4])] {
        let rows = row(&answers[5]).repeat(200) + &row(answer);
        sandbox.write("f", format!("puzzle,solution,{name}\n{rows}"));
        sandbox.run("verify f").expect(1, &[name, "--solution-column"]);
        sandbox.run("solve f --add correct").expect(1, &[name, "--solution-column"]);
        sandbox.run("solve f").succeeds();
    }
}
