#!/usr/bin/env bats
# A search from the command to its files, on generated data and on a table.

load runs

@test "make search ends in a tested model, and its files agree with each other" {
    run crow_make -j2 search "${SMALL[@]}" OUT="$PWD/out"
    [[ $status == 0 && $output == *"$(summary out .genome)"*"test accuracy"* ]]
    [[ $(grep -c '^iteration' <<<"$output") == 3 && $output != *train-one* ]]
    [[ $(column out/history.csv genome | wc -l) == 9 && $(summary out .evaluations) == 9 ]]
    [[ $(distinct out/history.csv canonical) == "$(summary out .trainings)" ]]
    jq -e '.test_accuracy > 0.8 and .test_interval[0] < .test_accuracy' out/summary.json
    [[ $(awk -F, 'NR > 1 { right += $2 == $3 } END { print right / (NR - 1) }' out/predictions.csv) == \
        "$(summary out .test_accuracy)" ]]
    [[ $("$CROW_BIN/decode" --input 8x8x1 --classes 4 --widths 4,8 --dense 16 "$(summary out .genome)" |
        jq .parameters) == "$(summary out .parameters)" ]]
    [[ $(crow_make status OUT="$PWD/out") == state*finished*"$(summary out .genome)"* ]]
}

@test "the finalists are the fittest, train longer on fresh seeds, and decide the winner" {
    search OUT=out FINALIST_SEEDS=2
    diff <(summary out '.finalists[].fitness' | xargs printf '%.6f\n') \
        <(grep ^candidate out/trainings.csv | cut -d, -f10 | sort -gr | head -n 2 | xargs printf '%.6f\n')
    jq -e '.validation_accuracy == ([.finalists[].accuracy] | max)' out/summary.json
    jq -e '.genome as $winner | .validation_accuracy == (.finalists[] | select(.genome == $winner).accuracy)' out/summary.json
    [[ $(grep -E '^(finalist|random)' out/trainings.csv | cut -d, -f4,5 | sort | uniq -c | xargs) == '3 2,2 3 3,2' ]]
}

@test "make -n trains nothing and makes no folder" {
    crow_make -n search "${SMALL[@]}" OUT="$PWD/out"
    crow_make -n cifar10-3stage
    [[ -z $(ls) ]]
}

@test "the number of jobs and of threads changes no result" {
    MAKEFLAGS=' -j1' search OUT=a CACHE=cache-a THREADS=1
    MAKEFLAGS=' -j4' search OUT=b CACHE=cache-b THREADS=2
    same_ending a b
}

@test "a second run, and one that is copied, touched or without its cache, trains nothing" {
    search OUT=a
    before=$(stored_results)
    search OUT=b
    same_ending a b
    [[ $(stored_results) == "$before" ]]
    cp -r a 'c d' && find 'c d' -type f -exec touch -d 2001-01-01 {} + && touch 'c d/settings.json'
    search OUT='c d' CACHE=empty
    same_ending a 'c d'
    [[ ! -e empty/trainings ]]
}

@test "more iterations extend a run to what a longer one gives, with only OUT to go by" {
    search OUT=a ITERATIONS=1
    conduct search OUT=a ITERATIONS=2
    search OUT=b CACHE=other
    same_ending a b
}

@test "TRAININGS is met exactly, and a higher one goes on as if it had been given at once" {
    small_table >t.csv
    for method in guided bcsa-dfl ga; do
        conduct search TABLE=t.csv METHOD=$method OUT=a-$method TRAININGS=25
        [[ $(distinct a-$method/history.csv canonical) == 25 ]]
        conduct search OUT=a-$method TRAININGS=47
        conduct search TABLE=t.csv METHOD=$method OUT=b-$method TRAININGS=47
        cmp a-$method/history.csv b-$method/history.csv
        [[ $(summary a-$method .trainings) == 47 ]]
    done
}

@test "a table gives each genome its own row, and memories only rise" {
    small_table >t.csv
    conduct search TABLE=t.csv METHOD=bcsa-ts FLOCK=8 ITERATIONS=6 OUT=out
    awk -F, 'FNR == 1 { next } NR == FNR { listed[$1] = $2 / 100; next }
        ($6 - listed[$4]) ^ 2 > 1e-18 { exit 1 }
        { if ($6 > best[$3]) best[$3] = $6; if ($8 != best[$3]) exit 1 }' t.csv out/history.csv
    [[ $(summary out .evaluations) == 56 && ! -e out/model.safetensors ]]
}

@test "several methods in one run each move as they would alone" {
    small_table >t.csv
    conduct search TABLE=t.csv METHOD=ga,bcsa,bcsa-dfl FLOCK=6 ITERATIONS=4 OUT=all
    for method in ga bcsa bcsa-dfl; do
        conduct search TABLE=t.csv METHOD=$method FLOCK=6 ITERATIONS=4 OUT=$method
        diff <(grep "^$method," all/history.csv) <(tail -n +2 $method/history.csv)
    done
}

