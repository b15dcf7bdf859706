#!/usr/bin/env bats
# What a run's scores mean: uneven classes, copies, calibration, and the test split's independence.

load runs

PHOTOS=(SPACE=paper 'NODES=2,3' 'WIDTHS=8,8' DENSE=16 METHOD=random FLOCK=3 ITERATIONS=0 EPOCHS=2
    FINALISTS=2 RANDOM_NETWORKS=1)

needs_libvips() { [[ -e $CROW_BIN/../lib/crow-nas/pictures.so ]] || skip "built without libvips"; }

# FOLDER FILTER: a number of the summary, to six places.
rounded() { printf '%.6f' "$(summary "$@")"; }

# FOLDER CLASS: the class's test pictures, precision and recall, counted from the predictions.
counted() {
    awk -F, -v name="$2" 'NR > 1 { is += $6 == name; said += $7 == name; both += $6 == name && $7 == name }
        END { printf "%d %.6f %.6f", is, both / said, both / is }' "$1/predictions.csv"
}

@test "uneven classes are trained, ranked and headlined in balance, and the rare one is found" {
    needs_libvips
    sample_data photos . --size 12 --classes 2 --training 1600 --noise 150
    sample_data photos unseen --size 12 --classes 2 --training 400 --noise 150 --seed 2
    rm photos/pattern01/{1???,[1-9]??}.jpg
    run conduct search DATA=photos "${PHOTOS[@]}" FINAL_EPOCHS=12 OUT=out
    [[ $status == 0 && $output == *"test accuracy"*"balanced over the classes"*"always one class"*pattern01* ]]
    [[ $output == *"test accuracy        $(printf '%.2f' "$(summary out '100 * .test_balanced_accuracy')")%"* ]]

    diff <(grep ^candidate out/trainings.csv | cut -d, -f3,11 | sort) \
        <(tail -n +2 out/history.csv | cut -d, -f5,6 | sort -u)
    jq -e '.balanced and .validation_balanced_accuracy == ([.finalists[].balanced_accuracy] | max)' out/summary.json
    for class in 0 1; do
        [[ $(counted out pattern0$class) == \
            "$(summary out ".test_score.classes[$class] | .count, .precision, .recall" | xargs printf '%d %.6f %.6f')" ]]
    done
    [[ $(rounded out .test_score.baseline_accuracy) == "$(rounded out '.test_score.classes[0].count / .test_images')" ]]
    awk -F, 'NR > 1 && index($5, $6 "/") != 1 { exit 1 }' out/predictions.csv

    conduct train DATA=photos GENOME="$(summary out .genome)" 'WIDTHS=8,8' DENSE=16 EPOCHS=12 METRIC=top1 OUT=plain
    found() { "$CROW_BIN/predict" "$1" unseen/photos | grep -cE '(pattern0.)/.*,\1,'; }
    echo "right of 400: $(found out) in balance, $(found plain) without"
    (($(found out) >= 320 && $(found out) >= $(found plain) + 20))
}

@test "even classes and the paper's experiments go by top-1" {
    search OUT=out
    jq -e '.balanced == false' out/summary.json
    needs_libvips
    sample_data photos . --size 8 --classes 2 --training 200
    rm photos/pattern01/1??.jpg
    conduct mnist-2stage BUDGET=smoke DATA=photos ITERATIONS=0 FLOCK=2 FINAL_EPOCHS=0 OUT=paper
    jq -e '.balanced == false' paper/summary.json
}

@test "the model is calibrated on validation pictures that it did not train on" {
    sample_data mnist noisy --size 8 --training 4000 --test 3000 --noise 80
    conduct train "${SMALL_DATA[@]}" DATA_DIR=noisy GENOME=1-1 EPOCHS=5 OUT=out
    (($(column out/trainings.csv images) + $(summary out .calibration_pictures) == 4000))
    # Without calibration, the smoothed labels keep every answer near 0.8 at most.
    awk -F, 'NR > 1 { right += $2 == $3; said += $4 }
        END { print right, said; exit !(right > 2400 && (right - said) ^ 2 < 60 ^ 2) }' out/predictions.csv
    jq -e '.calibration_pictures == 400 and .test_score.calibration_error < 0.04' out/summary.json
}

