"""Opens our files with readers that stop early or guess types. Run by interop.sh."""

import subprocess
import zlib
from pathlib import Path

import datasets
import pandas as pd
import zstandard

PUZZLES = "puzzles -q -c 20k --seed 42 --clues 40 --columns puzzle,solution,rating"

# What browsers have.
DECOMPRESSION_STREAM = """
const packed = new Blob([require("fs").readFileSync("p.csv.gz")]).stream();
new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text().then(text => process.stdout.write(text));
"""


def check_packed_files() -> None:
    plain = Path("p.csv").read_bytes()
    assert zlib.decompress(Path("p.csv.gz").read_bytes(), wbits=31) == plain
    assert zstandard.decompress(Path("p.csv.zst").read_bytes()) == plain
    assert subprocess.check_output(["node", "-e", DECOMPRESSION_STREAM]) == plain


def check_data_frames() -> None:
    """The calls that the README gives keep a solution's digits."""
    solutions = [line.split(",")[1] for line in Path("p.csv").read_text().split()[1:]]
    assert list(pd.read_csv("p.csv", dtype=str)["solution"]) == solutions
    assert list(pd.read_json("p.json", dtype=False)["solution"]) == solutions
    assert list(pd.read_json("p.jsonl", lines=True, dtype=False)["solution"]) == solutions

    datasets.disable_progress_bars()
    loaded = datasets.Dataset.from_parquet("p.parquet", cache_dir="cache")
    assert list(loaded["solution"]) == solutions
    loaded = loaded.add_column("label", [0] * len(loaded))
    loaded = loaded.cast_column("label", datasets.ClassLabel(names=["ours"]))
    loaded.to_parquet("theirs.parquet")
    subprocess.run(["sudoku-mill", "solve", "-q", "theirs.parquet", "--add", "clues", "-o", "added.parquet"], check=True)
    added = datasets.Dataset.from_parquet("added.parquet", cache_dir="cache")
    assert added.features["label"] == loaded.features["label"] and set(added["clues"]) == {40}


for extension in "csv", "csv.gz", "csv.zst", "json", "jsonl", "parquet":
    subprocess.run(["sudoku-mill", *PUZZLES.split(), "-o", f"p.{extension}"], check=True)
check_packed_files()
check_data_frames()
print("zlib, zstandard, DecompressionStream, pandas and datasets read our files whole.")
