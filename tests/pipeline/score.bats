#!/usr/bin/env bats
# `score`, with a model from a small real training.

load data

ROOT=$BATS_TEST_DIRNAME/../..
RUN=$BATS_FILE_TMPDIR/run
OWN=$BATS_FILE_TMPDIR/own

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    needs_libvips
    needs_python "scipy, PIL"
    check score_pictures own 1 60 60 60
    "$CROW_BIN/conduct" --root "$ROOT" train DATA=own GENOME=101-101 WIDTHS=4,8 DENSE=16 \
        FINAL_EPOCHS=8 OUT=run
}

# FILTER ARGUMENT...
scored() { score "${@:2}" 2>messages | jq -cr "$1"; }

@test "the figures are those that NumPy and SciPy get from predict's answers" {
    check score_pictures new 2 70 30 9
    check score_numpy "$RUN" new
}

@test "on the model's own data only the test pictures count, and give the run's score" {
    figures='[.pictures, .accuracy, .classes, (.balanced_accuracy_interval[0] * 1e9 | round)]'
    [[ $(scored "$figures" "$RUN" "$OWN") == "$(jq -c ".test_score | $figures" "$RUN/summary.json")" ]]
    seen=$((180 - $(jq .test_images "$RUN/summary.json")))
    grep "left out $seen that the model learned from" messages
    [[ $(scored '[.pictures, .seen, .left_out]' --all "$RUN" "$OWN") == "[180,$seen,0]" ]]
    grep flatters messages
}

@test "a training picture is known under any name, and copies count once" {
    check score_pictures new 2 1 1
    for copy in {1..29}; do cp new/red/2-0.png "new/red/$copy.png" && cp new/green/2-0.png "new/green/$copy.png"; done
    [[ $(scored '[.pictures, .groups, .seen]' "$RUN" new) == '[60,2,0]' ]]
    [[ $(scored '.accuracy_interval | .[1] - .[0] > 0.65' "$RUN" new) == true ]]
    learned=$(PYTHONPATH=$BATS_TEST_DIRNAME "$CROW_PYTHON" -c \
        'import sys, dataset_file; print(dataset_file.DataSet(sys.argv[1]).sources[0])' "$(data_file "$OWN")")
    mkdir -p old/red && cp "$OWN/$learned" old/red/renamed.png
    refused "learned from all 1 pictures" score "$RUN" old
}

@test "data with its own test split is scored on that, and says so" {
    check score_pictures split/train 2 5 5 5
    check score_pictures split/test 3 4 3
    [[ $(scored '[.split, .classes[].count]' "$RUN" split) == '["test",0,3,4]' ]]
    grep "own test split" messages
    for list in train test; do (cd split && find $list -name '*.png' >$list.txt); done
    [[ $(scored '[.split, .classes[].count]' "$RUN" split/train.txt) == '["test",0,3,4]' ]]
    sample-model "$(data_file "$(sample-data mnist data --size 12)")" digits.safetensors
    make -s -C "$ROOT" -o tools score MODEL="$PWD/digits.safetensors" DATA=mnist DATA_DIR="$PWD/data" \
        DATA_SERVER=http://127.0.0.1:1 >digits.json
    [[ $(jq -c '[.split, .pictures, .seen]' digits.json) == '["test",100,0]' ]]
}

@test "classes are matched by name, and unknown ones are refused" {
    check score_pictures new 2 6 5 4
    expected=$(scored . "$RUN" new)
    mv new/red new/Red
    [[ $(scored . "$RUN" new) == "$expected" ]]
    echo text >new/Red/bad.png
    [[ $(scored '[.pictures, .unreadable]' "$RUN" new) == '[15,1]' ]]
    rm new/Red/bad.png
    mv new/blue new/navy
    refused "lacks: 'navy'. Rename or remove them; the model has 'blue', 'green', 'red'" score "$RUN" new
    refused "absent" score "$RUN" absent
}

@test "a model of version 1 is scored, with a warning that it can't tell what it has seen" {
    stored=$BATS_TEST_DIRNAME/model-version-1
    for class in a b c; do mkdir -p "new/$class" && cp "$stored/pictures/$class.png" "new/$class"; done
    [[ $(scored '[.seen, .classes[].recall]' "$stored" new) == '[null,0,1,0]' ]]
    grep "doesn't record" messages
}

@test "a model of deep pictures maps new ones by its stored range, which its ONNX file names" {
    check score_pictures eight 2 20 20
    check score_deep eight deep
    sample-model "$(data_file deep)" deep.safetensors
    [[ -e $CROW_BIN/export ]] || skip "built without protobuf-c"
    needs_python onnxruntime
    check score_deep deep mapped deep.safetensors
    predict --all deep.safetensors deep | cut -d, -f2- >deep.csv
    predict --all deep.safetensors mapped | cut -d, -f2- | cmp - deep.csv
    (($(sort -u deep.csv | wc -l) > 30))
}
