# Shared by the tests of importing and of models. Each test runs in a folder of its own.
# shellcheck disable=SC2154  # bats sets status and output

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    PATH=$CROW_BIN:$CROW_BIN/../tests/bin:$PATH
    export PYTHONDONTWRITEBYTECODE=1 no_proxy=127.0.0.1
}

# Nothing listens on port 1, so no test can reach an official site.
data_file() { import --server http://127.0.0.1:1 "$@"; }

# FILTER ARGUMENT...
described() { data_file --describe "${@:2}" | jq -cr "$1"; }

fingerprint() { described .fingerprint "$@"; }

# CAUSE COMMAND...: it must fail with one line that holds CAUSE, and leave no partial file.
refused() {
    run "${@:2}"
    [[ $status == 1 && $output == *"$1"* && $output != *$'\n'* ]] || { echo "$output" && return 1; }
    [[ -z $(find . -name '*.part' -type f -o -name 'spool.*') ]]
}

# FILE OFFSET BYTES
overwrite() { printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

needs_python() {
    if [[ -z $CROW_PYTHON ]] || ! "$CROW_PYTHON" -c "import $1" 2>/dev/null; then
        skip "no Python with $1"
    fi
}

needs_libvips() { [[ -e $CROW_BIN/../lib/crow-nas/pictures.so ]] || skip "built without libvips"; }

needs_real() { [[ ${CROW_REAL_DATA:-} && -e $CROW_REAL_DATA/$1 ]] || skip "no $1 in CROW_REAL_DATA"; }

# SCRIPT ARGUMENT...
check() { "$CROW_PYTHON" "$BATS_TEST_DIRNAME/$1.py" "${@:2}"; }
