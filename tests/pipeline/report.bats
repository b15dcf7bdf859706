#!/usr/bin/env bats
# report.html, from small real searches.

load runs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    sample_data mnist data --size 8
    search OUT=run FINAL_EPOCHS=0.5
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR/run" .
}

@test "the report has every part, and needs no other file" {
    page=$(<run/report.html)
    [[ $page == *"<b>$(printf %.1f "$(summary run '100 * .test_accuracy')")%</b>"* ]]
    [[ $page == *"<code>$(summary run .genome)</code>"* && $page == *'crow-nas predict'* ]]
    [[ $(grep -o '<svg' run/report.html | wc -l) == 2 ]]
    [[ $page != *'leaves out'* && $page != *'<script'* && $page != *'<link'* ]]
    run grep -oP '(src|href)=.(?!data:|#)' run/report.html
    [[ $status == 1 ]]
}

@test "the confusion matrix and the mistakes are those of the predictions" {
    in_cells() { grep -oP "rgb\($1/[0-9.]+\)\">\K\d+" run/report.html | awk '{ n += $1 } END { print n + 0 }'; }
    wrong=$(awk -F, 'NR > 1 && $2 != $3' run/predictions.csv | wc -l)
    ((wrong > 0 && $(in_cells '213 94 0') == wrong))
    (($(in_cells '0 114 178') == $(summary run .test_images) - wrong))
    surest=$(awk -F, 'NR > 1 && $2 != $3' run/predictions.csv | sort -t, -sgrk4,4 | head -n 1)
    IFS=, read -r _ label predicted _ <<<"$surest"
    [[ $(grep -m 1 '<img' run/report.html) == *"<b>$label</b>, taken for $predicted ("* ]]

    "${CROW_PYTHON:-false}" -c 'import PIL' || skip 'no Python with Pillow'
    grep -oPm 1 'base64,\K[^"]+' run/report.html | base64 -d >first.png
    "$CROW_PYTHON" -c 'from PIL import Image; assert len(Image.open("first.png").tobytes()) == 64'
}

@test "without gnuplot, Graphviz or the data, it says what it left out" {
    jq '.data.file = "gone" | .data.name = "<script>&"' "$BATS_FILE_TMPDIR/run/settings.json" >run/settings.json
    run env PATH=/nowhere "$CROW_BIN/report" run -o page.html
    [[ $status == 0 && $output == *'gnuplot: not installed'* && $output == *'dot: not installed'* ]]
    [[ $(grep -c 'leaves out' page.html) == 3 ]]
    grep -F '<h1>A classifier for &lt;script&gt;&amp;</h1>' page.html
    rm run/summary.json
    refused 'run is unfinished' "$CROW_BIN/report" run
}

@test "a search for the front draws and lists it, also when TRAININGS ends an iteration early" {
    small_table >table.csv
    conduct search TABLE=table.csv OBJECTIVE=pareto FLOCK=4 TRAININGS=18 OUT=front
    grep 'The front' front/report.html
    for genome in $(column front/front.csv genome); do grep -q ">$genome\$" front/report.html; done
}

@test "uneven classes are headlined by balanced accuracy, with the baseline and the copies" {
    jq '.balanced = true | .with_copies_accuracy = 0.987 | .test_score += {accuracy: 0.961, left_out: 7,
        groups: 40, balanced_accuracy: 0.612, balanced_accuracy_interval: [0.45, 0.75],
        baseline_accuracy: 0.95, baseline_balanced_accuracy: 0.5, calibration_error: 0.021}
        | .test_score.classes[0] += {name: "<i>", count: 5, recall: 0.2, precision: null}' \
        "$BATS_FILE_TMPDIR/run/summary.json" >run/summary.json
    page=$("$CROW_BIN/report" run | tr -d '\n')
    for part in 'balanced accuracy is <b>61.2%</b>' '45.0% to 75.0%' 'largest class would get 50.0%' \
        'does not show that the model has learned' 'right on 96.1%' 'right on 95.0%' '40 groups' \
        'leave out 7 test pictures' 'With the copies, it is right on 98.7%' 'differ by 2.1 points' \
        '&lt;i&gt;<td class=number>5<td class=number>20.0%<td class=number><tr>'; do
        [[ $page == *"$part"* ]] || { echo "no '$part'" && return 1; }
    done
}

@test "a summary of release 0.1.0 gives a report" {
    old=$ROOT/results/mnist-2stage
    jq 'del(.balanced, .test_score)' "$old/summary.json" >summary.json
    cp "$old"/{history.csv,settings.json} .
    page=$("$CROW_BIN/report" .)
    [[ $page == *"<b>$(printf %.1f "$(summary . '100 * .test_accuracy')")%</b> of 10,000 test"* ]]
    [[ $page != *'Each class'* && $page != *'nan%'* ]]
}
