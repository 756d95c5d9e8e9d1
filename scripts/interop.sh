#!/usr/bin/env bash
# Checks the files against real NumPy, pandas, pyarrow, polars, DuckDB, datasets, Node and qqwing, and
# shards.sh against real GNU parallel. It also runs the README's examples.
# OLDER_PACKAGES is a folder with polars 1.31 and pyarrow 17, as .ci/run makes it.
# Set PYTHON to choose the interpreter, and SUDOKU_MILL to test a program that is already built.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
need node parallel qqwing rsync "${PYTHON:=python3}"

mkdir "my bin"
ln -s "${SUDOKU_MILL:-$(build --bin sudoku-mill)}" "my bin/sudoku-mill"
export SUDOKU_MILL="$work/my bin/sudoku-mill" PATH="$work/my bin:$PATH"

"$PYTHON" "$root/scripts/interop.py"
"$PYTHON" "$root/scripts/interop_parquet.py"
HF_HUB_OFFLINE=1 HF_HOME=$work/hub "$PYTHON" "$root/scripts/interop_readers.py"
PYTHONPATH=${OLDER_PACKAGES:?} "$PYTHON" "$root/scripts/interop_older.py"
"$root/scripts/readme.sh"

# The yardstick for augment does the same job.
sudoku-mill puzzles -q -c 20 -o sources.csv
"$PYTHON" "$root/benches/peers/augment.py" sources.csv 50 copies.csv
sudoku-mill verify -q --puzzles --count 1000 copies.csv

# qqwing's puzzles get its solutions, and it finds ours unique.
qqwing --generate 100 --csv --solution >theirs.csv
sudoku-mill verify --puzzles --count 100 theirs.csv
sudoku-mill solve theirs.csv | cmp - <(tail -n +2 theirs.csv | cut -d, -f2)
for layout in --one-line --compact --readable; do
    qqwing --generate 10 "$layout" >theirs.txt
    sudoku-mill solve theirs.txt | cmp - <(qqwing --solve --one-line <theirs.txt)
done
for symmetry in none rotate180 rotate90 mirror flip; do
    unique=$(sudoku-mill puzzles -q -c 100 --symmetry $symmetry --format line -o - |
        qqwing --solve --count-solutions --nosolution | grep -c 'is unique')
    ((unique == 100)) || fail "qqwing finds $unique of 100 puzzles unique, with symmetry $symmetry"
done
echo "qqwing agrees with sudoku-mill."

dir="it's my {} shards"
shards() { "$root/scripts/shards.sh" --seed 7 --count 10,003 "$@"; }
# joined_equal_single_run DIR FLAG...
joined_equal_single_run() {
    cat "$1"/shard-*.txt | cmp - <(sudoku-mill -q --seed 7 -c 10003 --method uniform -o - "${@:2}")
}

