# One iteration: the flock, then a result for each new network, then the state.
# Make builds the included list first, and then starts over knowing its RESULTS.

RESULTS :=
include $(CROW_ROUND)/jobs.mk

$(CROW_ROUND)/state.json: | $(RESULTS)
	exec "$$CROW_BIN"/aggregate $(notdir $(CROW_ROUND))

$(CROW_ROUND)/jobs.mk:
	exec "$$CROW_BIN"/follow $(notdir $(CROW_ROUND))
