# The long checks of the pipeline itself. `make test` has a short soak.

.PHONY: soak bench-pipeline
KNOBS += $(call knobs_of,soak,KILLS)
KILLS := 200

NEEDS_soak := test onnx plots
soak: tools $(BUILD)/tests/bin/sample-data ## kill and resume a real search KILLS (200) times
	@CROW_BIN="$$PWD/$(BIN)" tests/pipeline/soak.sh "$(KILLS)"

NEEDS_bench-pipeline := $(NEEDS_soak) photos timing
NEEDS_bench += $(NEEDS_bench-pipeline)
bench: bench-pipeline
bench-pipeline: tools $(BUILD)/tests/bin/sample-data ## time the pipeline itself, small and large
	@CROW_BIN="$$PWD/$(BIN)" tests/bench/pipeline.sh
	@CROW_BIN="$$PWD/$(BIN)" tests/bench/tools.sh
