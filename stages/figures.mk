# The paper's figures and tables, from the record in results/. Nothing here trains.

FIGURE = $(BIN)/figure
TABULATE = $(BIN)/tabulate
WILCOXON = $(BIN)/wilcoxon
FIGURE_DIR := figures
TABLE_DIR := paper-tables
run_folder = results/$1/
include $(ROOT)stages/run/drawings.mk

ITEMS := figure-4 figure-7 $(foreach name,$(PAPER_EXPERIMENTS),$(SHOWS_$(name))) $(OVERVIEWS) \
         figure-fitness table-fitness
FIGURE_ITEMS := $(filter figure-%,$(ITEMS))
TABLE_ITEMS := $(filter table-%,$(ITEMS))

# The study is no part of the paper, so it comes with the rest only where it has been recorded.
recorded = $(if $(wildcard results/fitness-study),$1,$(filter-out %-fitness,$1))

.PHONY: figures tables $(ITEMS)
figures: $(call recorded,$(FIGURE_ITEMS)) ## redraw the paper's figures from results/; or one, as figure-8
tables: $(call recorded,$(TABLE_ITEMS)) ## likewise its tables; or one, as table-5
$(foreach item,$(ITEMS),$(eval $(item): $(call files_of,$(item))))
$(foreach goal,figures $(FIGURE_ITEMS),$(eval NEEDS_$(goal) := plots))

$(foreach name,$(PAPER_EXPERIMENTS),$(call draw_from,$(SHOWS_$(name)),$(name)))
$(call draw_from,$(OVERVIEWS),$(PAPER_EXPERIMENTS))
$(call draw_from,figure-fitness table-fitness,fitness-study)
$(call files_of,$(FIGURE_ITEMS)): $(FIGURE)
$(call read_from_runs,$(TABLE_ITEMS)): $(TABULATE)
$(TESTS:=.json): $(WILCOXON)

# The two whole genomes that the paper's Figure 4 names.
$(call files_of,figure-4): OPERANDS := 111-1000100000 011-1100100010

# $(call paste,TABLES,PAGE) puts each table between the page's lines <!-- PATH --> and <!-- end -->.
paste = $(if $(wildcard $2),@sed -i $(foreach table,$(1:%=$(TABLE_DIR)/%.md), \
    -e '\|^<!-- $(table) -->|r $(table)' -e '\|^<!-- $(table) -->|,/^<!-- end -->/{/^<!--/!d}') $2)
tables: ; $(call paste,table-claims table-runs,docs/reproducing.md)
table-fitness: ; $(call paste,$@,docs/fitness.md)
