# Compares the search methods on a fitness table, over many seeds. docs/methods.md has the settings.

COMPARE_SETTINGS := TABLE OUT METHOD OBJECTIVE SEEDS TRAININGS FLOCK NOISE OPTUNA_SEEDS
COMPARE_STRAYS = $(filter-out $(COMPARE_SETTINGS),$(CROW_GIVEN))
COMPARE_OUT := "$${CROW_SET_OUT:-runs/compare}"
COMPARE_GOAL := --objective "$${CROW_SET_OBJECTIVE:-accuracy}"
COMPARE_BUDGET := $(COMPARE_GOAL) --trainings "$${CROW_SET_TRAININGS:-200}" \
                  --noise "$${CROW_SET_NOISE:-0}"
COMPARE_PEER := $(if $(CROW_SET_OPTUNA_SEEDS),$(COMPARE_OUT)/optuna.csv)

.PHONY: compare
NEEDS_compare := plots $(if $(COMPARE_PEER),peers)
compare: $(BIN)/replay $(BIN)/compare $(BIN)/figure ## race the methods on a TABLE over many seeds
	$(if $(COMPARE_STRAYS),$(error compare has no setting $(COMPARE_STRAYS); it takes $(COMPARE_SETTINGS)))
	$(if $(CROW_SET_TABLE),,$(error compare needs TABLE=, a CSV of genome and accuracy))
	$(if $(COMPARE_PEER),$(if $(PEER_PYTHON),,$(error OPTUNA_SEEDS needs a checkout of crow-nas)))
	@$(BIN)/replay $(COMPARE_BUDGET) --methods "$${CROW_SET_METHOD:-all}" \
	    --seeds "$${CROW_SET_SEEDS:-200}" --flock "$${CROW_SET_FLOCK:-0}" \
	    -o $(COMPARE_OUT)/runs.csv -- "$$CROW_SET_TABLE"
	$(if $(COMPARE_PEER),@$(PEER_PYTHON) $(ROOT)tests/bench/optuna_tables.py $(COMPARE_BUDGET) \
	    --seeds "$$CROW_SET_OPTUNA_SEEDS" -o $(COMPARE_PEER) -- "$$CROW_SET_TABLE")
	@$(BIN)/compare $(COMPARE_GOAL) --folder $(COMPARE_OUT) -- "$$CROW_SET_TABLE" \
	    $(COMPARE_OUT)/runs.csv $(COMPARE_PEER)
	@$(BIN)/figure -o $(COMPARE_OUT)/regret.svg -- regret $(COMPARE_OUT)/regret.csv
	@printf '\nThe figure is %s/regret.svg, and the tests are in tests.csv beside it.\n' $(COMPARE_OUT)

.PHONY: bench-guided
bench-guided: $(BUILD)/bench/guided_step ## measure the time of one step of guided search
	@$<
