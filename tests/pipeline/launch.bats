#!/usr/bin/env bats
# The GPU slots, with shell commands as the jobs, and the replay of training times.
# shellcheck disable=SC2016

load runs

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export CUDA_VISIBLE_DEVICES=4,GPU-b,7
    LAUNCH=("$CROW_BIN/launch" --locks locks)
    : >starts
}

teardown() { touch go; }

# Notes its GPU, and holds its slot until the file `go` is there.
HOLD=(sh -c 'echo $CUDA_VISIBLE_DEVICES >>starts; while [ -e starts -a ! -e go ]; do sleep 0.05; done')

has_started() { (($(wc -l <starts) >= $1)); }

@test "jobs spread over the chosen GPUs, and the rest wait for a slot" {
    local jobs=()
    for count in 1 2 3 4 4; do
        "${LAUNCH[@]}" --gpus 1,2 --slots 2 -- "${HOLD[@]}" &
        jobs+=($!)
        eventually has_started $count
    done
    sleep 0.3
    [ "$(xargs <starts)" = "GPU-b 7 GPU-b 7" ]
    touch go
    wait "${jobs[@]}"
    [ "$(wc -l <starts)" -eq 5 ]
}

@test "a killed job frees its slot" {
    "${LAUNCH[@]}" --gpus 0 --slots 1 -- "${HOLD[@]}" &
    eventually has_started 1
    kill -KILL $!
    [ "$(timeout 30 "${LAUNCH[@]}" --gpus 0 --slots 1 -- printenv CUDA_VISIBLE_DEVICES)" = 4 ]
}

@test "a job that runs out of memory goes again once its neighbours have left" {
    "${LAUNCH[@]}" --gpus 0 -- "${HOLD[@]}" &
    eventually has_started 1
    "${LAUNCH[@]}" --gpus 0 -- sh -c 'echo crowded >>starts; [ -e go ] || exit 75' &
    eventually has_started 2
    sleep 0.3
    [ "$(xargs <starts)" = "4 crowded" ]
    touch go
    wait $!
    [ "$(xargs <starts)" = "4 crowded crowded" ]
}

@test "any other failure is passed on, and not tried again" {
    run "${LAUNCH[@]}" -- sh -c 'echo >>starts; exit 1'
    [ "$status" -eq 1 ]
    [ "$(wc -l <starts)" -eq 1 ]
}

@test "a GPU that is not visible is refused in one line" {
    run "${LAUNCH[@]}" --gpus 0,3 -- true
    [ "$status" -eq 1 ]
    [ "$output" = "launch: GPUS: '3' is no GPU; those visible here are 0 to 2" ]
    for hidden in '' -1; do
        CUDA_VISIBLE_DEVICES=$hidden run "${LAUNCH[@]}" -- true
        [ "$status" -eq 1 ]
        [[ $output == "launch: no GPU is visible here"* ]]
    done
}

@test "BACKEND=cuda without a GPU gives its reason in one line" {
    CUDA_VISIBLE_DEVICES='' refused BACKEND=cuda search BACKEND=cuda OUT=run
    [ ! -e run ]
}

# On two workers, iteration 0 ends after 30 + 10 s if the largest start first, and 1 after 20 s.
@test "the replay starts the largest first, and waits for each iteration's slowest" {
    printf '%s\n' role,iteration,flops,seconds candidate,1,5,20 candidate,0,1,10 candidate,0,1,10 \
        candidate,0,2,20 candidate,0,3,30 finalist,,3,500 >trainings.csv
    run "$CROW_BIN/speedup" trainings.csv
    [ "${lines[2]}" = "| 1 | 90 | 1.0x | 100% |" ]
    [ "${lines[3]}" = "| 2 | 60 | 1.5x | 75% |" ]
    [ "${lines[-1]}" = "| 100 | 50 | 1.8x | 2% |" ]
}
