"""Passes boards between sudoku-mill and real NumPy and pandas. Run by interop.sh."""

import csv
import io
import json
import subprocess

import numpy as np
import pandas as pd


def mill(*args, code=0):
    run = subprocess.run(["sudoku-mill", *map(str, args), "-q"], capture_output=True)
    assert run.returncode == code, (args, run.stderr)
    return run.stdout


def generate(count, *args):
    return mill("-c", count, "--seed", 42, *args)


def boards_from_lines(count):
    digits = generate(count, "--format", "line", "-o", "-").replace(b"\n", b"")
    return (np.frombuffer(digits, np.uint8) - ord("0")).reshape(count, 9, 9)


def check_loading(count):
    expected = boards_from_lines(count)
    generate(count, "--format", "npy", "-o", "boards.npy")
    piped = io.BytesIO(generate(count, "--format", "npy", "-o", "-"))
    for array in np.load("boards.npy"), np.load("boards.npy", mmap_mode="r"), np.load(piped):
        assert array.dtype == np.uint8 and np.array_equal(array, expected)

    for line_ends in [], ["--crlf"]:
        generate(count, "--format", "csv", "-o", "boards.csv", *line_ends)
        table = pd.read_csv("boards.csv")
        assert list(table) == [f"r{row}c{column}" for row in range(1, 10) for column in range(1, 10)]
        assert np.array_equal(table.to_numpy().reshape(count, 9, 9), expected)


def check_saving(count):
    """A saved file holds the right boards if each one repeats a board of the original."""
    boards = boards_from_lines(count)
    flat = boards.reshape(count, 81)
    generate(count, "-o", "original")

    def check(name):
        report = json.loads(mill("verify", "--json", "original", name, code=1))
        found = report["boards"], report["duplicates"], report["invalid"], report["unreadable"]
        assert found == (2 * count, count, 0, 0), report
        mill("verify", name)

    for dtype in "u1 i1 <i2 >u2 <i4 >i4 <i8 >u8 <f2 >f2 <f4 >f4 <f8 >f8".split():
        for array in boards, flat:
            for order in "CF":
                np.save("saved.npy", array.astype(dtype, order=order))
                check("saved.npy")
    for version in (2, 0), (3, 0):
        with open("saved.npy", "wb") as file:
            np.lib.format.write_array(file, boards, version)
        check("saved.npy")
    for array in flat, boards.reshape(-1, 9):
        np.savetxt("saved", array, header="boards")
        check("saved")
    for table in pd.DataFrame(flat), pd.DataFrame(flat, dtype=float).add_prefix("cell"):
        for options in {}, {"index": False}, {"header": False}, {"sep": ";", "quoting": 1}:
            table.to_csv("saved", **options)
            check("saved")


def check_puzzles(count):
    """pandas and NumPy load each format, and all hold the same puzzles."""

    def puzzles(name, *args):
        mill("puzzles", "-c", count, "--seed", 42, "--blank", 0, "-o", name, *args)
        return name

    def cells(texts):
        return np.array([list(map(int, text)) for text in texts]).reshape(count, 9, 9)

    array = np.load(puzzles("pairs.npy", "--format", "npy"))
    assert array.dtype == np.uint8 and array.shape == (count, 2, 9, 9)
    assert np.array_equal(array[:, 1], boards_from_lines(count))
    table = pd.read_csv(puzzles("pairs.csv"), dtype=str)
    for loaded in table, pd.read_json(puzzles("pairs.jsonl", "--format", "jsonl"), lines=True, dtype=str):
        assert np.array_equal(np.stack([cells(loaded.puzzle), cells(loaded.solution)], 1), array)
    lines = pd.read_csv(puzzles("lines.txt", "--format", "line"), header=None, dtype=str)
    assert np.array_equal(cells(lines[0]), array[:, 0])
    assert np.array_equal(np.loadtxt(puzzles("grids.txt", "--format", "grid")).reshape(count, 9, 9), array[:, 0])
    return array, table


