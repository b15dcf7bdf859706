#!/usr/bin/env bats

setup() {
    PATH=$CROW_BIN:$PATH
    cd "$BATS_TEST_TMPDIR" || return
}

@test "encode undoes decode" {
    printf '%s\n' 100-010000 010-011010-1000000010 0-000 010w32s-011010w48-d0-r0.7 >genomes
    decode <genomes | encode -o again
    cmp again genomes
    printf '\xEF\xBB\xBF 100-010000 \r\n\r\n' | decode | cmp - <(decode 100-010000)
}

@test "decode sizes a network for the given data" {
    run decode --input 28x28x1 --dense 512 100-010000
    [[ $output == *'"canonical":"100-100000","parameters":1769002,'* ]]
    [[ $(decode --widths 4 --dense 0 0-0) == *'"parameters":510,'* ]]
}

@test "encode takes a graph as a person writes it" {
    cat >graph.json <<'JSON'
{"stages": [
    {"edges": [[3, 1], [1, 2]]},
    {"nodes": 4, "edges": []}
]}
JSON
    [ "$(encode graph.json)" = 101-000000 ]
}

@test "a bad genome or graph gets one line, and leaves no file" {
    while IFS='|' read -r tool input cause; do
        run "$tool" -o out/result <<<"$input"
        [ "$status" -eq 1 ]
        [ "${#lines[@]}" -eq 1 ]
        [[ $output == *"$cause"* ]]
        [ -z "$(ls -A out)" ]
    done <<'CASES'
decode|010-01101|stage 2 has 5 bits
decode|010-01x010|'x' is out of place
decode|0-0-0-0-0-0|6 stages are too many for 32x32 images
encode||there is no graph
encode|010|a graph needs "stages"
encode|{"stages": [|not JSON
encode|[{"edges": [[1, 2], [2, 1]]}]|stage 1: its edges form a cycle
encode|[{"nodes": 3, "edges": [[1, 4]]}]|nodes from 1 to 3
encode|[{"node": 5, "edges": []}]|"node" is unknown
encode|[{"edges": [], "width": 16}]|needs "dense" too
CASES
    run decode --input 32x32 010
    [ "$status" -eq 2 ]
}

@test "an output that is a pipe or a link stays one" {
    cd "$BATS_TEST_TMPDIR"
    mkfifo pipe && touch file && ln -s file link
    cat pipe >heard 3>&- &
    "$CROW_BIN/decode" 100 -o pipe
    wait $!
    "$CROW_BIN/decode" 100 -o link
    [[ -p pipe && -L link && -s file ]]
    cmp heard file
}
