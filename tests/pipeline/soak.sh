#!/usr/bin/env bash
# usage: soak.sh KILLS
#
# Kills a real search KILLS times with SIGKILL, at random moments from its import to its report: in
# turn the whole process group, make alone, and one trainer. Each time it resumes at another -j.
# Every search that ends must have an unbroken run's history and model, and no finished training may
# have been done again. A moment is counted in the search's own CPU time, so that the kills fall
# alike on an idle and on a busy machine.
set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

wanted=$1
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
RANDOM=1
# Threads that spin while they wait would use more CPU time on a busy machine.
export OMP_WAIT_POLICY=passive

"$CROW_BIN/../tests/bin/sample-data" mnist data --size 8 >/dev/null
search=(make -C "$root" search DATA="$work/data/mnist" 'NODES=3,4' 'WIDTHS=4,8' DENSE=16 BATCH=16
    METHOD=bcsa-dfl FLOCK=4 ITERATIONS=2 EPOCHS=4 FINALISTS=2 RANDOM_NETWORKS=1 FINAL_EPOCHS=40
    CHECKPOINT=0.02s)

fail() {
    cat log
    echo "soak: after $kills kills, $1" >&2
    exit 1
}

# SESSION: the clock ticks that its processes have used, with those of their ended children.
ticks_of() {
    { cat /proc/[0-9]*/stat 2>/dev/null || true; } |
        awk -v session="$1" '{ sub(/.*\) /, "") } $4 == session { sum += $12 + $13 + $14 + $15 } END { print sum + 0 }'
}

# SESSION TICKS: waits until it has used so many, and fails if it ends before that.
reaches() {
    while kill -0 "$1" 2>/dev/null; do
        if (($(ticks_of "$1") >= $2)); then return; fi
        sleep 0.01
    done
    return 1
}

# Fails where a result that was once stored is gone, or was written again.
check_results() {
    mkdir -p cache
    find cache -name '*.result' -printf '%p %i %T@\n' | sort >results.now
    [[ -z $(comm -23 results.before results.now) ]] || fail 'a finished training was lost or done again'
    mv results.now results.before
}

# SESSION: the search is alone in it.
strike() {
    case $((kills % 3)) in
    0) kill -KILL -- "-$1" ;;
    1) kill -KILL "$1" ;;
    2) kill -KILL "$(pgrep --session "$1" --exact --newest train-one)" || kill -KILL -- "-$1" ;;
    esac 2>/dev/null
}

# Succeeds if the search ended by itself.
attempt() {
    setsid "${search[@]}" -j$((RANDOM % 4 + 1)) CACHE="$work/cache" OUT="$work/out" &>log &
    local session=$! struck=
    if ((kills < wanted)) && reaches $session $((RANDOM % (whole_ticks / 2) + 1)) && strike $session; then
        struck=yes
    fi
    if wait $session 2>/dev/null; then return; fi
    # On a busy machine, the search that was killed last may not have ended yet.
    if grep -q 'already running' log; then return 1; fi
    [[ $struck ]] || fail 'the search failed by itself'
    kills=$((kills + 1))
    return 1
}

kills=0 searches=0 TIMEFORMAT='%U %S'
{ time "${search[@]}" -j2 CACHE="$work/unbroken-cache" OUT="$work/unbroken" &>log; } 2>seconds ||
    fail 'the unbroken run failed'
whole_ticks=$(tr , . <seconds | awk -v rate="$(getconf CLK_TCK)" '{ printf "%d", ($1 + $2) * rate }')

while ((kills < wanted)); do
    rm -rf out cache && : >results.before
    until attempt; do check_results; done
    check_results
    for file in history.csv predictions.csv model.safetensors; do
        cmp unbroken/$file out/$file || fail "$file differs"
    done
    [[ $(ls out) == "$(ls unbroken)" ]] || fail 'files are missing or left over'
    searches=$((searches + 1))
done
echo "soak: $kills kills in $searches searches; nothing lost, and no difference"
