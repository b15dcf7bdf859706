#!/usr/bin/env bash
# usage: draw_iteration.sh BIN RUN
#
# Prints the graph of iteration 1 for Graphviz, from Make's own database. RUN is a search that has
# ended with iteration 0. Each file is a box, which also names the tool that its recipe calls.
set -euo pipefail
unset MAKEFLAGS MFLAGS MAKELEVEL
export LC_ALL=C

bin=$(realpath "$1") rules=$(realpath "$(dirname "$0")/run")
cd "$2"
"$bin/follow" 1

echo 'digraph iteration {
    node [shape=box, style="rounded,filled", fillcolor="#eef2f7", color="#8795a8", fontname="DejaVu Sans", fontsize=10, margin="0.15,0.07"]
    edge [color="#5b6878", arrowsize=0.7]
    ranksep=0.35'
CROW_ITERATION=1 CROW_PREVIOUS=0 make -rR --dry-run --print-data-base -f "$rules/iteration.mk" -f "$rules/jobs.mk" |
    sed -E '1,/^# Files/d; s|(jobs/[0-9a-f]{6})[0-9a-f]+|\1|g' |
    awk '/^$/ { target = "" }
         $1 != "#" && $2 == "|" {
             target = substr($1, 1, length($1) - 1)
             for (i = 3; i <= NF; i++) printf "    \"%s\" -> \"%s\"\n", $i, target
         }
         target && /^\t/ && match($0, /\/[a-z-]+ /) {
             printf "    \"%s\" [label=<<b>%s</b><br/>%s>]\n", target, substr($0, RSTART + 1, RLENGTH - 2), target
         }' | sort -u
echo '}'
