# Shared by the tests of whole runs. Each test works in a folder of its own, on generated data.
# shellcheck disable=SC2154,SC2034  # bats sets status and output; the tests use the rest

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# Nothing listens on port 1, so no test can reach an official site.
SMALL_DATA=(DATA=mnist DATA_DIR="$BATS_FILE_TMPDIR/data" DATA_SERVER=http://127.0.0.1:1
    'WIDTHS=4,8' DENSE=16 BATCH=16)
SMALL=("${SMALL_DATA[@]}" 'NODES=3,4' METHOD=bcsa-dfl FLOCK=3 ITERATIONS=2 EPOCHS=1 FINALISTS=2
    RANDOM_NETWORKS=1 FINAL_EPOCHS=4)

sample_data() { "$CROW_BIN/../tests/bin/sample-data" "$@" >/dev/null; }

setup_file() { sample_data mnist "$BATS_FILE_TMPDIR/data" --size 8; }

setup() { cd "$BATS_TEST_TMPDIR" || return; }

# What Make's recipe runs, from the test's folder.
conduct() { "$CROW_BIN/conduct" --root "$ROOT" "$@"; }

search() { conduct search "${SMALL[@]}" "$@"; }

# Make itself, which runs in the checkout and so needs whole paths.
crow_make() { make -C "$ROOT" --no-print-directory CACHE="$PWD/cache" RUNS="$PWD/runs" "$@"; }

# FOLDER FILTER
summary() { jq -r "$2" "$1/summary.json"; }

# FILE COLUMN
column() {
    awk -F, -v name="$2" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next }
                          { print $c }' "$1"
}

# FILE COLUMN
distinct() { column "$@" | sort -u | wc -l; }

# A stored result that is made again gets a new inode and time.
stored_results() { find "${1:-cache}" -name '*.result' -printf '%p %i %T@\n' | sort; }

# FOLDER FOLDER
same_ending() { cmp "$1/history.csv" "$2/history.csv" && cmp "$1/model.safetensors" "$2/model.safetensors"; }

# CAUSE COMMAND...: it must fail with one line that holds CAUSE, besides Make's own.
refused() {
    run "${@:2}"
    output=$(grep -v '^make.*\*\*\*' <<<"$output")
    [[ $status != 0 && $output == *"$1"* && $output != *$'\n'* ]] || { echo "$output" && return 1; }
}

# COMMAND...: waits up to a minute for it to succeed.
eventually() {
    for _ in {1..1200}; do
        if "$@" &>/dev/null; then return; fi
        sleep 0.05
    done
    return 1
}

# A table of 5 x 5 x 5 x 5 genomes, on standard output.
small_table() {
    awk 'BEGIN { print "genome,accuracy,parameters"
        for (i = 0; i < 625; i++) {
            a = int(i / 125); b = int(i / 25) % 5; c = int(i / 5) % 5; d = i % 5
            printf "%d%d%d%d,%.2f,%d\n", a, b, c, d, 50 + 4 * a + 3 * b - (c - 2) ^ 2 + i * 37 % 101 / 50,
                100 + 30 * a + 11 * b + 5 * c + d } }'
}
