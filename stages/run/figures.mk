# An experiment's last step, run in its folder: its own figures/ and tables/.
MAKEFLAGS += --no-builtin-rules --no-builtin-variables

FIGURE := "$$CROW_BIN"/figure
TABULATE := "$$CROW_BIN"/tabulate
WILCOXON := "$$CROW_BIN"/wilcoxon
FIGURE_DIR := figures
TABLE_DIR := tables
run_folder :=
say := @

.PHONY: drawings
drawings:

space := $() $()
include $(subst $(space),\ ,$(value CROW_ROOT))/stages/run/drawings.mk

# The paper's own items need the paper's methods, which the command line may have replaced.
METHODS := $(or $(METHODS_$(CROW_EXPERIMENT)),bcsa-dfl)
ITEMS := $(if $(findstring $(METHODS),$(CROW_METHOD)),$(SHOWS_$(CROW_EXPERIMENT))) \
         $(OVERVIEWS) figure-flocks figure-winner
$(call draw_from,$(ITEMS),$(CROW_EXPERIMENT))

ifeq ($(shell command -v gnuplot >/dev/null && command -v dot),)
$(info Left out the figures, which need gnuplot and Graphviz.)
ITEMS := $(filter table-%,$(ITEMS))
endif

drawings: $(call files_of,$(ITEMS))
	@:
