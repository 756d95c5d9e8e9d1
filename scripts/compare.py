"""Times whole processes with hyperfine, and prints a table. Run by compare.sh."""

import json
import os
import shlex
import statistics
import subprocess
import sys
from dataclasses import dataclass, field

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


JOBS = [
    Job("`dd`, 163 MB", MILLION, "dd if=/dev/zero of=out bs=1000000 count=163 status=none"),
    mill(sample=MILLION),
    mill("--method uniform", sample=MILLION),
    mill("--format csv"),
    mill("--format npy"),
    mill("--distinct symmetry"),
    Job("`verify`, 1M", MILLION, "sudoku-mill verify -q -j 2 1M"),
    Job("`rumenx-sudoku`, 10k", 10_000, "peer rumenx-sudoku {boards} out", BIAS_SAMPLE),
    Job("`sudoku`, 10k", 10_000, "peer sudoku {boards} out", BIAS_SAMPLE),
    Job("`sudoku` canonical form, 10k", 10_000, "peer canonicalized {boards} out"),
    mill(boards=1),
    mill("--method uniform --seed 1 --skip 999999999999999", boards=1),
    mill("--method uniform -o -", boards=100 * MILLION),
    Job("`verify`, 10M", 10 * MILLION, "sudoku-mill verify -q -j 2 10M"),
    Job("`dd`, 1,630 MB", 10 * MILLION, "dd if=/dev/zero of=out bs=1000000 count=1630 status=none"),
    mill(boards=10 * MILLION),
]


def run(command, **options):
    return subprocess.run(shlex.split(command), check=True, **options)


def time_one_round():
    """Every job once, after a warm-up, so that drift hits them all alike."""
    options = "--shell none --style none --warmup 1 --runs 1 --prepare 'rm -f out' --export-json times"
    run(f"hyperfine {options} {shlex.join(job.line() for job in JOBS)}")
    with open("times") as file:
        for job, result in zip(JOBS, json.load(file)["results"]):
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


for name in "1M", "10M":
    run(f"sudoku-mill -q -c {name} -o {name}")
os.sync()
for _ in range(int(sys.argv[1])):
    time_one_round()

floor = statistics.median(JOBS[0].seconds) / JOBS[0].boards
print("| job | median ms | fastest to slowest | ns a board | times `dd` | peak MB | class distance | rectangles |")
print("|---|--:|--:|--:|--:|--:|--:|--:|")
for job in JOBS:
    median = statistics.median(job.seconds)
    each = median / job.boards
    rates = (f"{each * 1e9:,.0f}", f"{each / floor:,.2f}") if job.boards > 1 else ("", "")
    spread = f"{min(job.seconds) * 1e3:,.0f} to {max(job.seconds) * 1e3:,.0f}"
    cells = job.name, f"{median * 1e3:,.1f}", spread, *rates, f"{peak_megabytes(job):.0f}", *bias(job)
    print("|", " | ".join(cells), "|")
