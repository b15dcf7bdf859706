#!/usr/bin/env bats
# The paper's figures and tables, drawn from one small real run that stands in for all five.

load runs

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    sample_data mnist data --size 8
    conduct cifar10-3stage "${SMALL_DATA[@]}" BUDGET=smoke 'WIDTHS=4,4,4' ITERATIONS=3 OUT=run
}

# A checkout with that record and nothing drawn. Copies keep their times, so nothing is compiled.
setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p figures paper-tables docs
    ln -s "$ROOT"/{Makefile,stages,tools} .
    ln -s "$CROW_BIN/.." build
    cp -p "$ROOT"/figures/*.{gp,css} figures
    cp -pr "$ROOT/paper-tables/cited" paper-tables
    cp "$ROOT/docs/reproducing.md" docs
    for name in mnist-2stage cifar10-{2,3}stage {cifar100,tiny-imagenet}-3stage; do
        mkdir -p results/"$name"
        cp "$BATS_FILE_TMPDIR"/run/{history.csv,summary.json} results/"$name"
        jq ".experiment = \"$name\"" "$BATS_FILE_TMPDIR/run/settings.json" >results/"$name"/settings.json
    done
    RUN=results/cifar10-3stage
}

# FILE FILTER
edit() { jq "$2" "$1" >edited && mv edited "$1"; }

# NAME: its rows, with | between the cells.
rows() { "$CROW_BIN/tabulate" "$1" "$RUN" | sed -n 's/ *| */|/g; s/^|//p'; }

@test "everything is drawn, and again in the same bytes" {
    make figures tables
    for number in 4 {7..13}; do [[ -s figures/figure-$number.svg && -s figures/figure-$number.pdf ]]; done
    for number in {5..14}; do ls paper-tables/table-"$number".{csv,md,tex}; done
    grep -q "^| BCSA's moves" docs/reproducing.md
    cksum figures/* paper-tables/table-* docs/* >before
    rm figures/figure-* paper-tables/table-*
    sleep 1 # A PDF could hold the time.
    make -j2 figures tables
    cksum figures/* paper-tables/table-* docs/* | diff before -
}

@test "a changed history redraws only what depends on it" {
    make figures tables
    [[ $(make figures tables 2>&1) != *@(DRAW|TABLE)* ]]
    touch results/mnist-2stage/history.csv
    redrawn=$(make figures tables 2>&1 | sed -n 's|^  [A-Z]* .*/\(.*\)\..*|\1|p' | sort -u | xargs)
    [[ $redrawn == 'figure-8 table-11 table-5 table-claims table-runs' ]]
}

