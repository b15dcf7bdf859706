# The picture in docs/pipeline.md: iteration 1 of a tiny real search, as Make's database has it.

EXAMPLE_RUN = $(BUILD)/generated/example-run
EXAMPLE_SETTINGS := EVALUATE=echo GENES=9,9,9,9 METHOD=bcsa-dfl FLOCK=4 ITERATIONS=0

NEEDS_pipeline-graph := plots
.PHONY: pipeline-graph
pipeline-graph: | tools ## redraw docs/iteration.svg from the rules in stages/run/
	@rm -rf $(EXAMPLE_RUN) && $(BIN)/conduct search $(EXAMPLE_SETTINGS) OUT=$(EXAMPLE_RUN) >/dev/null
	@stages/draw_iteration.sh $(BIN) $(EXAMPLE_RUN) >$(EXAMPLE_RUN).dot
	@dot -Tsvg $(EXAMPLE_RUN).dot -o docs/iteration.svg
