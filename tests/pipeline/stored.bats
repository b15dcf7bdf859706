#!/usr/bin/env bats
# Runs, a cache and a model as version 0.1.0 stored them; tests/stored/make-runs.sh made them.

load runs

setup_file() { :; }

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    tar -xf "$ROOT/tests/stored/runs-0.1.0.tar.xz"
}

needs_libvips() { [[ -e $CROW_BIN/../lib/crow-nas/pictures.so ]] || skip "built without libvips"; }

@test "a finished run of 0.1.0 shows its result and its report, and is left as it was" {
    cp -r finished before
    run "$CROW_BIN/status" finished
    [[ $status == 0 && $output == state*finished*"$(summary before .genome)"*"test accuracy"*100.00%* ]]
    "$CROW_BIN/report" finished -o page.html
    grep -q "$(summary before .genome)" page.html
    refused 'DATA=' conduct search OUT=finished
    conduct search OUT=finished DATA=./mnist
    for file in history.csv trainings.csv predictions.csv summary.json model.safetensors report.html; do
        cmp before/$file finished/$file
    done
    [[ $(ls finished/jobs) == "$(ls before/jobs)" ]]
}

@test "a run of 0.1.0 that lost its files makes them again from its results, and trains nothing" {
    cp -r finished before
    rm -r finished/{*.csv,summary.json,model.*,report.html,iterations/[12]}
    conduct search OUT=finished DATA=./mnist CACHE=empty
    [[ ! -e empty/trainings ]]
    same_ending before finished
    cmp before/trainings.csv finished/trainings.csv
    cut -d, -f1-4 finished/predictions.csv | cmp - before/predictions.csv
    jq -e --slurpfile old before/summary.json '. as $new | $old[0] | del(.hardware, .cost) |
        [paths(scalars) as $path | [getpath($path), ($new | getpath($path))] |
            .[0] == .[1] or (.[0] - .[1] | fabs) < 1e-12] | all' finished/summary.json
}

@test "a model of 0.1.0 gives the answers that it gave then" {
    needs_libvips
    "$CROW_BIN/predict" finished/model.safetensors photos >now.csv
    [[ $(wc -l <now.csv) == 43 ]]
    paste -d, answers.csv now.csv | awk -F, '$1 != $4 || $2 != $5 || ($3 - $6) ^ 2 > 1e-7 { exit 1 }'
}

@test "a killed run of 0.1.0 goes on with its history, its split, its cache and its checkpoint" {
    needs_libvips
    cp -r killed before
    run "$CROW_BIN/status" killed
    [[ $status == 0 && $output == *"stopped, at iteration  1/2"*"to go on"* ]]
    cached=$(stored_results)
    run conduct search OUT=killed DATA=photos
    [[ $status == 0 && $output == *"keeps the photos and the splits"*"going on from iteration 1"* && $output != *"of no use"* ]]
    cmp -n "$(stat -c %s before/history.csv)" before/history.csv killed/history.csv
    [[ $(jq .data.fingerprint killed/settings.json) == "$(jq .data.fingerprint before/settings.json)" ]]
    [[ -z $(comm -23 <(echo "$cached") <(stored_results)) ]]
    # The checkpoint goes only when the job with its key has ended.
    [[ -z $(find cache -name '*.checkpoint') ]]
    # Its classes are uneven, but it was begun with top-1, and its model learns from every image.
    jq -e '(.balanced | not) and .test_accuracy > 0.8' killed/summary.json
    [[ $(column killed/trainings.csv images | tail -n 1) == \
        "$(jq '.data.training + .data.validation' before/settings.json)" ]]
}
