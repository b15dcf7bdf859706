#!/usr/bin/env bats
# Where a run trains and what it may use: memory, cores, GPUs and Slurm. Stand-ins play the GPUs.

load runs

TIMED=("${SMALL_DATA[@]}" 'NODES=2,2' TIME=3s OUT=out)

setting() { jq -r "$1" out/settings.json; }

# NAME: a program in place of a tool, from the text on standard input. Tools find each other by
# their own folder, so the test gets a copy of it.
stand_in() {
    if [[ ! -d build ]]; then
        mkdir build && cp -r "$CROW_BIN" build/bin
        ln -s "$CROW_BIN"/../{lib,deps} build
        export REAL_BIN=$CROW_BIN
        CROW_BIN=$PWD/build/bin PATH=$PWD/build/bin:$PATH
    fi
    { echo '#!/bin/bash' && cat; } >"build/bin/$1"
    chmod +x "build/bin/$1"
}

# Two GPUs, as WSL 2 shows them: listed by nvidia-smi, with no /dev/nvidiactl. Only the second works.
two_gpus() {
    unset CUDA_VISIBLE_DEVICES
    stand_in nvidia-smi <<<'printf "GPU 0: A (UUID: GPU-a)\nGPU 1: B (UUID: GPU-b)\n"'
    stand_in try-backend <<-'END'
		[[ ${*: -1} == cuda ]] || exec "$REAL_BIN/try-backend" "$@"
		echo "$2" >>"$BATS_TEST_TMPDIR/tried"
		[[ $2 == @(1|GPU-b) ]] || { echo 'try-backend: the card is full' >&2 && exit 1; }
		echo bf16
	END
}

# A launcher that notes each call, answers a measuring job with a start of 2 s, and fails the rest.
measuring_launcher() {
    stand_in launch <<-'END'
		echo "$*" >>"$BATS_TEST_TMPDIR/launched"
		[[ $* =~ --result\ ([^ ]*\.speed) ]] || exit 1
		echo '{"factors": [1, 1, 1, 1, 1], "start_seconds": 2, "seconds": 0}' |
		    "$REAL_BIN/../tests/bin/reseal" "${BASH_REMATCH[1]}"
	END
}

@test "a model that memory cannot hold is refused before the search" {
    sample_data mnist large --size 96 --training 60
    capped() {
        (ulimit -v 300000 && conduct "$@" DATA=mnist DATA_DIR=large DATA_SERVER=http://127.0.0.1:1 \
            WIDTHS=8,32 DENSE=1024 OUT=out)
    }
    refused 'GB of memory' capped search NODES=2,2 IMAGE_SIZE=8 TRAININGS=2
    refused 'GB of memory' capped train GENOME=1-1
    [[ ! -e out ]]
    capped search NODES=2,2 IMAGE_SIZE=8 TRAININGS=2 FINAL_EPOCHS=0
}

@test "where only some winners would fit in memory, the search keeps to those and ends with a model" {
    sample_data mnist large --size 96 --training 60
    ulimit -v 300000
    run conduct search DATA=mnist DATA_DIR=large DATA_SERVER=http://127.0.0.1:1 SPACE=wide \
        NODES=2,2 WIDTHS=8,16 DENSE=1024 BATCH=8 IMAGE_SIZE=8 TRAININGS=8 FINALISTS=0 \
        FINAL_EPOCHS=0.2 THREADS=1 OUT=out
    [[ $status == 0 && $output == *'fits in memory'* && -s out/model.safetensors ]]
    # Without the limit, a head of 1024 units on 24 x 24 x 16 inputs has 9.4 million weights.
    (($(column out/history.csv parameters | sort -n | tail -n 1) < 9400000))
}

@test "OpenMP's binding variables pin no trainer" {
    (($(nproc) > 1)) || skip 'one core'
    stand_in train-one <<-'END'
		LD_PRELOAD=libgomp.so.1 grep Cpus_allowed_list /proc/self/status >>"$BATS_TEST_TMPDIR/cores"
		exec "$REAL_BIN/train-one" "$@"
	END
    OMP_PROC_BIND=true OMP_PLACES=cores search ITERATIONS=0 FINAL_EPOCHS=0
    [[ $(sort -u cores) == "$(grep Cpus_allowed_list /proc/self/status)" ]]
}

