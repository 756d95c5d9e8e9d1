"""Times jobs beside their yardsticks, as whole processes, and prints a table. Run by compare.sh.

Usage: ratios.py ROUNDS [REVISION]. With a revision, `old-mill` must be its build.
Set ONLY to time just the jobs whose names have that text.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

MILL = "sudoku-mill"
PAIRS = "puzzles -q --seed 1 --clues 34"
SPLIT = "--split train=80,valid=10,test=10 -o out.{split}"
AUGMENT = "augment sources.csv --copies 1k"
DD = "dd if=/dev/zero of=out bs=1000000 status=none"


class Job(NamedTuple):
    """Commands for the shell. What they write has a name that starts with `out`."""

    name: str
    command: str
    yardstick_name: str
    yardstick: str


INPUTS = [
    f"{PAIRS} -c 1M -o pairs.csv",
    f"{PAIRS} -c 1M -o pairs.jsonl",
    f"{PAIRS} -c 1M -o pairs.parquet",
    f"{PAIRS} -c 1M --format line -o lines",
    f"{PAIRS} -c 1M -o listed.csv --manifest listed.json",
    "puzzles -q --seed 1 -c 20k -o minimal.csv",
    "puzzles -q --seed 1 -c 4k --difficulty expert -o expert.csv",
    "puzzles -q --seed 1 -c 1k --min-hardness 40 -o hard-40.csv",
    "puzzles -q --seed 1 -c 300 --min-hardness 100 -o hard-100.csv",
    f"{PAIRS} -c 500k -o first.csv",
    f"{PAIRS} -c 500k --skip 500k -o second.csv",
    f"{PAIRS} -c 1k -o sources.csv",
    "puzzles -q --seed 2 --clues 34 -c 100k -o test.csv",
    "-q --seed 1 -c 10M --format line -o 10M",
    *(f"-q --seed 1 -c 1M --format {name} -o {name}" for name in ("grid", "line", "csv", "npy")),
]


def write_other_inputs() -> None:
    """What other programs write: boards as lists of numbers, and answers after 4 kB of prose."""
    pairs = [line.split(",") for line in Path("test.csv").read_text().split()[1:]]
    cells = [[int(cell) for cell in puzzle.replace(".", "0")] for puzzle, _ in pairs]
    records = [{"grid": [board[at : at + 9] for at in range(0, 81, 9)]} for board in cells]
    Path("document.json").write_text(json.dumps({"data": records}))
    Path("records.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    prose = "Row 3 lacks 1, 5 and 7, so r3c4 must be 5.\n" * 93
    with open("prose.jsonl", "w") as file:
        for puzzle, solution in pairs:
            print(json.dumps({"puzzle": puzzle, "response": prose + solution}), file=file)

    boards = (cells * 10)[:1_000_000]
    pq.write_table(pa.table({"puzzle": boards}), "lists.parquet")
    pq.write_table(pa.table({f"c{at}": [board[at] for board in boards] for at in range(81)}), "wide.parquet")


def mill(arguments: str) -> str:
    return f"{MILL} {arguments} -q" + ("" if "-j" in arguments else " -j 2")


def beside_us(arguments: str, others: str) -> Job:
    return Job(f"`{arguments}`", mill(arguments), f"`{others}`", mill(others))


def beside(arguments: str, name: str, command: str) -> Job:
    return Job(f"`{arguments}`", mill(arguments), name, command)


JOBS = [
    beside("-c 1M -o out", "`dd`", f"{DD} count=163"),
    beside("-c 1M --sync -o out", "`dd conv=fsync`", f"{DD} count=163 conv=fsync"),
    beside("-c 10M -o out", "`dd`", f"{DD} count=1630"),
    beside("-c 1M -o out.zst", "`zstd -T2`", mill("-c 1M -o -") + " | zstd -T2 >out"),
    beside_us("puzzles -c 1M --clues 34 -o out.parquet", "puzzles -c 1M --clues 34 -o out.csv"),
    beside_us("-c 1M -o out.parquet", "-c 1M -o out.csv"),
    beside_us(f"{AUGMENT} -o out.parquet", f"{AUGMENT} -o out.csv"),
    *(beside_us(f"solve {name}.parquet -o out", "solve pairs.csv -o out") for name in ("pairs", "lists", "wide")),
    beside_us("solve pairs.parquet --add clues -o out", "solve pairs.csv --add clues -o out"),
    beside_us("solve document.json -o out", "solve records.jsonl -o out"),
    beside("verify prose.jsonl --solution-column response", "`cat`", "cat prose.jsonl >/dev/null"),
    beside("verify listed.csv --manifest listed.json", "`verify`, `sha256sum`", mill("verify listed.csv") + "; sha256sum listed.csv"),
    beside_us("-c 1M --split test -o out", "-c 1M --split train -o out"),
    *(
        beside_us(f"solve {name}.csv --columns full_rating -j 1 -o out", "puzzles -c 100k -j 1 -o out")
        for name in ("minimal", "expert", "hard-40", "hard-100")
    ),
    beside_us("solve expert.csv --columns full_rating -o out", "solve expert.csv --columns full_rating -j 1 -o out"),
    beside_us("solve pairs.csv --add clues -o out", "solve pairs.csv --format csv -o out"),
    beside_us(f"-c 1M {SPLIT}", "-c 1M --distinct symmetry -o out"),
    beside_us(f"puzzles -c 100k {SPLIT}", "puzzles -c 100k --distinct symmetry -o out"),
    beside_us(f"augment sources.csv --copies 1k {SPLIT}", "augment sources.csv --copies 1k -o out"),
    beside_us("verify --puzzles first.csv second.csv", "verify --puzzles pairs.csv"),
]
# Ten million boards have some repeats in disguise, and some grids in common with any test set.
JOBS.append(
    Job(
        "`verify test.csv --against 10M`",
        mill("verify test.csv --against 10M") + " 2>/dev/null || true",
        "`verify --distinct symmetry 10M`",
        mill("verify --distinct symmetry 10M") + " 2>/dev/null || true",
    )
)

SINCE_A_REVISION = [
    "-c 1M -o out",
    "-c 10M -o out",
    "-c 1M -o out.gz",
    "-c 1M -o out.zst",
    "puzzles -c 100k --seed 1 -o out",
    "puzzles -c 100k --seed 1 --split train=90,test=10 -o out.{split}",
    "solve document.json -o out",
    "solve minimal.csv --columns steps --format jsonl -j 1 -o out",
    "verify --stats pairs.csv",
    "puzzles -c 200 --seed 1 --min-hardness 100 -o out",
    "augment sources.csv --copies 1k -o out",
    "solve lines -o out",
    *(f"{job} pairs.{kind}" for kind in ("csv", "jsonl") for job in ("verify --puzzles", "solve -o out")),
    *(f"verify {name}" for name in ("grid", "line", "csv", "npy", "10M")),
]


def measure(command: str) -> tuple[float, float, float]:
    """Its seconds, its peak memory in MB, and the MB that it writes."""
    started = time.perf_counter()
    subprocess.run(["time", "--format", "%M", "--output", "peak", "sh", "-c", command], check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    outputs = list(Path().glob("out*"))
    written = sum(output.stat().st_size for output in outputs)
    for output in outputs:
        output.unlink()
    return seconds, int(Path("peak").read_text()) * 1024 / 1e6, written / 1e6


def row(job: Job, rounds: int) -> str:
    """The two take turns in random order, after a warm-up, so that drift hits both alike."""
    runs = {job.command: [measure(job.command)], job.yardstick: [measure(job.yardstick)]}
    for _ in range(rounds):
        for command in random.sample(list(runs), 2):
            runs[command].append(measure(command))
    ours, theirs = ([statistics.median(column) for column in zip(*own[1:])] for own in runs.values())
    times = f"{ours[0] * 1e3:,.0f}; {theirs[0] * 1e3:,.0f} | {theirs[0] / ours[0]:.2f}"
    sizes = f"{ours[1]:.0f}; {theirs[1]:.0f} | {ours[2]:.1f}; {theirs[2]:.1f}"
    return f"| {job.name} | {job.yardstick_name} | {times} | {sizes} |"


def main() -> None:
    rounds, *revisions = sys.argv[1:]
    for arguments in INPUTS:
        subprocess.run([MILL, *arguments.split()], check=True)
    write_other_inputs()
    os.sync()
    jobs = JOBS + [
        beside(arguments, revision, mill(arguments).replace(MILL, "old-mill"))
        for revision in revisions
        for arguments in SINCE_A_REVISION
    ]
    print("| job | yardstick | ms | times as fast | peak MB | MB written |")
    print("|---|---|--:|--:|--:|--:|")
    for job in jobs:
        if os.environ.get("ONLY", "") in job.name:
            print(row(job, int(rounds)), flush=True)


main()
