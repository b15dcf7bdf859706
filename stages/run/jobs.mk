# The one way to evaluate: a job file becomes a result file. Make reads this with iteration.mk, and
# at the end with finalists.mk and model.mk.
#
# `conduct` has removed whatever is damaged before any of them runs. So every prerequisite is
# order-only, after a |: a file that is there is right, whatever its time stamp.

# Starts each recipe. `conduct` shows the tools' messages as they come, and sifts those of Make.
run := exec 2>&1

# On a GPU or a cluster, `launch` finds the job its place.
launch := $(if $(CROW_LAUNCHES),"$$CROW_BIN"/launch --)

jobs/%.result: | jobs/%.job
	$(run) $(launch) "$$CROW_BIN"/train-one $| -o $@

jobs/%.result: export CROW_RESULT = $@
.PRECIOUS: jobs/%.result