@test "the tables agree with the history" {
    expected=$(awk -F, '$1 == "bcsa-dfl" && $2 <= 2 { if ($6 > best) best = $6
            if ($2 == 2) { sum += $6; squares += $6 * $6; n++ } }
        END { printf "2|%.4f|*|%.4f|%.4f|*", best, sum / n, sqrt((squares - sum * sum / n) / (n - 1)) }' \
        "$RUN"/history.csv)
    # shellcheck disable=SC2053  # a pattern
    [[ $(rows 6 | grep '^2|') == $expected ]]

    expected=$(awk -F, 'NR > 1 { change[$1] = change[$1] " " $6 - last[$1, $3]; last[$1, $3] = $6 }
        END { n = split(change["bcsa"], later, " "); split(change["ga"], earlier, " ")
              for (i = 5; i <= n; i++) print 1 + later[i] "," 1 + earlier[i] }' OFMT=%.15g CONVFMT=%.15g \
        "$RUN"/history.csv | "$CROW_BIN/wilcoxon" - | jq -r '"\(.n) \(.w_plus) \(.w_minus)"')
    [[ $(rows 14 | awk -F'|' '/^GA, BCSA.*top-1/ { print $4, $5 + 0, $6 + 0 }') == "$expected" ]]
    rows 14 | grep -F '|400|46316.0|33884.0|2.6866|0.00722|0.0491|'
}

@test "Table 14 holds what the wilcoxon tool wrote, even before any crow has moved" {
    make table-14
    "$CROW_BIN/tabulate" 14 "$RUN" | cmp - paper-tables/table-14.md
    edit paper-tables/wilcoxon/bcsa-ts.per-output.json '.w_plus = 4321'
    make table-14
    grep '^| BCSA, BCSA-TS .* per-output .* 4321.0 ' paper-tables/table-14.md
    head -n 17 "$BATS_FILE_TMPDIR/run/history.csv" >"$RUN"/history.csv
    make table-14
    [[ $(jq -c '[.n, .p]' paper-tables/wilcoxon/bcsa.top-1.json) == '[0,1]' ]]
}

@test "a verdict follows the result, the budget and the data" {
    verdict() { rows claims | awk -F'|' '/^Error/ { print $5 }'; }
    edit "$RUN"/summary.json '.test_accuracy = 0.9 | .test_per_output = 0.98'
    [[ $(verdict) == "can't be decided at this budget" ]]
    "$CROW_BIN/figure" 13 "$RUN" | grep SAMPLE
    edit "$RUN"/settings.json '.data.training = 54000 | .data.validation = 6000'
    [[ $(verdict) == 'holds per-output; not reached as top-1' ]]
    [[ $("$CROW_BIN/figure" 13 "$RUN") != *SAMPLE* ]]
    edit "$RUN"/summary.json '.test_per_output = 0.95'
    [[ $(verdict) == "can't be decided at this budget" ]]
    edit "$RUN"/settings.json '.BUDGET = "paper"'
    [[ $(verdict) == "can't be decided at this budget" ]]
    edit "$RUN"/settings.json '.altered_budget = false'
    [[ $(verdict) == fails ]]
}

@test "a cut or unfinished run is drawn and marked, and a useless history is named" {
    make figure-12 table-14
    [[ $(cat figures/figure-12.svg paper-tables/table-14.*) != *[Pp][Aa][Rr][Tt][Ii][Aa][Ll]* ]]
    for kept in 40 20; do
        { head -n $kept "$BATS_FILE_TMPDIR/run/history.csv" && printf 'bcsa,'; } >"$RUN"/history.csv
        make figures tables
        for file in figures/figure-1?.svg paper-tables/table-{7,8,11,12,13,14}.{csv,md,tex}; do
            grep -qi partial "$file"
        done
    done
    rm results/mnist-2stage/summary.json
    make figure-8
    grep PARTIAL figures/figure-8.svg

    sed 3d "$BATS_FILE_TMPDIR/run/history.csv" >"$RUN"/history.csv
    refused "$RUN/history.csv, line 3: crow 1" make -s figure-12 V=1
    head -n 2 "$BATS_FILE_TMPDIR/run/history.csv" >"$RUN"/history.csv
    refused "$RUN/history.csv holds no whole iteration" make -s table-8 V=1
    : >"$RUN"/history.csv
    refused "$RUN/history.csv is empty" make -s figure-13 V=1
}

@test "text stays text in a figure, and the LaTeX compiles" {
    # shellcheck disable=SC2016
    edit "$RUN"/settings.json '.experiment = null | .data.name = "a\u0027\u0027b`touch${IFS}ran`@c\"#%&_<i>\\"'
    # shellcheck disable=SC2016
    "$CROW_BIN/figure" 12 "$RUN" | grep -F "a''b"'`touch${IFS}ran`@c"#%&amp;_&lt;i>'
    [[ ! -e ran ]]
    command -v pdflatex || skip 'no pdflatex'
    make tables
    printf '%s\n' '\documentclass{article}\begin{document}' >all.tex
    printf '\\input{%s}\n' paper-tables/*.tex >>all.tex
    printf '%s\n' '\end{document}' >>all.tex
    pdflatex -halt-on-error all.tex
}

@test "an experiment draws its own into its folder" {
    ls "$BATS_FILE_TMPDIR"/run/figures/figure-{10,11,12,13,winner}.{svg,pdf}
    ls "$BATS_FILE_TMPDIR"/run/tables/table-{7,8,11,12,13,14}.{csv,md,tex}
    grep 'custom budget' "$BATS_FILE_TMPDIR/run/tables/table-14.md"
}

@test "the fitness study runs as jobs, resumes, and is redrawn from the record" {
    study=(fitness-study "${SMALL_DATA[@]}" 'NODES=3,4' NETWORKS=4 'RECIPES=200,2,8,1 50,1,8,2 50,1,4,2,own')
    make -j2 "${study[@]}"
    [[ $(distinct runs/fitness-study/trainings.csv genome) == 4 ]]
    [[ $(distinct runs/fitness-study/trainings.csv seed) == 11 ]]
    stored_results >before
    make "${study[@]}"
    stored_results | diff before -
    cp "$ROOT/docs/fitness.md" docs
    make record-fitness-study figure-fitness table-fitness
    grep -F '| 1 x 50 at 8 px |' docs/fitness.md
    cmp paper-tables/table-fitness.md runs/fitness-study/table-fitness.md
    grep -F '1 x 50 at 4 px, own seeds' figures/figure-fitness.svg
    refused 'is not IMAGES,EPOCHS' make fitness-study 'RECIPES=200,2,8,1 50'
}
