#!/usr/bin/env bats

setup() {
    PATH=$CROW_BIN:$PATH
    TABLE="$BATS_TEST_TMPDIR/a \$(table)'s #1.csv"
    RUNS=$BATS_TEST_TMPDIR/runs.csv
    OUT="$BATS_TEST_TMPDIR/out \"put\""
}

# 1,024 genomes whose accuracy and size grow with their digits, the later ones counting more.
write_table() {
    printf '%s\n' {0..3}{0..3}{0..3}{0..3}{0..3} | awk -F '' '
        BEGIN { print "genome,accuracy,parameters" }
        { print $0 "," 40 + $1 + 2 * $2 + 3 * $3 + 4 * $4 + 5 * $5 "," 1 + 3 * $1 + $3 + $4 + $5 }
    ' >"$TABLE"
}

# The mean regret of method $1 in column $2 of the summary on standard input.
regret() {
    awk -F '|' -v method="$1" -v column="$2" '$2 ~ " " method " " { print $(3 + column) + 0 }'
}

below() {
    awk -v low="$1" -v high="$2" 'BEGIN { exit !(low != "" && low < high) }'
}

@test "regret is the true loss of what looked best" {
    printf 'genome,accuracy,parameters\n0,50,1\n1,70,2\n2,80,3\n3,90,5\n' >"$TABLE"
    printf 'method,training,genome,fitness\na,1,1,.7\na,2,0,.75\na,3,2,.8\na,1,3,.9\n' >"$RUNS"
    compare --folder "$OUT" "$TABLE" "$RUNS"
    [ "$(cut -d, -f2 "$OUT/regret.csv" | xargs)" = "a 10 20 5" ]
    # The whole front covers 20 x 3 + 10 x 2 = 80; the first run's covers 60, 0, then 60.
    compare --objective pareto --folder "$OUT" "$TABLE" "$RUNS"
    [ "$(cut -d, -f2 "$OUT/regret.csv" | xargs)" = "a 62.5 100 62.5" ]
}

@test "make compare draws all methods, and finds guided ahead of random" {
    write_table
    make compare TABLE="$TABLE" OUT="$OUT" SEEDS=20 TRAININGS=40
    [ "$(wc -l <"$OUT/runs.csv")" -eq $((1 + 8 * 20 * 40)) ]
    for method in ga bcsa bcsa-ts bcsa-dfl guided random evolution local; do
        grep -q ">$method<" "$OUT/regret.svg"
    done
    IFS=, read -r _ _ _ wins _ corrected < <(grep '^40,guided,random,' "$OUT/tests.csv")
    below 0.9 "$wins"
    below "$corrected" 0.001
    run make compare TABLE="$TABLE" SEDS=3
    [[ $status -ne 0 && $output == *"no setting SEDS"* ]]
}

@test "a replay tries the genomes that make search tries" {
    write_table
    for method in guided bcsa-dfl; do
        make search TABLE="$TABLE" OUT="$OUT/$method" CACHE="$OUT/cache" METHOD=$method \
            SEED=3 TRAININGS=30
        replay --methods $method --first-seed 3 --seeds 1 --trainings 30 -o "$RUNS" "$TABLE"
        cut -d, -f4 "$OUT/$method/history.csv" | awk '!seen[$0]++' | cmp - <(cut -d, -f4 "$RUNS")
    done
}

@test "guided finds a better front in 30 trainings than random in 120" {
    write_table
    replay --objective pareto --seeds 10 --trainings 120 -o "$RUNS" "$TABLE"
    summary=$(compare --objective pareto "$TABLE" "$RUNS")
    below "$(regret guided 1 <<<"$summary")" "$(regret random 3 <<<"$summary")"
}

@test "on NAS-Bench-201 the methods keep their order, and guided needs half the trainings" {
    table=${CROW_REAL_DATA-}/tables/nas-bench-201-cifar10.csv
    [ -f "$table" ] || skip "CROW_REAL_DATA has no tables"
    replay --trainings 100 --seeds 100 -o "$RUNS" "$table"
    summary=$(compare "$table" "$RUNS")
    previous=$(regret guided 2 <<<"$summary")
    for method in local bcsa-ts random; do
        next=$(regret $method 3 <<<"$summary")
        below "$previous" "$next"
        previous=$next
    done
}
