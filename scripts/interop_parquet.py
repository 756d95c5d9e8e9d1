"""Passes Parquet between sudoku-mill and pyarrow, pandas, polars and DuckDB. Run by interop.sh."""

import csv
import io
import json
import subprocess
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from typing import Any

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

Rows = list[dict[str, Any]]

COLUMNS = "id,puzzle,solution,clues,rating,difficulty,hardness,canonical,order,steps"
PUZZLES = f"puzzles -c 500 --seed 42 --blank 0 --columns {COLUMNS}"

# Each with its default call.
LOADERS: dict[str, Callable[[str], Rows]] = {
    "pyarrow": lambda name: pq.read_table(name).to_pylist(),
    "pandas": lambda name: json.loads(pd.read_parquet(name).to_json(orient="records")),
    "polars": lambda name: pl.read_parquet(name).to_dicts(),
    "DuckDB": lambda name: duckdb.read_parquet(name).to_arrow_table().to_pylist(),
}
SAVERS: dict[str, Callable[[pa.Table, str], object]] = {
    "pyarrow": pq.write_table,
    "pyarrow, in small groups": lambda table, name: pq.write_table(
        table, name, row_group_size=64, compression="gzip", data_page_version="2.0"
    ),
    "pandas": lambda table, name: table.to_pandas().to_parquet(name),
    "polars": lambda table, name: pl.DataFrame(table).write_parquet(name),
    "DuckDB": lambda table, name: duckdb.from_arrow(table).write_parquet(name),
}


def mill(arguments: str, code: int = 0) -> str:
    command = ["sudoku-mill", *arguments.split(), "-q"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert run.returncode == code, (arguments, run.stderr)
    return run.stdout


def typed_rows(text: str) -> Rows:
    """The rows of our CSV, with the types that Parquet gives them."""
    types: dict[str, Callable[[str], object]] = {
        "id": int,
        "clues": int,
        "hardness": int,
        "rating": float,
        "order": lambda numbers: [int(number) for number in numbers.split()],
    }
    return [
        {name: types.get(name, str)(value) if value else None for name, value in row.items()}
        for row in csv.DictReader(io.StringIO(text))
    ]


def check_loading() -> None:
    with open("mixed.txt", "w") as file:
        file.write(mill("puzzles -c 3 --format line -o -") + "11" + "." * 79 + "\nNaN\n")
    for job, code in (PUZZLES, 0), (f"solve mixed.txt --columns {COLUMNS}", 3):
        mill(f"{job} -o ours.parquet", code)
        expected = typed_rows(mill(f"{job} --format csv -o -", code))
        for library, load in LOADERS.items():
            assert load("ours.parquet") == expected, (library, job)

    # More than one row group.
    mill("-c 250k --seed 1 -o boards.parquet")
    boards = mill("-c 250k --seed 1 --format line -o -").split()
    assert pq.ParquetFile("boards.parquet").num_row_groups > 1
    assert pq.read_table("boards.parquet").to_pydict() == {"solution": boards}


def check_saving() -> None:
    """We read what each saves, and adding a column keeps all that the file had."""
    rows = typed_rows(mill(f"{PUZZLES} -o -"))
    expected = "".join(f"{row['solution']}\n" for row in rows)
    spellings: list[Callable[[str], object]] = [
        str,
        lambda board: [int(cell) for cell in board],
        lambda board: [[int(cell) for cell in board[at : at + 9]] for at in range(0, 81, 9)],
    ]
    others = {"day": date(2024, 5, 17), "price": Decimal("1.50"), "tags": ["a", "b"], "note": None}
    for spell in spellings:
        records = [{"quiz": spell(row["puzzle"]), "answer": spell(row["solution"])} for row in rows]
        for library, save in SAVERS.items():
            save(pa.Table.from_pylist([record | others for record in records]), "theirs.parquet")
            assert mill("solve theirs.parquet") == expected, library
            mill("solve theirs.parquet --add rating -o added.parquet")
            for load in LOADERS.values():
                ratings = [{"rating": row["rating"]} for row in rows]
                with_ratings = [own | more for own, more in zip(load("theirs.parquet"), ratings)]
                assert load("added.parquet") == with_ratings, library

            lost = [*records[:-1], records[-1] | {"answer": None}]
            save(pa.Table.from_pylist(lost), "lost.parquet")
            assert json.loads(mill("verify --json lost.parquet", code=1))["invalid"] == 1


check_loading()
check_saving()
print("pyarrow, pandas, polars and DuckDB agree with sudoku-mill.")
