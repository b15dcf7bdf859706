#!/usr/bin/env bats

load cluster

SETTINGS=("${SMALL_DATA[@]}" 'NODES=3,4' METHOD=bcsa-dfl FLOCK=3 ITERATIONS=1 EPOCHS=4 FINALISTS=1
    RANDOM_NETWORKS=0 FINAL_EPOCHS=2 CHECKPOINT=0.02s)

checkpoints() { find cache -name '*.checkpoint' | grep .; }

# Takes the lock of each training that another cache holds, so that no job ends before its fault.
hold_trainings_of() {
    local result lock
    held=()
    for result in "$1"/trainings/*/*.result; do
        result=cache/${result#"$1"/}
        mkdir -p "${result%/*}"
        exec {lock}>"${result%.result}.lock"
        flock "$lock"
        held+=("$lock")
    done
}

# Three jobs on two nodes of two CPUs leave neither node empty.
three_are_running() { [[ $(squeue --noheader --format=%T | xargs) == 'RUNNING RUNNING RUNNING' ]]; }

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
    conduct search "${SETTINGS[@]}" OUT=local CACHE=local-cache
    hold_trainings_of local-cache
    start_search
    eventually three_are_running
    scancel --user="$UID" --nodelist=one
    eventually grep 'ended as CANCELLED' messages
    eventually three_are_running
    kill_node one
    eventually grep 'ended as NODE_FAIL' messages
    for lock in "${held[@]}"; do flock --unlock "$lock"; done
    wait "$driver" || { cat messages && false; }
    same_ending local slurm
}