@test "a listed GPU becomes the default, and only those of GPUS are tried" {
    two_gpus
    measuring_launcher
    run search GPUS=1 OUT=out
    [[ $(setting .BACKEND) == cuda && $(<tried) == @(1|GPU-b) ]]
    rm -r out tried
    run search GPUS=0 ITERATIONS=0 FINAL_EPOCHS=0 OUT=out
    [[ $status == 0 && $output == *'on the CPU: the card is full'* && $(setting .BACKEND) == cpu ]]
    refused 'conduct: the card is full' search GPUS=0 BACKEND=cuda
    rm tried
    CUDA_VISIBLE_DEVICES='' run search ITERATIONS=0 FINAL_EPOCHS=0
    [[ $status == 0 && $output != *'on the CPU'* && ! -e tried ]]
}

@test "TIME on GPUs counts the slots, and each job's start" {
    two_gpus
    measuring_launcher
    MAKEFLAGS=' -j16' run conduct search "${TIMED[@]}" TIME=10m GPU_SLOTS=1
    [[ $(setting '[.pace.workers, .pace.search_start_seconds] | join(" ")') == '2 2' ]]
    # 0.5 s and 2% of TIME, and the start and 1% of TIME for measuring the winner.
    [[ $(setting '.pace.reserved_seconds >= 20.5') == true ]]
}

@test "with Slurm, the login node neither tries CUDA nor measures" {
    two_gpus
    measuring_launcher
    run conduct search "${TIMED[@]}" TIME=10m LAUNCHER=slurm BACKEND=cuda SLURM_FLAGS='-p gpu'
    [[ $(setting .pace.lone_start_seconds) == 2 && ! -e tried ]]
    [[ $(grep -c -e '--launcher slurm .*-p gpu .*/measure-speed ' launched) == 2 ]]
    [[ -z $(find cache -name 'measuring-*') ]]
}

@test "the start of a job on libtorch is measured" {
    [[ -e $CROW_BIN/../lib/crow-nas/torch.so ]] || skip 'built without libtorch'
    search ITERATIONS=0 FINAL_EPOCHS=0 OUT=out
    mkdir slow && mkfifo slow/settings.json
    jq '.BACKEND = "torch" | .PRECISION = "fp32"' out/settings.json |
        "$CROW_BIN/../tests/bin/reseal" sealed.json
    # The settings arrive two seconds after the tool has opened them.
    { sleep 2 && cat sealed.json; } >slow/settings.json 3>&- &
    [[ $(cd slow && "$CROW_BIN/measure-speed" --seconds 0.1 100-010000 |
        jq '.start_seconds > 1 and .start_seconds < .seconds') == true ]]
}

@test "a timed run writes its settings once, and the winner's speed is a job's result" {
    stand_in train-one <<-'END'
		cp -n settings.json "$BATS_TEST_TMPDIR/first.json"
		exec "$REAL_BIN/train-one" "$@"
	END
    conduct search "${TIMED[@]}"
    cmp first.json out/settings.json
    speed=$(stat -c '%i %Y' out/jobs/*.speed) epochs=$(summary out .final_epochs)
    rm out/summary.json
    conduct search OUT=out
    [[ $(stat -c '%i %Y' out/jobs/*.speed) == "$speed" && $(summary out .final_epochs) == "$epochs" ]]
}

@test "the winner's speed that version 0.1.0 stored in the settings is honoured" {
    conduct search "${TIMED[@]}"
    # So slow a winner that it gets only the least training, which is twice a candidate's images.
    jq --arg winner "$(summary out .genome)" '.pace.winners[$winner] = [1e6, 1e6, 1e6, 1e6, 1e6] |
        del(.pace.lone_start_seconds, .pace.search_start_seconds)' out/settings.json >old.json
    mkdir old && "$CROW_BIN/../tests/bin/reseal" old/settings.json <old.json
    conduct search OUT=old
    [[ $(summary old .genome) == "$(summary out .genome)" && -z $(find old -name '*.speed') ]]
    [[ $(jq --argjson epochs "$(summary old .final_epochs)" '$epochs <= 2 * .EPOCHS' old.json) == true ]]
}
