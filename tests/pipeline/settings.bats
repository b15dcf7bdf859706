#!/usr/bin/env bats
# What is refused, and text that must stay text.

load runs

@test "a wrong setting gets one line and leaves no run" {
    refused 'did you mean ITERATIONS' crow_make search DATA=mnist ITERATONS=3
    refused 'no setting MODEL' crow_make search "${SMALL[@]}" MODEL=bcsa
    refused 'no setting NETWORKS' crow_make search "${SMALL[@]}" NETWORKS=9
    refused 'did you mean FLOCK' search flock=3
    refused 'whole number' search FLOCK=many
    refused 'from 1 to 10000' search FLOCK=10001
    refused 'bcsa-dfl' search METHOD=crow
    refused 'with its unit' search TIME=10
    refused 'from 2 to 8' search NODES=3,99
    refused '7 stages' search NODES=2,2,2,2,2,2,2 DATA=./not-yet-read
    refused 'too many' search NODES=2,2,2,2
    refused 'too many' search IMAGE_SIZE=2
    refused 'smallest' search MAX_PARAMETERS=10
    refused 'give DATA' conduct search
    refused 'only one' search TABLE=t.csv
    refused 'make train' search GENOME=100-010000
    refused '10x' conduct train "${SMALL_DATA[@]}" GENOME=10x-010000
    [[ ! -e runs ]]
}

@test "a size limit that no network meets names a space that has one" {
    sample_data mnist large --size 32 --training 40
    small() { conduct search DATA=mnist DATA_DIR=large DATA_SERVER=http://127.0.0.1:1 "$@"; }
    refused 'SPACE=wide has networks that do' small MAX_PARAMETERS=80000
    small MAX_PARAMETERS=80000 SPACE=wide TRAININGS=1 FINAL_EPOCHS=0
    refused 'smaller WIDTHS' small MAX_PARAMETERS=10 OUT=other
    [[ $output != *SPACE=* ]]
}

@test "a value past a limit is refused in a second of CPU and 200 MB" {
    capped() { (ulimit -v 200000 -t 1 && "$@"); }
    refused 'from 2 to 8' capped search NODES=3,9
    refused 'limit is 6' capped search NODES=2,2,2,2,2,2,2
    refused 'from 1 to 1024' capped search WIDTHS=4,1025
    refused 'from 0 to 16384' capped search DENSE=16385
    refused 'from 1 to 10000' capped search FLOCK=2G
    refused 'from 2 to 512' capped search IMAGE_SIZE=513
    refused 'from 8 to 512' capped search PHOTO_SIZE=513
    refused '32768' capped "$CROW_BIN/decode" --classes 32769 100
    [[ ! -e runs ]]
}

@test "a setting that has no part in a run is named" {
    small_table >t.csv
    run conduct search TABLE=t.csv ITERATIONS=0 SPACE=wide EPOCHS=3
    [[ $status == 0 && $output == *'SPACE has no effect'*'EPOCHS has no effect'* ]]
    run conduct train "${SMALL_DATA[@]}" GENOME=100-010000 EPOCHS=1 IMAGE_SIZE=4 FINAL_EPOCHS=9
    [[ $status == 0 && $output == *'IMAGE_SIZE has no effect'*'FINAL_EPOCHS has no effect'* ]]
    run search ITERATIONS=0 FINAL_EPOCHS=0 OUT=out
    [[ $status == 0 && $output != *'no effect'* ]]
    run crow_make status OUT="$PWD/out" FLOCK=9
    [[ $status == 0 && $output == *'FLOCK has no effect on status'*finished* ]]
}

@test "other settings or other data for a run are refused by name, and change nothing" {
    search OUT=out FINAL_EPOCHS=0
    before=$(find out -type f -printf '%p %T@\n')
    refused 'SEED=1, not 2' conduct search OUT=out SEED=2
    refused 'without SUBSET' conduct search OUT=out SUBSET=100
    refused 'ITERATIONS=2, not 1' conduct search OUT=out ITERATIONS=1
    refused 'make search' conduct train OUT=out GENOME=100-010000
    sample_data mnist other --size 8 --training 200
    refused 'DATA=mnist does not hold' conduct search OUT=out DATA_DIR=other
    [[ $(find out -type f -printf '%p %T@\n') == "$before" ]]
}

@test "a folder with someone else's files is left alone" {
    mkdir out && echo mine >out/report.html
    refused 'report.html' search OUT=out
    [[ $(ls out) == report.html && $(<out/report.html) == mine ]]
}

@test "an unfinished run of other mathematics is refused untouched, and a finished one is shown" {
    search OUT=out FINAL_EPOCHS=0
    jq '.mathematics = 0 | .version = "0.0.7"' out/settings.json >old.json
    "$CROW_BIN/../tests/bin/reseal" out/settings.json <old.json
    before=$(find out -type f -printf '%p %T@\n')
    refused 'crow-nas 0.0.7' conduct search OUT=out ITERATIONS=3
    [[ $(conduct search OUT=out) == genome* ]]
    [[ $(find out -type f -printf '%p %T@\n') == "$before" ]]
}

@test "settings never come from the environment" {
    small_table >t.csv
    OUT=$PWD/wrong TIME=%e FLOCK=9 CROW_SET_SEED=5 crow_make search TABLE="$PWD/t.csv" ITERATIONS=0 METHOD=bcsa
    [[ ! -e wrong && $(jq -c '[.FLOCK, .SEED]' runs/t.csv-search/settings.json) == '[20,1]' ]]
}

@test "paths pass through Make and the shell unharmed" {
    # shellcheck disable=SC2016
    odd=$PWD/'a b'\''"$(shell touch '$PWD'/ran)`touch ran`#%&;:*é'
    mkdir -p "$odd" && cp -r "$BATS_FILE_TMPDIR/data/mnist" "$odd/data"
    crow_make search "${SMALL[@]}" ITERATIONS=0 DATA="$odd/data" CACHE="$odd/cache" OUT="$odd/out"
    crow_make status OUT="$odd/out"
    [[ -s $odd/out/model.safetensors && -z $(find . -name ran -type f) && ! -e $ROOT/ran ]]
}

@test "DATA may be the current folder, and the run goes on from any other" {
    cp -r "$BATS_FILE_TMPDIR/data/mnist" mine
    (cd mine && search DATA=. ITERATIONS=0 FINAL_EPOCHS=0 CACHE=../cache RUNS=../runs)
    conduct search OUT=runs/mine-search ITERATIONS=1
    [[ $(summary runs/mine-search .data) == mine ]]
    # shellcheck disable=SC2088  # as zsh passes OUT=~/runs/mine-search
    [[ $(HOME=$PWD "$CROW_BIN/status" '~/runs/mine-search') == state*finished* ]]
}

@test "make help and the reference name every setting" {
    names=$("$CROW_BIN/list-settings" | awk '{ print $1 }')
    help=$(crow_make help)
    (($(wc -l <<<"$names") > 40))
    for name in $names; do
        grep -q "^  $name " <<<"$help"
        grep -q "\`$name\`" "$ROOT/docs/reference.md" || { echo "$name" && false; }
    done
}

@test "the reference names every tool" {
    for source in "$ROOT"/tools/*.c "$ROOT"/tools/optional/*.c; do
        name=$(basename "$source" .c)
        sed -n '/^## Tools/,$p' "$ROOT/docs/reference.md" | grep -q "\`$name\`" || { echo "$name" && false; }
    done
}
