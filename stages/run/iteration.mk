# One iteration of the crow search: state N-1, flock N, a result for each new network, state N.
# `conduct` runs this in the run's folder for as long as another iteration is due. docs/pipeline.md
# explains the rules, and jobs.mk has the one that makes a result.

now := iterations/$(CROW_ITERATION)
last_state := $(if $(CROW_PREVIOUS),iterations/$(CROW_PREVIOUS)/state.json)

.DEFAULT_GOAL := $(now)/state.json

# Each crow follows another toward that one's memory. The first flock is drawn at random.
$(now)/flock.json $(now)/jobs.mk &: | $(last_state)
	$(run) "$$CROW_BIN"/follow $(CROW_ITERATION)

# This lists the `results` of the networks that are new. Make builds it first, and then starts over.
results :=
include $(now)/jobs.mk

# Their jobs were written with the flock.
$(results:.result=.job): | $(now)/flock.json

# Each crow remembers its new position if that is the best it has found.
$(now)/state.json $(now)/record.json &: | $(now)/flock.json $(results)
	$(run) "$$CROW_BIN"/aggregate $(CROW_ITERATION)
