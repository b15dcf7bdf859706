# The fitness study: which cheap training ranks networks as a long one does. See docs/fitness.md.

KNOBS += $(call knobs_of,fitness-study,NETWORKS RECIPES)
STUDY_OUT := "$${CROW_SET_OUT:-runs/fitness-study}"
include $(ROOT)stages/study/fitness.mk

.PHONY: fitness-study record-fitness-study
NEEDS_fitness-study = plots $(NEEDS_trainings)

fitness-study: | tools ## measure how well cheap trainings rank networks
	@$(BIN)/plan-study --networks "$${CROW_SET_NETWORKS:-$(STUDY_NETWORKS)}" \
	    --nodes "$${CROW_SET_NODES:-$(STUDY_NODES)}" $${CROW_SET_RECIPES:-$(STUDY_RECIPES)} \
	    -o $(STUDY_OUT)/list.csv
	$(CONDUCT) trainings LIST=$(STUDY_OUT)/list.csv OUT=$(STUDY_OUT) $(STUDY_SETTINGS)
	@$(FIGURE) fitness $(STUDY_OUT) -o $(STUDY_OUT)/figure-fitness.svg
	@$(TABULATE) fitness $(STUDY_OUT) -o $(STUDY_OUT)/table-fitness.md
	@cat $(STUDY_OUT)/table-fitness.md

record-fitness-study: | tools ## copy the finished study into results/
	@$(BIN)/record --as fitness-study -- $(STUDY_OUT)
	@cp -- $(STUDY_OUT)/list.csv results/fitness-study/
