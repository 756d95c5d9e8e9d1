#!/usr/bin/env bash
# Builds one large uniform dataset as numbered shards with manifests, run by GNU parallel.
set -euo pipefail

usage() {
    cat <<'END'
Usage: shards.sh --seed S --count N (--shards K | --shard-size M) [OPTIONS] DIR [-- PARALLEL...]

Writes boards 0 to N-1 of the seed's uniform sequence to DIR/shard-000000.txt and so on, each with
a manifest, shard-000000.json. Run it again to make only the shards that are missing, or that
do not match their manifests' settings or SHA-256. It refuses a folder made with other settings.
Shards with no header, joined in order, equal the single run.

Options:
  --format F, --crlf, --first-digit D    as for sudoku-mill, but json is for the manifests
  --puzzles          make puzzles from those boards; it takes --format, --clues, --symmetry,
--difficulty, --rating, --min-hardness, --columns, --blank and --no-header
                     as sudoku-mill puzzles does
  --split PART       make one part, such as train or test, which then has N boards
  -j, --threads T    workers for each shard (default 1, as parallel runs a job on each core)

Everything after -- goes to parallel, such as --jobs 4 or --sshlogin host1,host2. Each host needs
rsync, sudoku-mill on its PATH or at $SUDOKU_MILL, and the right to make DIR at the same absolute
path. Shards are copied back. If no disk is shared, add --cleanup to remove the hosts' copies.
With parallel's --resume or --resume-failed, its --joblog is added to. The manifests still decide
which shards are made.
END
}

# fail CODE MESSAGE
fail() {
    echo "shards.sh: $2" >&2
    exit "$1"
}

mill=${SUDOKU_MILL:-sudoku-mill}
seed='' count='' shards='' size='' dir='' format='' threads=1
extras=() command=()
while (($#)); do
    case $1 in
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}"; continue ;;
        -h | --help) usage; exit ;;
        --) shift; break ;;
        --puzzles) command=(puzzles); shift; continue ;;
        --crlf | --no-header) extras+=("$1"); shift; continue ;;
        -*) (($# > 1)) || fail 2 "$1 needs a value" ;;
        *) [[ -z $dir ]] || fail 2 "two folders were given: $dir and $1"; dir=$1; shift; continue ;;
    esac
    case $1 in
        --seed) seed=$2 ;;
        -c | --count) count=$2 ;;
        --shards) shards=$2 ;;
        --shard-size) size=$2 ;;
        --format) format=$2 ;;
--first-digit | --split | --clues | --symmetry | --difficulty | --rating | --min-hardness | --columns | --blank)
            extras+=("$1" "$2") ;;
        -j | --threads) threads=$2 ;;
        *) fail 2 "unknown option $1; try --help" ;;
    esac
    shift 2
done
[[ -n $seed && -n $count && -n $dir && -n $shards$size ]] || { usage >&2; exit 2; }
[[ -z $shards || -z $size ]] || fail 2 "give --shards or --shard-size, not both"
command -v "$mill" >/dev/null || fail 1 "$mill was not found: install it, or set SUDOKU_MILL"
[[ $(parallel --version 2>/dev/null) == 'GNU parallel'* ]] || fail 1 "install GNU parallel first"
if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

# The keys of a manifest that this script's options set.
chosen=(seed format crlf first_digit)
((${#command[@]} == 0)) || chosen+=(command clues symmetry difficulty columns blank no_header)
job=("$mill" ${command[@]+"${command[@]}"} --quiet --method uniform --seed "$seed" --threads "$threads")
[[ -z $format ]] || job+=(--format "$format")
job+=(${extras[@]+"${extras[@]}"})

# The manifest of an empty run lets sudoku-mill itself check and spell out every setting.
describe() { "${job[@]}" --count 0 --output /dev/null --manifest - "$@"; }
# field NAME, from a manifest on standard input. A key that is left out is null.
field() {
    sed -n "s/^  \"$1\": \"\{0,1\}\([^\"]*[^\",]\).*/\1/p" | grep . || echo null
}
# fields NAME... gives NAME=VALUE for each, from a manifest on standard input
fields() {
    local manifest name pairs=()
    manifest=$(tr -d '\0')
    for name; do pairs+=("$name=$(field "$name" <<<"$manifest")"); done
    echo "${pairs[*]}"
}
# positive FLAG TEXT gives a count such as 1M in plain digits.
positive() {
    local number
    number=$(describe --skip="$2" 2>/dev/null | field skip) || true
    [[ $number == [1-9]* ]] || fail 2 "$1 must be a count from 1 to 1e18, not '$2'"
    echo "$number"
}

empty_run=$(describe)
# Older folders have none of these among their settings.
rare=(min_hardness rating split)
for key in "${rare[@]}"; do
    [[ $(field "$key" <<<"$empty_run") == null ]] || chosen+=("$key")
done
count=$(positive --count "$count")
# Shard n starts at board n * size + min(n, larger): the first few may have one board more.
if [[ -n $size ]]; then
    size=$(positive --shard-size "$size")
    shards=$(((count + size - 1) / size)) larger=0
else
    shards=$(positive --shards "$shards")
    ((shards <= count)) || fail 2 "$count boards cannot fill $shards shards"
    size=$((count / shards)) larger=$((count % shards))
fi
((shards <= 1000000)) || fail 2 "$shards shards are too many: the most is 1000000"
format=$(field format <<<"$empty_run")
case $format in
    csv | tsv | jsonl | parquet | npy) extension=$format ;;
    json) fail 2 "the manifests are the .json files: use --format jsonl" ;;
    *) extension=txt ;;
