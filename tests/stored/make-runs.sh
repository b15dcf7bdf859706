#!/usr/bin/env bash
# usage: make-runs.sh CHECKOUT SAMPLE-DATA ARCHIVE.tar.xz
#
# Stores two tiny runs as the release that is built in CHECKOUT leaves them, for
# tests/pipeline/stored.bats. They train on generated data, and in fp32, which every CPU has.
set -euo pipefail

checkout=$(realpath "$1") sample_data=$(realpath "$2") archive=$(realpath "$3")
work=$(mktemp -d /tmp/stored.XXXXXX)
trap 'rm -rf "$work"' EXIT
cd "$work"

search=("$checkout/build/bin/conduct" --root "$checkout" search SPACE=paper 'NODES=3,3' 'WIDTHS=2,3'
    DENSE=6 BATCH=8 PRECISION=fp32 BACKEND=cpu METHOD=bcsa-dfl FLOCK=2 ITERATIONS=2 FINALISTS=1
    RANDOM_NETWORKS=1 FINAL_EPOCHS=30)
export MAKEFLAGS=' -j1'

"$sample_data" mnist . --size 8 --training 60 --test 20 --classes 2
"${search[@]}" DATA=./mnist EPOCHS=4 CACHE=unkept OUT=finished

# Classes of 30 and 12 photos, killed in a training of iteration 1 that has a checkpoint.
"$sample_data" photos . --size 8 --training 60 --classes 2
rm photos/pattern01/{2[5-9],[3-5]?}.jpg
setsid "${search[@]}" DATA=photos EPOCHS=200 CHECKPOINT=0.01s OUT=killed &
until [[ -e killed/iterations/1/jobs.mk ]] && compgen -G 'cache/trainings/*/*.checkpoint'; do
    kill -0 $!
    sleep 0.005
done
kill -KILL -- -$!
wait || true
compgen -G 'cache/trainings/*/*.checkpoint'

"$checkout/build/bin/predict" finished photos >answers.csv
tar --owner=0 --group=0 --sort=name -cJf "$archive" mnist finished photos cache killed answers.csv
