#!/usr/bin/env bats
# The paper's five experiments at BUDGET=smoke, on generated files in the official formats.

load runs

setup_file() {
    for format in mnist cifar10 cifar100; do sample_data $format "$BATS_FILE_TMPDIR/data"; done
}

experiment() {
    crow_make -j2 "$@" BUDGET=smoke DATA_DIR="$BATS_FILE_TMPDIR/data" DATA_SERVER=http://127.0.0.1:1
}

@test "the two-stage experiments run through, and a finished one can be recorded" {
    experiment mnist-2stage cifar10-2stage
    for name in mnist-2stage cifar10-2stage; do
        [[ $(summary runs/$name-smoke .genome) =~ ^[01]{3}-[01]{10}$ ]]
        compgen -G "runs/$name-smoke/figures/*.svg"
    done
    "$CROW_BIN/record" runs/mnist-2stage-smoke
    cmp results/mnist-2stage/history.csv runs/mnist-2stage-smoke/history.csv
    run grep -r "$BATS_RUN_TMPDIR" results
    [[ $status == 1 ]]
    rm runs/cifar10-2stage-smoke/summary.json
    refused 'not a finished' "$CROW_BIN/record" runs/cifar10-2stage-smoke
}

@test "cifar10-3stage starts four methods from one flock, and trains each network once" {
    experiment cifar10-3stage
    cd runs/cifar10-3stage-smoke
    [[ $(distinct history.csv method) == 4 ]]
    [[ $(awk -F, '$2 == "0" { print $3, $4 }' history.csv | sort -u | wc -l) == 4 ]]
    # Besides the candidates: two finalists, two random networks and the winner.
    (($(stored_results ../../cache | wc -l) == $(distinct history.csv canonical) + 5))
}

@test "the command that status gives goes on with an experiment as it was set up" {
    experiment mnist-2stage FLOCK=2 ITERATIONS=0 FINAL_EPOCHS=0 SLURM_FLAGS='-p a' OUT="$PWD/out"
    rm -r out/summary.json out/figures
    command=$("$CROW_BIN/status" "$PWD/out" | sed -n 's/^to go on *//p')
    [[ $command == *" SLURM_FLAGS='-p a'" ]]
    eval "crow_$command"
    [[ $(summary out .evaluations) == 2 && -d out/figures ]]
}

@test "any setting that changes an experiment's work, also on resuming, marks it as altered" {
    altered() { jq .altered_budget "$1/settings.json"; }
    begin() {
        conduct mnist-2stage BUDGET=smoke DATA_DIR="$BATS_FILE_TMPDIR/data" \
            DATA_SERVER=http://127.0.0.1:1 "$@"
    }
    begin OUT=same SEED=1 THREADS=1 FLOCK=4 SPACE=paper RANDOM_NETWORKS=2
    [[ $(altered same) == false && $(jq -r .METRIC same/settings.json) == top1 ]]
    conduct search OUT=same ITERATIONS=2
    [[ $(altered same) == false ]]
    conduct search OUT=same ITERATIONS=3
    [[ $(altered same) == true ]]
    begin OUT=nodes NODES=2,2
    begin OUT=finalists FINALISTS=0
    [[ $(altered nodes) == true && $(altered finalists) == true ]]
}

@test "tiny-imagenet-3stage runs cifar100-3stage first, and starts from its final memories" {
    [[ -e $CROW_BIN/../lib/crow-nas/pictures.so ]] || skip 'built without libvips'
    sample_data tiny-imagenet "$BATS_FILE_TMPDIR/data"
    experiment tiny-imagenet-3stage
    diff <(column runs/cifar100-3stage-smoke/history.csv memory | tail -n 4) \
        <(column runs/tiny-imagenet-3stage-smoke/history.csv genome | head -n 4)
}
