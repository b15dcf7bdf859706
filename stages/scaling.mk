# Scaling out. `launch` does the work, as a prefix to the recipe in run/jobs.mk.

.PHONY: speedup
speedup: | tools ## OUT=...: replay a search's training times on 1 to 100 workers
	@$(call takes_only,OUT) $(BIN)/speedup -- "$${CROW_SET_OUT:?give a finished search as OUT}/trainings.csv"
