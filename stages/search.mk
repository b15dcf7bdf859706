# The targets that begin, resume and look at runs. `conduct` has Make build stages/run/ for each.

# The + shares this make's jobs with the run's. It would also run under -n, so it is left out there.
CONDUCT = $(if $(DRY_RUN),,+)$(if $(V),,@)exec $(BIN)/conduct --root '$(ROOT)' --commit '$(COMMIT)' \
          --parent $(shell echo $$PPID)

EXPERIMENTS := $(basename $(notdir $(sort $(wildcard $(ROOT)stages/experiments/*.ini))))

# What set-up installs. These data sets and a table need no library for photos.
KNOWN_DATA := fashion-mnist mnist cifar10 cifar100
NEEDS_trainings := $(if $(filter-out $(KNOWN_DATA),$(CROW_SET_DATA)),photos) \
                   $(if $(filter fashion-mnist,$(CROW_SET_DATA)),fashion)
NEEDS_train := $(NEEDS_trainings) onnx
NEEDS_search := $(if $(CROW_SET_TABLE)$(CROW_SET_EVALUATE),,$(NEEDS_train)) plots
NEEDS_quickstart := fashion onnx plots
$(foreach name,$(EXPERIMENTS),$(eval NEEDS_$(name) := onnx plots))
NEEDS_tiny-imagenet-3stage += photos

.PHONY: quickstart search train trainings status record $(EXPERIMENTS)

quickstart: | tools ## set up, build, and run a small search on Fashion-MNIST
	$(CONDUCT) quickstart

search: | tools ## DATA=... OUT=...: a search, through to the trained model and the report
	$(CONDUCT) search

train: | tools ## DATA=... GENOME=... OUT=...: train and test one network
	$(CONDUCT) train

trainings: | tools ## DATA=... LIST=... OUT=...: train and validate each network of a CSV file
	$(CONDUCT) trainings

status: | tools ## OUT=...: progress, best so far, failures, time left
	@$(call takes_only,OUT) $(BIN)/status -- "$$CROW_SET_OUT"

$(EXPERIMENTS): | tools
	$(CONDUCT) $@

# Of two experiments on one command line, the one that the other starts FROM goes first.
ASKED_EXPERIMENTS := $(filter $(EXPERIMENTS),$(MAKECMDGOALS))
$(foreach name,$(ASKED_EXPERIMENTS),$(eval $(name): | $(filter-out $(name), \
    $(filter $(ASKED_EXPERIMENTS),$(file < $(ROOT)stages/experiments/$(name).ini)))))

record: | tools ## OUT=...: copy a finished experiment into results/
	@$(call takes_only,OUT) $(BIN)/record -- "$$CROW_SET_OUT"
