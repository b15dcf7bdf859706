# The finalists and the random networks beside them, or the trainings of a LIST.

RESULTS :=
include $(CROW_ROUND)/jobs.mk

.PHONY: finalists
finalists: | $(RESULTS)

$(CROW_ROUND)/jobs.mk:
	exec "$$CROW_BIN"/enlist finalists
