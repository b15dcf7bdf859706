#!/usr/bin/env bats

load cluster

@test "TIME is measured by Slurm jobs, and the run ends with a model" {
    conduct search "${SMALL_DATA[@]}" NODES=2,2 TIME=5s TRAININGS=2 FINALISTS=0 LAUNCHER=slurm OUT=out
    # Two for the run's estimate, and one for the winner.
    measured=$(scontrol --oneliner show job | grep -c 'WorkDir=[^ ]*/measuring-')
    [[ $measured == 2 && -s $(echo out/jobs/*.speed) && -s out/model.safetensors ]]
    [[ -z $(find cache -name 'measuring-*') ]]
}
