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