@test "FROM starts at another run's final memories" {
    small_table >t.csv
    conduct search TABLE=t.csv METHOD=bcsa FLOCK=5 ITERATIONS=3 OUT=a
    conduct search TABLE=t.csv METHOD=bcsa FLOCK=5 ITERATIONS=0 SEED=2 FROM=a OUT=b
    diff <(column a/history.csv memory | tail -n 5) <(column b/history.csv genome)
    refused 'another space' search FROM=a OUT=c
}

@test "the front holds just the networks that no other beats, within MAX_PARAMETERS" {
    small_table >t.csv
    conduct search TABLE=t.csv OBJECTIVE=pareto MAX_PARAMETERS=220 TRAININGS=40 OUT=out
    (($(column out/history.csv parameters | sort -n | tail -n 1) <= 220))
    diff <(column out/front.csv genome) <(tail -n +2 out/history.csv | sort -t, -s -k11,11n -k6,6gr |
        awk -F, '$6 > best { best = $6; print $5 }')
}

@test "a space that runs dry ends the search" {
    printf 'genome,accuracy\n00,.1\n01,.2\n10,.4\n11,.3\n' >t.csv
    conduct search TABLE=t.csv TRAININGS=10 OUT=out
    [[ $(summary out '"\(.genome) \(.trainings) \(.stopped)"') == '10 4 exhausted' ]]
}

@test "candidates that stay at chance end the search early" {
    sample_data mnist noise --size 8 --noise 100000 --training 2000
    run search DATA_DIR=noise NODES=4,4 FLOCK=8 ITERATIONS=40 SUBSET=32 FINAL_EPOCHS=0 OUT=out
    [[ $output == *chance* && $(summary out .stopped) == chance ]]
    (($(summary out .iterations) < 10))
}

@test "make train trains one network, and make trainings those of a list" {
    crow_make train "${SMALL_DATA[@]}" GENOME=100-010000 EPOCHS=5 OUT="$PWD/one"
    jq -e '.genome == "100-010000" and .test_accuracy > 0.8 and .trainings == 1' one/summary.json
    [[ -s one/model.safetensors ]]
    printf 'Genome;note;seed\n100-000000;a;1\n001-000000;b;\n100-000000;c;2\n' >list.csv
    conduct trainings "${SMALL_DATA[@]}" LIST=list.csv OUT=many
    mapfile -t losses < <(column many/trainings.csv loss)
    [[ ${losses[0]} == "${losses[1]}" && ${losses[0]} != "${losses[2]}" ]]
    [[ $(summary many '"\(.evaluations) \(.trainings) \(.test_accuracy)"') == '3 2 null' ]]
}

@test "a list's recipe is read as trainings.csv writes it, and a misspelled column is refused" {
    printf 'genome,images,image_size\n100-000000,32,4\n' >list.csv
    conduct trainings "${SMALL_DATA[@]}" LIST=list.csv OUT=a
    conduct trainings "${SMALL_DATA[@]}" LIST=a/trainings.csv OUT=b
    [[ $(column b/trainings.csv images) == 32 ]]
    cmp a/trainings.csv b/trainings.csv
    for name in epoch 'Image Size' seeds; do
        printf 'genome,%s\n100-000000,4\n' "$name" >list.csv
        refused "a column '$name'" conduct trainings "${SMALL_DATA[@]}" LIST=list.csv OUT=c
    done
}

@test "TIME is turned into counts once, so that a copy of the measurements gives the same ending" {
    conduct search "${SMALL_DATA[@]}" NODES=3,4 TIME=3s OUT=a
    jq -e '.final_epochs > 0 and .test_accuracy > 0.8' a/summary.json
    [[ $(jq -r .genome a/iterations/winner.json) == "$(summary a .genome)" ]]
    mkdir -p b/jobs && cp a/settings.json b && cp a/jobs/*.speed b/jobs
    conduct search OUT=b
    same_ending a b
}

@test "a longer TIME extends a run, and keeps its history" {
    conduct search "${SMALL_DATA[@]}" NODES=3,4 TIME=2s OUT=a
    cp a/history.csv short.csv
    conduct search OUT=a TIME=5s
    cmp -n "$(stat -c %s short.csv)" short.csv a/history.csv
    (($(wc -l <a/history.csv) > $(wc -l <short.csv)))
}

@test "every method searches the space of blocks within a limit, at any -j, through to a model" {
    blocks=(DATA=mnist DATA_DIR="$BATS_FILE_TMPDIR/data" DATA_SERVER=http://127.0.0.1:1 SPACE=blocks
        MAX_PARAMETERS=4k BATCH=16 FLOCK=3 ITERATIONS=2 FINALISTS=2 RANDOM_NETWORKS=0 FINAL_EPOCHS=12
        'METHOD=ga,bcsa,bcsa-ts,bcsa-dfl,guided,random,evolution,local')
    conduct search "${blocks[@]}" OUT=first
    MAKEFLAGS=' -j1' conduct search "${blocks[@]}" OUT=second CACHE=second-cache
    same_ending first second
    [ "$(distinct first/history.csv method)" = 8 ]
    [ "$(column first/history.csv parameters | sort -n | tail -n 1)" -le 4000 ]
    [ "$(summary first '.failures == 0 and .test_accuracy > 0.3 and (.plan.layers | length) > 2')" = true ]
}
