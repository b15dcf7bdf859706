#!/usr/bin/env bats
# shellcheck disable=SC2016

load cluster
load jobs

@test "a job's words and flags arrive as they were given" {
    local text=$'it\'s $(touch ran) `touch ran` "#%&\n'
    "${LAUNCH[@]}" --threads 2 --flags '--nodelist=two --comment="a b"' -- \
        sh -c 'printf "%s %s %s." "$SLURMD_NODENAME" "$SLURM_CPUS_PER_TASK" "$0" >part; mv part result' "$text"
    [ "$(<result)" = "two 2 $text." ]
    [ ! -e ran ]
}

@test "a refused job ends at once, with Slurm's reason" {
    run "${LAUNCH[@]}" --flags --partition=absent -- true
    [ "$status" -eq 1 ]
    [[ $output == *"invalid partition"* && $output != *again* ]]
}

@test "a job that keeps failing is given up, and its output kept" {
    run "${LAUNCH[@]}" --attempts 2 -- sh -c 'echo disk full; exit 1'
    [ "$status" -eq 1 ]
    [[ $output == *"after 2 attempts; the last ended as FAILED"*result.log* ]]
    [ "$(grep -c 'disk full' result.log)" -eq 2 ]
}

@test "a result that shows up late is waited for" {
    "${LAUNCH[@]}" -- sh -c 'echo >>starts' 3>&- &
    local launcher=$!
    eventually started 1
    client_has_ended() { [[ -z $(ps -o pid= --ppid "$launcher") ]]; }
    eventually client_has_ended
    sleep 2
    touch result
    wait "$launcher"
    started 1
}

@test "a job that is cancelled in the queue is submitted again" {
    scontrol update PartitionName=main State=DOWN
    launch_in_background --late 1000
    eventually is_queued
    scancel --user="$UID"
    touch go
    scontrol update PartitionName=main State=UP
    wait "$launcher"
    grep -q 'ended as CANCELLED; submitting it again' messages
}

@test "Ctrl-C cancels the job" {
    launch_in_background
    eventually started 1
    kill -INT "$launcher"
    eventually queue_is_empty
    [ "$(squeue --noheader --states=all --format=%T --jobs "$(cut -d ' ' -f 1 starts)")" = CANCELLED ]
    started 1
}

@test "a job that outlives its driver is not run beside a second one" {
    launch_in_background
    eventually started 1
    kill -KILL "$launcher"
    launch_in_background
    eventually is_queued
    sleep 2
    started 1
    touch go
    wait "$launcher"
}

@test "inside an allocation, jobs are steps that run side by side" {
    mkdir a b
    local job='touch started; until [ -e ../a/started -a -e ../b/started ]; do sleep 0.1; done
               echo "$SLURM_JOB_ID.$SLURM_STEP_ID" >result'
    timeout 60 salloc --ntasks=2 bash -c \
        'for folder in a b; do (cd $folder && "$@") & done; wait' - "${LAUNCH[@]}" -- sh -c "$job"
    [[ $(sort a/result b/result | xargs) =~ ^([0-9]+)\.0\ ([0-9]+)\.1$ ]]
    [ "${BASH_REMATCH[1]}" = "${BASH_REMATCH[2]}" ]
}

@test "inside a step that holds every CPU, as under srun --pty bash, jobs run side by side too" {
    mkdir a b
    local job='touch started; until [ -e ../a/started -a -e ../b/started ]; do sleep 0.1; done; touch result'
    timeout 60 srun --ntasks=1 --cpus-per-task=2 bash -c \
        'for folder in a b; do (cd $folder && "$@") & done; wait' - "${LAUNCH[@]}" -- sh -c "$job"
    [[ -e a/result && -e b/result ]]
}

@test "a step that has to wait says why" {
    timeout 60 salloc --ntasks=1 bash -c \
        'srun sh -c "touch held; sleep 4" & until [ -e held ]; do sleep 0.1; done; "$@" 2>messages' - \
        "${LAUNCH[@]}" -- touch result
    grep -i 'step creation' messages
}

@test "two jobs that each see their own GPU as 0 do not wait for each other's slots" {
    for job in a b; do
        timeout 60 srun --nodelist=one --gres=gpu:1 env CUDA_VISIBLE_DEVICES=0 "$CROW_BIN/launch" --locks locks \
            --slots 1 -- sh -c "touch $job; until [ -e a -a -e b ]; do sleep 0.1; done" 3>&- &
        jobs+=($!)
    done
    wait "${jobs[0]}" && wait "${jobs[1]}"
}
