#!/usr/bin/env bats
# The design's rules, which `make lint` holds, on small sources that keep or break them.

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    ln -s "$BATS_TEST_DIRNAME"/../../{Makefile,stages} .
    ln -s "$CROW_BIN/.." build
    mkdir tools tests
}

# FILE LINE...
write() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

# TEXT: the check fails and says it.
breaks() {
    run make lint-structure
    [[ $status != 0 && $output == *"$1"* ]]
}

@test "an include may point up the order of the folders, and never down" {
    write tools/lib/search/a.c '#include "space/space.h"' '#include "search/a.h"'
    make lint-structure
    write tools/lib/train/cpu/b.h '#pragma once' '#include "run/history.h"'
    breaks 'tools/lib/train/cpu/b.h:2: train/ may not include run/'
    write tools/lib/train/cpu/b.h '#include "../../run/history.h"'
    breaks 'name the header from tools/lib'
}

@test "render includes nothing of runs, and a new folder needs a place" {
    write tools/lib/render/a.c '#include "run/history.h"'
    breaks 'render/ knows nothing of runs'
    write tools/lib/extras/a.c '#include "base/error.h"'
    breaks 'extras/ has no place'
}

@test "cJSON stands only in readers and writers" {
    reader=('[[nodiscard]] bool job_from_json(job *read,' '                   const cJSON *json) {' '}')
    write tools/lib/job/a.c "${reader[@]}"
    write tools/lib/run/summary_json.c 'static void add(cJSON *object);'
    make lint-structure
    write tools/lib/job/a.c "${reader[@]}" 'int job_seed(void) {' '    cJSON *tree;' '}'
    breaks 'tools/lib/job/a.c:5: cJSON belongs in a reader or writer'
    write tools/lib/job/a.c "${reader[@]}" 'typedef struct {' '    cJSON *tree;' '} job;'
    breaks 'tools/lib/job/a.c:5: cJSON'
}

@test "a test may not compare floats in the way that accepts NaN" {
    write tests/unit/a.c '    assert_float_equal(loss, 1, 0.1);'
    breaks 'tests/unit/a.c:1:'
}
