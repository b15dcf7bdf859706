#!/usr/bin/env bash
# usage: run.sh SUITE...
#
# Runs cmocka programs and bats files, one on each core, and ends with the counts of all their tests.
set -euo pipefail

# Tests start makes of their own, which must not inherit this one's settings or job slots.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CROW_GIVEN "${!CROW_SET_@}"
export CMOCKA_MESSAGE_OUTPUT=TAP

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_suite() {
    local log=$logs/${1//\//-} start=$SECONDS command=("$1")
    if [[ $1 == *.bats ]]; then command=(bats --tap --print-output-on-failure "$1"); fi
    if "${command[@]}" </dev/null &>"$log"; then
        echo "ok     $1 ($((SECONDS - start)) s)$(grep -i '^.*ok .*# skip' "$log" | sed '1s/^/\n/')"
    else
        grep '^not ok' "$log" | grep -qiv '# skip' || echo "not ok - ended in an error" >>"$log"
        echo "FAILED $1"$'\n'"$(<"$log")"
    fi
}

export logs
export -f run_suite
# shellcheck disable=SC2016
printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" bash -c 'run_suite "$0"'

awk 'tolower($0) ~ /^(not )?ok .*# skip/ { skipped++; next }
     /^ok / { passed++ }
     /^not ok / { failed++ }
     END {
         printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
         exit failed || !passed
     }' "$logs"/*
