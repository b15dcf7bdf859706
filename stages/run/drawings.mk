# How the paper's figures and tables are drawn, for the record and for one experiment's own folder.
# Whoever includes this sets FIGURE, TABULATE and WILCOXON (commands), FIGURE_DIR and TABLE_DIR,
# and run_folder, which gives an experiment's folder with its slash.

PAPER_EXPERIMENTS := mnist-2stage cifar10-2stage cifar10-3stage cifar100-3stage tiny-imagenet-3stage
SHOWS_mnist-2stage := figure-8 table-5
SHOWS_cifar10-2stage := figure-9 table-6
SHOWS_cifar10-3stage := figure-10 figure-11 figure-12 figure-13 \
                        table-7 table-8 table-12 table-13 table-14
SHOWS_cifar100-3stage := table-9
SHOWS_tiny-imagenet-3stage := table-10
METHODS_cifar10-3stage := ga,bcsa,bcsa-ts,bcsa-dfl
OVERVIEWS := table-11 table-runs table-claims

# The files of items such as figure-8 and table-5. Two tables are too wordy for a printed page.
files_of = $(foreach item,$(filter figure-%,$1),$(FIGURE_DIR)/$(item).svg $(FIGURE_DIR)/$(item).pdf) \
           $(filter-out %-claims.tex %-runs.tex, \
               $(foreach item,$(filter table-%,$1),$(addprefix $(TABLE_DIR)/$(item),.csv .md .tex)))

# Table 14 tests each method against the one before it, in both measures. For each test, `tabulate`
# writes the pairs and `wilcoxon` the result.
TEST_DIR := $(TABLE_DIR)/wilcoxon
TESTS := $(foreach method,bcsa bcsa-ts bcsa-dfl,$(addprefix $(TEST_DIR)/$(method).,top-1 per-output))

# The files that are made from a run's own: those of the items, and the pairs of Table 14.
read_from_runs = $(call files_of,$1) $(if $(filter table-14,$1),$(TESTS:=.csv))

# What an experiment has of its files. Its folder counts too, as that changes when one is removed.
inputs_of = $(wildcard $(call run_folder,$1) \
                $(addprefix $(call run_folder,$1),settings.json history.csv trainings.csv summary.json))

# $(call draw_from,ITEMS,EXPERIMENTS) makes the items depend on those runs, and on no other.
draw_from = $(eval $(call read_from_runs,$1): OPERANDS := $(foreach name,$2,$(or $(call run_folder,$(name)),.))) \
            $(eval $(call read_from_runs,$1): $(foreach name,$2,$(call inputs_of,$(name))))

$(FIGURE_DIR)/figure-%.svg: ; $(call say,DRAW) $(FIGURE) $* $(OPERANDS:/=) -o $@
$(FIGURE_DIR)/figure-%.pdf: ; $(call say,DRAW) $(FIGURE) $* $(OPERANDS:/=) -o $@
$(TABLE_DIR)/table-%.csv: ; $(call say,TABLE) $(TABULATE) $* $(OPERANDS:/=) $(TESTS_OPTION) -o $@
$(TABLE_DIR)/table-%.md: ; $(call say,TABLE) $(TABULATE) $* $(OPERANDS:/=) $(TESTS_OPTION) -o $@
$(TABLE_DIR)/table-%.tex: ; $(call say,TABLE) $(TABULATE) $* $(OPERANDS:/=) $(TESTS_OPTION) -o $@

$(TESTS:=.csv): $(TEST_DIR)/%.csv:
	$(call say,TABLE) $(TABULATE) pairs --pairs-of $* $(OPERANDS:/=) -o $@
$(TESTS:=.json): %.json: %.csv
	$(call say,TEST) $(WILCOXON) --allow-none --first later --second earlier $< -o $@
$(call files_of,table-14): $(TESTS:=.json)
$(call files_of,table-14): TESTS_OPTION := --tests $(TEST_DIR)
