# From the winner to the model and the report. tools/lib/run/outputs.c has the table of a run's
# outputs, from which CROW_OUTPUTS names this run's, and CROW_DETAILS those that `summarize` makes
# on the way to the summary.

plots := $(filter %.svg,$(CROW_OUTPUTS))
outputs := $(filter-out $(plots),$(CROW_OUTPUTS)) $(and $(plots),$(shell command -v gnuplot),$(plots))

.DEFAULT_GOAL := outputs
.PHONY: outputs
outputs: | $(outputs)

# The winner trains once more, on the training and validation pictures, and is tested.
iterations/final/jobs.mk: | iterations/winner.json
	$(run) "$$CROW_BIN"/choose final

# Make builds an included file at once, so this one is left out until Make knows the finalists.
results :=
ifneq ($(and $(filter model.safetensors,$(outputs)),$(wildcard iterations/finalists/jobs.mk)),)
include iterations/final/jobs.mk
endif

# That training has the machine to itself.
$(results): export CROW_THREADS := $(CROW_LONE_THREADS)

summary.json $(CROW_DETAILS): | iterations/winner.json $(results)
	$(run) "$$CROW_BIN"/summarize $@ -o $@

# One goes first, so that a final training that failed is reported once.
$(filter-out trainings.csv,$(CROW_DETAILS)): | trainings.csv
summary.json: | $(CROW_DETAILS)

model.onnx: | model.safetensors
	$(run) "$$CROW_BIN"/export $| -o $@

report.html: | summary.json $(filter model.%,$(outputs))
	$(run) "$$CROW_BIN"/report . -o $@

front.svg: | summary.json
	$(run) "$$CROW_BIN"/figure front . -o $@
