# The front door. `make help` lists the targets and settings; stages/ holds the rules.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := help

# The folder of this file, with its slash. Users' paths start from the current folder instead.
ROOT := $(dir $(lastword $(MAKEFILE_LIST)))

# Variables of the command line that Make itself reads. A fragment adds its own with +=.
# Every other one is a setting, which Make only passes on.
KNOBS := V BUILD CC CXX CFLAGS

# $(call knobs_of,GOAL,NAMES) is for names that another goal must refuse rather than ignore.
knobs_of = $(if $(filter $1,$(MAKECMDGOALS)),$2)

# $(call takes_only,NAMES) in a recipe names the other settings, unless another goal may use them.
takes_only = $(if $(word 2,$(MAKECMDGOALS)),,$(foreach name,$(filter-out CACHE RUNS $1,$(CROW_GIVEN)), \
                 $(warning $(name) has no effect on $@)))

# What the user typed stays text: it is never expanded, and reaches a recipe only through the
# environment, as "$$CROW_SET_NAME". CROW_GIVEN names the settings among them.
TYPED := $(foreach name,$(.VARIABLES),$(if $(filter command,$(origin $(name))),$(name)))
$(foreach name,$(TYPED),$(eval override $(name) := $$(value $(name))))
$(foreach name,$(TYPED),$(eval export CROW_SET_$(name) := $$($(name))))

FIRST_STAGES := $(wildcard $(ROOT)stages/setup.mk $(ROOT)stages/build.mk)
STAGES := $(FIRST_STAGES) $(filter-out $(FIRST_STAGES),$(sort $(wildcard $(ROOT)stages/*.mk)))
include $(STAGES)

export CROW_GIVEN := $(filter-out $(KNOBS),$(TYPED))

# It builds nothing, so that it answers at once also in a fresh checkout.
.PHONY: help
help: ## list the targets and settings
	@awk -f $(ROOT)stages/help.awk $(ROOT)Makefile $(ROOT)stages/search.mk \
	    $(filter-out %/search.mk,$(STAGES)) $(ROOT)stages/experiments/*.ini
	@printf '\nSettings:\n'
	@$(if $(wildcard $(BIN)/list-settings),$(BIN)/list-settings, \
	    echo '  docs/reference.md describes them; after `make tools`, they are also listed here')
