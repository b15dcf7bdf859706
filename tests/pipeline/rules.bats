#!/usr/bin/env bats
# The rules in stages/run/, and what docs/pipeline.md says of them.
# shellcheck disable=SC2016,SC2317

load runs

# RULES [ARGUMENT]...: Make alone on the run in out/, whose last state is that of iteration 0.
rules() {
    CROW_ROOT=$ROOT CROW_ITERATION=1 CROW_PREVIOUS=0 \
        make -C out -rR -f "$ROOT/stages/run/$1" -f "$ROOT/stages/run/jobs.mk" "${@:2}"
}

@test "the walk through an iteration gives the history that Make gives" {
    ln -s "$CROW_BIN/.." build
    # The page's own commands, on the tests' data. The last of them must have nothing left to train.
    make() {
        stored_results runs >before
        command make -C "$ROOT" "$@" CACHE="$PWD/cache" "${SMALL_DATA[@]}" NODES=3,4 OUT="$PWD/runs/walk"
    }
    mkdir runs
    eval "$(sed -n '/^```sh/,/^```/{/^```/!p}' "$ROOT/docs/pipeline.md")" >printed
    [[ $(stored_results runs) == "$(<before)" ]]
    grep -q flight_length printed
    grep -q memory_fitness printed
    grep -q '\.result' runs/walk/iterations/1/jobs.mk
    unset -f make
    mkdir alone && cp runs/walk/settings.json alone
    conduct search OUT=alone CACHE=other-cache
    [[ $(column alone/history.csv iteration | uniq | xargs) == '0 1' ]]
    cmp alone/history.csv runs/walk/history.csv
}

@test "Make alone makes an iteration, and only from the state before it" {
    search OUT=whole ITERATIONS=1 FINAL_EPOCHS=0 CACHE=other-cache
    search OUT=out ITERATIONS=0 FINAL_EPOCHS=0
    mv out/iterations/0/state.json .
    run rules iteration.mk
    [[ $status == 2 && $output == *"No rule to make target 'iterations/0/state.json'"* ]]
    mv state.json out/iterations/0
    rules iteration.mk -j2
    cmp {whole,out}/iterations/1/state.json
}

@test "the picture of an iteration is that of today's rules" {
    read -ra settings < <(sed -n 's/^EXAMPLE_SETTINGS := //p' "$ROOT/stages/pipeline.mk")
    conduct search "${settings[@]}" OUT=out
    drawn=$("$ROOT/stages/draw_iteration.sh" "$CROW_BIN" out | sed -n 's/"//g; s/ //g; /->/p' | sort)
    shown=$(sed -n 's/&#45;&gt;/->/; s|<title>\(.*->.*\)</title>|\1|p' "$ROOT/docs/iteration.svg" | sort)
    [[ $drawn == *'iterations/0/state.json->iterations/1/flock.json'* && $drawn == "$shown" ]]
}

@test "the rules leave the environment of a user's command alone" {
    RESULTS=3 conduct search EVALUATE='printenv RESULTS #' GENES=2 ITERATIONS=0 OUT=out
    [[ $(summary out .fitness) == 3 ]]
}

@test "a tool that dies of a signal is named, without Make's own lines" {
    # The command's parent is `timeout`, and that one's is train-one.
    run conduct search EVALUATE='kill -KILL $(ps -o ppid= -p $PPID) #' GENES=2 FLOCK=1 OUT=out
    [[ $status == 1 && ${lines[-2]} =~ ^conduct:\ cannot\ make\ jobs/[0-9a-f]+\.result:\ Killed.*-j$ ]]
    [[ $output != *'***'* ]]
}

@test "one Make goes from the last state to the report, with the finalists side by side" {
    # Stands in for train-one, and lets no finalist train until a second one has started.
    mkdir -p lib && cp -r "$CROW_BIN" bin && cp -r "$CROW_BIN/../lib/crow-nas" lib
    mv bin/train-one bin/real-train-one
    cat >bin/train-one <<'SCRIPT'
#!/bin/sh
echo "$CROW_THREADS" >>../threads
if [ -e iterations/finalists ]; then
    echo >>../started
    timeout 60 sh -c 'until [ "$(wc -l <../started)" -ge 2 ]; do sleep 0.05; done' || exit
fi
exec "${0%/*}/real-train-one" "$@"
SCRIPT
    chmod +x bin/train-one
    CROW_BIN=$PWD/bin CROW_SET_V=1 MAKEFLAGS=' -j2' run search ITERATIONS=0 OUT=out
    steps=$(grep -o '^exec.*' <<<"$output" | sed -E 's|^[^/]*/||; s/ (jobs\/|-o |[a-z]+\.).*//' | uniq | paste -sd,)
    [[ $status == 0 && $steps == 'follow 0,train-one,aggregate 0,'*' finalists,train-one,'*' winner,'*' final,train-one,summarize,'*'report .' ]]
    [[ $(uniq threads | xargs) == '1 0' ]]
}
