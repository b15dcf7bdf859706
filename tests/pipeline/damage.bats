#!/usr/bin/env bats
# Damaged files, faults of the surroundings, and company.

load runs

# HOW FILE...
harm() {
    for file in "${@:2}"; do
        case $1 in
        empty) : >"$file" ;;
        cut) truncate -s "$(($(stat -c %s "$file") / 2))" "$file" ;;
        alter) printf '\1' | dd of="$file" bs=1 seek="$(($(stat -c %s "$file") * 2 / 3))" conv=notrunc status=none ;;
        remove) rm "$file" ;;
        esac
    done
}

@test "any damaged file of a run is made again, without training" {
    search OUT=whole
    before=$(stored_results)
    ways=(empty cut alter remove)
    files=(whole/*.* whole/iterations/{0/state,1/record,2/flock,finished,settings,winner}.json
        whole/jobs/*.safetensors "$(find whole/jobs -name '*.result' | sort | head -n 1)")
    files=("${files[@]#whole/}")
    for i in "${!files[@]}"; do
        rm -rf out && cp -r whole out
        harm "${ways[i % 4]}" "out/${files[i]}"
        search OUT=out
        same_ending whole out
        [[ $(summary out .test_accuracy) == "$(summary whole .test_accuracy)" ]]
        [[ ${files[i]} =~ iterations|summary|report ]] || cmp "whole/${files[i]}" "out/${files[i]}"
    done
    [[ $(stored_results) == "$before" ]]
}

@test "a long search keeps few of its states, and is repaired from the nearest" {
    small_table >t.csv
    conduct search TABLE=t.csv FLOCK=2 ITERATIONS=20 OUT=whole
    [[ $(cd whole/iterations && echo ?/state.json ??/state.json) == "$(echo {0,1,3,7,15,19,20}/state.json)" ]]
    for file in 20/state 12/record; do
        rm -rf out && cp -r whole out
        harm cut out/iterations/$file.json
        conduct search OUT=out
        cmp whole/history.csv out/history.csv
        cmp whole/iterations/7/record.json out/iterations/7/record.json
    done
}

@test "a result that was edited, or is another's, is never taken" {
    search OUT=a
    mapfile -t results < <(find cache -name '*.result' | sort)
    cp "${results[0]}" "${results[1]}"
    sed -i 's/"accuracy":.*/"accuracy": 0.999,/' "${results[@]:2}"
    harm alter cache/data/*.dataset
    search OUT=b
    same_ending a b
}

@test "data that is altered during a run gives no result" {
    search OUT=out ITERATIONS=0 FINAL_EPOCHS=0
    rm -r cache/trainings out/jobs/*.result
    harm alter cache/data/*.dataset
    jobs=("$PWD"/out/jobs/*.job)
    refused 'altered during the run' env -C out "$CROW_BIN/train-one" "${jobs[0]}"
    [[ -z $(stored_results .) ]]
}

@test "a full disk stops the run, stores nothing wrong, and the run goes on later" {
    search OUT=whole CACHE=whole-cache
    mkdir cache && cp -r whole-cache/data cache
    with_little_room() { (trap '' XFSZ && ulimit -f 8 && search OUT=out); }
    run with_little_room
    [[ $status == 1 && $output == *'cannot write'*'To go on'* && ! -e out/summary.json ]]
    [[ $output != *.mk* && $output != *'***'* ]]
    [[ -z $(find out cache -name '*.part') ]]
    search OUT=out
    same_ending whole out
}

@test "a read-only folder is named in one line" {
    mkdir -m 555 locked
    unprivileged=()
    if ((EUID == 0)); then unprivileged=(setpriv --bounding-set=-dac_override); fi
    "${unprivileged[@]}" true || skip 'cannot give up the right to write anywhere'
    for setting in OUT CACHE; do
        refused 'Permission denied' "${unprivileged[@]}" "$CROW_BIN/conduct" search "${SMALL[@]}" $setting=locked/x
    done
}

@test "a second make on the same OUT is turned away, and Ctrl-C stops within a second and says how to go on" {
    setsid env --default-signal=INT make -C "$ROOT" search "${SMALL[@]}" EPOCHS=10000 \
        CACHE="$PWD/cache" OUT="$PWD/out" &>log 3>&- &
    first=$!
    eventually compgen -G 'out/jobs/*.progress'
    run search EPOCHS=10000 OUT=out
    state=$("$CROW_BIN/status" out)
    kill -INT -- -$first
    interrupted=${EPOCHREALTIME/[.,]/}
    wait $first || true
    ((${EPOCHREALTIME/[.,]/} - interrupted < 1000000))
    [[ $status == 1 && $output == *'already running'* && $state == state*running* ]]
    grep -q "to go on.*make search OUT=$PWD/out" log
    [[ $(grep -ci 'to go on' log) == 1 && $(<log) != *stages/run* ]]
    [[ $("$CROW_BIN/status" out) == state*stopped* && -z $(stored_results) ]]
    run pgrep --session $first --runstates R,S,D
    [[ $status == 1 ]]
}

@test "Ctrl-C in the experiment that another starts from gives its advice once" {
    mkdir -p root/stages && cp -r "$ROOT"/stages/{run,experiments,budgets.ini} root/stages
    printf 'EVALUATE = touch began; sleep 600; :\n' >root/stages/experiments/first.ini
    printf 'EVALUATE = echo\nFROM = first\n' >root/stages/experiments/second.ini
    setsid env --default-signal=INT "$CROW_BIN/conduct" --root root second &>log 3>&- &
    eventually test -e began
    kill -INT -- -$!
    wait $! || true
    [[ $(grep -ci 'to go on' log) == 1 ]]
}

@test "two runs that share a cache both finish, and train nothing twice" {
    search OUT=a 3>&- &
    search OUT=b
    wait $!
    same_ending a b
    # A result holds its training's seconds, so two trainings would differ.
    for result in a/jobs/*.result; do cmp "$result" "b/${result#a/}"; done
}

@test "a run that is moved, and whose tools are rebuilt, trains nothing" {
    search OUT=a
    cp -r a unmoved && mv a moved
    before=$(stored_results cache && stored_results moved)
    # Other bytes, later times, another commit and another place.
    mkdir -p rebuilt/lib && cp -r "$CROW_BIN" rebuilt/bin && cp -r "$CROW_BIN/../lib/crow-nas" rebuilt/lib
    ln -s "$CROW_BIN/../deps" rebuilt/deps
    strip rebuilt/bin/* rebuilt/lib/crow-nas/*
    for out in moved new; do
        rebuilt/bin/conduct --root "$ROOT" --commit later search "${SMALL[@]}" OUT=$out
        same_ending unmoved $out
    done
    [[ $(stored_results cache && stored_results moved) == "$before" ]]
}

@test "a killed search resumes to the same history and model, and repeats no training" {
    "$BATS_TEST_DIRNAME/soak.sh" 9 3>&-
}

@test "make clean removes only what was compiled" {
    mkdir -p {build/{bin,deps},runs,cache,results,tests}/kept
    ln -s "$ROOT" checkout # Make cannot include files by a path with a space
    refused 'not a build folder' make -n -f checkout/Makefile clean BUILD=
    refused 'not a build folder' make -f checkout/Makefile clean BUILD=.
    make -f checkout/Makefile clean
    [[ $(echo */kept build/*) == 'cache/kept results/kept runs/kept tests/kept build/deps' ]]
}

@test "a bare -j starts a job a core, and no -j more than memory holds" {
    run crow_make -j search "${SMALL[@]}" ITERATIONS=0 FINAL_EPOCHS=0 OUT="$PWD/a"
    [[ $status == 0 && $output == *" $(nproc) at a time"* ]]
    capped() { (ulimit -v 600000 && MAKEFLAGS=' -j9999' search ITERATIONS=0 FINAL_EPOCHS=0 OUT=b); }
    run capped
    [[ $status == 0 && $output == *'memory holds only'* ]]
    (($(summary b .hardware.jobs) < 9999))
}