def check_converting(array):
    """The arrays of solve and augment, whose count is written last."""
    mill("solve", "pairs.csv", "--format", "npy", "-o", "solved.npy")
    assert np.array_equal(np.load("solved.npy"), array)
    with open("clashing.txt", "w") as file:
        file.write("11" + "." * 79 + "\n")
    mill("solve", "pairs.csv", "clashing.txt", "--format", "npy", "-o", "solved.npy", code=3)
    solved = np.load("solved.npy")
    assert np.array_equal(solved[:-1], array) and not solved[-1, 1].any()

    augment = "augment", "pairs.csv", "--copies", 3, "--seed", 1, "--clues", "30-34", "--blank", 0
    mill(*augment, "--format", "npy", "-o", "copies.npy")
    copies = np.load("copies.npy", mmap_mode="r")
    assert copies.dtype == np.uint8 and copies.shape == (3 * len(array), 2, 9, 9)
    table = pd.read_csv(io.BytesIO(mill(*augment)), dtype=str)
    assert list(table.puzzle + table.solution) == ["".join(map(str, copy.flat)) for copy in copies]


def check_forms(array):
    """The README's forms for other programs, each read with the calls that the table names."""
    expected = [["".join(map(str, board.flat)) for board in pair] for pair in array]

    def text(*args):
        return mill("puzzles", "-c", len(array), "--seed", 42, "-o", "-", *args).decode()

    bare = text("--blank", 0, "--no-header")
    assert list(csv.reader(io.StringIO(bare))) == expected
    kaggle = pd.read_csv(io.StringIO("quizzes,solutions\n" + bare), dtype=str)
    assert kaggle[["quizzes", "solutions"]].to_numpy().tolist() == expected
    _, *rows = csv.reader(io.StringIO(text("--columns", "id,puzzle,solution,hardness")))
    assert [[puzzle.replace(".", "0"), solution] for _, puzzle, solution, _ in rows] == expected
    assert max(int(hardness) for *_, hardness in rows) > 0


def check_saving_puzzles(array, table):
    """Each form in which they save puzzles is read whole, and fails if one solution is lost."""
    expected = mill("solve", "pairs.csv", "--format", "csv")

    def check(name):
        assert mill("solve", name, "--format", "csv") == expected, open(name, "rb").read(300)
        for flags in [], ["--puzzles"]:
            assert json.loads(mill("verify", "--json", "--count", len(table), name, *flags))["ignored"] == 0

    for order in "CF":
        np.save("saved.npy", array.astype("i4", order=order))
        check("saved.npy")
    with open("saved.npy", "wb") as file:
        for part in np.array_split(array, 3):
            np.save(file, part)
    check("saved.npy")

    def to_json(**options):
        return lambda table: table.to_json("saved", **options)

    def to_csv(**options):
        return lambda table: table.to_csv("saved", **options)

    savers = [to_json(orient=form, indent=indent) for form in FORMS for indent in (0, 2)]
    savers += [to_json(orient="records", lines=True), to_csv(), to_csv(index=False, sep=";", quoting=1)]
    savers += [to_csv(sep="\t", encoding="utf-16"), to_csv(encoding="utf-8-sig")]
    nested = pd.DataFrame({"quiz": array[:, 0].tolist(), "answer": array[:, 1].tolist(), "level": 1.5})
    for whole in table, nested:
        for save in savers:
            save(whole)
            check("saved")
            for row in 0, len(whole) - 1:
                broken = whole.copy()
                broken.iat[row, 1] = None
                save(broken)
                mill("verify", "saved", code=1)


FORMS = "columns", "index", "records", "split", "table", "values"

for size in 0, 1, 10_000:
    check_loading(size)
check_saving(300)
pairs, pairs_table = check_puzzles(100)
check_converting(pairs)
check_forms(pairs)
check_saving_puzzles(pairs, pairs_table)
print(f"NumPy {np.__version__} and pandas {pd.__version__} agree with sudoku-mill.")
