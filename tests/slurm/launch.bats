#!/usr/bin/env bats
# shellcheck disable=SC2016

load cluster

LAUNCH=("$CROW_BIN/launch" --launcher slurm --result result)

# Like a trainer: it notes each start, and ends with its result once the file `go` is there.
JOB=(sh -c 'echo "$SLURM_JOB_ID $SLURMD_NODENAME" >>starts
            until [ -e go ]; do sleep 0.1; done; touch result')

started() { [[ -e starts && $(wc -l <starts) -eq $1 ]]; }
is_queued() { [[ $(squeue --noheader --states=PENDING) ]]; }

# Without job control a shell's background jobs ignore SIGINT.
launch_in_background() {
    env --default-signal=INT "${LAUNCH[@]}" "$@" -- "${JOB[@]}" 2>>messages 3>&- &
    launcher=$!
}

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
