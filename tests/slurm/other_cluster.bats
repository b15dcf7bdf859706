#!/usr/bin/env bats
# Jobs that SLURM_FLAGS sends to another cluster than the login node's own.
# shellcheck disable=SC2154

export WITH_ACCOUNTING=yes
load cluster
load jobs

is_registered() { SLURM_CONF=$LOGIN_CONF sinfo --clusters=crow | grep idle; }

launch_from_login() {
    eventually is_registered
    SLURM_CONF=$LOGIN_CONF launch_in_background --flags '-M crow' "$@"
}

@test "Ctrl-C cancels a job on another cluster" {
    launch_from_login
    eventually started 1
    kill -INT "$launcher"
    eventually queue_is_empty
}

@test "a job that is cancelled on another cluster is submitted again, and not waited for" {
    launch_from_login --late 1000
    eventually started 1
    scancel --user="$UID"
    eventually started 2
    touch go
    wait "$launcher"
    grep -q 'ended as CANCELLED' messages
}