shards --shards 12 "$dir" -- --jobs 2
joined_equal_single_run "$dir"
shards --shard-size 4k --format line --crlf --first-digit 3 lines
joined_equal_single_run lines --format line --crlf --first-digit 3
shards --shards 3 --format npy arrays
sudoku-mill verify --count 10003 arrays/*.npy
shards --shards 3 --format parquet tables
sudoku-mill verify --count 10003 tables/*.parquet

# An interruption can leave a shard missing, without its manifest, or half copied.
rm "$dir/shard-000001.txt" "$dir/shard-000005.json"
echo 1 >"$dir/shard-000011.txt"
shards --shards 12 "$dir" -- --joblog jobs.log
(($(wc -l <jobs.log) == 1 + 3)) || fail "resuming did not make just the three missing shards"
joined_equal_single_run "$dir"

# parallel's own log has a lost shard as done.
for lost in 000007 000002; do
    rm "$dir/shard-$lost.txt"
    shards --shards 12 "$dir" -- --joblog jobs.log --resume
done
(($(wc -l <jobs.log) == 1 + 5)) || fail "--resume did not add to the log"
joined_equal_single_run "$dir"

# Damage that leaves the sizes right: zeros, two empty files, and another shard's files.
head -c "$(wc -c <"$dir/shard-000002.txt")" /dev/zero >zeros && mv zeros "$dir/shard-000002.txt"
for extension in txt json; do
    : >"$dir/shard-000003.$extension"
    cp "$dir/shard-000000.$extension" "$dir/shard-000004.$extension"
done
shards --shards 12 "$dir" 2>error.log
[[ $(grep -o 'shard-[0-9]*' error.log | xargs) == 'shard-000002 shard-000003 shard-000004' ]] ||
    fail "the wrong shards were remade: $(<error.log)"
! grep -i warning error.log || fail "a local run gave a warning"
joined_equal_single_run "$dir"

# This stands in for ssh. It notes the command, and runs it here. Like sshd it sets SHELL, without
# which parallel silently runs nothing on a host.
cat >fake-ssh <<END
#!/bin/sh
while [ "\$1" != far ]; do shift; done
shift; [ "\$1" != -- ] || shift
echo "\$*" >>"$work/remote.log"
SHELL=/bin/sh exec sh -c "\$*"
END
chmod +x fake-ssh
PARALLEL="--ssh $work/fake-ssh -S 1/far" shards --shards 2 remote
grep -q 'rsync.*shard-000001.json' remote.log || fail "nothing came back from a host in \$PARALLEL"
joined_equal_single_run remote

for other in '--seed 8' '--count 10004' '--shards 11' '--format line' --crlf '--first-digit 1'; do
    read -ra flags <<<"$other"
    shards --shards 12 "${flags[@]}" "$dir" 2>error.log && fail "$other was mixed into a dataset"
    grep -q 'other settings' error.log || fail "$other gave the wrong error: $(<error.log)"
done
joined_equal_single_run "$dir"

flags=(--clues 30-35 --symmetry flip --difficulty medium --columns 'id,puzzle,rating' --no-header)
shards --puzzles --shards 3 "${flags[@]}" dug
cp dug/shard-000000.csv dug/shard-000001.csv
shards --puzzles --shards 3 "${flags[@]}" dug 2>error.log
grep -q 'Making 1 of 3' error.log || fail "resuming puzzles went wrong: $(<error.log)"
cat dug/*.csv | cmp - <(sudoku-mill puzzles -q --seed 7 -c 10003 --method uniform "${flags[@]}" -o -)
shards --puzzles --shards 3 "${flags[@]/puzzle/solution}" dug && fail "other columns were mixed in"

flags=(--seed 7 --count 30 --min-hardness 60 --no-header)
"$root/scripts/shards.sh" --puzzles --shards 3 "${flags[@]}" climbed
cat climbed/*.csv | cmp - <(sudoku-mill puzzles -q --method uniform "${flags[@]}" -o -)
"$root/scripts/shards.sh" --puzzles --shards 3 "${flags[@]/60/61}" climbed &&
    fail "another hardness was mixed in"

flags=(--seed 7 --count 30 --split test --rating 4.5-7 --no-header)
"$root/scripts/shards.sh" --puzzles --shards 3 "${flags[@]}" part
cat part/*.csv | cmp - <(sudoku-mill puzzles -q --method uniform "${flags[@]}" -o -)
"$root/scripts/shards.sh" --puzzles --shards 3 "${flags[@]/test/train}" part &&
    fail "another part was mixed in"

# resumes VERSION FLAG... checks that a folder as that release wrote it has nothing to remake.
resumes() {
    cp -r "$root/tests/shards-$1" "old-$1"
    "$root/scripts/shards.sh" --seed 7 --count 3 --shards 2 "${@:2}" "old-$1" 2>error.log
    ! grep Making error.log || fail "a folder of version $1 did not resume"
}
resumes 1.0.0 --format line
resumes 1.1.0 --puzzles --clues 30-35 --columns id,puzzle,solution,rating
resumes 1.2.0 --puzzles --min-hardness 60 --format pretty
echo "GNU parallel builds, resumes and joins shards."