esac

settings="count=$count shards=$shards size=$size $(fields "${chosen[@]}" <<<"$empty_run")"
recipe=(command method distinct "${rare[@]}" "${chosen[@]}")
wanted=$(fields "${recipe[@]}" <<<"$empty_run")
mkdir -p -- "$dir"
dir=$(CDPATH='' cd -- "$dir" && pwd)
[[ $dir != *[$'\t\n']* ]] || fail 2 "the folder's path must not hold a tab or a line break"
if [[ -s $dir/settings ]]; then
    [[ $(<"$dir/settings") == "$settings" ]] ||
        fail 1 "$dir holds a dataset with other settings; choose another folder
  there:     $(<"$dir/settings")
  asked for: $settings"
elif [[ -n $(find "$dir" -maxdepth 1 -name 'shard-*') ]]; then
    fail 1 "$dir holds shards with unknown settings; choose another folder"
else
    echo "$settings" >"$dir/settings"
fi

# is_done PATH SKIP COUNT: whether the manifest is this very shard's, and the bytes are its own.
is_done() {
    [[ -f $1.$extension && -f $1.json ]] &&
        [[ $(fields skip count "${recipe[@]}" <"$1.json") == "skip=$2 count=$3 $wanted" ]] &&
        [[ $("${sha256[@]}" <"$1.$extension") == "$(field sha256 <"$1.json") "* ]]
}

# A line for each shard: its path without an extension, its skip and its count.
all_shards() {
    local n skip boards
    for ((n = 0; n < shards; n++)); do
        skip=$((n * size + (n < larger ? n : larger))) boards=$((size + (n < larger)))
        printf '%s/shard-%06d\t%s\t%s\n' "$dir" "$n" "$skip" "$((boards < count - skip ? boards : count - skip))"
    done
}

# undone REMARK passes on the lines of the shards that are not done, and names those that are there.
undone() {
    local path skip boards
    while IFS=$'\t' read -r path skip boards; do
        is_done "$path" "$skip" "$boards" && continue
        [[ ! -e $path.$extension && ! -e $path.json ]] ||
            echo "${path##*/}.$extension is damaged, incomplete or from elsewhere$1" >&2
        printf '%s\t%s\t%s\n' "$path" "$skip" "$boards"
    done
}

# parallel resumes by the numbers of the jobs in its log, so it would skip a shard that was made and
# then lost. The list of jobs here is already just what is left to do.
options=() log_prefix=''
for option; do
    case $option in
        --resume | --resume-failed | --resumefailed) log_prefix=+ ;;
        --joblog=* | --jl=*) options+=(--joblog "${option#*=}") ;;
        *) options+=("$option") ;;
    esac
done
for ((n = 1; n < ${#options[@]}; n++)); do
    if [[ -n $log_prefix && ${options[n - 1]} =~ ^--(joblog|jl)$ && -s ${options[n]} ]]; then
        options[n]=$log_prefix${options[n]}
    fi
done
set -- ${options[@]+"${options[@]}"}

todo=$(all_shards | undone ": remaking it")
if [[ -n $todo ]]; then
    echo "Making $(($(wc -l <<<"$todo"))) of $shards shards in $dir" >&2
    # Hosts can be named in many places, so ask parallel, with no jobs, whether it has any.
    copy_back=(--return "{1}.$extension" --return '{1}.json')
    [[ $(parallel "$@" "${copy_back[@]}" true </dev/null 2>&1) == *'no remote'* ]] ||
        set -- "$@" "${copy_back[@]}"
    # shellcheck disable=SC2016 # The inner shell expands these, on whichever host runs the job.
    parallel --quote --colsep '\t' "$@" sh -c 'mkdir -p "$0" && exec "$@"' '{1//}' \
        "${job[@]}" --sync --skip '{2}' --count '{3}' --output "{1}.$extension" --manifest '{1}.json' \
        <<<"$todo" || fail 1 "some shards failed; run the same command again to make them"
    [[ -z $(undone "" <<<"$todo") ]] || fail 1 "some shards are still missing from $dir"
fi
echo "All $shards shards are in $dir" >&2
