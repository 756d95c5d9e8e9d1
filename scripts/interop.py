"""Passes boards between sudoku-mill and real NumPy and pandas. Run by interop.sh."""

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


for size in 0, 1, 10_000:
    check_loading(size)
check_saving(300)
print(f"NumPy {np.__version__} and pandas {pd.__version__} agree with sudoku-mill.")