@test "test pictures with a copy in training are counted and left out, and intervals count groups" {
    needs_libvips
    sample_data photos . --size 12 --classes 2 --training 200 --noise 120
    # The last 80 are for the test, in groups of four. Five of those groups also have a training picture.
    awk 'BEGIN { print "file,label,split,group"
        for (i = 0; i < 200; i++) {
            group = i >= 120 ? int((i - 120) / 8) * 2 + i % 2 : i < 5 ? i : 100 + i
            printf "photos/pattern0%d/%d.jpg,c%d,%s,g%d\n", i % 2, i, i % 2, i < 120 ? "train" : "test", group } }' >labels.csv
    run conduct train DATA=labels.csv GENOME=1-1 'WIDTHS=8,8' DENSE=16 EPOCHS=1 OUT=out
    [[ $status == 0 && $output == *"20 of 80 test pictures have a copy"*"60 test pictures as 15 groups"* ]]
    right=$(awk -F'[,/.]' 'NR > 1 { i = $(NF - 3); right += $2 == $3 && int((i - 120) / 8) * 2 + i % 2 >= 5 }
        END { print right }' out/predictions.csv)
    [[ $output == *"test accuracy        $(awk "BEGIN { printf \"%.2f\", 100 * $right / 60 }")%"* ]]
    # Wilson's interval for 15 trials.
    jq -e '.test_score | (1.959964 * 1.959964 / 15) as $z | .accuracy as $p |
        (($p + $z / 2 - ($z * ($p * (1 - $p) + $z / 4) | sqrt)) / (1 + $z) - .accuracy_interval[0] | fabs) < 1e-4' out/summary.json
    all=$(awk -F, 'NR > 1 { right += $2 == $3 } END { print right }' out/predictions.csv)
    jq -e ".test_images == 80 and (.test_accuracy * 60 | round) == $right and
        (.with_copies_accuracy * 80 | round) == $all" out/summary.json
}

@test "other test labels and test pictures leave the history and the model as they were" {
    search OUT=a
    cp -r "$BATS_FILE_TMPDIR/data" altered
    sample_data mnist other --size 8 --seed 2
    cp other/mnist/t10k-images* altered/mnist
    labels=altered/mnist/t10k-labels-idx1-ubyte.gz
    { zcat $labels | head -c 8 && zcat $labels | tail -c +9 | tr '\0\1\2\3' '\1\2\3\0'; } | gzip >turned.gz
    mv turned.gz $labels
    search DATA_DIR=altered CACHE=other-cache OUT=b
    same_ending a b
    jq -e '.test_accuracy < 0.2' b/summary.json
}

@test "under MAX_FLOPS a model runs once a picture, and the summary gives its true work" {
    search MIRRORS=yes OUT=twice
    jq -e '.prediction_flops == 2 * .flops' twice/summary.json
    search MIRRORS=yes MAX_FLOPS="$(summary twice .flops)" OUT=once
    jq -e ".prediction_flops == .flops and .flops <= $(summary twice .flops)" once/summary.json
    mirrors() { grep -aoE '"mirrors":"[a-z]+"' "$1/model.safetensors"; }
    [[ $(mirrors twice) == *true* && $(mirrors once) == *false* ]]
}

@test "a model that never saw a mirror image does not ask for one" {
    search MIRRORS=yes FINAL_EPOCHS=1 OUT=out
    jq -e '.prediction_flops == .flops' out/summary.json
}

@test "status counts no trainings where none is listed yet" {
    search OUT=out
    rm -r out/iterations/{2,final,finalists,finished.json}
    run "$CROW_BIN/status" out
    [[ $status == 0 && ${lines[0]} == *"stopped, at iteration  2/2" ]]
}
