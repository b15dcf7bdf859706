#!/usr/bin/env bash
# usage: tools.sh
#
# Times each tool that works on a user's files, on a small input and on ten times that.
set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL CROW_GIVEN

root=$(realpath "$(dirname "$0")/../..")
PATH=$CROW_BIN:$CROW_BIN/../tests/bin:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

quietly() { "$@" &>"$work/log" || { cat "$work/log" >&2 && exit 1; }; }

printf '%s\n' {0..4}{0..4}{0..4}{0..4}{0..4}{0..4} |
    awk 'BEGIN { srand(1); print "genome,accuracy" } { print $1 "," 0.5 + $1 / 2e6 + rand() / 5 }' >table.csv
for times in 1 10; do
    mkdir $times
    quietly conduct --root "$root" search TABLE=table.csv METHOD=ga,bcsa,bcsa-ts,bcsa-dfl \
        ITERATIONS=$((20 * times)) OUT=$times/search
    quietly sample-data photos $times --training $((200 * times)) --classes $((4 * times)) --size 64
    quietly conduct --root "$root" train DATA=$times/photos GENOME=1-1-1 EPOCHS=0.1 \
        DENSE=$((256 * times)) OUT=$times/model
    awk -v rows=$((10000 * times)) 'BEGIN { print "a,b"; while (rows--) print rand() "," rand() }' >$times/pairs.csv
done

# INPUT COMMAND...: runs in the small folder and in the large one.
row() {
    printf "| \`%s\` | %s |" "$2" "$1"
    for times in 1 10; do
        (cd $times && quietly command time -o ../measured -f '%e %M' "${@:2}")
        awk '{ printf " %.2f | %.0f |", $1, $2 / 1024 }' measured
    done
    echo
}

printf '\n| tool | small input | seconds | MB | ten times that: seconds | MB |\n|---|---|--:|--:|--:|--:|\n'
row '200 photos in 4 classes' import --cache fresh photos
row 'those photos' predict model photos
row 'a model with a dense layer of 256' export model -o model.onnx
row 'a search of 80 crows and 20 iterations' status search
row 'that search' conduct --root "$root" search OUT=search
row 'that search' report search -o report.html
row 'that search' figure 13 search
row 'that search' tabulate 14 search
row '10,000 pairs' wilcoxon pairs.csv
for times in 1 10; do
    quietly replay --seeds $((4 * times)) --trainings 50 -o $times/runs.csv table.csv
done
row '8 methods, 4 seeds, 50 trainings' compare ../table.csv runs.csv
