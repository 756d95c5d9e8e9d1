"""Times whole processes with hyperfine, and prints a table. Run by compare.sh."""

import json
import os
import random
import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

MILLION = 1_000_000
BIAS_SAMPLE = 200_000


@dataclass
class Job:
    name: str
    boards: int
    # It writes the file `out`, if any. {boards} stands for the count.
    command: str
    # How many boards to measure the bias on.
    sample: int = 0
    seconds: list = field(default_factory=list)

    def line(self, boards=None):
        return self.command.format(boards=boards or self.boards)


def mill(flags="", boards=MILLION, sample=0):
    count = {1: "1", MILLION: "1M"}.get(boards, f"{boards // MILLION}M")
    command = f"sudoku-mill -q -j 2 -c {{boards}} {flags}" + ("" if "-o" in flags else " -o out")
    return Job(f"`-c {count} {flags}`".replace(" `", "`"), boards, command, sample)


AUGMENT = "sudoku-mill augment -q -j 2 sources --copies 1000 -o out"
NUMPY_AUGMENT = shlex.join([sys.executable, str(Path(__file__).parents[1] / "benches/peers/augment.py")])

JOBS = [
    Job("`dd`, 163 MB", MILLION, "dd if=/dev/zero of=out bs=1000000 count=163 status=none"),
    mill(sample=MILLION),
    mill("--method uniform", sample=MILLION),
    mill("--format csv"),
    mill("--format line"),
    mill("--format npy"),
    mill("--distinct symmetry"),
    mill("--manifest manifest"),
    Job("`augment`", MILLION, AUGMENT),
    Job("`augment --clues 17-34`", MILLION, f"{AUGMENT} --clues 17-34"),
    Job("NumPy, as `augment`", MILLION, f"{NUMPY_AUGMENT} sources 1000 out"),
    Job("`rumenx-sudoku`, 10k", 10_000, "peer rumenx-sudoku {boards} out", BIAS_SAMPLE),
    Job("`sudoku`, 10k", 10_000, "peer sudoku {boards} out", BIAS_SAMPLE),
    Job("`sudoku` canonical form, 10k", 10_000, "peer canonicalized {boards} out"),
    mill(boards=1),
    mill("--method uniform --seed 1 --skip 999999999999999", boards=1),
    mill("--method uniform -o -", boards=10 * MILLION),
]


def run(command, **options):
    return subprocess.run(shlex.split(command), check=True, **options)


def time_one_round():
    """Every job once, after a warm-up, so that drift hits them all alike.

    The order is drawn anew, as a job that always followed the large files would seem slower.
    """
    options = "--shell none --style none --warmup 1 --runs 1 --prepare 'rm -f out' --export-json times"
    jobs = random.sample(JOBS, len(JOBS))
    run(f"hyperfine {options} {shlex.join(job.line() for job in jobs)}")
    with open("times") as file:
        for job, result in zip(jobs, json.load(file)["results"]):
            job.seconds += result["times"]


def peak_megabytes(job):
    run(f"time --format %M --output peak {job.line()}", stdout=subprocess.DEVNULL)
    with open("peak") as file:
        return int(file.read()) * 1024 / 1e6


def bias(job):
    if not job.sample:
        return "", ""
    run(job.line(job.sample))
    report = json.loads(run("sudoku-mill verify -q --stats --json out", capture_output=True).stdout)
    return f"{report['class_distance']:.3f}", f"{report['rectangles']:.2f}"


run("sudoku-mill puzzles -q -c 1000 -o sources")
os.sync()
for _ in range(int(sys.argv[1])):
    time_one_round()

floor = statistics.median(JOBS[0].seconds) / JOBS[0].boards
columns = ["job", "median ms", "fastest to slowest", "times `dd`", "peak MB", "class distance", "rectangles"]
print("|", " | ".join(columns), "|")
print("|---|" + "--:|" * (len(columns) - 1))
for job in JOBS:
    median = statistics.median(job.seconds)
    against_floor = f"{median / job.boards / floor:,.2f}" if job.boards > 1 else ""
    spread = f"{min(job.seconds) * 1e3:,.0f} to {max(job.seconds) * 1e3:,.0f}"
    cells = [job.name, f"{median * 1e3:,.1f}", spread, against_floor, f"{peak_megabytes(job):.0f}", *bias(job)]
    print("|", " | ".join(cells), "|")
