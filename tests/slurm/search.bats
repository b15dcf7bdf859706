#!/usr/bin/env bats

load cluster

SETTINGS=("${SMALL_DATA[@]}" 'NODES=3,4' METHOD=bcsa-dfl FLOCK=3 ITERATIONS=1 EPOCHS=40 FINALISTS=1
    RANDOM_NETWORKS=0 FINAL_EPOCHS=2 CHECKPOINT=0.02s)

checkpoints() { find cache -name '*.checkpoint' | grep .; }

# Holds the jobs on a node still, in the middle of a training, so that none ends before its fault.
freeze_training_on() {
    local trainers
    mapfile -t trainers < <(ps -o pid=,comm= -p "$(job_processes "$1" | paste -sd ,)" |
        awk '$2 == "train-one" { print $1 }')
    kill -STOP "${trainers[@]}" || return
    checkpoints || { kill -CONT "${trainers[@]}" && return 1; }
}

start_search() {
    env --default-signal=INT setsid make -C "$ROOT" -j3 search "${SETTINGS[@]}" LAUNCHER=slurm \
        OUT="$PWD/slurm" CACHE="$PWD/cache" "$@" &>>messages 3>&- &
    driver=$!
}

@test "Ctrl-C on a search cancels its jobs, running and queued" {
    start_search EPOCHS=1000 BATCH=2 SLURM_FLAGS=--nodelist=one
    eventually checkpoints
    kill -INT -- -"$driver"
    eventually queue_is_empty
    [ "$(squeue --noheader --states=all --format=%T | sort -u)" = CANCELLED ]
}

@test "a search ends as a local one does, past a cancelled job and a lost node" {
    start_search
    eventually freeze_training_on one
    scancel --user="$UID" --nodelist=one
    eventually grep 'ended as CANCELLED' messages
    eventually freeze_training_on one
    kill_node one
    wait "$driver" || { cat messages && false; }
    grep 'ended as NODE_FAIL' messages

    conduct search "${SETTINGS[@]}" OUT=local CACHE=local-cache
    same_ending local slurm
}
