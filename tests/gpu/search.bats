#!/usr/bin/env bats
# CROW_GPU_BACKEND=torch tries these tests themselves on a machine without a GPU.

load ../pipeline/runs

ON_GPU=(BACKEND="${CROW_GPU_BACKEND:-cuda}" ITERATIONS=1 EPOCHS=8 FINAL_EPOCHS=8 CHECKPOINT=0.05s)

@test "the same settings give the same history and model twice, and the model has learnt" {
    search "${ON_GPU[@]}" OUT=first CACHE=first-cache
    search "${ON_GPU[@]}" OUT=second CACHE=second-cache
    same_ending first second
    [ "$(summary first '.test_accuracy > 0.5')" = true ]
}

@test "a search that is killed in a training resumes to the same end" {
    search "${ON_GPU[@]}" OUT=unbroken CACHE=unbroken-cache
    setsid "$CROW_BIN/conduct" --root "$ROOT" search "${SMALL[@]}" "${ON_GPU[@]}" OUT=killed 3>&- &
    eventually compgen -G 'cache/trainings/*/*.checkpoint'
    kill -KILL -- -$!
    wait $! || true
    [ ! -e killed/summary.json ]
    search "${ON_GPU[@]}" OUT=killed
    same_ending unbroken killed
}
