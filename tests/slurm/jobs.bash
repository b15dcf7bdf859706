# A job for `launch`, and ways to watch it.
# shellcheck disable=SC2016,SC2034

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
