#!/usr/bin/env bats
# Users' own commands, and candidates that fail alone.

load runs

# Reads the script's body from standard input.
program() { { echo '#!/bin/sh' && cat; } >score && chmod +x score; }

@test "a command searches a space of its own, once for each genome, from the user's folder" {
    program <<'SCRIPT'
echo "$2" >>"$1"
echo 'a line of log'
echo "-$2"
SCRIPT
    conduct search EVALUATE='./score "the calls"' GENES=5,5,3 TRAININGS=30 OUT=out
    [[ $(wc -l <'the calls') == 30 && $(sort -u 'the calls' | wc -l) == 30 ]]
    [[ $(summary out .genome) == "$(sort 'the calls' | head -n 1)" && ! -e cache ]]
}

@test "a command that fails, hangs or babbles fails that candidate, with its cause" {
    program <<'SCRIPT'
case $1 in
0) exit 3 ;;
1) sleep 600 ;;
2) echo '=all done, "really"' ;;
3) exec yes ;;
4) echo nan ;;
5) kill -SEGV $$ ;;
6) sleep 600 & echo -7 ;;
esac
SCRIPT
    conduct search EVALUATE=./score GENES=7 METHOD=random FLOCK=7 TRAININGS=7 EVALUATE_TIMEOUT=2s OUT=out
    [[ $(summary out '"\(.genome) \(.fitness) \(.failures)"') == '6 -7 6' ]]
    grep -q ',0,0,,.*status 3' out/history.csv
    grep -q ',1,1,,.*EVALUATE_TIMEOUT' out/history.csv
    grep -q ',2,2,,.*all done.*not a number' out/history.csv
    grep -q ',3,3,,.*printed more than' out/history.csv
    [[ $("$CROW_BIN/status" out) == *'6 failures'*'the command'* ]]
}

@test "a resumed run keeps its EVALUATE_TIMEOUT, and takes on no DATA" {
    program <<<'echo 1'
    conduct search EVALUATE=./score ITERATIONS=0 FLOCK=1 EVALUATE_TIMEOUT=10h OUT=out
    conduct search OUT=out
    [[ $(jq .EVALUATE_TIMEOUT out/settings.json) == 36000 ]]
    conduct search OUT=out EVALUATE_TIMEOUT=2h
    [[ $(jq .EVALUATE_TIMEOUT out/settings.json) == 7200 ]]
    refused 'without DATA' conduct search OUT=out DATA="$BATS_FILE_TMPDIR/data/mnist"
}

@test "where all fail the search stops and says why, and goes on once that is mended" {
    program <<<'exit 9'
    run conduct search EVALUATE=./score GENES=5,5,5 OUT=out
    [[ $status == 1 && $output == *'candidates failed'*'status 9'* && ! -e out/summary.json ]]
    [[ $output == *'best   none  mean   none'* ]]
    program <<<'echo 1'
    conduct search OUT=out
    [[ $(summary out .failures) == 0 ]]
}

@test "a command that is killed in company runs again alone, and does not fail" {
    program <<'SCRIPT'
mkdir "busy.$1"
until [ -e killed ] || [ "$(echo busy.*)" = 'busy.0 busy.1' ]; do sleep 0.01; done
if [ "$1" = 0 ] && [ -e busy.1 ]; then rmdir busy.0 && touch killed && kill -KILL $$; fi
until [ -e killed ]; do sleep 0.01; done
sleep 0.3
rmdir "busy.$1"
echo 1
SCRIPT
    MAKEFLAGS=' -j2' run conduct search EVALUATE=./score GENES=2 METHOD=random FLOCK=8 TRAININGS=2 OUT=out
    [[ $status == 0 && $(grep -c 'again, alone' <<<"$output") == 1 && $(summary out .failures) == 0 ]]
}

@test "a command that is always killed on one genome fails that candidate" {
    program <<'SCRIPT'
echo "$1" >>calls
case $1 in 0) kill -KILL $$ ;; 1) kill -TERM $$ ;; esac
echo 1
SCRIPT
    conduct search EVALUATE=./score GENES=3 METHOD=random FLOCK=3 TRAININGS=3 OUT=out
    [[ $(summary out '"\(.genome) \(.failures)"') == '2 2' && $(sort calls | xargs) == '0 0 0 1 1 1 2' ]]
    grep -q ',0,0,,.*killed 3 times' out/history.csv
}

@test "the fitness is the last line that a terminal would show" {
    program <<'SCRIPT'
case $1 in
0) printf 'epoch 1\r0.12\n' ;;
1) printf '[==>  ] 3/5\r\033[2K0.12' ;;
2) printf '\033[1;32m0.12\033[0m\r\n\033[?25h' ;;
3) printf 'log\n3/5\b\b\b0.12\n' ;;
4) printf '0.12\n\r     \r' ;;
5) printf '0.5\repoch 2' ;;
esac
SCRIPT
    conduct search EVALUATE=./score GENES=6 METHOD=random FLOCK=6 TRAININGS=6 OUT=out
    [[ $(cut -d, -f4,6 out/history.csv | sort -u | xargs) == '0,0.12 1,0.12 2,0.12 3,0.12 4,0.12 5, genome,fitness' ]]
}

@test "a network too large for memory fails alone, and only on this machine" {
    printf 'genome\n111w1024-111111w1024-d16384-r1\n100w4-000000w8-d16-r1\n' >list.csv
    (ulimit -v 600000 && conduct trainings "${SMALL_DATA[@]}" LIST=list.csv OUT=out)
    sed -n 2p out/trainings.csv | grep -q 'GB of memory'
    [[ $(summary out .failures) == 1 && $(stored_results | wc -l) == 1 ]]
}

@test "candidates that diverge fail alone, and none is a finalist or the winner" {
    # A copy of the tools, beside which the diverging back end stands in for torch.
    mkdir -p lib/crow-nas && cp -r "$CROW_BIN" bin
    cp "$CROW_BIN/../lib/crow-nas/cpu-portable.so" lib/crow-nas
    gcc -shared -fPIC -I"$ROOT/tools/lib" "$BATS_TEST_DIRNAME/diverging.c" -o lib/crow-nas/torch.so
    CROW_BIN=$PWD/bin search BACKEND=torch FLOCK=6 ITERATIONS=1 OUT=out
    # One edge among three nodes makes four units.
    doomed='^(100|010|001)-'
    [[ $(grep diverged out/history.csv | cut -d, -f4) == "$(column out/history.csv genome | grep -E "$doomed")" ]]
    jq -e --arg doomed "$doomed" '.failures > 0 and .test_accuracy > 0.5 and
        ([.genome, .finalists[].genome] | any(test($doomed)) | not)' out/summary.json
}
