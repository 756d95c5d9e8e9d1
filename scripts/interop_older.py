"""Opens our Parquet with older releases of polars and pyarrow. Run by interop.sh."""

import json
import subprocess

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

PUZZLES = "puzzles -q -c 500 --seed 42 --columns id,puzzle,solution,rating,full_rating,difficulty,order"

assert pl.__version__.startswith("1.31.") and pa.__version__.startswith("17.")
subprocess.run(["sudoku-mill", *PUZZLES.split(), "-o", "older.parquet"], check=True)
rows = json.loads(subprocess.check_output(["sudoku-mill", *PUZZLES.split(), "--format", "json", "-o", "-"]))
assert pl.read_parquet("older.parquet").to_dicts() == rows
assert pq.read_table("older.parquet").to_pylist() == rows
print(f"polars {pl.__version__} and pyarrow {pa.__version__} open our files.")
