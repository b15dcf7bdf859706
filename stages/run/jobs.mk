# The one way to evaluate: a job file becomes a result file. `conduct` runs this in the run's
# folder, together with the rules of one round, and only after it has removed what is damaged.
# So every prerequisite is order-only: a file that is there is right, whatever its time stamp.

.PRECIOUS: jobs/%.result

jobs/%.result: export CROW_JOB = $*
jobs/%.result: export CROW_RESULT = $@
jobs/%.result: | jobs/%.job
	exec $(if $(CROW_LAUNCHES),"$$CROW_BIN"/launch --) "$$CROW_BIN"/train-one $| -o $@
