# From the search's last state to its winner. The best of many noisy scores is mostly luck, so the
# top few networks train again, for longer. A run of a LIST trains its rows here instead.
# Make reads model.mk with this, which goes on from the winner.

last_state := $(if $(CROW_PREVIOUS),iterations/$(CROW_PREVIOUS)/state.json)

iterations/finalists/jobs.mk: | $(last_state)
	$(run) "$$CROW_BIN"/choose finalists

# With TABLE or EVALUATE there are no finalists, and the best fitness wins.
results :=
include $(if $(CROW_TRAINS),iterations/finalists/jobs.mk)

iterations/winner.json: | $(last_state) $(results)
	$(run) "$$CROW_BIN"/choose winner
