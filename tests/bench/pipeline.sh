#!/usr/bin/env bash
# usage: pipeline.sh
#
# Times what the pipeline itself costs, through Make: table searches of three sizes, resuming and
# status beside a full cache, and the share of a real search that is not training.
set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL

root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# LABEL ARGUMENT...: prints a row, and leaves the wall time in $wall.
timed() {
    command time -o measured -f '%e %U %S %M' make -C "$root" CACHE="$work/cache" "${@:2}" &>log ||
        { cat log && exit 1; }
    read -r wall _ <measured
    awk -v label="$1" '{ printf "| %s | %.2f | %.2f | %.0f |\n", label, $1, $2 + $3, $4 / 1024 }' measured
}

echo '| through Make | seconds | CPU seconds | peak MB |'
echo '|---|---|---|---|'

# As large as NAS-Bench-201: 6 genes of 5 choices.
printf '%s\n' {0..4}{0..4}{0..4}{0..4}{0..4}{0..4} |
    awk 'BEGIN { srand(1); print "genome,accuracy" } { print $1 "," 0.5 + $1 / 2e6 + rand() / 5 }' >table.csv
for size in '20 50' '20 500' '200 50'; do
    read -r flock iterations <<<"$size"
    timed "table search, $flock crows, $iterations iterations" search TABLE="$work/table.csv" \
        METHOD=bcsa-dfl FLOCK="$flock" ITERATIONS="$iterations" OUT="$work/$flock-$iterations"
done

"$CROW_BIN/../tests/bin/sample-data" mnist data --size 8 >/dev/null
timed 'search of tiny networks, 20 crows, 50 iterations' search DATA="$work/data/mnist" METHOD=bcsa-dfl \
    NODES=3,5 WIDTHS=8,8 DENSE=16 BATCH=16 EPOCHS=2 FINAL_EPOCHS=1 OUT="$work/tiny"
jq -e '.iterations == 50' tiny/summary.json >/dev/null
mkdir -p cache/trainings/{{0..9},{a..f}}{{0..9},{a..f}}
awk 'BEGIN { for (i = 0; i < 100000; i++) printf "cache/trainings/%02x/%02x%030d.result\n", i % 256, i % 256, i }' |
    xargs touch
timed 'resuming it, with 100,000 more trainings in the cache' search OUT="$work/tiny"
timed 'its status' status OUT="$work/tiny"

"$CROW_BIN/../tests/bin/sample-data" cifar10 data --training 5000 >/dev/null
timed "search at the paper's widths, 4 trainings of 4,500 images" search -j1 DATA_DIR="$work/data" \
    DATA=cifar10 DATA_SERVER=http://127.0.0.1:1 FLOCK=4 TRAININGS=4 FINAL_EPOCHS=0 OUT="$work/real"
jq -r --argjson wall "$wall" '(1000 - 1000 * .cost.search_seconds / $wall | round / 10) as $share
    | "\nOf that last search, \($share)% was not training, on \(.hardware.cpu)."' real/summary.json
